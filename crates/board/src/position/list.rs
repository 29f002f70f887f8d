//! Writing moves into a list with few branches.
//!
//! The processor often mispredicts the end of a loop over a bitboard, and a position needs about a dozen such loops. So
//! moves are written in batches of a fixed size, and the next set of moves overwrites any surplus.

use core::mem::MaybeUninit;

use super::sink::Sink;
use crate::{Bitboard, Move, MoveKind, MoveList, Square};

/// Most sets have no more moves than this.
const AT_A_TIME: usize = 6;

/// The buffer of a list that is being filled. No write runs past its end: only four of fifteen queens can stand where
/// they have 27 moves, which leaves 22 slots to spare.
pub(super) struct Slots<'a> {
    pub(super) slots: &'a mut [MaybeUninit<Move>; MoveList::CAPACITY],
    /// How many slots, from the first, hold moves.
    pub(super) length: usize,
}

impl Slots<'_> {
    /// Replaces the moves of `list` by those that `write` gives.
    #[inline(always)]
    pub(super) fn fill(list: &mut MoveList, write: impl FnOnce(Slots<'_>) -> Slots<'_>) {
        let length = write(Slots { slots: list.slots(), length: 0 }).length;
        // SAFETY: each sink counts only the slots that it has written.
        unsafe { list.set_len(length) };
    }

    #[inline(always)]
    fn write(&mut self, mut targets: Bitboard, from: impl Fn(Square) -> Square) {
        let (mut start, count) = (self.length, targets.len());
        loop {
            for slot in &mut self.slots[start..start + AT_A_TIME] {
                let to = Square::wrapping(targets.0.trailing_zeros() as usize);
                slot.write(Move::new(from(to), to, MoveKind::Normal));
                targets.0 &= targets.0.wrapping_sub(1);
            }
            start += AT_A_TIME;
            if targets.is_empty() {
                break;
            }
        }
        self.length += count;
    }
}

impl Sink for Slots<'_> {
    #[inline(always)]
    fn piece(&mut self, from: Square, targets: Bitboard) {
        self.write(targets, |_| from);
    }

    #[inline(always)]
    fn pawns(&mut self, targets: Bitboard, step: isize) {
        self.write(targets, |to| to.step(-step));
    }

    #[inline(always)]
    fn special(&mut self, mv: Move) {
        self.slots[self.length].write(mv);
        self.length += 1;
    }
}
