//! Loshchilov and Hutter's AdamW, with weights held within what quantising allows.

use std::f64::consts::PI;

use fearless_simd::f32x16;
use fearless_simd::prelude::*;

use super::Trainer;

/// No weight may be larger, so that the quantised network cannot overflow.
pub(super) const MAX_WEIGHT: f32 = 1.98;

const MEAN_DECAY: f32 = 0.9;
const VARIANCE_DECAY: f32 = 0.999;
const EPSILON: f32 = 1e-8;
/// Keeps the averages of rare features from fading into subnormal numbers, which are slow.
const TRACE: f32 = 1e-16;

/// What is kept for a weight: itself, and the running means of its slope and of that slope's square.
pub(super) const STATES: usize = 3;

/// One step down the gradient.
#[derive(Clone, Copy)]
pub(super) struct Step {
    rate: f32,
    /// The share of a weight that its decay leaves.
    kept: f32,
    /// Turns a sum over the batch into a mean.
    share: f32,
}

impl Step {
    /// The step after `taken` of `planned`, which shrink along a cosine, for a batch of so many positions.
    pub(super) fn new(trainer: &Trainer, taken: u64, planned: u64, positions: usize) -> Self {
        let size = trainer.learning_rate * (0.5 + 0.5 * (PI * taken as f64 / planned as f64).cos()) as f32;
        let filled = |decay: f32| 1.0 - decay.powf((taken + 1) as f32);
        let rate = size * filled(VARIANCE_DECAY).sqrt() / filled(MEAN_DECAY);
        Self { rate, kept: 1.0 - size * trainer.weight_decay, share: 1.0 / positions as f32 }
    }

    /// Moves some weights by their slopes, each summed over the batch.
    #[inline(always)]
    pub(super) fn take<S: Simd>(
        self,
        simd: S,
        [weights, means, variances]: [&mut [f32; 16]; STATES],
        sums: f32x16<S>,
    ) {
        let slope = sums * self.share + TRACE;
        let mean = f32x16::load_array_ref(simd, means) * MEAN_DECAY + slope * (1.0 - MEAN_DECAY);
        let variance =
            f32x16::load_array_ref(simd, variances) * VARIANCE_DECAY + slope * slope * (1.0 - VARIANCE_DECAY);
        let moved = f32x16::load_array_ref(simd, weights) * self.kept
            - mean * self.rate / (variance.sqrt() + EPSILON);
        *weights = moved.max(-MAX_WEIGHT).min(MAX_WEIGHT).to_array();
        (*means, *variances) = (mean.to_array(), variance.to_array());
    }
}
