//! Staged move picking: most nodes cut off early, so moves are generated and sorted only as needed.

use tabia_board::{Bitboard, Board, Move, MoveSet, PieceKind, attacks};

use super::{Context, History, Statistic};

/// The move lists of all the nodes on the current line, end to end.
pub(crate) struct MoveStack(Vec<Scored>);

#[derive(Clone, Copy)]
struct Scored {
    mv: Move,
    score: i32,
}

impl MoveStack {
    pub(crate) fn new() -> Self {
        Self(Vec::with_capacity(4096))
    }

    pub(crate) fn clear(&mut self) {
        self.0.clear();
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    TableMove,
    GenerateNoisy,
    GoodNoisy,
    Killer,
    GenerateQuiet,
    Quiet,
    BadNoisy,
}

/// Gives a node's legal moves one by one, the most promising first.
///
/// Its part of the [`MoveStack`] holds the losing captures from `next_bad` to `bad_end`, then spent
/// entries, then the moves still to pick from `next` to `end`.
pub(crate) struct Picker {
    stage: Stage,
    table_move: Option<Move>,
    killer: Option<Move>,
    wants_quiet: bool,
    wants_bad: bool,
    next_bad: usize,
    bad_end: usize,
    next: usize,
    end: usize,
}

impl Picker {
    /// `table_move` must be legal; `killer` need not be.
    #[inline(always)]
    pub(crate) fn new(stack: &MoveStack, table_move: Option<Move>, killer: Option<Move>) -> Self {
        let start = stack.0.len();
        Self {
            stage: Stage::TableMove,
            table_move,
            killer: killer.filter(|_| killer != table_move),
            wants_quiet: true,
            wants_bad: true,
            next_bad: start,
            bad_end: start,
            next: start,
            end: start,
        }
    }

    /// Gives no more quiet moves.
    #[inline(always)]
    pub(crate) fn skip_quiet(&mut self) {
        self.wants_quiet = false;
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

    #[inline(always)]
    pub(crate) fn next(
        &mut self,
        board: &Board,
        history: &History,
        context: &Context,
        stack: &mut MoveStack,
    ) -> Option<Move> {
        // Drop whatever the last move's subtree left behind.
        stack.0.truncate(self.end);
        loop {
            match self.stage {
                Stage::TableMove => {
                    self.stage = Stage::GenerateNoisy;
                    if self.table_move.is_some_and(|mv| self.wants_quiet || board.is_noisy(mv)) {
                        return self.table_move;
                    }
                }
                Stage::GenerateNoisy => {
                    self.stage = Stage::GoodNoisy;
                    self.generate(board, MoveSet::Noisy, stack, |mv| noisy_score(board, history, mv));
                }
                Stage::GoodNoisy => match self.take_best(stack) {
                    Some(best) if Some(best.mv) == self.table_move => {}
                    Some(best) if is_good(board, best) => return Some(best.mv),
                    Some(bad) => {
                        stack.0[self.bad_end] = bad;
                        self.bad_end += 1;
                    }
                    None => self.stage = Stage::Killer,
                },
                Stage::Killer | Stage::GenerateQuiet | Stage::Quiet if !self.wants_quiet => {
                    self.stage = Stage::BadNoisy
                }
                Stage::Killer => {
                    self.stage = Stage::GenerateQuiet;
                    if self.killer.is_some_and(|mv| !board.is_noisy(mv) && board.is_legal(mv)) {
                        return self.killer;
                    }
                }
                Stage::GenerateQuiet => {
                    self.stage = Stage::Quiet;
                    let bonus = check_bonus(board, context);
                    self.generate(board, MoveSet::Quiet, stack, |mv| {
                        history.quiet(board, context, mv) + bonus(mv)
                    });
                }
                Stage::Quiet => match self.take_best(stack) {
                    Some(best) if [self.table_move, self.killer].contains(&Some(best.mv)) => {}
                    Some(best) => return Some(best.mv),
                    None => self.stage = Stage::BadNoisy,
                },
                Stage::BadNoisy if self.wants_bad && self.next_bad < self.bad_end => {
                    self.next_bad += 1;
                    return Some(stack.0[self.next_bad - 1].mv);
                }
                Stage::BadNoisy => return None,
            }
        }
    }

    #[inline(always)]
    fn generate(&mut self, board: &Board, set: MoveSet, stack: &mut MoveStack, score: impl Fn(Move) -> i32) {
        let moves = &board.moves(set);
        stack.0.extend(moves.iter().map(|&mv| Scored { mv, score: 0 }));
        // In a loop of its own, the scoring stays on the tuned path and its loads overlap.
        for entry in &mut stack.0[self.end..] {
            entry.score = score(entry.mv);
        }
        self.end = stack.0.len();
    }

    /// One step of a selection sort. With the index packed under the score, the search for it has no branch.
    #[inline(always)]
    fn take_best(&mut self, stack: &mut MoveStack) -> Option<Scored> {
        const INDEX_BITS: u32 = 9;
        let rest = &mut stack.0[self.next..self.end];
        let first = *rest.first()?;
        let mut best = i32::MIN;
        for (index, entry) in rest.iter().enumerate() {
            best = best.max(entry.score << INDEX_BITS | index as i32);
        }
        self.next += 1;
        Some(std::mem::replace(&mut rest[best as usize % (1 << INDEX_BITS)], first))
    }
}

/// The most valuable victim first, as far as history agrees.
#[inline(always)]
fn noisy_score(board: &Board, history: &History, mv: Move) -> i32 {
    let value = |kind: Option<PieceKind>| kind.map_or(0, PieceKind::exchange_value);
    16 * (value(board.captured(mv)) + value(mv.promotion())) + history.noisy(board, mv) / 2
}

/// A capture that has done well before may lose a little in the exchange.
#[inline(always)]
fn is_good(board: &Board, Scored { mv, score }: Scored) -> bool {
    mv.promotion().is_none_or(|kind| kind == PieceKind::Queen)
        && board.see_at_least(mv, (-score / 96).clamp(-150, 0))
}

/// Safe checks come early: they are forcing, and whatever comes late is reduced or skipped.
#[inline(always)]
fn check_bonus(board: &Board, context: &Context) -> impl Fn(Move) -> i32 {
    let king = board.king(!board.side_to_move());
    let (diagonal, straight) =
        (attacks::bishop(king, board.occupied()), attacks::rook(king, board.occupied()));
    let leaps = [attacks::pawn(!board.side_to_move(), king), attacks::knight(king)];
    let checks = [leaps[0], leaps[1], diagonal, straight, diagonal | straight, Bitboard::EMPTY];
    let safe = !context.threats;
    move |mv| {
        let squares = board.piece_on(mv.from()).map_or(Bitboard::EMPTY, |piece| checks[piece.kind().index()]);
        i32::from((squares & safe).contains(mv.to())) * Statistic::LIMIT
    }
}
