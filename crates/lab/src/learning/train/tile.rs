//! 64 hidden neurons with all their weights: forward to their share of the output, and back to a step.
//!
//! A tile stays in the vector registers while every piece's row goes by. It is the work of one thread, so no gradient
//! is copied or summed between threads.
//!
//! Speed here is bytes moved. The hidden layer is summed in 16-bit integers, four times as fine as the file's. Its
//! activations wait for the backward pass as bytes, and their slopes are gathered as 16-bit floats (bfloat16), so a
//! feature's gradient is summed in registers and is written once for a whole segment.

use fearless_simd::prelude::*;
use fearless_simd::{f32x16, i16x32, i32x16, u8x64, u16x32, u32x16};
use prefetch_index::prefetch_index;

use super::batch::{Batch, SEGMENT, Segment};
use super::example::FEATURES;
use super::optimiser::{STATES, Step};
use super::rows::Rows;

pub(super) const NEURONS: usize = 64;
/// What stands for 1 in the hidden layer's sums.
const FINE_ONE: i16 = 4 * u8::MAX as i16;

/// `N` vectors of `LANES` numbers, each on a cache line.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub(super) struct Lines<T, const LANES: usize, const N: usize>(pub(super) [[T; LANES]; N]);

impl<T: Copy + Default, const LANES: usize, const N: usize> Default for Lines<T, LANES, N> {
    #[inline(always)]
    fn default() -> Self {
        Self([[T::default(); LANES]; N])
    }
}

/// A number for each neuron.
type Row = Lines<f32, 16, 4>;

impl Row {
    #[inline(always)]
    fn load<S: Simd>(&self, simd: S, line: usize) -> f32x16<S> {
        f32x16::load_array_ref(simd, &self.0[line])
    }

    #[inline(always)]
    fn add<S: Simd>(&mut self, simd: S, line: usize, terms: f32x16<S>) {
        self.0[line] = (self.load(simd, line) + terms).to_array();
    }
}

pub(super) struct Tile {
    rows: Rows,
    /// By row.
    pub(super) states: Vec<[Row; STATES]>,
    /// The features' rows with the factor added, and then the biases.
    rounded: Vec<Lines<i16, 32, 2>>,
    /// For each perspective of the batch, with 255 for 1.
    activations: Vec<Lines<u8, 64, 1>>,
    /// What the tile adds to the output, for each perspective.
    pub(super) shares: Vec<f32>,
}

/// What a thread needs for the backward pass of one tile after another.
pub(super) struct Scratch {
    /// For each learner of a segment, the loss's slope by each sum, two to a word.
    slopes: Vec<Lines<u32, 16, 2>>,
    /// For the features of one king bucket.
    gradient: Vec<Row>,
    /// For the biases and all rows after them.
    shared_gradient: Vec<Row>,
}

impl Tile {
    pub(super) fn new(rows: Rows) -> Self {
        Self {
            rows,
            states: vec![Default::default(); rows.count()],
            rounded: vec![Lines::default(); rows.biases() + 1],
            activations: Vec::new(),
            shares: Vec::new(),
        }
    }

    /// Call it whenever the weights have changed.
    #[inline(always)]
    pub(super) fn round<S: Simd>(&mut self, simd: S) {
        let (factor, nothing) = (&self.states[self.rows.factor()], [Row::default(); STATES]);
        for (row, (rounded, [own, ..])) in self.rounded.iter_mut().zip(&self.states).enumerate() {
            let [shared, ..] =
                factor.get(row % FEATURES).filter(|_| row < self.rows.biases()).unwrap_or(&nothing);
            for half in 0..2 {
                let mut whole = [i32x16::splat(simd, 0); 2];
                for (whole, line) in whole.iter_mut().zip(2 * half..) {
                    let weights = own.load(simd, line) + shared.load(simd, line);
                    *whole = (weights * f32::from(FINE_ONE)).round_ties_even().to_int();
                }
                rounded.0[half] = whole[0].saturating_narrow(whole[1]).to_array();
            }
        }
    }

    #[inline(always)]
    pub(super) fn forward<S: Simd>(&mut self, simd: S, batch: &Batch) {
        self.activations.resize(batch.perspectives().len(), Lines::default());
        self.shares.resize(batch.perspectives().len(), 0.0);
        let (biases, outputs) = (&self.rounded[self.rows.biases()], &self.states[self.rows.outputs()]);
        let (zero, one) = (i16x32::splat(simd, 0), i16x32::splat(simd, FINE_ONE));
        let mut results = self.activations.iter_mut().zip(&mut self.shares);
        for segment in batch.segments() {
            let rows = &self.rounded[segment.bucket * FEATURES..][..FEATURES];
            for ((place, perspective), (activations, share)) in
                segment.perspectives.iter().enumerate().zip(&mut results)
            {
                let mut sums =
                    [i16x32::load_array_ref(simd, &biases.0[0]), i16x32::load_array_ref(simd, &biases.0[1])];
                for &feature in segment.features(place) {
                    for (sums, weights) in sums.iter_mut().zip(&rows[usize::from(feature)].0) {
                        *sums = sums.saturating_add(i16x32::load_array_ref(simd, weights));
                    }
                }
                let ([weights, ..], mut total) =
                    (&outputs[usize::from(perspective.output_row)], f32x16::splat(simd, 0.0));
                let mut coarse = [u16x32::splat(simd, 0); 2];
                for half in 0..2 {
                    let clipped = sums[half].max(zero).min(one).cast_unsigned();
                    let [low, high] = floats(clipped);
                    total += low * low * weights.load(simd, 2 * half)
                        + high * high * weights.load(simd, 2 * half + 1);
                    coarse[half] = (clipped + 2) >> 2;
                }
                activations.0[0] = coarse[0].relaxed_narrow(coarse[1]).to_array();
                *share = total.reduce_sum() * (1.0 / f32::from(FINE_ONE).powi(2));
            }
        }
    }

    /// Carries the loss's slope by each example's output back to every weight, and takes the step.
    #[inline(always)]
    pub(super) fn learn<S: Simd>(
        &mut self,
        simd: S,
        batch: &Batch,
        slopes: &[f32],
        step: Step,
        scratch: &mut Scratch,
    ) {
        let (mut start, has_factor) = (0, !self.rows.factor().is_empty());
        for bucket in batch.segments().chunk_by(|one, next| one.bucket == next.bucket) {
            // With many buckets the step is much of the work, so a row that the batch does not use is left alone.
            let mut is_used = [!has_factor; FEATURES];
            for segment in bucket {
                self.spread(simd, segment, &self.activations[start..], slopes, scratch);
                scratch.gather(simd, segment, &mut is_used);
                start += segment.perspectives.len();
            }
            let factor = &mut scratch.shared_gradient[self.rows.factor().start - self.rows.biases()..];
            for feature in (0..FEATURES).filter(|&feature| is_used[feature]) {
                let gradient = &mut scratch.gradient[feature];
                if let Some(shared) = factor.get_mut(feature) {
                    for line in 0..4 {
                        shared.add(simd, line, gradient.load(simd, line));
                    }
                }
                self.step(simd, bucket[0].bucket * FEATURES + feature, step, gradient);
            }
        }
        for (row, gradient) in (self.rows.biases()..).zip(&mut scratch.shared_gradient) {
            self.step(simd, row, step, gradient);
        }
        self.round(simd);
    }

    /// Finds the slopes by a segment's sums, and adds to the gradient of the biases and of the output weights.
    #[inline(always)]
    fn spread<S: Simd>(
        &self,
        simd: S,
        segment: &Segment,
        activations: &[Lines<u8, 64, 1>],
        slopes: &[f32],
        scratch: &mut Scratch,
    ) {
        let (outputs, zero) = (&self.states[self.rows.outputs()], f32x16::splat(simd, 0.0));
        let mut by_biases = [zero; 4];
        for ((index, &place), packed) in segment.learners.iter().enumerate().zip(&mut scratch.slopes) {
            if let Some(&later) = segment.learners.get(index + 16) {
                prefetch_index(activations, later.into());
            }
            let (perspective, activations) =
                (segment.perspectives[usize::from(place)], &activations[usize::from(place)]);
            let (slope, row) = (slopes[perspective.example as usize], usize::from(perspective.output_row));
            let ([weights, ..], by_outputs) = (&outputs[row], &mut scratch.shared_gradient[1 + row]);
            let (to_sum, to_output) = (slope * (2.0 / 255.0), slope * (1.0 / (255.0 * 255.0)));
            let halves = u8x64::load_array_ref(simd, &activations.0[0]).widen();
            for (half, activations) in [halves.0, halves.1].into_iter().enumerate() {
                let mut by_sums = floats(activations);
                for (by_sums, line) in by_sums.iter_mut().zip(2 * half..) {
                    let clipped = *by_sums;
                    by_outputs.add(simd, line, clipped * clipped * to_output);
                    *by_sums =
                        clipped.simd_lt(255.0).select(clipped, zero) * weights.load(simd, line) * to_sum;
                    by_biases[line] += *by_sums;
                }
                // The low number's bits are read as the end of the high one's, and on average make up for those cut off.
                let [low, high] = by_sums;
                packed.0[half] = (high.to_bits() & 0xffff_0000 | (low.to_bits() + 0x8000) >> 16).to_array();
            }
        }
        for (line, by_biases) in by_biases.into_iter().enumerate() {
            scratch.shared_gradient[0].add(simd, line, by_biases);
        }
    }

    /// Leaves the gradient zero.
    #[inline(always)]
    fn step<S: Simd>(&mut self, simd: S, row: usize, step: Step, gradient: &mut Row) {
        let [weights, means, variances] = &mut self.states[row];
        for line in 0..4 {
            let states = [&mut weights.0[line], &mut means.0[line], &mut variances.0[line]];
            step.take(simd, states, gradient.load(simd, line));
        }
        *gradient = Row::default();
    }
}

impl Scratch {
    pub(super) fn new(rows: Rows) -> Self {
        Self {
            slopes: vec![Lines::default(); SEGMENT],
            gradient: vec![Row::default(); FEATURES],
            shared_gradient: vec![Row::default(); rows.count() - rows.biases()],
        }
    }

    /// Adds to each feature's gradient the slopes of the learners that have it.
    #[inline(always)]
    fn gather<S: Simd>(&mut self, simd: S, segment: &Segment, is_used: &mut [bool; FEATURES]) {
        let slopes = &self.slopes[..SEGMENT];
        for (feature, gradient) in self.gradient.iter_mut().enumerate() {
            let (users, mut sums) = (segment.users(feature), [f32x16::splat(simd, 0.0); 4]);
            if users.is_empty() {
                continue;
            }
            for &user in users {
                for (half, packed) in slopes[usize::from(user) % SEGMENT].0.iter().enumerate() {
                    let packed = u32x16::load_array_ref(simd, packed);
                    sums[2 * half] += f32x16::from_bits(packed << 16);
                    sums[2 * half + 1] += f32x16::from_bits(packed);
                }
            }
            for (line, sums) in sums.into_iter().enumerate() {
                gradient.add(simd, line, sums);
            }
            is_used[feature] = true;
        }
    }
}

#[inline(always)]
fn floats<S: Simd>(numbers: u16x32<S>) -> [f32x16<S>; 2] {
    let (low, high) = numbers.widen();
    [low.cast_signed().to_float(), high.cast_signed().to_float()]
}
