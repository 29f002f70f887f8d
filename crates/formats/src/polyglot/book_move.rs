//! A move as a book stores it.

use std::fmt;

use tabia_board::{Board, Move, PieceKind, Square};

/// A move as a book stores it. It may be illegal, since two positions can have the same key. Its squares are numbered
/// as in a [`Position`](super::Position), and castling is the king taking its rook. It prints as in UCI for Chess960,
/// such as `e1h1` and `a7a8q`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct BookMove {
    /// The square that it leaves.
    pub from: u8,
    /// The square that it goes to, or that of the castling rook.
    pub to: u8,
    /// What a pawn becomes, from 1 for a knight to 4 for a queen.
    pub promotion: Option<u8>,
}

impl BookMove {
    /// The same move with castling as standard chess writes it, so that `e1h1` becomes `e1g1`. `kings` is the bitboard
    /// of the kings, since a rook on e1 can go to h1 too.
    ///
    /// ```
    /// let mv = tabia_formats::polyglot::BookMove { from: 4, to: 7, promotion: None };
    /// assert_eq!(mv.with_standard_castling(1 << 4).to_string(), "e1g1");
    /// assert_eq!(mv.with_standard_castling(1 << 3).to_string(), "e1h1");
    /// ```
    #[must_use]
    pub fn with_standard_castling(self, kings: u64) -> Self {
        let to = match self.squares() {
            Some((Square::E1, Square::H1) | (Square::E8, Square::H8)) => self.from + 2,
            Some((Square::E1, Square::A1) | (Square::E8, Square::A8)) => self.from - 2,
            _ => return self,
        };
        if kings & 1 << self.from == 0 { self } else { Self { to, ..self } }
    }

    pub(super) fn on(self, board: &Board) -> Option<Move> {
        let (from, to) = self.squares()?;
        board.find_move(from, to, self.promoted_to())
    }

    /// From the lowest bit: six for the target, six for the origin, and three for a promotion.
    pub(super) fn from_bits(bits: u16) -> Option<Self> {
        let [from, to, promotion] = [bits >> 6 & 63, bits & 63, bits >> 12].map(|field| field as u8);
        (promotion <= PieceKind::Queen as u8).then_some(Self {
            from,
            to,
            promotion: (promotion > 0).then_some(promotion),
        })
    }

    pub(super) fn bits(self) -> u16 {
        u16::from(self.promotion.unwrap_or(0)) << 12 | u16::from(self.from) << 6 | u16::from(self.to)
    }

    fn squares(self) -> Option<(Square, Square)> {
        Square::from_index(self.from.into()).zip(Square::from_index(self.to.into()))
    }

    fn promoted_to(self) -> Option<PieceKind> {
        PieceKind::from_index(self.promotion?.into())
    }
}

impl From<Move> for BookMove {
    fn from(mv: Move) -> Self {
        Self { from: mv.from() as u8, to: mv.to() as u8, promotion: mv.promotion().map(|kind| kind as u8) }
    }
}

impl fmt::Display for BookMove {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some((from, to)) = self.squares() else { return formatter.write_str("0000") };
        write!(formatter, "{from}{to}")?;
        self.promoted_to().map_or(Ok(()), |kind| write!(formatter, "{}", kind.to_char().to_ascii_lowercase()))
    }
}
