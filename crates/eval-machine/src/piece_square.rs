//! What each piece is worth on each square.

use std::ops::{Index, IndexMut};

use tabia_board::{Board, Piece, Square};
use tabia_eval::Step;

use crate::{Tapered, Weight, part};

part! {
    /// A weight for each piece of each side on each square, counted for the piece's owner. It is indexed by
    /// `(Piece, Square)`, and starts as all zeros.
    #[derive(Clone, Debug, PartialEq, Eq)]
    pub struct PieceSquareTable {
        pieces: [[Weight; Square::COUNT]; Piece::COUNT],
    }
}

impl PieceSquareTable {
    /// The table with these entries.
    pub fn from_fn(mut entry: impl FnMut(Piece, Square) -> Weight) -> Self {
        Self { pieces: Piece::ALL.map(|piece| Square::ALL.map(|square| entry(piece, square))) }
    }

    /// White's entries less Black's.
    pub(crate) fn sum(&self, board: &Board) -> Tapered {
        board.placement().map(|placed| self.signed(Some(placed))).sum()
    }

    /// What a move adds to the sum.
    #[inline(always)]
    pub(crate) fn change(&self, step: &Step<'_>) -> Tapered {
        let ([mover, rook], [origin, other]) = (step.added(), step.removed());
        self.signed(mover) + self.signed(rook) - self.signed(origin) - self.signed(other)
    }

    #[inline(always)]
    fn signed(&self, placed: Option<(Piece, Square)>) -> Tapered {
        placed.map_or(Tapered::ZERO, |placed| self[placed].value() * placed.0.color().sign())
    }
}

impl Default for PieceSquareTable {
    fn default() -> Self {
        Self::from_fn(|_, _| Weight::default())
    }
}

impl Index<(Piece, Square)> for PieceSquareTable {
    type Output = Weight;

    #[inline(always)]
    fn index(&self, (piece, square): (Piece, Square)) -> &Weight {
        &self.pieces[piece.index()][square.index()]
    }
}

impl IndexMut<(Piece, Square)> for PieceSquareTable {
    fn index_mut(&mut self, (piece, square): (Piece, Square)) -> &mut Weight {
        &mut self.pieces[piece.index()][square.index()]
    }
}
