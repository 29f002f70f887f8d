//! Making a move, by copying the board.

use crate::{Bitboard, Board, Color, Move, MoveKind, Piece, PieceKind, Rank, Square};
use crate::{attacks, castling, zobrist};

/// The move is not legal in the position.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{mv} is not a legal move for {side} at move {move_number}")]
pub struct IllegalMoveError {
    mv: Move,
    side: Color,
    move_number: u32,
}

impl Board {
    /// The position after a move.
    ///
    /// # Errors
    /// If the move is not legal.
    #[inline]
    pub fn play(&self, mv: Move) -> Result<Self, IllegalMoveError> {
        if !self.is_legal(mv) {
            return Err(IllegalMoveError { mv, side: self.side_to_move, move_number: self.move_number });
        }
        Ok(self.play_unchecked(mv))
    }

    /// The position after a move that is known to be legal, because this board generated, parsed or tested it.
    ///
    /// An illegal move is a bug in the caller: it gives a meaningless board or a panic, though never
    /// undefined behaviour.
    #[inline(always)]
    #[must_use]
    pub fn play_unchecked(&self, mv: Move) -> Self {
        let mut next = *self;
        next.advance(mv);
        next
    }

    /// The position after the side to move passes, which it cannot do in check. The halfmove clock runs on.
    #[inline]
    pub fn play_null(&self) -> Option<Self> {
        if self.in_check() {
            return None;
        }
        let mut next = *self;
        next.halfmove_clock = next.halfmove_clock.saturating_add(1);
        next.pass_turn();
        Some(next)
    }

    #[inline(always)]
    fn advance(&mut self, mv: Move) {
        let (us, from, to) = (self.side_to_move, mv.from(), mv.to());
        let Some(piece) = self.piece_on(from) else { return };
        let is_pawn = piece.kind() == PieceKind::Pawn;
        self.halfmove_clock = if is_pawn { 0 } else { self.halfmove_clock.saturating_add(1) };
        if mv.is_normal() {
            self.capture(to);
            self.lift(piece, from);
            self.put(piece, to);
        } else {
            self.move_specially(piece, mv);
        }
        self.revoke_castling(piece, from.bitboard() | to.bitboard());
        self.pass_turn();
        if is_pawn && from.index() ^ to.index() == 16 {
            self.offer_en_passant(from.step(us.forward()));
        }
    }

    #[inline]
    fn move_specially(&mut self, piece: Piece, mv: Move) {
        let (us, from, to) = (piece.color(), mv.from(), mv.to());
        self.lift(piece, from);
        match mv.kind() {
            MoveKind::Castling => {
                let rook = Piece::new(us, PieceKind::Rook);
                let (king_to, rook_to) = castling::destinations(from, to);
                self.lift(rook, to);
                self.put(rook, rook_to);
                self.put(piece, king_to);
            }
            MoveKind::Promotion(kind) => {
                let promoted = Piece::new(us, kind);
                self.capture(to);
                self.material.remove(piece);
                self.material.add(promoted);
                self.put(promoted, to);
            }
            MoveKind::EnPassant | MoveKind::Normal => {
                self.capture(mv.en_passant_victim());
                self.put(piece, to);
            }
        }
    }

    #[inline(always)]
    fn capture(&mut self, square: Square) {
        if let Some(victim) = self.piece_on(square) {
            self.lift(victim, square);
            self.material.remove(victim);
            self.halfmove_clock = 0;
        }
    }

    #[inline(always)]
    pub(super) fn put(&mut self, piece: Piece, square: Square) {
        self.toggle(piece, square);
        self.squares[square.index()] = Some(piece);
    }

    #[inline(always)]
    pub(super) fn lift(&mut self, piece: Piece, square: Square) {
        self.toggle(piece, square);
        self.squares[square.index()] = None;
    }

    #[inline(always)]
    fn toggle(&mut self, piece: Piece, square: Square) {
        let key = zobrist::piece(piece, square);
        self.kinds[piece.kind().index()] ^= square.bitboard();
        self.sides[piece.color()] ^= square.bitboard();
        self.key ^= key;
        self.pawn_key ^= if piece.kind() == PieceKind::Pawn { key } else { 0 };
    }

    #[inline(always)]
    fn revoke_castling(&mut self, moved: Piece, touched: Bitboard) {
        let home = Rank::First.relative_to(moved.color()).bitboard();
        let lost =
            self.castling_rooks & if moved.kind() == PieceKind::King { touched | home } else { touched };
        self.castling_rooks ^= lost;
        self.key ^= zobrist::castling(lost);
    }

    #[inline(always)]
    fn pass_turn(&mut self) {
        if let Some(square) = self.en_passant.take() {
            self.key ^= zobrist::en_passant(square);
        }
        self.en_passant_target = None;
        self.move_number = self.move_number.saturating_add(self.side_to_move as u32);
        self.side_to_move = !self.side_to_move;
        self.key ^= zobrist::BLACK_TO_MOVE;
        (self.checkers, self.pinned) = self.checks_and_pins(self.side_to_move);
    }

    /// Records that an enemy pawn has just passed `square`, as far as that matters.
    #[inline(always)]
    pub(super) fn offer_en_passant(&mut self, square: Square) {
        let us = self.side_to_move;
        let capturers = attacks::pawn(!us, square) & self.pieces(us, PieceKind::Pawn);
        if capturers.is_empty() {
            return;
        }
        self.en_passant_target = Some(square);
        if capturers.into_iter().any(|from| self.en_passant_is_safe(from, square)) {
            self.en_passant = Some(square);
            self.key ^= zobrist::en_passant(square);
        }
    }
}
