//! The principal variation, gathered on the way back up the tree.

use arrayvec::ArrayVec;
use tabia_board::Move;

use crate::frame::MAX_PLY;

/// For each ply, the best line found from the current node at that ply.
pub(super) struct Variations(Vec<ArrayVec<Move, MAX_PLY>>);

impl Variations {
    pub(super) fn new() -> Self {
        Self(std::iter::repeat_with(ArrayVec::new).take(MAX_PLY + 1).collect())
    }

    #[inline]
    pub(super) fn clear(&mut self, ply: usize) {
        self.0[ply].clear();
    }

    /// The line at `ply` becomes `mv`, followed by the line that its child found.
    pub(super) fn extend(&mut self, ply: usize, mv: Move) {
        if let [line, rest, ..] = &mut self.0[ply..] {
            line.clear();
            line.push(mv);
            line.extend(rest.iter().copied());
        }
    }

    pub(super) fn at_root(&self) -> &[Move] {
        &self.0[0]
    }
}
