//! Why a player gave no move.

use std::time::Duration;

/// How a player failed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Fault {
    /// It cannot be made ready to play, for this reason.
    #[error("cannot be started: {0}")]
    Start(String),
    /// It died, in this way.
    #[error("crashed ({0})")]
    Crash(String),
    /// It took longer than this.
    #[error("gave no answer within {:.2} s", .0.as_secs_f64())]
    Timeout(Duration),
    /// It gave this text for its move.
    #[error("played the illegal move {0:?}")]
    IllegalMove(String),
    /// It was asked for a score, and gave none.
    #[error("gave no score")]
    NoScore,
    /// It did not take a value for one of its parameters, for this reason.
    #[error("refused a parameter: {0}")]
    Parameter(String),
}
