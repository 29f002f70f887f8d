//! The first layer after the hidden one, when its weights are `f32` and are not quantised.

use std::ops::Range;

use fearless_simd::f32x16;
use fearless_simd::prelude::*;

use super::dense::LINE;
use super::hidden::{Factors, Hidden};
use crate::error::LoadError;
use crate::simd::{Block, LANES};
use crate::stored::Stored;

/// The neurons that are summed in one pass over the activations.
const TOGETHER: usize = 4;

pub(super) struct Floats {
    hidden: Hidden,
    /// For each neuron of each bucket, the weights of each block of the mover's activations and then the opponent's.
    rows: Box<[[[f32; LINE]; 2]]>,
}

impl Floats {
    /// A side has `part` activations.
    pub(super) fn read(hidden: Hidden, weights: &Stored<'_>, part: usize) -> Result<Self, LoadError> {
        let mut rows = vec![[[0.0; LINE]; 2]; 2 * weights.outputs * hidden.blocks];
        let sides = rows.as_flattened_mut().as_flattened_mut().chunks_mut(hidden.blocks * LANES);
        for (index, side) in sides.enumerate() {
            for (input, weight) in (index % 2 * part..).zip(&mut side[..part]) {
                *weight = weights.real(weights.index(input, index / 2))?;
            }
        }
        Ok(Self { hidden, rows: rows.into() })
    }

    /// The total of activation × weight for each of some rows.
    #[inline(always)]
    pub(super) fn sums(&self, simd: impl Simd, sums: [&[Block]; 2], rows: Range<usize>, totals: &mut [f32]) {
        let (runs, rest) = totals[..rows.len()].as_chunks_mut::<TOGETHER>();
        for (first, run) in rows.clone().step_by(TOGETHER).zip(runs) {
            *run = self.run(simd, sums, first);
        }
        for (row, total) in (rows.end - rest.len()..).zip(rest) {
            [*total] = self.run(simd, sums, row);
        }
    }

    #[inline(always)]
    fn run<S: Simd, const N: usize>(&self, simd: S, sums: [&[Block]; 2], first: usize) -> [f32; N] {
        let (hidden, blocks) = (self.hidden, self.hidden.blocks);
        let mut totals = [f32x16::splat(simd, 0.0); N];
        for (place, sums) in sums.into_iter().enumerate() {
            let [left, right] = hidden.factors_of(sums);
            for block in 0..blocks {
                let (mut low, mut high) = hidden.clip(simd, &left[block]).widen();
                if hidden.factors != Factors::Single {
                    let second = hidden.clip(simd, &right[block]).widen();
                    (low, high) = (low * second.0, high * second.1);
                }
                let (low, high): (f32x16<S>, f32x16<S>) = (low.to_float(), high.to_float());
                for (row, total) in (first..).zip(&mut totals) {
                    let weights = &self.rows[(2 * row + place) * blocks + block];
                    *total += low * f32x16::load_array_ref(simd, &weights[0])
                        + high * f32x16::load_array_ref(simd, &weights[1]);
                }
            }
        }
        // The lanes are added one by one, since a vector's own sum may take them in any order.
        let mut sums = [0.0; N];
        for (sum, totals) in sums.iter_mut().zip(totals) {
            *sum = totals.to_array().into_iter().sum();
        }
        sums
    }
}
