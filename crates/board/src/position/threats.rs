//! Who attacks what: checks, pins and attacked squares.

use crate::dispatch::Path;
use crate::{Bitboard, Board, Color, Move, Piece, PieceKind, Square, attacks, rays, tuned};

impl Board {
    /// The pieces that give check.
    ///
    /// ```
    /// use tabia_board::{Board, Square};
    ///
    /// let board: Board = "4k3/8/8/8/8/5n2/8/r3K3 w - - 0 1".parse()?;
    /// assert_eq!(board.checkers(), Square::A1.bitboard().with(Square::F3));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[inline]
    pub const fn checkers(&self) -> Bitboard {
        self.checkers
    }

    /// Whether the side to move is in check.
    #[inline]
    pub const fn in_check(&self) -> bool {
        self.checkers.any()
    }

    /// The pieces of `side` that are pinned to its king.
    ///
    /// ```
    /// use tabia_board::{Board, Color, Square};
    ///
    /// let board: Board = "4k3/8/2n5/1B6/8/8/8/4K3 b - - 0 1".parse()?;
    /// assert_eq!(board.pinned(Color::Black), Square::C6.bitboard());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[inline(always)]
    pub fn pinned(&self, side: Color) -> Bitboard {
        if side == self.side_to_move { self.pinned } else { self.checks_and_pins(side).1 }
    }

    /// The pieces of both sides that attack a square, if sliders are blocked by `occupied`.
    ///
    /// ```
    /// use tabia_board::{Board, Square};
    ///
    /// // Take a piece out of `occupied` to see the one behind it.
    /// let board: Board = "7k/8/8/8/8/8/R7/R6K w - - 0 1".parse()?;
    /// assert_eq!(board.attackers(Square::A8, board.occupied()), Square::A2.bitboard());
    /// assert!(board.attackers(Square::A8, board.occupied().without(Square::A2)).contains(Square::A1));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[inline(always)]
    pub fn attackers(&self, square: Square, occupied: Bitboard) -> Bitboard {
        attacks::pawn(Color::White, square) & self.pieces(Color::Black, PieceKind::Pawn)
            | attacks::pawn(Color::Black, square) & self.pieces(Color::White, PieceKind::Pawn)
            | attacks::knight(square) & self.by_kind(PieceKind::Knight)
            | attacks::king(square) & self.by_kind(PieceKind::King)
            | self.sliding_attackers(square, occupied)
    }

    /// Whether any of `side`'s pieces attacks a square, or defends a friendly piece there. Pinned pieces count as
    /// attackers.
    #[inline(always)]
    pub fn is_attacked_by(&self, square: Square, side: Color) -> bool {
        (self.attackers(square, self.occupied()) & self.by_side(side)).any()
    }

    /// Every square that `side` attacks.
    ///
    /// ```
    /// use tabia_board::{Board, Color, Square};
    ///
    /// let attacked = Board::start().attacked_by(Color::White);
    /// assert!(attacked.contains(Square::E3) && !attacked.contains(Square::E4));
    /// ```
    #[inline(always)]
    pub fn attacked_by(&self, side: Color) -> Bitboard {
        self.attacked_on(Path::best(), side)
    }

    /// Whether a legal move gives check.
    ///
    /// ```
    /// use tabia_board::Board;
    ///
    /// let board: Board = "5k2/8/8/8/8/8/8/4K2R w K - 0 1".parse()?;
    /// assert!(board.gives_check(board.parse_san("O-O")?));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[inline]
    pub fn gives_check(&self, mv: Move) -> bool {
        tuned(
            #[inline(always)]
            || {
                let (Some(piece), true) = (self.piece_on(mv.from()), mv.is_normal()) else {
                    return self.play_unchecked(mv).in_check();
                };
                let king = self.king(!self.side_to_move);
                let occupied = self.occupied() ^ mv.from().bitboard() | mv.to().bitboard();
                let (diagonal, straight) = (attacks::bishop(king, occupied), attacks::rook(king, occupied));
                let leaps = [attacks::pawn(!self.side_to_move, king), attacks::knight(king)];
                let direct = [leaps[0], leaps[1], diagonal, straight, diagonal | straight, Bitboard::EMPTY];
                let discovered = diagonal & self.diagonal_sliders() | straight & self.straight_sliders();
                direct[piece.kind().index()].contains(mv.to())
                    | (discovered & self.by_side(self.side_to_move) & occupied).any()
            },
        )
    }

    #[inline(always)]
    pub(super) fn sliding_attackers(&self, square: Square, occupied: Bitboard) -> Bitboard {
        attacks::bishop(square, occupied) & self.diagonal_sliders()
            | attacks::rook(square, occupied) & self.straight_sliders()
    }

    /// [`attacked_by`](Self::attacked_by), for a caller that has already chosen the code path.
    #[inline(always)]
    pub(super) fn attacked_on(&self, path: Path, side: Color) -> Bitboard {
        let mut attacked =
            attacks::pawns(side, self.pieces(side, PieceKind::Pawn)) | attacks::king(self.king(side));
        for square in self.pieces(side, PieceKind::Knight) {
            attacked |= attacks::knight(square);
        }
        let (pieces, occupied) = (self.by_side(side), self.occupied());
        attacked
            | rays::union(path, self.straight_sliders() & pieces, self.diagonal_sliders() & pieces, occupied)
    }

    /// The pieces that check `side`'s king, and those pinned to it.
    #[inline(always)]
    pub(super) fn checks_and_pins(&self, side: Color) -> (Bitboard, Bitboard) {
        let king = self.king(side);
        let leapers = attacks::knight(king) & self.by_kind(PieceKind::Knight)
            | attacks::pawn(side, king) & self.by_kind(PieceKind::Pawn);
        let aiming = (leapers | self.snipers(king)) & self.by_side(!side);
        let (checkers, blockers) = look_from(king, aiming, self.occupied());
        (checkers, blockers & self.by_side(side))
    }

    /// The pieces that check the opponent's king after a normal move, and those pinned to it. It reads only this board,
    /// so the processor need not wait for the next board to be written.
    #[inline(always)]
    pub(super) fn checks_and_pins_after(
        &self,
        piece: Piece,
        from: Square,
        to: Square,
    ) -> (Bitboard, Bitboard) {
        let (from, to) = (from.bitboard(), to.bitboard());
        // Load both sides and then select, because the compiler will not hoist an indexed load out of a loop over
        // moves.
        let [white, black] = self.sides.0;
        let (ours, theirs) = if self.side_to_move == Color::White { (white, black) } else { (black, white) };
        let king = Square::wrapping((theirs & self.by_kind(PieceKind::King)).0.trailing_zeros() as usize);
        let aiming = (self.snipers(king) & ours & !from) | (attacks::sources(piece, king) & to);
        let (checkers, blockers) = look_from(king, aiming, self.occupied() ^ from | to);
        (checkers, blockers & theirs & !to)
    }

    /// The sliders of both sides that would attack a square on an empty board.
    #[inline]
    fn snipers(&self, square: Square) -> Bitboard {
        attacks::bishop_rays(square) & self.diagonal_sliders()
            | attacks::rook_rays(square) & self.straight_sliders()
    }
}

/// Returns the pieces of `aiming` that have a clear line to the king, and the pieces that are the only blocker on such
/// a line.
#[inline(always)]
fn look_from(king: Square, aiming: Bitboard, occupied: Bitboard) -> (Bitboard, Bitboard) {
    let (mut checkers, mut lone_blockers) = (Bitboard::EMPTY, Bitboard::EMPTY);
    for square in aiming {
        let blockers = attacks::between(king, square) & occupied;
        checkers |= if blockers.is_empty() { square.bitboard() } else { Bitboard::EMPTY };
        lone_blockers |= if blockers.several() { Bitboard::EMPTY } else { blockers };
    }
    (checkers, lone_blockers)
}
