//! Loshchilov and Hutter's AdamW, with weights held within what quantising allows.

use std::f64::consts::PI;

use tabia_board::tuned;

use super::Trainer;
use super::parameters::{MAX_WEIGHT, Parameters};
use crate::job::random_for;

const MEAN_DECAY: f32 = 0.9;
const VARIANCE_DECAY: f32 = 0.999;
const EPSILON: f32 = 1e-8;
/// Keeps the averages of rare features from fading into subnormal numbers, which are slow.
const TRACE: f32 = 1e-16;

pub(super) struct Optimiser {
    pub(super) weights: Parameters,
    pub(super) means: Parameters,
    pub(super) variances: Parameters,
    pub(super) steps: u64,
}

impl Optimiser {
    pub(super) fn new(&Trainer { width, seed, .. }: &Trainer) -> Self {
        let weights = Parameters::initial(width, &mut random_for(seed, 0));
        Self { weights, means: Parameters::zeroed(width), variances: Parameters::zeroed(width), steps: 0 }
    }

    /// Takes one of `planned` steps, which shrink along a cosine, down the summed gradient of some positions.
    pub(super) fn step(&mut self, trainer: &Trainer, planned: u64, gradient: &[f32], positions: usize) {
        let size =
            trainer.learning_rate * (0.5 + 0.5 * (PI * self.steps as f64 / planned as f64).cos()) as f32;
        self.steps += 1;
        let filled = |decay: f32| 1.0 - decay.powf(self.steps as f32);
        let rate = size * filled(VARIANCE_DECAY).sqrt() / filled(MEAN_DECAY);
        let (kept, share) = (1.0 - size * trainer.weight_decay, 1.0 / positions as f32);
        let averages = self.means.iter_mut().zip(self.variances.iter_mut());
        let all = self.weights.iter_mut().zip(averages).zip(gradient);
        tuned(
            #[inline(always)]
            move || {
                for ((weight, (mean, variance)), sum) in all {
                    let slope = sum * share + TRACE;
                    *mean += (1.0 - MEAN_DECAY) * (slope - *mean);
                    *variance += (1.0 - VARIANCE_DECAY) * (slope * slope - *variance);
                    let moved = *weight * kept - rate * *mean / (variance.sqrt() + EPSILON);
                    *weight = moved.clamp(-MAX_WEIGHT, MAX_WEIGHT);
                }
            },
        );
    }
}
