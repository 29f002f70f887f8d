//! A tile is 64 hidden neurons with all their weights. Its forward pass gives their share of the next layer's sums, and
//! its backward pass updates the weights.
//!
//! A tile's sums stay in the vector registers while every piece's row is added. Each tile is handled by one thread, so
//! no gradient is copied or summed between threads.
//!
//! Memory bandwidth limits the speed. So the hidden layer is summed in 16-bit integers, at four times the resolution of
//! the file's. Its activations are stored as bytes until the backward pass, and their gradients as 16-bit floats
//! (bfloat16). A feature's gradient is then summed in registers and written once for a whole segment.

use std::mem;
use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{f32x16, i16x32, i32x16, u8x64, u16x32, u32x16};
use prefetch_index::prefetch_index;

use super::batch::{Batch, SEGMENT, Segment};
use super::optimiser::{STATES, Step};
use super::shape::{FEATURES, Hidden, Shape};

pub(super) const NEURONS: usize = 64;
/// The fixed-point value of 1 in the hidden layer's sums.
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
    shape: Shape,
    /// The weights and their optimiser state, for each row.
    pub(super) states: Vec<[Row; STATES]>,
    /// The weights in fixed point: the features' rows with the factor added, and then the biases.
    rounded: Vec<Lines<i16, 32, 2>>,
    /// The clipped sums for each perspective of the batch, with 255 standing for 1.
    activations: Vec<Lines<u8, 64, 1>>,
    /// What the tile adds to each neuron of the next layer, for each perspective.
    pub(super) shares: Vec<f32>,
}

/// What a thread needs for the backward pass of one tile after another.
pub(super) struct Scratch {
    /// For each learner of a segment, the gradient of the loss with respect to each hidden sum, as two bfloat16s to a
    /// word.
    slopes: Vec<Lines<u32, 16, 2>>,
    /// The gradient of the piece-squares of one king bucket.
    gradient: Vec<Row>,
    /// The gradient of the biases and of all rows after them.
    shared_gradient: Vec<Row>,
    /// The gradient of each feature that is not a piece-square, and whether the batch has used that feature.
    other_gradient: Vec<(Row, bool)>,
}

impl Tile {
    pub(super) fn new(shape: &Shape) -> Self {
        Self {
            shape: shape.clone(),
            states: vec![Default::default(); shape.rows()],
            rounded: vec![Lines::default(); shape.biases() + 1],
            activations: Vec::new(),
            shares: Vec::new(),
        }
    }

    /// Recomputes the fixed-point copy of these rows. Call this whenever their weights have changed.
    #[inline(always)]
    pub(super) fn round<S: Simd>(&mut self, simd: S, rows: Range<usize>) {
        let (factor, nothing) = (&self.states[self.shape.factor()], [Row::default(); STATES]);
        let piece_squares = self.shape.others().start;
        for (row, (rounded, [own, ..])) in
            rows.clone().zip(self.rounded[rows.clone()].iter_mut().zip(&self.states[rows]))
        {
            let [shared, ..] = factor.get(row % FEATURES).filter(|_| row < piece_squares).unwrap_or(&nothing);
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
        self.shares.resize(batch.perspectives().len() * self.shape.next_neurons(), 0.0);
        // The constants make the compiler specialise an arm for its activation, and the first arm for a single neuron
        // too.
        match (self.shape.hidden, self.shape.next_neurons()) {
            (Hidden::Squared, 1) => self.forward_as(simd, (Hidden::Squared, 1), batch),
            (Hidden::Pairwise, neurons) => self.forward_as(simd, (Hidden::Pairwise, neurons), batch),
            other => self.forward_as(simd, other, batch),
        }
    }

    #[inline(always)]
    fn forward_as<S: Simd>(&mut self, simd: S, (hidden, neurons): (Hidden, usize), batch: &Batch) {
        let (biases, outputs) = (&self.rounded[self.shape.biases()], &self.states[self.shape.outputs()]);
        let (zero, one) = (i16x32::splat(simd, 0), i16x32::splat(simd, FINE_ONE));
        let (others, unit) = (&self.rounded[self.shape.others()], 1.0 / f32::from(FINE_ONE).powi(2));
        let mut results = self.activations.iter_mut().zip(self.shares.chunks_exact_mut(neurons));
        for segment in batch.segments() {
            let rows = &self.rounded[segment.bucket * FEATURES..];
            for ((place, perspective), (activations, shares)) in
                segment.perspectives.iter().enumerate().zip(&mut results)
            {
                let mut sums =
                    [i16x32::load_array_ref(simd, &biases.0[0]), i16x32::load_array_ref(simd, &biases.0[1])];
                for &feature in segment.features(place) {
                    add_row(simd, &mut sums, &rows[usize::from(feature)]);
                }
                for &feature in segment.other_features(place) {
                    add_row(simd, &mut sums, &others[feature as usize]);
                }
                let (low, high) = (sums[0].max(zero).min(one), sums[1].max(zero).min(one));
                let (low, high) = (low.cast_unsigned(), high.cast_unsigned());
                activations.0[0] = ((low + 2) >> 2).relaxed_narrow((high + 2) >> 2).to_array();
                let values = activate(hidden, floats(low, high), FINE_ONE.into());
                for (neuron, share) in shares.iter_mut().enumerate() {
                    let (row, first) = perspective.output_weights((hidden, neurons), neuron);
                    let mut total = values[0] * outputs[row][0].load(simd, first);
                    for (line, &values) in values.iter().enumerate().take(lines(hidden)).skip(1) {
                        total += values * outputs[row][0].load(simd, first + line);
                    }
                    *share = total.reduce_sum() * unit;
                }
            }
        }
    }

    /// Backpropagates to every weight of the tile, and updates the weights. `slopes` is the gradient of the loss with
    /// respect to each example's neurons in the next layer.
    #[inline(always)]
    pub(super) fn learn<S: Simd>(
        &mut self,
        simd: S,
        batch: &Batch,
        slopes: &[f32],
        step: Step,
        scratch: &mut Scratch,
    ) {
        let (biases, factor, others) = (self.shape.biases(), self.shape.factor(), self.shape.others());
        let mut start = 0;
        for bucket in batch.segments().chunk_by(|one, next| one.bucket == next.bucket) {
            // With many buckets the weight update is much of the work, so rows that the batch does not use are skipped.
            let mut is_used = [self.shape.king_buckets == 1; FEATURES];
            for segment in bucket {
                let work = (segment, &self.activations[start..], slopes);
                match (self.shape.hidden, self.shape.next_neurons()) {
                    (Hidden::Squared, 1) => self.spread(simd, (Hidden::Squared, 1), work, scratch),
                    (Hidden::Pairwise, neurons) => {
                        self.spread(simd, (Hidden::Pairwise, neurons), work, scratch)
                    }
                    other => self.spread(simd, other, work, scratch),
                }
                scratch.gather(simd, segment, &mut is_used);
                start += segment.perspectives.len();
            }
            let factor = &mut scratch.shared_gradient[factor.start - biases..];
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
        let other_step = step.within(self.shape.other_limit);
        for (row, (gradient, is_used)) in others.clone().zip(&mut scratch.other_gradient) {
            if mem::take(is_used) {
                self.step(simd, row, other_step, gradient);
                self.round(simd, row..row + 1);
            }
        }
        for (row, gradient) in (biases..).zip(&mut scratch.shared_gradient) {
            self.step(simd, row, step, gradient);
        }
        self.round(simd, 0..others.start);
        self.round(simd, biases..biases + 1);
    }

    /// Computes the gradients with respect to a segment's hidden sums, and accumulates those of the biases and the next
    /// layer's weights.
    #[inline(always)]
    fn spread<S: Simd>(
        &self,
        simd: S,
        (hidden, neurons): (Hidden, usize),
        (segment, activations, slopes): (&Segment, &[Lines<u8, 64, 1>], &[f32]),
        scratch: &mut Scratch,
    ) {
        const ONE: f32 = u8::MAX as f32;
        let (outputs, zero) = (&self.states[self.shape.outputs()], f32x16::splat(simd, 0.0));
        let mut by_biases = [zero; 4];
        for ((index, &place), packed) in segment.learners.iter().enumerate().zip(&mut scratch.slopes) {
            if let Some(&later) = segment.learners.get(index + 16) {
                prefetch_index(activations, later.into());
            }
            let perspective = segment.perspectives[usize::from(place)];
            let (low, high) = u8x64::load_array_ref(simd, &activations[usize::from(place)].0[0]).widen();
            let clipped = floats(low, high);
            let (values, mut by_values) = (activate(hidden, clipped, ONE), [zero; 4]);
            for (neuron, slope) in
                slopes[perspective.example as usize * neurons..][..neurons].iter().enumerate()
            {
                let (row, first) = perspective.output_weights((hidden, neurons), neuron);
                let ([weights, ..], by_weights) = (&outputs[row], &mut scratch.shared_gradient[1 + row]);
                for line in 0..lines(hidden) {
                    by_weights.add(simd, first + line, values[line] * (slope * (1.0 / (ONE * ONE))));
                    let term = weights.load(simd, first + line) * (slope * (1.0 / ONE));
                    by_values[line] = if neuron == 0 { term } else { by_values[line] + term };
                }
            }
            let mut by_sums = [zero; 4];
            for line in 0..4 {
                let own = clipped[line];
                let slope = match hidden {
                    Hidden::Squared => by_values[line] * (own + own),
                    Hidden::Clipped => own.simd_gt(0.0).select(by_values[line] * ONE, zero),
                    Hidden::Pairwise => {
                        own.simd_gt(0.0).select(by_values[line % 2] * clipped[line ^ 2], zero)
                    }
                };
                by_sums[line] = own.simd_lt(ONE).select(slope, zero);
                by_biases[line] += by_sums[line];
            }
            for half in 0..2 {
                // The high number is truncated. It is read back with the low number's bits as the end of its mantissa,
                // which on average makes up for the bits cut off.
                let (low, high) = (by_sums[2 * half], by_sums[2 * half + 1]);
                packed.0[half] = (high.to_bits() & 0xffff_0000 | (low.to_bits() + 0x8000) >> 16).to_array();
            }
        }
        for (line, by_biases) in by_biases.into_iter().enumerate() {
            scratch.shared_gradient[0].add(simd, line, by_biases);
        }
    }

    /// Updates one row of weights, and resets its gradient to zero.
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
    pub(super) fn new(shape: &Shape) -> Self {
        Self {
            slopes: vec![Lines::default(); SEGMENT],
            gradient: vec![Row::default(); FEATURES],
            shared_gradient: vec![Row::default(); shape.rows() - shape.biases()],
            other_gradient: vec![Default::default(); shape.others().len()],
        }
    }

    /// Adds to each feature's gradient the gradients of the learners that have that feature.
    #[inline(always)]
    fn gather<S: Simd>(&mut self, simd: S, segment: &Segment, is_used: &mut [bool; FEATURES]) {
        let slopes = &self.slopes[..SEGMENT];
        for (feature, gradient) in self.gradient.iter_mut().enumerate() {
            let users = segment.users(feature);
            if !users.is_empty() {
                add_slopes(simd, gradient, users, slopes);
                is_used[feature] = true;
            }
        }
        for (feature, users) in segment.other_users() {
            let (gradient, is_used) = &mut self.other_gradient[feature];
            add_slopes(simd, gradient, users, slopes);
            *is_used = true;
        }
    }
}

#[inline(always)]
fn add_slopes<S: Simd>(simd: S, gradient: &mut Row, users: &[u16], slopes: &[Lines<u32, 16, 2>]) {
    let mut sums = [f32x16::splat(simd, 0.0); 4];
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
}

#[inline(always)]
fn add_row<S: Simd>(simd: S, sums: &mut [i16x32<S>; 2], row: &Lines<i16, 32, 2>) {
    for (sums, weights) in sums.iter_mut().zip(&row.0) {
        *sums = sums.saturating_add(i16x32::load_array_ref(simd, weights));
    }
}

#[inline(always)]
fn floats<S: Simd>(low: u16x32<S>, high: u16x32<S>) -> [f32x16<S>; 4] {
    let ((a, b), (c, d)) = (low.widen(), high.widen());
    [
        a.cast_signed().to_float(),
        b.cast_signed().to_float(),
        c.cast_signed().to_float(),
        d.cast_signed().to_float(),
    ]
}

/// The vectors that a tile's activations fill.
#[inline(always)]
fn lines(hidden: Hidden) -> usize {
    if hidden == Hidden::Pairwise { 2 } else { 4 }
}

/// Applies the activation to clipped sums. In the input `one` stands for 1, and in the output `one * one` does.
#[inline(always)]
fn activate<S: Simd>(hidden: Hidden, clipped: [f32x16<S>; 4], one: f32) -> [f32x16<S>; 4] {
    let mut values = clipped;
    for line in 0..lines(hidden) {
        values[line] = match hidden {
            Hidden::Clipped => clipped[line] * one,
            Hidden::Squared => clipped[line] * clipped[line],
            Hidden::Pairwise => clipped[line] * clipped[line ^ 2],
        };
    }
    values
}
