//! Staged move picking: most nodes cut off early, so moves are generated and sorted only as needed.

use arrayvec::ArrayVec;
use tabia_board::{Board, Move, MoveSet, PieceKind};

use super::ranking::Ranking;
use super::{Context, History, MoveStack, threats};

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
    /// The captures that lose material, which wait until last.
    bad: ArrayVec<Move, 16>,
    next_bad: usize,
}

impl Picker {
    /// The most that a move can score, either way.
    pub(crate) const MAX_SCORE: i32 = 65_535;

    /// `tt_move` must be legal; `killer` need not be.
    #[inline(always)]
    pub(crate) fn new(stack: &MoveStack, tt_move: Option<Move>, killer: Option<Move>) -> Self {
        Self {
            stage: Stage::TtMove,
            tt_move,
            killer: killer.filter(|_| killer != tt_move),
            wants_quiet: true,
            wants_checks: false,
            wants_bad: true,
            ranking: Ranking::new(stack),
            bad: ArrayVec::new(),
            next_bad: 0,
        }
    }

    /// Gives no more quiet moves.
    #[inline(always)]
    pub(crate) fn skip_quiet(&mut self) {
        self.wants_quiet = false;
    }

    /// Gives the quiet checks, even after [`skip_quiet`](Self::skip_quiet).
    #[inline(always)]
    pub(crate) fn keep_checks(&mut self) {
        self.wants_checks = true;
    }

    /// Gives no captures that lose material.
    #[inline(always)]
    pub(crate) fn skip_bad(&mut self) {
        self.wants_bad = false;
    }

    /// Whether the last move was a capture or a promotion that loses little or nothing.
    #[inline(always)]
    pub(crate) fn gave_good_noisy(&self) -> bool {
        self.stage == Stage::GoodNoisy
    }

    /// Whether the last move was a capture or a promotion that loses material.
    #[inline(always)]
    pub(crate) fn gave_bad_noisy(&self) -> bool {
        self.stage == Stage::BadNoisy
    }

    /// `amend` has the last word on each score.
    #[inline(always)]
    pub(crate) fn next(
        &mut self,
        board: &Board,
        history: &History,
        context: &Context,
        stack: &mut MoveStack,
        mut amend: impl FnMut(Move, i32) -> i32,
    ) -> Option<Move> {
        self.ranking.reclaim(stack);
        if self.leaves(Stage::TtMove, Stage::GenerateNoisy)
            && self.tt_move.is_some_and(|mv| self.wants_quiet || board.is_noisy(mv))
        {
            return self.tt_move;
        }
        if self.leaves(Stage::GenerateNoisy, Stage::GoodNoisy) {
            self.ranking.refill(
                stack,
                board,
                MoveSet::Noisy,
                #[inline(always)]
                |mv| amend(mv, noisy_score(board, history, context, mv)),
            );
        }
        while self.stage == Stage::GoodNoisy {
            match self.ranking.take_best(stack) {
                Some((mv, _)) if Some(mv) == self.tt_move => {}
                // A bad one that there is no room to keep is merely tried too soon.
                Some((mv, score)) if is_good(board, context, mv, score) || self.bad.try_push(mv).is_err() => {
                    return Some(mv);
                }
                Some(_) => {}
                None => self.stage = Stage::Killer,
            }
        }
        while (self.wants_quiet || self.wants_checks)
            && let Some(mv) = self.next_quiet(board, history, context, stack, &mut amend)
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
        amend: &mut impl FnMut(Move, i32) -> i32,
    ) -> Option<Move> {
        if self.leaves(Stage::Killer, Stage::GenerateQuiet)
            && self.killer.is_some_and(|mv| !board.is_noisy(mv) && board.is_legal(mv))
        {
            return self.killer;
        }
        if self.leaves(Stage::GenerateQuiet, Stage::Quiet) {
            let (history, bonus) = (history.quiet(board, context), threats::bonus(board, context));
            self.ranking.refill(
                stack,
                board,
                MoveSet::Quiet,
                #[inline(always)]
                move |mv| amend(mv, (history(mv) + bonus(mv)) >> 1),
            );
        }
        while self.stage == Stage::Quiet {
            let (mv, _) = self.ranking.take_best(stack)?;
            if ![self.tt_move, self.killer].contains(&Some(mv)) {
                return Some(mv);
            }
        }
        None
    }

    /// If the picker is at `stage`, it goes on to `next`.
    #[inline(always)]
    fn leaves(&mut self, stage: Stage, next: Stage) -> bool {
        let is_there = self.stage == stage;
        if is_there {
            self.stage = next;
        }
        is_there
    }
}

/// The most valuable victim (MVV) first, as far as history agrees.
#[inline(always)]
fn noisy_score(board: &Board, history: &History, context: &Context, mv: Move) -> i32 {
    let value = |kind: Option<PieceKind>| kind.map_or(0, PieceKind::exchange_value);
    16 * (value(board.captured(mv)) + value(mv.promotion())) + history.noisy(board, context, mv) / 2
}

/// A capture that has done well before may lose a little in the exchange. If neither of its squares is attacked,
/// nothing can take back, even from behind the mover.
#[inline(always)]
fn is_good(board: &Board, context: &Context, mv: Move, score: i32) -> bool {
    let value = |square| board.piece_on(square).map_or(0, |piece| piece.kind().exchange_value());
    mv.promotion().is_none_or(|kind| kind == PieceKind::Queen)
        && (value(mv.to()) >= value(mv.from())
            || (context.threats & (mv.from().bitboard() | mv.to().bitboard())).is_empty()
            || board.see_at_least(mv, (-score / 96).clamp(-150, 0)))
}
