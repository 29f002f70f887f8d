//! Making a move, by copying the board.

use super::threats::checks_and_pins;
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

impl IllegalMoveError {
    /// The move that was refused.
    pub const fn mv(&self) -> Move {
        self.mv
    }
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
        match self.piece_on(mv.from()) {
            Some(piece) if self.is_plain(piece, mv) => self.play_plain(piece, mv),
            _ => self.play_any(mv),
        }
    }

    /// A quick guess at the key after a legal move, to prefetch a table entry with before the move is
    /// made. It is right unless the move is special, or changes the castling or en passant rights.
    #[inline(always)]
    pub fn likely_key_after(&self, mv: Move) -> u64 {
        let key = zobrist::occupant;
        let (mover, victim) = (self.piece_on(mv.from()), self.piece_on(mv.to()));
        self.key ^ zobrist::BLACK_TO_MOVE ^ key(mover, mv.from()) ^ key(mover, mv.to()) ^ key(victim, mv.to())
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

    /// Whether a move is a normal one that neither opens nor closes a chance to capture en passant.
    #[inline(always)]
    fn is_plain(&self, piece: Piece, mv: Move) -> bool {
        let (them, to) = (!self.side_to_move, mv.to().bitboard());
        let is_double_step = piece.kind() == PieceKind::Pawn && mv.from().index() ^ mv.to().index() == 16;
        mv.is_normal()
            && self.pseudo_legal_en_passant.is_none()
            && !(is_double_step && ((to.east() | to.west()) & self.pieces(them, PieceKind::Pawn)).any())
    }

    /// The short cut for nearly every move. It never borrows `next`, which lets the compiler build it in
    /// the caller's own variable and spares a second copy.
    #[inline(always)]
    fn play_plain(&self, piece: Piece, mv: Move) -> Self {
        let (us, from, to) = (self.side_to_move, mv.from(), mv.to());
        let touched = from.bitboard() | to.bitboard();
        let moved = zobrist::piece(piece, from) ^ zobrist::piece(piece, to);
        let mut key = self.key ^ moved ^ zobrist::BLACK_TO_MOVE;
        let mut next = *self;
        next.halfmove_clock = self.halfmove_clock.saturating_add(1);
        if piece.kind() == PieceKind::Pawn {
            next.pawn_key ^= moved;
            next.halfmove_clock = 0;
        }
        if let Some(victim) = self.piece_on(to) {
            next.kinds[victim.kind().index()].0 ^= to.bitboard().0;
            next.sides.0[(!us).index()].0 ^= to.bitboard().0;
            key ^= zobrist::piece(victim, to);
            next.pawn_key ^= if victim.kind() == PieceKind::Pawn { zobrist::piece(victim, to) } else { 0 };
            next.material = self.material.without(victim);
            next.halfmove_clock = 0;
        }
        next.kinds[piece.kind().index()].0 ^= touched.0;
        next.sides.0[us.index()].0 ^= touched.0;
        next.squares[from.index()] = None;
        next.squares[to.index()] = Some(piece);
        if (touched & (self.castling_rooks | self.by_kind(PieceKind::King))).any() {
            let lost_rights = self.rights_lost(piece, touched);
            next.castling_rooks.0 ^= lost_rights.0;
            next.kings.0[us.index()] = if piece.kind() == PieceKind::King { to } else { self.king(us) };
            key ^= zobrist::castling(lost_rights);
        }
        next.key = key;
        next.move_number = self.move_number.saturating_add(us as u32);
        next.side_to_move = !us;
        let (ours, theirs) = (self.by_side(us) ^ touched, self.by_side(!us) & !touched);
        (next.checkers, next.pinned) = checks_and_pins(!us, self.king(!us), next.kinds, theirs, ours);
        next
    }

    /// The long way, which is right for every move.
    #[inline(never)]
    fn play_any(&self, mv: Move) -> Self {
        let mut next = *self;
        let (us, from, to) = (self.side_to_move, mv.from(), mv.to());
        let Some(piece) = self.piece_on(from) else { return next };
        let is_pawn = piece.kind() == PieceKind::Pawn;
        next.halfmove_clock = if is_pawn { 0 } else { self.halfmove_clock.saturating_add(1) };
        next.move_pieces(piece, mv);
        if piece.kind() == PieceKind::King {
            next.kings[us] = mv.destination();
        }
        let lost_rights = self.rights_lost(piece, from.bitboard() | to.bitboard());
        next.castling_rooks ^= lost_rights;
        next.key ^= zobrist::castling(lost_rights);
        next.pass_turn();
        if is_pawn && from.index() ^ to.index() == 16 {
            next.offer_en_passant(from.step(us.forward()));
        }
        next
    }

    #[inline(always)]
    fn move_pieces(&mut self, piece: Piece, mv: Move) {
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
                self.material = self.material.without(piece);
                self.material.add(promoted);
                self.put(promoted, to);
            }
            MoveKind::EnPassant | MoveKind::Normal => {
                self.capture(if mv.is_en_passant() { mv.en_passant_victim() } else { to });
                self.put(piece, to);
            }
        }
    }

    #[inline(always)]
    fn capture(&mut self, square: Square) {
        if let Some(victim) = self.piece_on(square) {
            self.lift(victim, square);
            self.material = self.material.without(victim);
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

    /// The rooks that may no longer castle once `moved` has gone between the `touched` squares.
    #[inline(always)]
    fn rights_lost(&self, moved: Piece, touched: Bitboard) -> Bitboard {
        let home = Rank::First.relative_to(self.side_to_move).bitboard();
        self.castling_rooks & if moved.kind() == PieceKind::King { touched | home } else { touched }
    }

    #[inline(always)]
    fn pass_turn(&mut self) {
        if let Some(square) = self.en_passant.take() {
            self.key ^= zobrist::en_passant(square);
        }
        self.pseudo_legal_en_passant = None;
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
        self.pseudo_legal_en_passant = Some(square);
        if capturers.into_iter().any(|from| self.en_passant_is_safe(from, square)) {
            self.en_passant = Some(square);
            self.key ^= zobrist::en_passant(square);
        }
    }
}
