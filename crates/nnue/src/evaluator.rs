//! Following a search with a stack of accumulators.

use std::fmt;

use tabia_board::Board;
use tabia_eval::{Evaluator, Score, Stamp, Step};

use crate::Network;
use crate::feature::Change;
use crate::simd::{Block, Native, Portable, Simd};

/// Evaluates with a [`Network`].
///
/// A move is only noted when it is pushed, and the work is done if a score is asked for. Any board may be
/// asked about: one that the pushed moves did not lead to is computed from nothing.
pub struct NetworkEvaluator {
    network: Network,
    native: Option<Native>,
    /// The line from the root to the current position; never empty.
    plies: Vec<Ply>,
    /// One for each ply, end to end. It grows when needed and is kept.
    accumulators: Vec<Block>,
}

#[derive(Clone, Copy)]
struct Ply {
    key: u64,
    accumulator: Accumulator,
}

#[derive(Clone, Copy)]
enum Accumulator {
    Ready,
    /// It will be that of the ply before, with this change.
    Pending(Change),
    /// Nothing says how to reach it.
    Unknown,
}

impl NetworkEvaluator {
    /// An evaluator that uses this processor's vector instructions.
    pub fn new(network: Network) -> Self {
        Self { native: Native::detect().filter(|_| !cfg!(tabia_portable)), ..Self::portable(network) }
    }

    /// An evaluator that uses plain Rust, to test or measure the other against.
    pub fn portable(network: Network) -> Self {
        let plies = vec![Ply { key: 0, accumulator: Accumulator::Unknown }];
        Self { network, native: None, plies, accumulators: Vec::new() }
    }

    /// The network in use.
    pub fn network(&self) -> &Network {
        &self.network
    }

    /// The name of the instructions in use, such as `AVX2`, `NEON` or `portable`.
    pub fn instructions(&self) -> &'static str {
        if self.native.is_some() { Native::NAME } else { Portable::NAME }
    }

    #[inline(always)]
    fn evaluate_with(&mut self, simd: impl Simd, board: &Board) -> Score {
        let (layers, top) = (&*self.network.0, self.plies.len() - 1);
        let len = layers.accumulator_len();
        if self.accumulators.len() < (top + 1) * len {
            self.accumulators.resize((top + 1) * len, Block::default());
        }
        if let Some(ready) = self.last_ready(board) {
            for (index, ply) in self.plies.iter_mut().enumerate().skip(ready + 1) {
                if let Accumulator::Pending(change) = ply.accumulator {
                    let (before, after) = self.accumulators[(index - 1) * len..].split_at_mut(len);
                    layers.update(simd, change, before, &mut after[..len]);
                    ply.accumulator = Accumulator::Ready;
                }
            }
        } else {
            layers.refresh(simd, board, &mut self.accumulators[top * len..][..len]);
            self.plies[top] = Ply { key: board.key(), accumulator: Accumulator::Ready };
        }
        layers.output(simd, &self.accumulators[top * len..][..len], board.side_to_move())
    }

    /// The ply with a ready accumulator from which the pending changes lead to `board`, if they do.
    #[inline(always)]
    fn last_ready(&self, board: &Board) -> Option<usize> {
        let index = self.plies.iter().rposition(|ply| !matches!(ply.accumulator, Accumulator::Pending(_)))?;
        (self.is_at(board) && matches!(self.plies[index].accumulator, Accumulator::Ready)).then_some(index)
    }

    #[inline(always)]
    fn is_at(&self, board: &Board) -> bool {
        self.plies.last().is_some_and(|ply| ply.key == board.key())
    }
}

impl Evaluator for NetworkEvaluator {
    fn evaluate(&mut self, board: &Board) -> Score {
        match self.native {
            Some(native) => native.run(
                #[inline(always)]
                || self.evaluate_with(native, board),
            ),
            None => self.evaluate_with(Portable, board),
        }
    }

    fn prepare(&mut self, root: &Board) -> Stamp {
        self.plies.truncate(1);
        // Every other accumulator will come from the root's.
        self.evaluate(root);
        self.network.0.stamp
    }

    #[inline]
    fn push(&mut self, step: &Step<'_>) {
        let follows = self.is_at(step.before());
        let accumulator = if follows { Accumulator::Pending(Change::of(step)) } else { Accumulator::Unknown };
        self.plies.push(Ply { key: step.after().key(), accumulator });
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
        let Self { network, native, plies, accumulators } = source;
        (self.network, self.native) = (network.clone(), *native);
        self.plies.clone_from(plies);
        let in_use = accumulators.len().min(plies.len() * network.0.accumulator_len());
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
