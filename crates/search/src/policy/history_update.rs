//! The occasions on which the stock histories learn.

use tabia_board::Move;
use tabia_eval::Score;

/// Why a move is rewarded or punished in the stock histories: see [`Policy::history_bonus`](super::Policy::history_bonus).
/// The previous move is the one that [led to the node](super::NodeView::previous), and learns only if it is quiet.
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
        /// How many other moves were searched in vain.
        failures: usize,
    },
    /// A move that was searched in vain is punished. A quiet one is only if the best move is quiet too.
    #[doc(alias = "malus")]
    #[non_exhaustive]
    FailedMove {
        /// The move.
        mv: Move,
        /// How many of the node's moves had failed before it.
        earlier: usize,
    },
    /// The transposition table's quiet move is rewarded, as its entry has ended the node.
    #[non_exhaustive]
    TtCutoff {
        /// The move.
        mv: Move,
    },
    /// A quiet move beat alpha at a reduced depth and was searched again. It is rewarded if it held, and else punished.
    #[doc(alias = "post-LMR")]
    #[non_exhaustive]
    Research {
        /// The move.
        mv: Move,
        /// Its score in the second search.
        score: Score,
    },
    /// The previous move is punished, as it was one of its node's first two and has been refuted here.
    PreviousRefuted,
    /// The previous move is rewarded, as this node has failed low.
    #[non_exhaustive]
    PreviousHeld {
        /// This node's score.
        score: Score,
    },
    /// The previous move is rewarded or punished by what it did to the static score.
    #[non_exhaustive]
    StaticGain {
        /// The centipawns that it gained for its mover.
        gain: i32,
    },
}
