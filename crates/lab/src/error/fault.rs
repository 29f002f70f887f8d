//! Why a player gave no move.

use std::time::Duration;

/// How a player failed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Fault {
    /// The player could not be started or prepared for a game, for this reason.
    #[error("cannot be started: {0}")]
    Start(String),
    /// The player crashed. The text describes how.
    #[error("crashed ({0})")]
    Crash(String),
    /// The player did not answer within this time.
    #[error("gave no answer within {:.2} s", .0.as_secs_f64())]
    Timeout(Duration),
    /// The player answered with this text, which is not a legal move.
    #[error("played the illegal move {0:?}")]
    IllegalMove(String),
    /// The player was asked for a score, and gave none.
    #[error("gave no score")]
    NoScore,
    /// The player rejected a value for one of its parameters, for this reason.
    #[error("refused a parameter: {0}")]
    Parameter(String),
}
