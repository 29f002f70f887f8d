//! What the parser dropped or guessed in a faulty FEN.

use core::{fmt, mem};

use arrayvec::ArrayVec;

use crate::Square;

/// One way in which a position differs from what its FEN says. It prints as a warning that names the field.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum FenRepair {
    /// The side to move is missing, and is taken to be White.
    NoSideToMove,
    /// The castling field is missing, although a king and a rook are on their starting squares. Neither side may
    /// castle.
    NoCastling,
    /// The castling right with this letter has no matching king and rook, so it is dropped. Any further such rights are
    /// dropped without a repair of their own.
    Castling(char),
    /// The game is standard chess, but the rook on this square or its king is not on its starting square, so the
    /// castling right is dropped. Any further such rights are dropped without a repair of their own.
    Chess960Castling(Square),
    /// No pawn can just have passed this en passant square, so it is dropped. A square that a pawn did pass
    /// needs no repair, even if nothing can capture there.
    EnPassant(Square),
}

impl fmt::Display for FenRepair {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoSideToMove => write!(formatter, "the FEN has no side to move field, so White moves"),
            Self::NoCastling => {
                write!(formatter, "the FEN has no castling field, so neither side may castle")
            }
            Self::Castling(letter) => write!(
                formatter,
                "the castling field holds {letter:?}, but a right without its king and rook is dropped"
            ),
            Self::Chess960Castling(rook) => write!(
                formatter,
                "only Chess960 allows castling with the rook on {rook}, and this is read as standard chess, so the right is dropped"
            ),
            Self::EnPassant(square) => write!(
                formatter,
                "the en passant field holds {square}, which no pawn can just have passed, so it is dropped"
            ),
        }
    }
}

/// An iterator over the repairs that a FEN needed: at most one of each kind, and none for a correct FEN.
#[derive(Clone, Debug, Default)]
pub struct FenRepairs(ArrayVec<FenRepair, 3>);

impl FenRepairs {
    /// Records the first repair of each kind. Three slots are enough, because no faulty field can follow a missing one.
    #[cold]
    pub(super) fn note(&mut self, repair: FenRepair) {
        if self.0.last().map(mem::discriminant) != Some(mem::discriminant(&repair)) {
            self.0.push(repair);
        }
    }
}

impl Iterator for FenRepairs {
    type Item = FenRepair;

    #[inline]
    fn next(&mut self) -> Option<FenRepair> {
        self.0.pop_at(0)
    }
}
