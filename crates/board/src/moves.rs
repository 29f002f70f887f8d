//! A move in 16 bits.

use core::num::NonZeroU16;

use crate::{PieceKind, Square, Wing, castling};

/// What a move does beyond taking a piece from one square to another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(rename_all = "snake_case"))]
pub enum MoveKind {
    /// An ordinary move, which may be a capture.
    Normal,
    /// Castling. The move goes from the king's square to the rook's.
    Castling,
    /// An en passant capture.
    EnPassant,
    /// A pawn becomes a piece of this kind.
    Promotion(PieceKind),
}

/// A move. `Option<Move>` is 16 bits too.
///
/// | bits | 15-12 | 11-6 | 5-0 |
/// |---|---|---|---|
/// | field | 1 normal, 2 castling, 3 en passant, 4 to 7 promotion to knight, bishop, rook, queen | to | from |
///
/// No move is encoded as zero, so a table can use zero for "none". To get a move from two squares without knowing its
/// kind, use [`Board::find_move`](crate::Board::find_move).
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Move(NonZeroU16);

const NORMAL: u16 = 1;
const CASTLING: u16 = 2;
const EN_PASSANT: u16 = 3;
const KNIGHT_PROMOTION: u16 = 4;
const QUEEN_PROMOTION: u16 = 7;

impl Move {
    /// The move with these parts. Castling goes to the rook's square, so White's O-O is from e1 to h1.
    /// A promotion to a pawn or a king makes a move that is never legal.
    ///
    /// ```
    /// use tabia_board::{Move, MoveKind, Square};
    ///
    /// let castling = Move::new(Square::E1, Square::H1, MoveKind::Castling);
    /// assert_eq!(castling.to_string(), "e1g1");
    /// ```
    #[inline]
    pub const fn new(from: Square, to: Square, kind: MoveKind) -> Self {
        let (flag, to) = match kind {
            MoveKind::Normal => (NORMAL, to),
            MoveKind::Castling => (CASTLING, to),
            MoveKind::EnPassant => (EN_PASSANT, to),
            MoveKind::Promotion(PieceKind::Pawn | PieceKind::King) => (NORMAL, from),
            MoveKind::Promotion(kind) => (KNIGHT_PROMOTION + kind as u16 - PieceKind::Knight as u16, to),
        };
        Self(NonZeroU16::new(flag << 12 | (to as u16) << 6 | from as u16).expect("no flag is zero"))
    }

    /// Decodes a move from its 16 bits, or returns `None` if they encode no move. The move may still be illegal: check
    /// it with [`Board::is_legal`](crate::Board::is_legal).
    ///
    /// ```
    /// use tabia_board::{Board, Move, Square};
    ///
    /// let board = Board::start();
    /// let stored: u16 = board.parse_san("e4")?.bits();
    /// let mv = Move::from_bits(stored).filter(|&mv| board.is_legal(mv));
    /// assert_eq!(mv.map(Move::to), Some(Square::E4));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[inline]
    pub const fn from_bits(bits: u16) -> Option<Self> {
        match (bits >> 12, NonZeroU16::new(bits)) {
            (NORMAL..=QUEEN_PROMOTION, Some(bits)) => Some(Self(bits)),
            _ => None,
        }
    }

    /// The move's 16-bit encoding.
    #[inline]
    pub const fn bits(self) -> u16 {
        self.0.get()
    }

    /// The square that the piece leaves.
    #[inline]
    pub const fn from(self) -> Square {
        Square::wrapping(self.bits() as usize)
    }

    /// The square that the piece goes to; for castling, the square of the rook.
    #[inline]
    pub const fn to(self) -> Square {
        Square::wrapping(self.bits() as usize >> 6)
    }

    /// The square on which the piece ends up: [`to`](Self::to), except for castling.
    ///
    /// ```
    /// use tabia_board::{Board, Square};
    ///
    /// let board: Board = "4k3/8/8/8/8/8/8/4K2R w K - 0 1".parse()?;
    /// let castling = board.parse_san("O-O")?;
    /// assert_eq!((castling.to(), castling.destination()), (Square::H1, Square::G1));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[inline(always)]
    pub const fn destination(self) -> Square {
        if self.is_castling() { castling::destinations(self.from(), self.to()).0 } else { self.to() }
    }

    /// The kind of move: normal, castling, en passant or promotion.
    #[inline]
    pub const fn kind(self) -> MoveKind {
        match (self.bits() >> 12, self.promotion()) {
            (_, Some(kind)) => MoveKind::Promotion(kind),
            (CASTLING, _) => MoveKind::Castling,
            (EN_PASSANT, _) => MoveKind::EnPassant,
            _ => MoveKind::Normal,
        }
    }

    /// What the pawn becomes, if it is a promotion.
    #[inline]
    pub const fn promotion(self) -> Option<PieceKind> {
        let flag = self.bits() >> 12;
        if flag < KNIGHT_PROMOTION { None } else { PieceKind::from_index(flag as usize % 4 + 1) }
    }

    /// The wing, if it is castling.
    #[inline]
    pub const fn castling_wing(self) -> Option<Wing> {
        if self.is_castling() { Some(Wing::of(self.from(), self.to())) } else { None }
    }

    #[inline]
    pub(crate) const fn is_normal(self) -> bool {
        self.bits() >> 12 <= NORMAL
    }

    #[inline]
    pub(crate) const fn is_castling(self) -> bool {
        self.bits() >> 12 == CASTLING
    }

    #[inline]
    pub(crate) const fn is_en_passant(self) -> bool {
        self.bits() >> 12 == EN_PASSANT
    }

    /// The square of the pawn that this en passant move captures.
    #[inline(always)]
    pub(crate) const fn en_passant_victim(self) -> Square {
        Square::new(self.to().file(), self.from().rank())
    }
}
