//! The layer that weighs the hidden layer's activations, exactly, in integers.

use fearless_simd::i32x16;
use fearless_simd::prelude::*;

use crate::Layout;
use crate::layout::Activation;
use crate::simd::{Block, LANES};

pub(crate) struct Quantised {
    /// For each neuron of each bucket, the weights of the mover's activations and then the opponent's.
    pub(crate) rows: Box<[Block]>,
    /// The blocks of weights for one side in a row.
    blocks: usize,
    /// Of one bucket.
    pub(crate) neurons: usize,
    factors: Factors,
    /// Where the hidden layer is clipped.
    ceiling: i16,
    /// The most blocks whose sum is sure to fit 32 bits. None if the weights are too large for 16-bit products.
    run: Option<usize>,
    /// A product of two clipped sums has their scale twice, and is divided by this.
    pub(crate) surplus: i64,
    /// What then stands for 1.
    pub(crate) one: i64,
}

/// What an activation is the product of.
#[derive(Clone, Copy, PartialEq)]
enum Factors {
    Single,
    Squared,
    Pairwise,
}

impl Quantised {
    pub(crate) fn new(layout: &Layout, rows: Box<[Block]>) -> Self {
        let (factors, ceiling) = match layout.activation {
            _ if layout.is_pairwise => (Factors::Pairwise, layout.qa),
            Activation::SquaredClippedRelu => (Factors::Squared, layout.qa),
            Activation::ClippedRelu => (Factors::Single, layout.qa),
            Activation::Relu => (Factors::Single, i16::MAX),
        };
        let neurons = layout.layers.first().copied().unwrap_or(1);
        let blocks = rows.len() / (2 * neurons * layout.output_buckets);
        let surplus = if factors == Factors::Single { 1 } else { layout.qa.into() };

        let fits = |run: &[Block]| {
            let sizes = || run.iter().flat_map(|block| block.0).map(|weight| i64::from(weight).abs());
            let is_narrow =
                factors == Factors::Single || sizes().all(|size| size * surplus <= i16::MAX.into());
            is_narrow && sizes().sum::<i64>() * i64::from(ceiling) * surplus <= i32::MAX.into()
        };
        let mut runs = std::iter::successors(Some(blocks), |&run| (run > 1).then(|| run.div_ceil(2)));
        let run = runs.find(|&run| rows.chunks(blocks).all(|side| side.chunks(run).all(fits)));
        let one = i64::from(layout.qa) * i64::from(layout.qb);
        Self { rows, blocks, neurons, factors, ceiling, run, surplus, one }
    }

    /// For each of some rows, the total of activation × weight.
    #[inline(always)]
    pub(crate) fn sums<const N: usize>(
        &self,
        simd: impl Simd,
        accumulators: [&[Block]; 2],
        rows: [usize; N],
    ) -> [i64; N] {
        // Each arm is compiled for its own kind of activation.
        match self.factors {
            Factors::Single => self.sums_of(simd, Factors::Single, accumulators, rows),
            Factors::Squared => self.sums_of(simd, Factors::Squared, accumulators, rows),
            Factors::Pairwise => self.sums_of(simd, Factors::Pairwise, accumulators, rows),
        }
    }

    #[inline(always)]
    fn sums_of<const N: usize>(
        &self,
        simd: impl Simd,
        factors: Factors,
        accumulators: [&[Block]; 2],
        rows: [usize; N],
    ) -> [i64; N] {
        let (mut sums, blocks) = ([0; N], self.blocks);
        for (place, accumulator) in accumulators.into_iter().enumerate() {
            let rows = rows.map(|row| &self.rows[(2 * row + place) * blocks..][..blocks]);
            let left = &accumulator[..blocks];
            let right = if factors == Factors::Pairwise { &accumulator[blocks..][..blocks] } else { left };
            let Some(run) = self.run else {
                sums.iter_mut().zip(rows).for_each(|(sum, row)| *sum += self.wide_sum(left, right, row));
                continue;
            };
            let mut start = 0;
            while start < blocks {
                let mut totals = [i32x16::splat(simd, 0); N];
                for block in start..blocks.min(start + run) {
                    let left = left[block].load(simd).max(0).min(self.ceiling);
                    let right = right[block].load(simd).max(0).min(self.ceiling);
                    for (totals, row) in totals.iter_mut().zip(rows) {
                        // One factor times the weight fits 16 bits, where the two factors' product does not.
                        let weights = row[block].load(simd);
                        *totals += left.pairwise_dot_product(if factors == Factors::Single {
                            weights
                        } else {
                            right * weights
                        });
                    }
                }
                for (sum, totals) in sums.iter_mut().zip(totals) {
                    *sum += i64::from(totals.reduce_sum());
                }
                start += run;
            }
        }
        sums
    }

    /// The same in 64 bits, for any weights.
    #[inline(always)]
    fn wide_sum(&self, left: &[Block], right: &[Block], weights: &[Block]) -> i64 {
        let mut sum = 0;
        for ((left, right), weights) in left.iter().zip(right).zip(weights) {
            for lane in 0..LANES {
                let [left, right] =
                    [left, right].map(|sums| i32::from(sums.0[lane].max(0).min(self.ceiling)));
                let activation = if self.factors == Factors::Single { left } else { left * right };
                sum += i64::from(activation) * i64::from(weights.0[lane]);
            }
        }
        sum
    }
}
