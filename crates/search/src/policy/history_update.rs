//! The reasons for which the stock histories are updated.

use tabia_board::Move;
use tabia_eval::Score;

/// Why a move is rewarded or penalised in the stock histories: see
/// [`Policy::history_bonus`](super::Policy::history_bonus). The previous move is the one that [led to the
/// node](super::NodeView::previous). Its history is updated only if it is quiet.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum HistoryUpdate {
    /// The node's best move is rewarded.
    #[non_exhaustive]
    BestMove {
        /// The move.
        mv: Move,
        /// Its score.
        score: Score,
        /// How many other moves were searched and did not raise alpha.
        failures: usize,
    },
    /// A move that did not raise alpha is penalised.
    #[doc(alias = "malus")]
    #[non_exhaustive]
    FailedMove {
        /// The move.
        mv: Move,
        /// How many of the node's moves had failed before it.
        earlier: usize,
    },
    /// The transposition table's move, which is quiet, is rewarded because its entry has caused a cutoff.
    #[non_exhaustive]
    TtCutoff {
        /// The move.
        mv: Move,
    },
    /// A quiet move beat alpha at a reduced depth and was searched again. It is rewarded if it beat alpha again, and
    /// otherwise penalised. The stock amount is the tunable `history_research`, which is 0 by default.
    #[doc(alias = "post-LMR")]
    #[non_exhaustive]
    Research {
        /// The move.
        mv: Move,
        /// Its score in the second search.
        score: Score,
    },
    /// The previous move is penalised, because it was one of the first two at its node and this node has refuted it.
    PreviousRefuted,
    /// The previous move is rewarded, as this node has failed low.
    #[non_exhaustive]
    PreviousHeld {
        /// This node's score.
        score: Score,
    },
    /// The previous move is rewarded or penalised by how it changed the static score.
    #[non_exhaustive]
    StaticGain {
        /// The centipawns that it gained for its mover.
        gain: i32,
    },
}
