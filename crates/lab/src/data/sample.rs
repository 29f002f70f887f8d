//! One position to learn from.

use std::fmt;

use tabia_board::{Board, Color, Move};

use crate::stats::side_result::SideResult;

/// A position with its training labels: a score and a result, both from the view of the side to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Sample {
    /// The position.
    pub board: Board,
    /// A search's score in centipawns, if the source gave one.
    pub score: Option<i16>,
    /// How the game ended, if the position is from a finished one.
    pub result: Option<SideResult>,
}

impl Sample {
    /// A score further from zero than this stands for a mate or a tablebase win, not for centipawns.
    pub const MAX_SCORE: i16 = 10_000;

    /// The sample with these fields.
    pub const fn new(board: Board, score: Option<i16>, result: Option<SideResult>) -> Self {
        Self { board, score, result }
    }

    /// Whether the score is beyond [`MAX_SCORE`](Self::MAX_SCORE), as in some other programs' records.
    pub fn has_mate_score(&self) -> bool {
        self.score.is_some_and(|score| centipawns(score.into()).is_none())
    }
}

/// The line `FEN | score | result`, from White's view and without what the sample lacks.
impl fmt::Display for Sample {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mover = self.board.side_to_move();
        write!(formatter, "{}", self.board)?;
        if let Some(score) = self.score {
            // The explicit sign distinguishes a lone score from a result.
            write!(formatter, " | {:+}", i32::from(score) * mover.sign())?;
        }
        match self.result.map(SideResult::points) {
            Some(points) => {
                write!(formatter, " | {:.1}", if mover == Color::White { points } else { 1.0 - points })
            }
            None => Ok(()),
        }
    }
}

/// `score`, if it is not a mate score.
pub(crate) fn centipawns(score: i64) -> Option<i16> {
    i16::try_from(score).ok().filter(|score| (-Sample::MAX_SCORE..=Sample::MAX_SCORE).contains(score))
}

/// Whether a position whose best move is `best` is quiet, so that a static evaluation can be expected to score it well.
pub(super) fn is_quiet(board: &Board, best: Move) -> bool {
    !board.in_check() && !board.is_noisy(best)
}
