//! The network's arithmetic, written once for every instruction set.
//!
//! An accumulator is the hidden layer before its activation: White's view of the position, then Black's.

use tabia_board::{Board, Color};
use tabia_eval::{Score, Stamp};

use crate::feature::{Change, Feature};
use crate::simd::{Block, LANES, Simd};

/// What stands for 1 in the hidden layer, and so where its activation is clipped.
pub const HIDDEN_ONE: i16 = 255;
/// What stands for 1 in an output weight.
pub const OUTPUT_ONE: i64 = 64;
/// The centipawns in an output of 1.
pub const CENTIPAWNS: i64 = 400;

/// The largest weight whose product with an activation fits 16 bits.
pub(crate) const MAX_OUTPUT_WEIGHT: i16 = i16::MAX / HIDDEN_ONE;
/// The most blocks whose share of the output is sure to fit 32 bits.
const RUN: usize = i32::MAX as usize / (HIDDEN_ONE as usize).pow(2) / MAX_OUTPUT_WEIGHT as usize / LANES;

pub(crate) struct Layers {
    /// A row for each feature.
    pub(crate) features: Box<[Block]>,
    pub(crate) biases: Box<[Block]>,
    /// A row for the mover's view, and one for the opponent's.
    pub(crate) outputs: Box<[Block]>,
    pub(crate) output_bias: i16,
    pub(crate) stamp: Stamp,
}

impl Layers {
    pub(crate) fn width(&self) -> usize {
        self.biases.len() * LANES
    }

    /// The blocks in an accumulator.
    #[inline(always)]
    pub(crate) fn accumulator_len(&self) -> usize {
        2 * self.biases.len()
    }

    /// Computes an accumulator from nothing.
    #[inline(always)]
    pub(crate) fn refresh(&self, simd: impl Simd, board: &Board, accumulator: &mut [Block]) {
        for (view, sums) in Color::ALL.into_iter().zip(accumulator.chunks_exact_mut(self.biases.len())) {
            sums.copy_from_slice(&self.biases);
            for feature in board.placement().map(Feature::new) {
                for (sum, &weights) in sums.iter_mut().zip(self.row(&self.features, feature.index(view))) {
                    *sum = simd.add(*sum, weights);
                }
            }
        }
    }

    /// Computes an accumulator from the one before the move.
    #[inline(always)]
    pub(crate) fn update(&self, simd: impl Simd, change: Change, before: &[Block], after: &mut [Block]) {
        match change {
            Change::Null => after.copy_from_slice(before),
            Change::Quiet(off, on) => self.exchange(simd, off, on, before, after),
            Change::Capture(off, on) => self.exchange(simd, off, on, before, after),
            Change::Castling(off, on) => self.exchange(simd, off, on, before, after),
        }
    }

    /// All the rows go in one pass, so that each sum is loaded and stored once.
    #[inline(always)]
    fn exchange<const OFF: usize, const ON: usize>(
        &self,
        simd: impl Simd,
        off: [Feature; OFF],
        on: [Feature; ON],
        before: &[Block],
        after: &mut [Block],
    ) {
        let blocks = self.biases.len();
        for view in Color::ALL {
            let row = |feature: Feature| self.row(&self.features, feature.index(view));
            let (off, on, before) = (off.map(row), on.map(row), self.row(before, view.index()));
            for (block, after) in after[view.index() * blocks..][..blocks].iter_mut().enumerate() {
                let mut sum = before[block];
                for row in off {
                    sum = simd.subtract(sum, row[block]);
                }
                for row in on {
                    sum = simd.add(sum, row[block]);
                }
                *after = sum;
            }
        }
    }

    /// The score for `mover`.
    #[inline(always)]
    pub(crate) fn output(&self, simd: impl Simd, accumulator: &[Block], mover: Color) -> Score {
        let mut total = 0;
        for (place, view) in [mover, !mover].into_iter().enumerate() {
            let (sums, weights) = (self.row(accumulator, view.index()), self.row(&self.outputs, place));
            for (sums, weights) in sums.chunks(RUN).zip(weights.chunks(RUN)) {
                total += i64::from(simd.weigh(sums, weights));
            }
        }
        // Squaring the activation has squared its scale as well.
        let output = total / i64::from(HIDDEN_ONE) + i64::from(self.output_bias);
        Score::new((output * CENTIPAWNS / (i64::from(HIDDEN_ONE) * OUTPUT_ONE)) as i32)
    }

    #[inline(always)]
    fn row<'a>(&self, rows: &'a [Block], index: usize) -> &'a [Block] {
        &rows[index * self.biases.len()..][..self.biases.len()]
    }
}
