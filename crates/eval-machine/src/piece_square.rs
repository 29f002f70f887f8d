//! What each piece is worth on each square.

use std::ops::{Index, IndexMut};

use tabia_board::{Board, MoveKind, Piece, Square};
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

/// A piece-square table in the form used during search: plain values from White's view, and a row of zeros for an empty
/// square.
pub(crate) struct SquareValues([[Tapered; Square::COUNT]; Piece::COUNT + 1]);

impl SquareValues {
    pub(crate) fn new(table: &PieceSquareTable) -> Self {
        let mut values = [[Tapered::ZERO; _]; _];
        for (piece, row) in Piece::ALL.into_iter().zip(&mut values) {
            *row = Square::ALL.map(|square| table[(piece, square)].value() * piece.color().sign());
        }
        Self(values)
    }

    /// White's entries less Black's.
    pub(crate) fn sum(&self, board: &Board) -> Tapered {
        board.occupied().into_iter().map(|square| self.on(board, square)).sum()
    }

    /// What a move adds to the sum.
    #[inline(always)]
    pub(crate) fn change(&self, step: &Step<'_>) -> Tapered {
        let (before, after) = (step.before(), step.after());
        match step.played() {
            None => Tapered::ZERO,
            Some(mv) if mv.kind() == MoveKind::Normal => {
                self.on(after, mv.to()) - self.on(before, mv.to()) - self.on(before, mv.from())
            }
            Some(_) => self.sum(after) - self.sum(before),
        }
    }

    #[inline(always)]
    fn on(&self, board: &Board, square: Square) -> Tapered {
        self.0[board.piece_on(square).map_or(Piece::COUNT, Piece::index)][square.index()]
    }
}
