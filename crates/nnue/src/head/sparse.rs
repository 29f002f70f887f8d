//! A first layer with many neurons that skips the activations that are zero, as most are.
//!
//! The activations are taken in pairs, and one vector multiplication applies a pair to sixteen neurons. Most engines
//! first truncate each activation to 8 bits, which changes the scores of bullet's tutorial network by up to 15
//! centipawns. Here all 16 bits are kept: the low 15 go through the signed multiplication, and the top bit, which is
//! seldom set, through a second multiplication.

use fearless_simd::prelude::*;
use fearless_simd::{i16x32, i32x16};

use super::dense::LINE;
use super::hidden::{Factors, Hidden};
use super::quantised::Quantised;
use crate::simd::{Block, LANES};

const PAIRS: usize = LANES / 2;
/// The number of blocks whose pairs fill a 64-bit mask.
const GROUP: usize = 64 / PAIRS;

pub(super) struct Sparse {
    hidden: Hidden,
    /// For each bucket, each line of its neurons, each side and each pair of activations: two weights for each neuron.
    weights: Box<[Block]>,
    /// The number of lines of neurons in one bucket.
    lines: usize,
}

impl Sparse {
    /// Returns `None` if an activation might overflow 16 bits, or a sum might overflow 32 bits.
    pub(super) fn new(Quantised { hidden, rows, .. }: &Quantised, neurons: usize) -> Option<Self> {
        let (length, lines) = (2 * hidden.blocks, neurons.div_ceil(LINE));
        let fits = |row: &[Block]| {
            [1, -1].into_iter().all(|sign| {
                let weights = row.iter().flat_map(|block| block.0);
                let most: i64 = weights.map(|weight| (sign * i64::from(weight)).max(0)).sum();
                most * i64::from(i16::MAX) <= i32::MAX.into()
            })
        };
        if i64::from(hidden.ceiling) * hidden.surplus > u16::MAX.into() || !rows.chunks(length).all(fits) {
            return None;
        }
        let mut weights = vec![Block::default(); rows.len() / neurons * lines * PAIRS];
        for (index, row) in rows.chunks(length).enumerate() {
            let (bucket, neuron) = (index / neurons, index % neurons);
            let line = &mut weights[(bucket * lines + neuron / LINE) * length * PAIRS..];
            for (block, pair) in line.iter_mut().zip(row.iter().flat_map(|block| block.0.chunks(2))) {
                block.0[2 * (neuron % LINE)..][..2].copy_from_slice(pair);
            }
        }
        Some(Self { hidden: *hidden, weights: weights.into(), lines })
    }

    /// The total of activation × weight for each neuron of a line.
    #[inline(always)]
    pub(super) fn sums<S: Simd>(
        &self,
        simd: S,
        sums: [&[Block]; 2],
        bucket: usize,
        line: usize,
    ) -> [f32; LINE] {
        let (hidden, length) = (self.hidden, self.hidden.blocks * PAIRS);
        let (mut totals, mut pairs) = ([i32x16::splat(simd, 0); 2], [[[0; PAIRS]; GROUP]; 2]);
        for (place, sums) in sums.into_iter().enumerate() {
            let weights = &self.weights[(2 * (bucket * self.lines + line) + place) * length..][..length];
            let [left, right] = hidden.factors_of(sums);
            for ((left, right), weights) in
                left.chunks(GROUP).zip(right.chunks(GROUP)).zip(weights.chunks(64))
            {
                let mut masks = [0; 2];
                for (block, (left, right)) in left.iter().zip(right).enumerate() {
                    let mut activations = hidden.clip(simd, left);
                    if hidden.factors != Factors::Single {
                        activations *= hidden.clip(simd, right);
                    }
                    let low: i32x16<S> = (activations & i16::MAX).bitcast();
                    let top: i32x16<S> = (activations.cast_unsigned() >> 15).bitcast();
                    for (part, words) in [low, top].into_iter().enumerate() {
                        masks[part] |= words.simd_gt(0).to_bitmask() << (PAIRS * block);
                        pairs[part][block] = words.to_array();
                    }
                }
                for part in 0..2 {
                    while masks[part] != 0 {
                        let index = masks[part].trailing_zeros() as usize;
                        let pair: i16x32<S> =
                            i32x16::splat(simd, pairs[part].as_flattened()[index]).bitcast();
                        totals[part] += pair.pairwise_dot_product(weights[index].load(simd));
                        masks[part] &= masks[part] - 1;
                    }
                }
            }
        }
        // An `f64` holds the whole total exactly.
        let (low, top, mut line) = (totals[0].to_array(), totals[1].to_array(), [0.0; LINE]);
        for neuron in 0..LINE {
            line[neuron] = (f64::from(low[neuron]) + 32_768.0 * f64::from(top[neuron])) as f32;
        }
        line
    }
}
