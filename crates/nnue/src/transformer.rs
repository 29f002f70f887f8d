//! The feature transformer: the hidden layer, whose sums a move changes by a few rows of weights.
//!
//! An accumulator is one side's sums, before their activation.

use fearless_simd::prelude::*;
use tabia_board::{Board, Color, Square};

use crate::feature::{Change, Feature, View};
use crate::simd::{Block, LANES};
use crate::{Layout, LoadError};

pub(crate) struct Transformer {
    /// A row for each feature of each king bucket.
    rows: Box<[Block]>,
    pub(crate) biases: Box<[Block]>,
    /// By the square of a side's own king.
    views: [View; Square::COUNT],
}

impl Transformer {
    pub(crate) fn new(layout: &Layout, rows: Box<[Block]>, biases: Box<[Block]>) -> Result<Self, LoadError> {
        let transformer = Self { rows, biases, views: Square::ALL.map(|king| layout.view(king)) };
        let part = layout.width.filter(|_| layout.is_pairwise).map_or(usize::MAX / 2, |width| width / 2);
        match transformer.overflow() {
            None => Ok(transformer),
            Some((lane, sum)) => {
                let padded = part.next_multiple_of(LANES);
                Err(LoadError::HiddenOverflow { neuron: lane / padded * part + lane % padded, sum })
            }
        }
    }

    /// The blocks in an accumulator.
    #[inline(always)]
    pub(crate) fn len(&self) -> usize {
        self.biases.len()
    }

    #[inline(always)]
    pub(crate) fn views(&self, board: &Board) -> [View; 2] {
        Color::ALL.map(|side| self.views[board.king(side).relative_to(side).index()])
    }

    /// Computes an accumulator from the one before a move that leaves the side's view as it was.
    #[inline(always)]
    pub(crate) fn update(
        &self,
        simd: impl Simd,
        (side, view): (Color, View),
        change: Change,
        before: &[Block],
        after: &mut [Block],
    ) {
        let row = |feature| self.row(feature, side, view);
        match change {
            Change::Null => after.copy_from_slice(before),
            Change::Quiet(off, on) => exchange(simd, off.map(row), on.map(row), before, after),
            Change::Capture(off, on) => exchange(simd, off.map(row), on.map(row), before, after),
            Change::Castling(off, on) => exchange(simd, off.map(row), on.map(row), before, after),
        }
    }

    #[inline(always)]
    pub(crate) fn row(&self, feature: Feature, side: Color, view: View) -> &[Block] {
        &self.rows[feature.row(side, view) * self.len()..][..self.len()]
    }

    /// A lane whose sum might not fit 16 bits, and that sum. Only a whole position's has to fit: on the way to it
    /// the arithmetic wraps, and comes back.
    fn overflow(&self) -> Option<(usize, i32)> {
        for bucket in self.rows.chunks(Feature::COUNT * self.len()) {
            for (index, biases) in self.biases.iter().enumerate() {
                // The least and the most that a piece can add on each square.
                let mut extremes = [[[0; LANES]; 2]; Square::COUNT];
                for (feature, row) in bucket.chunks(self.len()).enumerate() {
                    let [least, most] = &mut extremes[feature % Square::COUNT];
                    for (lane, &weight) in row[index].0.iter().enumerate() {
                        (least[lane], most[lane]) = (weight.min(least[lane]), weight.max(most[lane]));
                    }
                }
                for (lane, end) in (0..LANES).flat_map(|lane| [(lane, 1), (lane, 0)]) {
                    let mut squares = extremes.each_ref().map(|square| i32::from(square[end][lane]));
                    let worst =
                        squares.select_nth_unstable_by_key(2 * Board::MAX_PIECES_PER_SIDE, |sum| -sum.abs());
                    let sum = i32::from(biases.0[lane]) + worst.0.iter().sum::<i32>();
                    if i16::try_from(sum).is_err() {
                        return Some((index * LANES + lane, sum));
                    }
                }
            }
        }
        None
    }
}

/// All the rows go in one pass, so that each sum is loaded and stored once.
#[inline(always)]
fn exchange<const OFF: usize, const ON: usize>(
    simd: impl Simd,
    off: [&[Block]; OFF],
    on: [&[Block]; ON],
    before: &[Block],
    after: &mut [Block],
) {
    for (block, (after, before)) in after.iter_mut().zip(before).enumerate() {
        let mut sum = before.load(simd);
        for row in off {
            sum -= row[block].load(simd);
        }
        for row in on {
            sum += row[block].load(simd);
        }
        after.0 = sum.to_array();
    }
}
