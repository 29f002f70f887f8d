//! Making a move, by copying the board.

use crate::{Bitboard, Board, Color, Move, MoveKind, Piece, PieceKind, Rank, Square};
use crate::{attacks, castling, keys};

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
    /// ```
    /// use tabia_board::{Board, Piece, Square};
    ///
    /// let board = Board::start();
    /// let mv = board.parse_san("e4")?;
    /// let after = board.play(mv)?;
    /// assert_eq!(after.piece_on(Square::E4), Some(Piece::WhitePawn));
    /// assert!(after.play(mv).is_err());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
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
    ///
    /// ```
    /// use tabia_board::Board;
    ///
    /// let board = Board::start();
    /// let replies = board.legal_moves().into_iter().map(|mv| board.play_unchecked(mv).count_moves());
    /// assert_eq!(replies.sum::<usize>(), 400);
    /// ```
    #[inline(always)]
    #[must_use]
    pub fn play_unchecked(&self, mv: Move) -> Self {
        let is_pawn = self.by_kind(PieceKind::Pawn).contains(mv.from());
        match (is_pawn, self.is_simple(mv)) {
            (false, true) => self.play_normal::<false, true>(mv),
            (false, false) if mv.is_normal() => self.play_normal::<false, false>(mv),
            (true, _) if !mv.is_normal() || self.may_offer_en_passant(mv) => self.play_any(mv),
            (true, true) => self.play_normal::<true, true>(mv),
            (true, false) => self.play_normal::<true, false>(mv),
            _ => self.play_any(mv),
        }
    }

    /// A quick guess at the key after a legal move, for prefetching a table entry before the move is made. The guess is
    /// right unless the move is castling, en passant or a promotion, or changes the castling or en passant rights.
    ///
    /// ```
    /// use tabia_board::Board;
    ///
    /// let board = Board::start();
    /// let mv = board.parse_san("Nf3")?;
    /// assert_eq!(board.likely_key_after(mv), board.play_unchecked(mv).key());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[inline(always)]
    pub fn likely_key_after(&self, mv: Move) -> u64 {
        let key = keys::occupant;
        let (mover, victim) = (self.piece_on(mv.from()), self.piece_on(mv.to()));
        self.key ^ keys::BLACK_TO_MOVE ^ key(mover, mv.from()) ^ key(mover, mv.to()) ^ key(victim, mv.to())
    }

    /// The position after a null move, in which the side to move passes; `None` if that side is in check. The halfmove
    /// clock still advances.
    ///
    /// ```
    /// use tabia_board::{Board, Color};
    ///
    /// assert_eq!(Board::start().play_null().map(|board| board.side_to_move()), Some(Color::Black));
    /// let in_check: Board = "4k3/8/8/8/8/8/8/r3K3 w - - 0 1".parse()?;
    /// assert_eq!(in_check.play_null(), None);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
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

    /// Whether a move captures nothing on its target square, moves no king, and ends no castling or en passant right.
    #[inline(always)]
    fn is_simple(&self, mv: Move) -> bool {
        let eventful = self.by_side(!self.side_to_move) | self.castling_rooks | self.by_kind(PieceKind::King);
        let eventful = if self.pseudo_legal_en_passant.is_some() { Bitboard::FULL } else { eventful };
        ((mv.from().bitboard() | mv.to().bitboard()) & eventful).is_empty()
    }

    /// Whether a pawn steps to its fourth rank beside an enemy pawn.
    #[inline(always)]
    fn may_offer_en_passant(&self, mv: Move) -> bool {
        let us = self.side_to_move;
        let capturers = self.pieces(!us, PieceKind::Pawn) & Rank::Fourth.relative_to(us).bitboard();
        ((capturers.east() | capturers.west()) - self.by_side(!us)).contains(mv.to())
    }

    /// The fast path, which nearly every move takes, specialised for each kind of move. It never borrows `next`, so the
    /// compiler can build `next` in the caller's variable and avoid a second copy.
    #[inline(always)]
    fn play_normal<const IS_PAWN: bool, const IS_SIMPLE: bool>(&self, mv: Move) -> Self {
        let (us, from, to) = (self.side_to_move, mv.from(), mv.to());
        let piece = if IS_PAWN { Piece::new(us, PieceKind::Pawn) } else { self.moved_piece(mv) };
        let touched = from.bitboard() | to.bitboard();
        let moved = keys::piece(piece, from) ^ keys::piece(piece, to);
        let mut key = self.key ^ keys::BLACK_TO_MOVE ^ moved;
        let mut next = *self;
        next.halfmove_clock = if IS_PAWN { 0 } else { self.halfmove_clock.saturating_add(1) };
        if IS_PAWN {
            next.pawn_key = self.pawn_key ^ moved;
        }
        if !IS_SIMPLE {
            key ^= self.en_passant.map_or(0, keys::en_passant);
            (next.en_passant, next.pseudo_legal_en_passant) = (None, None);
            if let Some(victim) = self.piece_on(to) {
                next.kinds[victim.kind().index()].0 ^= to.bitboard().0;
                next.sides.0[(!us).index()].0 ^= to.bitboard().0;
                key ^= keys::piece(victim, to);
                next.pawn_key ^= if victim.kind() == PieceKind::Pawn { keys::piece(victim, to) } else { 0 };
                next.material = self.material.without(victim);
                next.halfmove_clock = 0;
            }
            if !IS_PAWN {
                let lost_rights = self.rights_lost(piece, touched);
                next.castling_rooks.0 ^= lost_rights.0;
                next.kings.0[us.index()] = if piece.kind() == PieceKind::King { to } else { self.king(us) };
                key ^= keys::castling(lost_rights);
            }
        }
        next.kinds[piece.kind().index()].0 ^= touched.0;
        next.sides.0[us.index()].0 ^= touched.0;
        next.squares[from.index()] = None;
        next.squares[to.index()] = Some(piece);
        next.key = key;
        next.move_number = self.move_number.saturating_add(us as u32);
        next.side_to_move = !us;
        (next.checkers, next.pinned) = self.checks_and_pins_after(piece, from, to);
        next
    }

    /// The slow path, which handles every kind of move.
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
        next.key ^= keys::castling(lost_rights);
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
        let key = keys::piece(piece, square);
        self.kinds[piece.kind().index()] ^= square.bitboard();
        self.sides[piece.color()] ^= square.bitboard();
        self.key ^= key;
        self.pawn_key ^= if piece.kind() == PieceKind::Pawn { key } else { 0 };
    }

    /// The rooks that may no longer castle once `moved` has gone between the `touched` squares.
    #[inline]
    fn rights_lost(&self, moved: Piece, touched: Bitboard) -> Bitboard {
        let home = Rank::First.relative_to(self.side_to_move).bitboard();
        self.castling_rooks & if moved.kind() == PieceKind::King { touched | home } else { touched }
    }

    #[inline(always)]
    fn pass_turn(&mut self) {
        if let Some(square) = self.en_passant.take() {
            self.key ^= keys::en_passant(square);
        }
        self.pseudo_legal_en_passant = None;
        self.move_number = self.move_number.saturating_add(self.side_to_move as u32);
        self.side_to_move = !self.side_to_move;
        self.key ^= keys::BLACK_TO_MOVE;
        (self.checkers, self.pinned) = self.checks_and_pins(self.side_to_move);
    }

    /// Records that an enemy pawn has just passed `square`, if one of the mover's pawns attacks that square.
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
            self.key ^= keys::en_passant(square);
        }
    }
}
