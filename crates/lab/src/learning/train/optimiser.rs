//! Loshchilov and Hutter's AdamW, with the weights clamped to the range that quantisation allows.

use fearless_simd::f32x16;
use fearless_simd::prelude::*;

use super::settings::Settings;
use crate::learning::{Adam, Stride};

/// No weight may be larger, so that the quantised network cannot overflow.
pub(super) const MAX_WEIGHT: f32 = 1.98;

/// A threat's weight is clamped to fit a byte, which makes the network faster in play.
pub(super) const MAX_THREAT_WEIGHT: f32 = 127.0 / 255.0;

const ADAM: Adam = Adam { variance_decay: 0.999, epsilon: 1e-8 };
/// Keeps the averages of rare features from fading into subnormal numbers, which are slow.
const TRACE: f32 = 1e-16;

/// The values kept for each weight: the weight itself, and the running means of its gradient and of the gradient's
/// square.
pub(super) const STATES: usize = 3;

/// One step down the gradient.
#[derive(Clone, Copy)]
pub(super) struct Step {
    stride: Stride,
    /// The fraction of a weight that is left after weight decay.
    kept: f32,
    /// Turns a sum over the batch into a mean.
    share: f32,
    /// The weights are clamped to this magnitude.
    limit: f32,
}

impl Step {
    /// The next step of the cosine schedule, when `taken` of `planned` are done, for a batch of `positions` positions.
    pub(super) fn new(settings: &Settings, taken: u64, planned: u64, positions: usize) -> Self {
        let stride = ADAM.stride(settings.learning_rate, taken, planned);
        Self {
            stride,
            kept: 1.0 - stride.size * settings.weight_decay,
            share: 1.0 / positions as f32,
            limit: MAX_WEIGHT,
        }
    }

    pub(super) fn within(self, limit: f32) -> Self {
        Self { limit, ..self }
    }

    /// Updates 16 weights from their gradients, each summed over the batch.
    #[inline(always)]
    pub(super) fn take<S: Simd>(
        self,
        simd: S,
        [weights, means, variances]: [&mut [f32; 16]; STATES],
        sums: f32x16<S>,
    ) {
        let mut moments = [f32x16::load_array_ref(simd, means), f32x16::load_array_ref(simd, variances)];
        let descent = ADAM.descent(
            self.stride,
            &mut moments,
            sums * self.share + TRACE,
            #[inline(always)]
            |variance| variance.sqrt(),
        );
        let moved = f32x16::load_array_ref(simd, weights) * self.kept - descent;
        *weights = moved.max(-self.limit).min(self.limit).to_array();
        (*means, *variances) = (moments[0].to_array(), moments[1].to_array());
    }
}
