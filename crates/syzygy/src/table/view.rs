//! A board as a table sees it.

use tabia_board::{Bitboard, Board, Color, Piece};

/// A board with a table's colours.
#[derive(Clone, Copy)]
pub(super) struct View<'a> {
    pub(super) board: &'a Board,
    /// The side of the board that is the table's White.
    pub(super) white: Color,
}

impl View<'_> {
    #[inline(always)]
    pub(super) fn side_to_move(self) -> Color {
        self.translate(self.board.side_to_move())
    }

    #[inline(always)]
    pub(super) fn squares(self, piece: Piece) -> Bitboard {
        self.board.pieces(self.translate(piece.color()), piece.kind()).relative_to(self.white)
    }

    #[inline(always)]
    fn translate(self, side: Color) -> Color {
        if side == self.white { Color::White } else { Color::Black }
    }
}
