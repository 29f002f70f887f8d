//! Following a search with a stack of accumulators.

use std::fmt;

use fearless_simd::Level;
use tabia_board::Board;
use tabia_eval::{Evaluator, Score, Stamp, Step};

use crate::accumulator::Accumulator;
use crate::network::Network;
use crate::position::Position;
use crate::refresh::RefreshCache;
use crate::simd;

/// Evaluates with a [`Network`].
///
/// Updates are lazy: pushing a move only records it, and the accumulators are updated when a score is needed. Any board
/// can be evaluated, whether or not the pushed moves led to it.
pub struct NetworkEvaluator {
    network: Network,
    percent: u16,
    /// The line from the root, and then spare plies that are kept to reuse their allocations. It is never empty.
    plies: Vec<Ply>,
    /// The current ply.
    top: usize,
    /// How many plies from the root on have their accumulators up to date: at least 1, and at most `top + 1`.
    ready: usize,
    cache: RefreshCache,
}

#[derive(Clone)]
struct Ply {
    accumulator: Accumulator,
    /// The position that the accumulator has yet to be updated to, if the search went on from here without asking for a
    /// score.
    waiting: Position,
}

impl NetworkEvaluator {
    /// An evaluator that uses this processor's vector instructions.
    pub fn new(network: Network) -> Self {
        Self::on(simd::best(), network)
    }

    /// An evaluator that uses plain Rust, as a reference for testing or measuring the vectorised code.
    pub fn portable(network: Network) -> Self {
        Self::on(Level::fallback(), network)
    }

    /// An evaluator for each set of [instructions](Self::instructions) that this processor has, the fastest first, to
    /// test or measure them against each other.
    pub fn on_every_path(network: &Network) -> Vec<Self> {
        simd::all(Level::new()).map(|(_, level)| Self::on(level, network.clone())).collect()
    }

    fn on(level: Level, network: Network) -> Self {
        let start = Position::from(&Board::start());
        let plies = vec![Ply { accumulator: Accumulator::on(level, &network, &start), waiting: start }];
        Self { network, percent: 100, plies, top: 0, ready: 1, cache: RefreshCache::new() }
    }

    /// Scales the network's scores to `percent` per cent. This is the UCI option `EvalScale`.
    ///
    /// At the default of 100, the search fits the scores to its margins by [`Network::suggested_eval_scale`], and
    /// reports them in the network's own units. At any other value it takes the scores as they come.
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
        simd::name(self.plies[0].accumulator.level)
    }

    /// Updates the accumulators of the plies that were skipped, since their other children will need them too.
    #[inline(never)]
    fn catch_up(&mut self) {
        for ply in self.ready..self.top {
            if let [parent, own] = &mut self.plies[ply - 1..=ply] {
                own.accumulator.update(&parent.accumulator, &own.waiting, &mut self.cache);
            }
        }
    }

    #[cold]
    fn grow(&mut self) {
        self.plies.push(self.plies[0].clone());
    }
}

impl Evaluator for NetworkEvaluator {
    fn evaluate(&mut self, board: &Board) -> Score {
        if self.ready < self.top {
            self.catch_up();
        }
        let (position, (line, rest)) = (Position::from(board), self.plies.split_at_mut(self.top));
        let accumulator = &mut rest[0].accumulator;
        if self.ready <= self.top || *accumulator.position() != position {
            match line.last() {
                Some(parent) => accumulator.update(&parent.accumulator, &position, &mut self.cache),
                None => accumulator.refresh(&position, &mut self.cache),
            }
        }
        self.ready = self.top + 1;
        let scaled = i64::from(accumulator.evaluate()) * i64::from(self.percent) / 100;
        Score::new(scaled.clamp(i32::MIN.into(), i32::MAX.into()) as i32)
    }

    fn prepare(&mut self, root: &Board) -> Stamp {
        (self.top, self.ready) = (0, 1);
        // Every other accumulator will come from the root's.
        self.plies[0].accumulator.refresh(&root.into(), &mut self.cache);
        self.network.weights.stamp.with_number(self.percent.into())
    }

    fn search_scale(&mut self) -> u16 {
        if self.percent == 100 { self.network.suggested_eval_scale().unwrap_or(100) } else { 100 }
    }

    #[inline]
    fn push(&mut self, step: &Step<'_>) {
        if self.ready <= self.top {
            self.plies[self.top].waiting = step.before().into();
        }
        self.top += 1;
        if self.top == self.plies.len() {
            self.grow();
        }
    }

    #[inline]
    fn pop(&mut self) {
        self.top = self.top.saturating_sub(1);
        self.ready = self.ready.min(self.top + 1);
    }
}

impl Clone for NetworkEvaluator {
    fn clone(&self) -> Self {
        let plies = self.plies[..=self.top].to_vec();
        Self { network: self.network.clone(), plies, cache: RefreshCache::new(), ..*self }
    }

    /// Copies only the accumulators of the current line, and reuses the existing allocations.
    fn clone_from(&mut self, source: &Self) {
        let Self { network, percent, plies, top, ready, cache: _ } = source;
        if self.instructions() != source.instructions() {
            self.plies.clear();
        }
        (self.network, self.percent, self.top, self.ready) = (network.clone(), *percent, *top, *ready);
        for (own, ply) in self.plies.iter_mut().zip(&plies[..=*top]) {
            own.accumulator.clone_from(&ply.accumulator);
            own.waiting = ply.waiting;
        }
        self.plies.extend(plies[..=*top].iter().skip(self.plies.len()).cloned());
    }
}

impl fmt::Debug for NetworkEvaluator {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = formatter.debug_struct("NetworkEvaluator");
        fields.field("network", &self.network).field("instructions", &self.instructions());
        fields.finish_non_exhaustive()
    }
}
