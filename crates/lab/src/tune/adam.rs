//! Kingma and Ba's Adam, with a step that shrinks along a cosine.

use std::f32::consts::PI;

use super::model::Pair;

const MEAN_DECAY: f32 = 0.9;
const VARIANCE_DECAY: f32 = 0.995;
/// Gradients per centipawn are tiny, so the usual 1e-8 would swallow them.
const EPSILON: f32 = 1e-11;

pub(super) struct Adam {
    values: Vec<Pair>,
    moments: Vec<Moments>,
    /// How strongly a value is drawn back to its start.
    pull: f32,
    steps: i32,
}

struct Moments {
    start: f32,
    mean: f32,
    variance: f32,
}

impl Adam {
    pub(super) fn new(values: Vec<Pair>, pull: f32) -> Self {
        let moments =
            values.as_flattened().iter().map(|&start| Moments { start, mean: 0.0, variance: 0.0 }).collect();
        Self { values, moments, pull, steps: 0 }
    }

    pub(super) fn values(&self) -> &[Pair] {
        &self.values
    }

    /// Takes one of `planned` steps down the gradient of the mean loss.
    pub(super) fn step(&mut self, gradient: &[Pair], learning_rate: f32, planned: usize) {
        let schedule = 0.5 + 0.5 * (PI * self.steps as f32 / planned as f32).cos();
        self.steps = self.steps.saturating_add(1);
        // Both averages start at zero, and this makes up for it.
        let unbias = (1.0 - VARIANCE_DECAY.powi(self.steps)).sqrt() / (1.0 - MEAN_DECAY.powi(self.steps));
        let rate = learning_rate * schedule * unbias;
        let values = self.values.as_flattened_mut().iter_mut();
        for ((value, moments), slope) in values.zip(&mut self.moments).zip(gradient.as_flattened()) {
            let slope = slope + 2.0 * self.pull * (*value - moments.start);
            moments.mean += (1.0 - MEAN_DECAY) * (slope - moments.mean);
            moments.variance += (1.0 - VARIANCE_DECAY) * (slope * slope - moments.variance);
            *value -= rate * moments.mean / (moments.variance.sqrt() + EPSILON);
        }
    }
}
