//! Why a line of text is not a sample.

use tabia_board::FenError;

/// The most bytes that a line may have.
pub(super) const MAX_LINE: usize = 1 << 14;

/// Why a line of text is not a sample.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum LineError {
    /// The position cannot be read.
    #[error(transparent)]
    Fen(#[from] FenError),
    /// The line gives no result.
    #[error("no result: expected FEN [1.0], FEN | score | result, or EPD with c9 \"1-0\"")]
    NoResult,
    /// This text was found where a result was expected.
    #[error("{0:?} is not a result: expected 1.0, 0.5, 0.0, 1-0, 1/2-1/2 or 0-1")]
    Result(String),
    /// This text was found where a score was expected.
    #[error("{0:?} is not a score in whole centipawns")]
    Score(String),
    /// The score is a mate, or beyond [`Sample::MAX_SCORE`](super::Sample::MAX_SCORE).
    #[error("the score is a mate score")]
    MateScore,
    /// The line is too long to be a position.
    #[error("the line is longer than the limit of {MAX_LINE} bytes")]
    TooLong,
}
