//! Moves as UCI writes them: `e2e4`, `e7e8q`.

use core::fmt;

use super::move_text::Fault;
use crate::{Board, File, Move, MoveText, ParseMoveError, PieceKind, Square};

/// How UCI notation writes castling.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum CastlingNotation {
    /// As the king's move, `e1g1`. Castling that only Chess960 allows is still written as the king taking its rook,
    /// because the king's move alone could be mistaken for an ordinary move.
    #[default]
    Standard,
    /// As the king taking its rook, `e1h1`.
    Chess960,
}

impl Move {
    /// The move in UCI notation. Printing a move gives the standard form.
    ///
    /// ```
    /// use tabia_board::{CastlingNotation, Move, MoveKind, Square};
    ///
    /// let castling = Move::new(Square::E1, Square::H1, MoveKind::Castling);
    /// assert_eq!(castling.uci(CastlingNotation::Standard), "e1g1");
    /// assert_eq!(castling.uci(CastlingNotation::Chess960), "e1h1");
    /// ```
    pub fn uci(self, notation: CastlingNotation) -> MoveText {
        let from_home = self.from().file() == File::E && matches!(self.to().file(), File::A | File::H);
        let mut text = MoveText::new();
        text.push_square(self.from());
        text.push_square(if notation == CastlingNotation::Standard && from_home {
            self.destination()
        } else {
            self.to()
        });
        if let Some(kind) = self.promotion() {
            text.push(kind.to_char().to_ascii_lowercase());
        }
        text
    }
}

impl fmt::Display for Move {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.uci(CastlingNotation::Standard).fmt(formatter)
    }
}

impl fmt::Debug for Move {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}{} ({:?})", self.from(), self.to(), self.kind())
    }
}

impl Board {
    /// Reads a legal move in UCI notation, with castling in either form.
    ///
    /// ```
    /// use tabia_board::{Board, PieceKind};
    ///
    /// let board: Board = "4k3/P7/8/8/8/8/8/4K2R w K - 0 1".parse()?;
    /// assert_eq!(board.parse_uci("a7a8n")?.promotion(), Some(PieceKind::Knight));
    /// assert_eq!(board.parse_uci("e1g1")?, board.parse_uci("e1h1")?);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If the text is not a move, or not a legal one.
    pub fn parse_uci(&self, text: impl AsRef<[u8]>) -> Result<Move, ParseMoveError> {
        let text = text.as_ref().trim_ascii();
        let (from, to, promotion) = split(text).ok_or_else(|| ParseMoveError::new(Fault::NotUci, text))?;
        self.find_move(from, to, promotion).ok_or_else(|| {
            let lacks_piece =
                promotion.is_none() && self.find_move(from, to, Some(PieceKind::Queen)).is_some();
            ParseMoveError::new(if lacks_piece { Fault::NoPromotionPiece } else { Fault::Illegal }, text)
        })
    }
}

fn split(text: &[u8]) -> Option<(Square, Square, Option<PieceKind>)> {
    let (&[from_file, from_rank, to_file, to_rank], rest) = text.split_first_chunk()?;
    let promotion = match *rest {
        [] => None,
        [letter] => Some(PieceKind::from_char(letter.into())?),
        _ => return None,
    };
    Some((Square::from_ascii(from_file, from_rank)?, Square::from_ascii(to_file, to_rank)?, promotion))
}
