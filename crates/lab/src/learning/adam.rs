//! Kingma and Ba's Adam optimiser, with a cosine learning rate schedule. The tuner and the trainer both use it.

use std::f64::consts::PI;
use std::ops::{Add, Div, Mul};

const MEAN_DECAY: f32 = 0.9;

/// Adam's hyperparameters, which each caller chooses to suit the size and the noise of its gradients.
#[derive(Clone, Copy)]
pub(crate) struct Adam {
    pub(crate) variance_decay: f32,
    pub(crate) epsilon: f32,
}

/// The learning rate of one step.
#[derive(Clone, Copy)]
pub(crate) struct Stride {
    /// The learning rate after the cosine decay.
    pub(crate) size: f32,
    /// `size` with Adam's bias correction, which makes up for the running means starting at zero.
    rate: f32,
}

impl Adam {
    /// The learning rate of the next step, when `taken` of `planned` steps are done.
    pub(crate) fn stride(self, learning_rate: f32, taken: u64, planned: u64) -> Stride {
        let size = learning_rate * (0.5 + 0.5 * (PI * taken as f64 / planned as f64).cos()) as f32;
        let filled = |decay: f32| 1.0 - decay.powf((taken + 1) as f32);
        Stride { size, rate: size * filled(self.variance_decay).sqrt() / filled(MEAN_DECAY) }
    }

    /// Updates the running means of the gradient `slope` and of its square, and returns the amount to subtract from the
    /// weight. `V` is a scalar or a SIMD vector.
    #[inline(always)]
    pub(crate) fn descent<V>(
        self,
        stride: Stride,
        [mean, variance]: &mut [V; 2],
        slope: V,
        sqrt: impl Fn(V) -> V,
    ) -> V
    where
        V: Copy
            + Add<Output = V>
            + Add<f32, Output = V>
            + Mul<Output = V>
            + Mul<f32, Output = V>
            + Div<Output = V>,
    {
        *mean = *mean * MEAN_DECAY + slope * (1.0 - MEAN_DECAY);
        *variance = *variance * self.variance_decay + slope * slope * (1.0 - self.variance_decay);
        *mean * stride.rate / (sqrt(*variance) + self.epsilon)
    }
}
