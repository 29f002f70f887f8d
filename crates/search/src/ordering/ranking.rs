//! Selects scored moves best first, one at a time. Sorting would be wasted, as most nodes use only a move or two.

use std::ops::Range;

use tabia_board::{Board, Move, MoveList, MoveSet};

/// A move's score in the high bits and the move itself in the low 15 bits, so no two keys in a list are equal.
type Key = i32;

const MOVE_BITS: u32 = 15;
/// A key that is lower than every move's key, and does not decode to a move.
const PADDING: Key = Key::MIN;
/// How many keys one SIMD instruction compares.
const LANES: usize = 8;
/// The most keys that one list can need, including its padding.
const ROOM: usize = (MoveList::CAPACITY + LANES).next_multiple_of(LANES);

#[inline]
fn key(mv: Move, score: i32) -> Key {
    score << MOVE_BITS | Key::from(mv.bits())
}

/// The scored moves of all the nodes on the current line, end to end.
pub(crate) struct MoveStack {
    groups: Vec<[Key; LANES]>,
    /// How many groups are in use.
    top: usize,
}

impl MoveStack {
    pub(crate) fn new() -> Self {
        Self { groups: Vec::with_capacity(1024), top: 0 }
    }

    pub(crate) fn clear(&mut self) {
        self.top = 0;
    }

    /// Room for any list, from the group `start` on.
    #[inline(always)]
    fn room(&mut self, start: usize) -> &mut [Key] {
        if self.groups.len() < start + ROOM / LANES {
            self.grow(start);
        }
        &mut self.groups[start..].as_flattened_mut()[..ROOM]
    }

    #[cold]
    fn grow(&mut self, start: usize) {
        self.groups.resize(start + ROOM / LANES, [PADDING; LANES]);
    }
}

/// One node's list on the stack.
pub(super) struct Ranking {
    groups: Range<usize>,
    /// The keys above this have been taken.
    ceiling: Key,
}

impl Ranking {
    /// An empty list, on top of the stack.
    #[inline]
    pub(super) fn new(stack: &MoveStack) -> Self {
        Self { groups: stack.top..stack.top, ceiling: Key::MAX }
    }

    /// Drops whatever lists the last move's subtree left behind.
    #[inline]
    pub(super) fn reclaim(&self, stack: &mut MoveStack) {
        stack.top = self.groups.end;
    }

    /// Replaces the list by the captures and promotions, which are so few that each is scored as it is generated. The
    /// scores must be within ±65,535.
    #[inline(always)]
    pub(super) fn refill_noisy(
        &mut self,
        stack: &mut MoveStack,
        board: &Board,
        mut score: impl FnMut(Move) -> i32,
    ) {
        let mut length = 0;
        // The closure owns its counter, so that the compiler can keep it in a register.
        let (keys, mut count, total) = (stack.room(self.groups.start), 0, &mut length);
        board.for_each_move(
            MoveSet::Noisy,
            #[inline(always)]
            move |mv| {
                keys[count] = key(mv, score(mv));
                count += 1;
                *total = count;
            },
        );
        self.close(stack, length);
    }

    /// Replaces the list by the quiet moves. They are generated first and then scored in one loop, which is easier for
    /// the processor's branch predictor.
    #[inline(always)]
    pub(super) fn refill_quiet(
        &mut self,
        stack: &mut MoveStack,
        board: &Board,
        mut score: impl FnMut(Move) -> i32,
    ) {
        let moves = board.moves(MoveSet::Quiet);
        for (slot, &mv) in stack.room(self.groups.start).iter_mut().zip(&moves) {
            *slot = key(mv, score(mv));
        }
        self.close(stack, moves.len());
    }

    #[inline]
    fn close(&mut self, stack: &mut MoveStack, length: usize) {
        let start = self.groups.start;
        stack.room(start)[length..length + LANES].fill(PADDING);
        *self = Self { groups: start..start + length.div_ceil(LANES), ceiling: Key::MAX };
        self.reclaim(stack);
    }

    /// The best move that has not been taken, and its score.
    #[inline(always)]
    pub(super) fn take_best(&mut self, stack: &MoveStack) -> Option<(Move, i32)> {
        // The best key is the one with the smallest gap below the ceiling. For a key that has been taken, the
        // subtraction wraps round to a gap wider than the padding's, so no branch is needed to exclude it.
        let gap = |key: Key| self.ceiling.wrapping_sub(key).cast_unsigned();
        let mut gaps = [gap(PADDING); LANES];
        for group in &stack.groups[self.groups.clone()] {
            for lane in 0..LANES {
                gaps[lane] = gaps[lane].min(gap(group[lane]));
            }
            // Only the last group is padded. This test makes the compiler use one vector for each group.
            if group[LANES - 1] == PADDING {
                break;
            }
        }
        let best = self.ceiling.wrapping_sub_unsigned(gaps.into_iter().fold(u32::MAX, u32::min));
        let mv = Move::from_bits(best as u16 % (1 << MOVE_BITS))?;
        self.ceiling = best - 1;
        Some((mv, best >> MOVE_BITS))
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn each_move_is_taken_once_and_in_the_order_of_the_scores() {
        let score = |mv: Move| [-65_535, 0, 65_535, -1][mv.to().index() % 4];
        let (mut board, mut lengths) = (Board::start(), HashSet::new());
        for ply in 0..100 {
            for set in [MoveSet::Noisy, MoveSet::Quiet] {
                let mut stack = MoveStack::new();
                let mut ranking = Ranking::new(&stack);
                match set {
                    MoveSet::Noisy => ranking.refill_noisy(&mut stack, &board, score),
                    _ => ranking.refill_quiet(&mut stack, &board, score),
                }
                let mut expected = Vec::from_iter(board.moves(set).into_iter().map(|mv| (mv, score(mv))));
                expected.sort_by_key(|&(mv, score)| std::cmp::Reverse((score, mv)));
                assert_eq!(Vec::from_iter(std::iter::from_fn(|| ranking.take_best(&stack))), expected);
                assert_eq!(ranking.take_best(&stack), None);
                lengths.insert(expected.len() % LANES);
            }
            let moves = board.legal_moves();
            board = board.play_unchecked(moves[7 * ply % moves.len()]);
        }
        assert_eq!(lengths.len(), LANES, "the last group was not filled to every length");
    }
}
