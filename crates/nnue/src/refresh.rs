//! The refresh cache, also called a Finny table.

use std::fmt;

use fearless_simd::prelude::*;
use tabia_board::Color;
use tabia_eval::Stamp;

use crate::inputs::{Changes, Inputs, PieceSquares};
use crate::position::Position;
use crate::simd::Block;
use crate::weights::Weights;

/// A cache that makes refreshing an [`Accumulator`](crate::Accumulator) cheap. Keep one for each thread.
///
/// When a king enters another bucket, every row in its side's sums changes. For each bucket, the cache keeps the last
/// sums and their position, which usually differs from the new one by few pieces. The cache works with any network, and
/// clears itself when the network changes.
#[derive(Clone, Default)]
pub struct RefreshCache {
    /// The stamp of the network that the cached sums belong to.
    stamp: Option<Stamp>,
    /// An entry for each king bucket, side and mirroring. `None` stands for the empty board.
    positions: Vec<Option<Position>>,
    /// Each entry's sums, which include only the biases and the piece-square inputs.
    sums: Vec<Block>,
    /// A scratch buffer for lists of features.
    changes: Changes,
    /// Scratch buffers for an update of both sides.
    pub(crate) changes_of_both: [Changes; 2],
}

impl RefreshCache {
    /// An empty cache.
    pub fn new() -> Self {
        Self::default()
    }

    #[cold]
    fn start(&mut self, weights: &Weights) {
        let entries = 4 * weights.transformer.piece_squares.map_or(0, |inputs| inputs.buckets());
        self.stamp = Some(weights.stamp);
        self.positions = vec![None; entries];
        self.sums = weights.transformer.biases.repeat(entries);
    }

    /// Computes a side's sums.
    #[inline(always)]
    pub(crate) fn refresh(
        &mut self,
        simd: impl Simd,
        weights: &Weights,
        (position, side): (&Position, Color),
        sums: &mut [Block],
    ) {
        let transformer = &weights.transformer;
        if let Some(inputs) = &transformer.piece_squares {
            if self.stamp != Some(weights.stamp) {
                self.start(weights);
            }
            let view = transformer.view(position, side);
            let bucket = usize::from(view.first) / PieceSquares::PER_BUCKET;
            let entry = 4 * bucket + 2 * side.index() + usize::from(view.flip != 0);
            self.changes.clear();
            match &self.positions[entry] {
                // An entry's positions all have one view, so the changes are always known.
                Some(then) => _ = inputs.changes(then, position, side, &mut self.changes),
                None => inputs.active(position, side, &mut self.changes.added),
            }
            self.positions[entry] = Some(*position);
            let kept = &mut self.sums[entry * sums.len()..][..sums.len()];
            transformer.apply(simd, &self.changes, kept);
            sums.copy_from_slice(kept);
        } else {
            sums.copy_from_slice(&transformer.biases);
        }
        if let Some(other) = &transformer.other {
            other.add(simd, (position, side), &mut self.changes, sums);
        }
    }
}

impl fmt::Debug for RefreshCache {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("RefreshCache").finish_non_exhaustive()
    }
}
