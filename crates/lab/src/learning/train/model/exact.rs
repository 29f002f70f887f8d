//! The pass in plain floats, for tiny batches. The tiles' rounding averages out only over many examples.

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, f32x16};

use super::Model;
use crate::train::batch::Batch;
use crate::train::optimiser::{STATES, Step};
use crate::train::rows::Rows;

impl Model {
    /// As [`loss`](Self::loss), for a layout with one king bucket.
    pub(in crate::learning::train) fn exact_loss(&mut self, batch: &Batch, step: Option<Step>) -> f64 {
        let (rows, width, weights) = (Rows::of(&self.layout), self.width, self.numbers(0));
        let row = |index: usize| &weights[index * width..][..width];
        let output_row =
            |index: usize| rows.outputs().start + usize::from(batch.perspectives()[index].output_row);
        let inputs =
            |features: &[u16]| Vec::from_iter(features.iter().map(|&row| row.into()).chain([rows.biases()]));
        let inputs = Vec::from_iter(batch.segments().iter().flat_map(|segment| {
            (0..segment.perspectives.len()).map(|place| inputs(segment.features(place)))
        }));

        let activate = |inputs: &Vec<usize>| {
            let sum = |neuron| inputs.iter().map(|&input| row(input)[neuron]).sum::<f32>();
            Vec::from_iter((0..width).map(|neuron| sum(neuron).clamp(0.0, 1.0)))
        };
        let activations = Vec::from_iter(inputs.iter().map(activate));
        let shares = activations.iter().enumerate().map(|(index, activations)| {
            activations.iter().zip(row(output_row(index))).map(|(value, weight)| value * value * weight).sum()
        });
        let (loss, slopes, by_biases) = self.errors(batch, shares.collect());
        let Some(step) = step else { return loss };

        let mut gradient = vec![0.0; rows.count() * width];
        for (index, perspective) in batch.perspectives().iter().enumerate() {
            let (slope, output) = (slopes[perspective.example as usize], output_row(index));
            for (neuron, &value) in activations[index].iter().enumerate() {
                gradient[output * width + neuron] += slope * value * value;
                let by_sum = if value < 1.0 { 2.0 * slope * value * row(output)[neuron] } else { 0.0 };
                inputs[index].iter().for_each(|input| gradient[input * width + neuron] += by_sum);
            }
        }
        gradient.extend(by_biases.0.as_flattened());
        self.descend(step, &gradient);
        loss
    }

    /// The gradient is in whole vectors, which may go beyond the last weight.
    fn descend(&mut self, step: Step, gradient: &[f32]) {
        let mut states: [Vec<f32>; STATES] = std::array::from_fn(|state| self.numbers(state));
        states.iter_mut().for_each(|numbers| numbers.resize(gradient.len(), 0.0));
        for (line, sums) in gradient.as_chunks().0.iter().enumerate() {
            let lines = states.each_mut().map(|numbers| &mut numbers.as_chunks_mut().0[line]);
            dispatch!(self.level, simd => step.take(simd, lines, f32x16::load_array_ref(simd, sums)));
        }
        for (state, numbers) in states.iter().enumerate() {
            self.set_numbers(state, &numbers[..self.len()]);
        }
    }
}
