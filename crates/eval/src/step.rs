//! A move as an incremental evaluator sees it.

use tabia_board::{Board, Move, MoveKind, Piece, PieceKind, Square};

/// One move of the search: both boards, and the pieces that it takes off and puts on.
#[derive(Clone, Copy, Debug)]
pub struct Step<'a> {
    before: &'a Board,
    mv: Option<Move>,
    after: &'a Board,
}

impl<'a> Step<'a> {
    /// The step from `before` to `after` by a legal move, or by the null move if `mv` is `None`.
    #[inline(always)]
    pub const fn new(before: &'a Board, mv: Option<Move>, after: &'a Board) -> Self {
        Self { before, mv, after }
    }

    /// The position before the move.
    #[inline(always)]
    pub const fn before(&self) -> &'a Board {
        self.before
    }

    /// The position after the move.
    #[inline(always)]
    pub const fn after(&self) -> &'a Board {
        self.after
    }

    /// The move; none for the null move.
    #[inline(always)]
    pub const fn played(&self) -> Option<Move> {
        self.mv
    }

    /// The pieces that leave their squares: the mover, then any victim or castling rook.
    ///
    /// ```
    /// use tabia_board::{Board, Piece, Square};
    /// use tabia_eval::Step;
    ///
    /// let board: Board = "4k3/8/8/3p4/4P3/8/8/4K3 w - - 0 1".parse()?;
    /// let mv = board.parse_san("exd5")?;
    /// let after = board.play(mv)?;
    /// let step = Step::new(&board, Some(mv), &after);
    /// assert_eq!(step.removed(), [Some((Piece::WhitePawn, Square::E4)), Some((Piece::BlackPawn, Square::D5))]);
    /// assert_eq!(step.added(), [Some((Piece::WhitePawn, Square::D5)), None]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[inline(always)]
    pub fn removed(&self) -> [Option<(Piece, Square)>; 2] {
        let Some(mv) = self.mv else { return [None; 2] };
        let second = match mv.kind() {
            MoveKind::EnPassant => Square::new(mv.to().file(), mv.from().rank()),
            _ => mv.to(),
        };
        [standing(self.before, mv.from()), standing(self.before, second)]
    }

    /// The pieces that arrive on squares: the mover or what it promotes to, then any castling rook.
    #[inline(always)]
    pub fn added(&self) -> [Option<(Piece, Square)>; 2] {
        let Some(mv) = self.mv else { return [None; 2] };
        let rook = Piece::new(self.before.side_to_move(), PieceKind::Rook);
        let rook = mv.castling_wing().map(|wing| (rook, Square::new(wing.rook_file(), mv.from().rank())));
        [standing(self.after, mv.destination()), rook]
    }
}

#[inline(always)]
fn standing(board: &Board, square: Square) -> Option<(Piece, Square)> {
    Some((board.piece_on(square)?, square))
}
