//! Sinks receive the moves that the generator finds. Those here count or visit the moves, and another
//! [lists](super::list) them.

use crate::dispatch::Path;
use crate::{Bitboard, Board, Move, MoveKind, PieceKind, Square, attacks, rays};

/// Receives moves one set at a time. Pawn moves arrive as their target squares, with the index offset from origin to
/// target.
pub(super) trait Sink: Sized {
    fn piece(&mut self, from: Square, targets: Bitboard);
    fn pawns(&mut self, targets: Bitboard, step: isize);
    fn special(&mut self, mv: Move);

    #[inline(always)]
    fn promotions(&mut self, targets: Bitboard, step: isize) {
        for to in targets {
            for kind in PROMOTIONS {
                self.special(Move::new(to.step(-step), to, MoveKind::Promotion(kind)));
            }
        }
    }

    /// Whether the sink wants moves from this square.
    #[inline]
    fn wants(&self, _: Square) -> bool {
        true
    }

    #[inline(always)]
    fn pieces(&mut self, _: Path, pieces: Pieces<'_>, targets: Bitboard) {
        pieces.one_by_one(self, targets);
    }
}

/// A subset of the mover's pieces. Only its knights and sliders are used, and a queen counts as both kinds of slider.
#[derive(Clone, Copy)]
pub(super) struct Pieces<'a> {
    pub(super) board: &'a Board,
    pub(super) squares: Bitboard,
}

impl Pieces<'_> {
    #[inline]
    pub(super) fn knights(self) -> Bitboard {
        self.board.by_kind(PieceKind::Knight) & self.squares
    }

    #[inline]
    pub(super) fn diagonal(self) -> Bitboard {
        self.board.diagonal_sliders() & self.squares
    }

    #[inline]
    pub(super) fn straight(self) -> Bitboard {
        self.board.straight_sliders() & self.squares
    }

    #[inline(always)]
    pub(super) fn one_by_one(self, sink: &mut impl Sink, targets: Bitboard) {
        let occupied = self.board.occupied();
        for from in self.knights() {
            sink.piece(from, attacks::knight(from) & targets);
        }
        for from in self.diagonal() {
            sink.piece(from, attacks::bishop(from, occupied) & targets);
        }
        for from in self.straight() {
            sink.piece(from, attacks::rook(from, occupied) & targets);
        }
    }
}

const PROMOTIONS: [PieceKind; 4] = [PieceKind::Queen, PieceKind::Knight, PieceKind::Rook, PieceKind::Bishop];

/// Counts the moves.
pub(super) struct Count(pub(super) usize);

impl Sink for Count {
    #[inline]
    fn piece(&mut self, _: Square, targets: Bitboard) {
        self.0 += targets.len();
    }

    #[inline]
    fn pawns(&mut self, targets: Bitboard, _: isize) {
        self.0 += targets.len();
    }

    #[inline(always)]
    fn promotions(&mut self, targets: Bitboard, _: isize) {
        self.0 += PROMOTIONS.len() * targets.len();
    }

    #[inline]
    fn special(&mut self, _: Move) {
        self.0 += 1;
    }

    #[inline(always)]
    fn pieces(&mut self, path: Path, pieces: Pieces<'_>, targets: Bitboard) {
        for from in pieces.knights() {
            self.piece(from, attacks::knight(from) & targets);
        }
        self.0 += rays::count(path, pieces.straight(), pieces.diagonal(), pieces.board.occupied(), targets);
    }
}

/// Hands each move to a closure.
pub(super) struct Visit<F>(pub(super) F);

impl<F: FnMut(Move)> Sink for Visit<F> {
    #[inline(always)]
    fn piece(&mut self, from: Square, targets: Bitboard) {
        for to in targets {
            self.0(Move::new(from, to, MoveKind::Normal));
        }
    }

    #[inline(always)]
    fn pawns(&mut self, targets: Bitboard, step: isize) {
        for to in targets {
            self.0(Move::new(to.step(-step), to, MoveKind::Normal));
        }
    }

    #[inline(always)]
    fn special(&mut self, mv: Move) {
        self.0(mv);
    }
}

/// Passes on the moves that go from one set of squares to another.
pub(super) struct Masked<S> {
    pub(super) sink: S,
    pub(super) origins: Bitboard,
    pub(super) targets: Bitboard,
}

impl<S> Masked<S> {
    #[inline]
    fn targets_of_pawns(&self, step: isize) -> Bitboard {
        // No pawn move wraps round the board, so the bits that the rotation wraps never match a real target.
        Bitboard(self.origins.0.rotate_left(step as u32)) & self.targets
    }
}

impl<S: Sink> Sink for Masked<S> {
    #[inline]
    fn piece(&mut self, from: Square, targets: Bitboard) {
        if self.wants(from) {
            self.sink.piece(from, targets & self.targets);
        }
    }

    #[inline]
    fn pawns(&mut self, targets: Bitboard, step: isize) {
        self.sink.pawns(targets & self.targets_of_pawns(step), step);
    }

    #[inline(always)]
    fn promotions(&mut self, targets: Bitboard, step: isize) {
        self.sink.promotions(targets & self.targets_of_pawns(step), step);
    }

    #[inline]
    fn special(&mut self, mv: Move) {
        if self.wants(mv.from()) && self.targets.contains(mv.to()) {
            self.sink.special(mv);
        }
    }

    #[inline]
    fn wants(&self, from: Square) -> bool {
        self.origins.contains(from)
    }

    #[inline(always)]
    fn pieces(&mut self, path: Path, pieces: Pieces<'_>, targets: Bitboard) {
        self.sink.pieces(
            path,
            Pieces { squares: pieces.squares & self.origins, ..pieces },
            targets & self.targets,
        );
    }
}
