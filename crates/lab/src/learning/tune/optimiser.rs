//! Adam for the tuner's weights, with an L2 penalty that pulls each weight towards its starting value.

use super::parameters::Pair;
use crate::learning::Adam;

/// Gradients per centipawn are tiny, so the usual epsilon of 1e-8 would dominate them.
const ADAM: Adam = Adam { variance_decay: 0.995, epsilon: 1e-11 };

pub(super) struct Optimiser {
    values: Vec<Pair>,
    /// For each number: its start, and Adam's running means.
    states: Vec<(f32, [f32; 2])>,
    /// How strongly a value is drawn back to its start.
    pull: f32,
    steps: u64,
}

impl Optimiser {
    pub(super) fn new(values: Vec<Pair>, pull: f32) -> Self {
        let states = values.as_flattened().iter().map(|&start| (start, [0.0; 2])).collect();
        Self { values, states, pull, steps: 0 }
    }

    pub(super) fn values(&self) -> &[Pair] {
        &self.values
    }

    /// Takes one of `planned` steps down the gradient of the mean loss.
    pub(super) fn step(&mut self, gradient: &[Pair], learning_rate: f32, planned: usize) {
        let stride = ADAM.stride(learning_rate, self.steps, planned as u64);
        self.steps += 1;
        let values = self.values.as_flattened_mut().iter_mut();
        for ((value, (start, moments)), slope) in values.zip(&mut self.states).zip(gradient.as_flattened()) {
            *value -= ADAM.descent(stride, moments, slope + 2.0 * self.pull * (*value - *start), f32::sqrt);
        }
    }
}
