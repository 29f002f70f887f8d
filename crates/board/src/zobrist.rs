//! The random numbers whose exclusive-or is a position's key. Their values are stable. Use them for a key of your own.
//!
//! ```
//! use tabia_board::{Board, zobrist};
//!
//! let board = Board::start();
//! let pieces = board.placement().fold(0, |key, (piece, square)| key ^ zobrist::piece(piece, square));
//! assert_eq!(board.key(), pieces ^ zobrist::castling(board.castling_rooks()));
//! ```

use core::ops::Index;

pub use crate::keys::{BLACK_TO_MOVE, castling, en_passant, piece};
use crate::{Board, Color, Move, PerSide, Piece, PieceKind, Square};

/// Each side's [`Board::non_pawn_key`], indexed by [`Color`] and updated incrementally. Keep it beside a board, for
/// example to index correction history.
///
/// ```
/// use tabia_board::{Board, Color, zobrist::NonPawnKeys};
///
/// let board = Board::start();
/// let (keys, mv) = (NonPawnKeys::of(&board), board.parse_san("Nf3")?);
/// assert_eq!(keys.after(&board, mv), NonPawnKeys::of(&board.play(mv)?));
/// assert_eq!(keys.after(&board, mv)[Color::Black], keys[Color::Black]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct NonPawnKeys(PerSide<u64>);

impl NonPawnKeys {
    /// Computes both keys from scratch.
    #[inline]
    pub fn of(board: &Board) -> Self {
        Self(PerSide::from_fn(|side| board.non_pawn_key(side)))
    }

    /// The keys after a legal move. `self` must be the keys of `board`. A null move changes neither key.
    #[inline(always)]
    #[must_use]
    pub fn after(mut self, board: &Board, mv: Move) -> Self {
        let (mover, us) = (board.moved_piece(mv), board.side_to_move());
        self.toggle(mover, mv.from());
        self.toggle(mv.promotion().map_or(mover, |kind| Piece::new(us, kind)), mv.destination());
        // The piece on the target square is either captured or the castling rook.
        if let Some(other) = board.piece_on(mv.to()) {
            self.toggle(other, mv.to());
            if let Some(wing) = mv.castling_wing() {
                self.toggle(other, Square::new(wing.rook_file(), mv.to().rank()));
            }
        }
        self
    }

    #[inline]
    fn toggle(&mut self, man: Piece, square: Square) {
        self.0[man.color()] ^= if man.kind() == PieceKind::Pawn { 0 } else { piece(man, square) };
    }
}

impl Index<Color> for NonPawnKeys {
    type Output = u64;

    #[inline]
    fn index(&self, side: Color) -> &u64 {
        &self.0[side]
    }
}
