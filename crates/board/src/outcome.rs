//! How a game ends.

use core::fmt;

use crate::Color;

/// Why a game ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum Ending {
    /// The side to move is in check and has no move.
    Checkmate,
    /// The side to move is not in check and has no move.
    Stalemate,
    /// Neither side has the pieces to mate with.
    InsufficientMaterial,
    /// Fifty moves each without a capture or a pawn move: a draw if claimed.
    FiftyMoves,
    /// The same position for the third time: a draw if claimed.
    ThreefoldRepetition,
    /// Seventy-five moves each without a capture or a pawn move.
    SeventyFiveMoves,
    /// The same position for the fifth time.
    FivefoldRepetition,
    /// A player resigned.
    Resignation,
    /// The players agreed a draw.
    Agreement,
    /// A player ran out of time.
    Timeout,
    /// A player broke the rules or left.
    Forfeit,
    /// An arbiter decided.
    Adjudication,
}

/// The result of a game, with its reason.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Outcome {
    /// Who won; nobody in a draw.
    pub winner: Option<Color>,
    /// Why the game ended.
    pub ending: Ending,
}

impl Outcome {
    /// A win for `winner`.
    pub const fn win(winner: Color, ending: Ending) -> Self {
        Self { winner: Some(winner), ending }
    }

    /// A draw.
    pub const fn draw(ending: Ending) -> Self {
        Self { winner: None, ending }
    }
}

impl fmt::Display for Ending {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(match self {
            Self::Checkmate => "checkmate",
            Self::Stalemate => "stalemate",
            Self::InsufficientMaterial => "insufficient material",
            Self::FiftyMoves => "the fifty-move rule",
            Self::ThreefoldRepetition => "threefold repetition",
            Self::SeventyFiveMoves => "the seventy-five-move rule",
            Self::FivefoldRepetition => "fivefold repetition",
            Self::Resignation => "resignation",
            Self::Agreement => "agreement",
            Self::Timeout => "timeout",
            Self::Forfeit => "forfeit",
            Self::Adjudication => "adjudication",
        })
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.winner {
            Some(winner) => write!(formatter, "{winner} wins by {}", self.ending),
            None => write!(formatter, "Draw by {}", self.ending),
        }
    }
}
