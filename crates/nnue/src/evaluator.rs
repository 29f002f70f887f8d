//! Following a search with a stack of accumulators.

use std::fmt;
use std::sync::Arc;

use fearless_simd::{Level, Simd, dispatch};
use tabia_board::{Board, Color};
use tabia_eval::{Evaluator, Score, Stamp, Step};

use crate::Network;
use crate::feature::{Change, View};
use crate::refresh::RefreshCache;
use crate::simd::{self, Block};

/// Evaluates with a [`Network`].
///
/// A move is only noted when it is pushed, and the work is done if a score is asked for. Any board may be
/// asked about, whether or not the pushed moves led to it.
pub struct NetworkEvaluator {
    network: Network,
    level: Level,
    percent: u16,
    /// The line from the root to the current position; never empty.
    plies: Vec<Ply>,
    /// White's and Black's for each ply, end to end. It grows when needed and is kept.
    accumulators: Vec<Block>,
    cache: RefreshCache,
}

#[derive(Clone, Copy)]
struct Ply {
    key: u64,
    /// From the ply before.
    change: Change,
    views: [View; 2],
    accumulators: [Accumulator; 2],
}

#[derive(Clone, Copy, PartialEq)]
enum Accumulator {
    Ready,
    /// It will be that of the ply before, with this ply's change.
    Pending,
    /// It must be refreshed: the king has changed the view, or no move led here.
    Unknown,
}

impl Ply {
    fn unknown(key: u64, views: [View; 2]) -> Self {
        Self { key, change: Change::Null, views, accumulators: [Accumulator::Unknown; 2] }
    }
}

impl NetworkEvaluator {
    /// An evaluator that uses this processor's vector instructions.
    pub fn new(network: Network) -> Self {
        Self::on(simd::best(), network)
    }

    /// An evaluator that uses plain Rust, to test or measure the other against.
    pub fn portable(network: Network) -> Self {
        Self::on(Level::fallback(), network)
    }

    /// One for each instruction set that this processor has, for tests.
    #[doc(hidden)]
    pub fn on_every_path(network: &Network) -> Vec<Self> {
        simd::all(Level::new()).map(|(_, level)| Self::on(level, network.clone())).collect()
    }

    fn on(level: Level, network: Network) -> Self {
        let start = Board::start();
        let plies = vec![Ply::unknown(start.key(), network.weights.transformer.views(&start))];
        let cache = RefreshCache::new(&network.weights);
        Self { network, level, percent: 100, plies, accumulators: Vec::new(), cache }
    }

    /// Gives so many percent of the network's scores, to fit them to the search's margins. This is the UCI option
    /// `EvalScale`, and [`Network::suggested_eval_scale`] has a value for it.
    #[must_use]
    pub fn eval_scale(self, percent: u16) -> Self {
        Self { percent, ..self }
    }

    /// The network in use.
    pub fn network(&self) -> &Network {
        &self.network
    }

    /// The name of the instructions in use, such as `AVX-512`, `AVX2`, `NEON` or `portable`.
    pub fn instructions(&self) -> &'static str {
        simd::name(self.level)
    }

    #[inline(always)]
    fn evaluate_with(&mut self, simd: impl Simd, board: &Board) -> Score {
        let (top, len) = (self.plies.len() - 1, self.network.weights.transformer.len());
        if self.accumulators.len() < 2 * (top + 1) * len {
            self.accumulators.resize(2 * (top + 1) * len, Block::default());
        }
        if self.plies[top].key != board.key() {
            self.plies[top] = Ply::unknown(board.key(), self.network.weights.transformer.views(board));
        }
        for side in Color::ALL {
            self.catch_up(simd, side, board);
        }
        let mover = board.side_to_move();
        let accumulators =
            [mover, !mover].map(|side| &self.accumulators[(2 * top + side.index()) * len..][..len]);
        let centipawns = self.network.weights.head.centipawns(simd, accumulators, board.occupied().len());
        let scaled = centipawns.saturating_mul(self.percent.into()) / 100;
        Score::new(scaled.clamp(i32::MIN.into(), i32::MAX.into()) as i32)
    }

    /// Makes a side's accumulator ready for the last ply, which is of `board`.
    #[inline(always)]
    fn catch_up(&mut self, simd: impl Simd, side: Color, board: &Board) {
        let (transformer, top, index) =
            (&self.network.weights.transformer, self.plies.len() - 1, side.index());
        let (len, view) = (transformer.len(), (side, self.plies[top].views[index]));
        let last = self.plies.iter().rposition(|ply| ply.accumulators[index] != Accumulator::Pending);
        if let Some(ready) = last.filter(|&last| self.plies[last].accumulators[index] == Accumulator::Ready) {
            for number in ready + 1..=top {
                let (before, after) =
                    self.accumulators[(2 * (number - 1) + index) * len..].split_at_mut(2 * len);
                transformer.update(simd, view, self.plies[number].change, &before[..len], &mut after[..len]);
                self.plies[number].accumulators[index] = Accumulator::Ready;
            }
        } else {
            let sums = self.cache.refresh(simd, transformer, view, board);
            self.accumulators[(2 * top + index) * len..][..len].copy_from_slice(sums);
            self.plies[top].accumulators[index] = Accumulator::Ready;
        }
    }
}

impl Evaluator for NetworkEvaluator {
    fn evaluate(&mut self, board: &Board) -> Score {
        dispatch!(self.level, simd => self.evaluate_with(simd, board))
    }

    fn prepare(&mut self, root: &Board) -> Stamp {
        self.plies.truncate(1);
        // Every other accumulator will come from the root's.
        self.evaluate(root);
        self.network.weights.stamp.with_number(self.percent.into())
    }

    #[inline]
    fn push(&mut self, step: &Step<'_>) {
        let views = self.network.weights.transformer.views(step.after());
        let last = self.plies.last().filter(|last| last.key == step.before().key());
        let accumulators = [0, 1].map(|side| {
            let follows = last.is_some_and(|last| last.views[side] == views[side]);
            if follows { Accumulator::Pending } else { Accumulator::Unknown }
        });
        self.plies.push(Ply { key: step.after().key(), change: Change::of(step), views, accumulators });
    }

    #[inline]
    fn pop(&mut self) {
        if self.plies.len() > 1 {
            self.plies.pop();
        }
    }
}

impl Clone for NetworkEvaluator {
    fn clone(&self) -> Self {
        let mut clone = Self::portable(self.network.clone());
        clone.clone_from(self);
        clone
    }

    /// Copies the accumulators of the current line alone, into the memory that is already there.
    fn clone_from(&mut self, source: &Self) {
        let Self { network, level, percent, plies, accumulators, cache: _ } = source;
        if !Arc::ptr_eq(&self.network.weights, &network.weights) {
            self.cache = RefreshCache::new(&network.weights);
        }
        (self.network, self.level, self.percent) = (network.clone(), *level, *percent);
        self.plies.clone_from(plies);
        let in_use = accumulators.len().min(2 * plies.len() * network.weights.transformer.len());
        accumulators[..in_use].clone_into(&mut self.accumulators);
    }
}

impl fmt::Debug for NetworkEvaluator {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = formatter.debug_struct("NetworkEvaluator");
        fields.field("network", &self.network).field("instructions", &self.instructions());
        fields.finish_non_exhaustive()
    }
}
