//! Judging an engine's answer to a record of a test suite.

use std::cmp::Ordering;
use std::fmt;

use tabia_board::Move;

use super::Record;

/// How an answer compares with what a [`Record`] asks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Verdict {
    /// It is a solution.
    Solved,
    /// It is a mate in fewer moves than the record gives. Either the record is not optimal, or the engine has a bug.
    ShorterMate,
    /// It is a mate for the right side in too many moves, and not by a move of `bm`.
    LongerMate,
    /// It is a mate for the side that the record says is mated.
    WrongSideMate,
    /// It is no solution for any other reason.
    Missed,
}

impl Verdict {
    /// Whether it counts as a solution, as a shorter mate does.
    pub fn is_solved(self) -> bool {
        matches!(self, Self::Solved | Self::ShorterMate)
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(match self {
            Self::Solved => "solved",
            Self::ShorterMate => "shorter mate",
            Self::LongerMate => "longer mate",
            Self::WrongSideMate => "mate for the wrong side",
            Self::Missed => "missed",
        })
    }
}

impl Record {
    /// Whether the record is a test: it has a best move, a move to avoid, or a mate.
    pub fn is_problem(&self) -> bool {
        !self.best_moves().is_empty() || !self.avoid_moves().is_empty() || self.mate_moves().is_some()
    }

    /// Judges an engine's move, and the mate that it claims, counted as by [`mate_moves`](Self::mate_moves).
    ///
    /// A move of `bm` solves the record, and so does a mate at the record's distance by any move. A move of
    /// `am` never does; where `am` is all that is asked, any other move does.
    ///
    /// ```
    /// use tabia_formats::epd;
    ///
    /// let record = epd::Reader::new(&b"7k/8/6K1/8/8/8/8/R7 w - - bm Ra8#;"[..]).next().unwrap()?;
    /// let judge = |text| record.judge(record.board().parse_san(text).ok(), None);
    /// assert_eq!((judge("Ra8"), judge("Ra7")), (epd::Verdict::Solved, epd::Verdict::Missed));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn judge(&self, played: Option<Move>, mate_moves: Option<i32>) -> Verdict {
        let is_among = |moves: &[Move]| played.is_some_and(|mv| moves.contains(&mv));
        let only_avoids = self.best_moves().is_empty() && self.mate_moves().is_none();
        let move_solves = is_among(self.best_moves()) || (only_avoids && played.is_some());
        match self.mate_moves().zip(mate_moves) {
            Some((known, found)) if (known > 0) != (found > 0) => Verdict::WrongSideMate,
            _ if is_among(self.avoid_moves()) => Verdict::Missed,
            Some((known, found)) => match found.unsigned_abs().cmp(&known.unsigned_abs()) {
                Ordering::Less => Verdict::ShorterMate,
                Ordering::Greater if !move_solves => Verdict::LongerMate,
                _ => Verdict::Solved,
            },
            None if move_solves => Verdict::Solved,
            None => Verdict::Missed,
        }
    }
}
