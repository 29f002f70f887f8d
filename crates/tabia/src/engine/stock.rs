//! Either evaluator as one type, so that a searcher can change from one to the other.

use tabia_board::{Board, Move};
use tabia_eval::{Estimate, Evaluator, Score, Stamp, Step};
use tabia_eval_machine::MachineEvaluator;
#[cfg(feature = "nnue")]
use tabia_nnue::NetworkEvaluator;

/// The machine or a network, as an [`Evaluation`](super::Evaluation) builds it. Unlike a `dyn Evaluator` it lets
/// the hooks be inlined, and costs only a branch that goes the same way for a whole search.
#[derive(Debug)]
#[allow(clippy::large_enum_variant, reason = "a thread has just one, and a box would slow the machine")]
#[non_exhaustive]
pub enum StockEvaluator {
    /// The evaluation machine.
    Machine(MachineEvaluator),
    /// A network.
    #[cfg(feature = "nnue")]
    Network(NetworkEvaluator),
}

macro_rules! forward {
    ($(fn $hook:ident($($argument:ident: $type:ty),*) $(-> $answer:ty)?;)*) => {$(
        #[inline(always)]
        fn $hook(&mut self, $($argument: $type),*) $(-> $answer)? {
            match self {
                Self::Machine(machine) => machine.$hook($($argument),*),
                #[cfg(feature = "nnue")]
                Self::Network(network) => network.$hook($($argument),*),
            }
        }
    )*};
}

impl Evaluator for StockEvaluator {
    forward! {
        fn evaluate(board: &Board) -> Score;
        fn prepare(root: &Board) -> Stamp;
        fn push(step: &Step<'_>);
        fn pop();
        fn estimate(board: &Board, alpha: Score, beta: Score) -> Estimate;
        fn ceiling_after(board: &Board, mv: Move) -> Score;
        fn critical_captures(board: &Board) -> tabia_board::Bitboard;
        fn search_scale() -> u16;
        fn new_game();
    }
}

impl Clone for StockEvaluator {
    fn clone(&self) -> Self {
        match self {
            Self::Machine(machine) => Self::Machine(machine.clone()),
            #[cfg(feature = "nnue")]
            Self::Network(network) => Self::Network(network.clone()),
        }
    }

    /// Delegates to the evaluator's own `clone_from`. A derived `Clone` would throw away each helper thread's caches at
    /// every search.
    fn clone_from(&mut self, source: &Self) {
        match (self, source) {
            (Self::Machine(own), Self::Machine(source)) => own.clone_from(source),
            #[cfg(feature = "nnue")]
            (Self::Network(own), Self::Network(source)) => own.clone_from(source),
            #[cfg(feature = "nnue")]
            (own, source) => *own = source.clone(),
        }
    }
}
