//! A dense layer over all the hidden layer's activations, computed exactly in integers.

use fearless_simd::i32x16;
use fearless_simd::prelude::*;

use super::hidden::{Factors, Hidden};
use crate::simd::{Block, LANES};

pub(super) struct Quantised {
    pub(super) hidden: Hidden,
    /// For each neuron of each bucket, the weights of the mover's activations and then the opponent's.
    pub(super) rows: Box<[Block]>,
    /// The most blocks whose sum is sure to fit 32 bits. None if the weights are too large for 16-bit products.
    run: Option<usize>,
}

impl Quantised {
    pub(super) fn new(hidden: Hidden, rows: Vec<Block>) -> Self {
        let Hidden { factors, ceiling, blocks, surplus } = hidden;
        let fits = |run: &[Block]| {
            let sizes = || run.iter().flat_map(|block| block.0).map(|weight| i64::from(weight).abs());
            let is_narrow =
                factors == Factors::Single || sizes().all(|size| size * surplus <= i16::MAX.into());
            is_narrow && sizes().sum::<i64>() * i64::from(ceiling) * surplus <= i32::MAX.into()
        };
        let mut runs = std::iter::successors(Some(blocks), |&run| (run > 1).then(|| run.div_ceil(2)));
        let run = runs.find(|&run| rows.chunks(blocks).all(|side| side.chunks(run).all(fits)));
        Self { hidden, rows: rows.into(), run }
    }

    /// The total of activation × weight for one row.
    #[inline(always)]
    pub(super) fn sum(&self, simd: impl Simd, sums: [&[Block]; 2], row: usize) -> i64 {
        // Each arm is compiled for its own kind of activation.
        let with = |factors| Hidden { factors, ..self.hidden };
        match self.hidden.factors {
            Factors::Single => self.sum_of(simd, with(Factors::Single), sums, row),
            Factors::Squared => self.sum_of(simd, with(Factors::Squared), sums, row),
            Factors::Pairwise => self.sum_of(simd, with(Factors::Pairwise), sums, row),
        }
    }

    #[inline(always)]
    fn sum_of(&self, simd: impl Simd, hidden: Hidden, sums: [&[Block]; 2], row: usize) -> i64 {
        let (mut sum, blocks) = (0, hidden.blocks);
        for (place, sums) in sums.into_iter().enumerate() {
            let row = &self.rows[(2 * row + place) * blocks..][..blocks];
            let [left, right] = hidden.factors_of(sums);
            let Some(run) = self.run else {
                sum += self.wide_sum(left, right, row);
                continue;
            };
            let mut start = 0;
            while start < blocks {
                let mut totals = i32x16::splat(simd, 0);
                for block in start..blocks.min(start + run) {
                    // One factor times the weight fits 16 bits, where the two factors' product does not.
                    let mut weights = row[block].load(simd);
                    if hidden.factors != Factors::Single {
                        weights *= hidden.clip(simd, &right[block]);
                    }
                    totals += hidden.clip(simd, &left[block]).pairwise_dot_product(weights);
                }
                sum += i64::from(totals.reduce_sum());
                start += run;
            }
        }
        sum
    }

    /// One side's total of activation × weight, computed in 64 bits so that no weights can overflow it.
    #[inline(always)]
    fn wide_sum(&self, left: &[Block], right: &[Block], weights: &[Block]) -> i64 {
        let mut sum = 0;
        for ((left, right), weights) in left.iter().zip(right).zip(weights) {
            for lane in 0..LANES {
                let [left, right] =
                    [left, right].map(|sums| i32::from(sums.0[lane].max(0).min(self.hidden.ceiling)));
                let activation = if self.hidden.factors == Factors::Single { left } else { left * right };
                sum += i64::from(activation) * i64::from(weights.0[lane]);
            }
        }
        sum
    }
}
