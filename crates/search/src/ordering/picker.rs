//! Staged move picking: most nodes cut off early, so moves are generated and sorted only as needed.

use arrayvec::ArrayVec;
use tabia_board::{Board, Move, PieceKind};

use super::ranking::Ranking;
use super::{Context, History, MoveStack, threats};
use crate::table_keys::TableKeys;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    TtMove,
    GenerateNoisy,
    GoodNoisy,
    Killer,
    GenerateQuiet,
    Quiet,
    BadNoisy,
}

/// Gives a node's legal moves one by one, the most promising first.
pub(crate) struct Picker {
    stage: Stage,
    tt_move: Option<Move>,
    killer: Option<Move>,
    wants_quiet: bool,
    wants_checks: bool,
    wants_bad: bool,
    ranking: Ranking,
    /// The quiet move that is next in turn.
    coming: Option<Move>,
    /// The captures that lose material, which wait until last.
    bad: ArrayVec<Move, 16>,
    next_bad: usize,
}

impl Picker {
    /// The largest absolute value of a move's ordering score.
    pub(crate) const MAX_SCORE: i32 = 65_535;

    /// `tt_move` must be legal; `killer` need not be.
    #[inline]
    pub(crate) fn new(stack: &MoveStack, tt_move: Option<Move>, killer: Option<Move>) -> Self {
        Self {
            stage: Stage::TtMove,
            tt_move,
            killer: killer.filter(|_| killer != tt_move),
            wants_quiet: true,
            wants_checks: false,
            wants_bad: true,
            ranking: Ranking::new(stack),
            coming: None,
            bad: ArrayVec::new(),
            next_bad: 0,
        }
    }

    /// Gives no more quiet moves.
    #[inline]
    pub(crate) fn skip_quiet(&mut self) {
        self.wants_quiet = false;
    }

    /// Gives the quiet checks, even after [`skip_quiet`](Self::skip_quiet).
    #[inline]
    pub(crate) fn keep_checks(&mut self) {
        self.wants_checks = true;
    }

    /// Gives no captures that lose material.
    #[inline]
    pub(crate) fn skip_bad(&mut self) {
        self.wants_bad = false;
    }

    /// Whether the last move was a capture or a promotion that loses little or nothing.
    #[inline]
    pub(crate) fn gave_good_noisy(&self) -> bool {
        self.stage == Stage::GoodNoisy
    }

    /// Whether the last move was a capture or a promotion that loses material.
    #[inline]
    pub(crate) fn gave_bad_noisy(&self) -> bool {
        self.stage == Stage::BadNoisy
    }

    /// The next move to search. `amend` may change each move's ordering score. The TT entry of the position after the
    /// move has already been prefetched, as soon as the move looked likely to be searched.
    #[inline(always)]
    pub(crate) fn next(
        &mut self,
        board: &Board,
        history: &History,
        context: &Context,
        stack: &mut MoveStack,
        keys: TableKeys<'_>,
        mut amend: impl FnMut(Move, i32) -> i32,
    ) -> Option<Move> {
        self.ranking.reclaim(stack);
        if self.leaves(Stage::TtMove, Stage::GenerateNoisy)
            && let Some(mv) = self.tt_move.filter(|&mv| self.wants_quiet || board.is_noisy(mv))
        {
            keys.prefetch_after(board, mv);
            return Some(mv);
        }
        if self.leaves(Stage::GenerateNoisy, Stage::GoodNoisy) {
            self.ranking.refill_noisy(
                stack,
                board,
                #[inline(always)]
                |mv| {
                    keys.prefetch_after(board, mv);
                    amend(mv, noisy_score(board, history, context, mv))
                },
            );
        }
        while self.stage == Stage::GoodNoisy {
            match self.ranking.take_best(stack) {
                Some((mv, _)) if Some(mv) == self.tt_move => {}
                // If the list of bad captures is full, a bad capture is tried now, which is early but harmless.
                Some((mv, score)) if is_good(board, context, mv, score) || self.bad.try_push(mv).is_err() => {
                    return Some(mv);
                }
                Some(_) => {}
                None => self.stage = Stage::Killer,
            }
        }
        while (self.wants_quiet || self.wants_checks)
            && let Some(mv) = self.next_quiet(board, history, context, stack, keys, &mut amend)
        {
            if self.wants_quiet || board.gives_check(mv) {
                return Some(mv);
            }
        }
        self.stage = Stage::BadNoisy;
        self.next_bad += 1;
        self.bad.get(self.next_bad - 1).copied().filter(|_| self.wants_bad)
    }

    #[inline(always)]
    fn next_quiet(
        &mut self,
        board: &Board,
        history: &History,
        context: &Context,
        stack: &mut MoveStack,
        keys: TableKeys<'_>,
        amend: &mut impl FnMut(Move, i32) -> i32,
    ) -> Option<Move> {
        if self.leaves(Stage::Killer, Stage::GenerateQuiet)
            && let Some(mv) = self.killer.filter(|&mv| !board.is_noisy(mv))
        {
            keys.prefetch_after(board, mv);
            if board.is_legal(mv) {
                return Some(mv);
            }
        }
        if self.leaves(Stage::GenerateQuiet, Stage::Quiet) {
            let (history, bonus) = (history.quiet(board, context), threats::bonus(board, context));
            self.ranking.refill_quiet(
                stack,
                board,
                #[inline(always)]
                move |mv| amend(mv, (history(mv) + bonus(mv)) >> 1),
            );
            self.look_ahead(board, stack, keys);
        }
        while self.stage == Stage::Quiet {
            let mv = self.coming?;
            self.look_ahead(board, stack, keys);
            if ![self.tt_move, self.killer].contains(&Some(mv)) {
                return Some(mv);
            }
        }
        None
    }

    /// Selects the next quiet move one turn early, so that its TT entry loads while the move before it is searched.
    #[inline(always)]
    fn look_ahead(&mut self, board: &Board, stack: &MoveStack, keys: TableKeys<'_>) {
        self.coming = self.ranking.take_best(stack).map(|(mv, _)| mv);
        if let Some(mv) = self.coming {
            keys.prefetch_after(board, mv);
        }
    }

    /// If the picker is at `stage`, moves it on to `next` and returns true.
    #[inline]
    fn leaves(&mut self, stage: Stage, next: Stage) -> bool {
        let is_there = self.stage == stage;
        if is_there {
            self.stage = next;
        }
        is_there
    }
}

/// Orders captures and promotions by most valuable victim (MVV), adjusted by the capture history.
#[inline(always)]
fn noisy_score(board: &Board, history: &History, context: &Context, mv: Move) -> i32 {
    let value = |kind: Option<PieceKind>| kind.map_or(0, PieceKind::exchange_value);
    16 * (value(board.captured(mv)) + value(mv.promotion())) + history.noisy(board, context, mv) / 2
}

/// Whether a capture or a promotion is tried before the quiet moves. One with a high ordering score may lose a little
/// in the exchange. If neither of its squares is attacked, no recapture is possible, even by an x-ray through the
/// mover.
#[inline(always)]
fn is_good(board: &Board, context: &Context, mv: Move, score: i32) -> bool {
    let value = |square| board.piece_on(square).map_or(0, |piece| piece.kind().exchange_value());
    mv.promotion().is_none_or(|kind| kind == PieceKind::Queen)
        && (value(mv.to()) >= value(mv.from())
            || (context.threats & (mv.from().bitboard() | mv.to().bitboard())).is_empty()
            || board.see_at_least(mv, (-score / 96).clamp(-150, 0)))
}
