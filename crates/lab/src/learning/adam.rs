//! Kingma and Ba's Adam, with a step that shrinks along a cosine. The tuner and the trainer both descend by it.

use std::f64::consts::PI;
use std::ops::{Add, Div, Mul};

const MEAN_DECAY: f32 = 0.9;

/// What suits it to the size and the noise of some gradients.
#[derive(Clone, Copy)]
pub(crate) struct Adam {
    pub(crate) variance_decay: f32,
    pub(crate) epsilon: f32,
}

/// How far one step goes.
#[derive(Clone, Copy)]
pub(crate) struct Stride {
    /// The learning rate, as the schedule has shrunk it.
    pub(crate) size: f32,
    /// The same, made up for the running means having started at zero.
    rate: f32,
}

impl Adam {
    /// That of the step after `taken` of `planned`.
    pub(crate) fn stride(self, learning_rate: f32, taken: u64, planned: u64) -> Stride {
        let size = learning_rate * (0.5 + 0.5 * (PI * taken as f64 / planned as f64).cos()) as f32;
        let filled = |decay: f32| 1.0 - decay.powf((taken + 1) as f32);
        Stride { size, rate: size * filled(self.variance_decay).sqrt() / filled(MEAN_DECAY) }
    }

    /// Takes a slope into the running means of it and of its square, and returns what to take off the weight. `V` is a
    /// number or a vector of them.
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
