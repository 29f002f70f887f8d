//! The part of the network after the tiles: the next layer's biases, any later layers, and the loss.

use std::array;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x16};
use tabia_nnue::Activation;

use super::example::Example;
use super::optimiser::{STATES, Step};
use super::shape::Shape;
use crate::learning::{ThreadPool, sigmoid};

/// The examples in one unit of parallel work. The size is fixed, so that floating-point sums do not depend on the
/// number of threads.
const PIECE: usize = 1024;

pub(super) struct Head {
    /// The factor that turns the network's output into a logit.
    gain: f32,
    layers: Vec<Layer>,
    activation: Activation,
    /// The output bucket for each piece count.
    buckets: [usize; 33],
    /// The [rest](Shape::rest) of the weights and their optimiser state, padded to whole vectors.
    pub(super) states: [Vec<f32>; STATES],
}

/// A layer after the hidden layer, with the offsets of its weights and biases.
#[derive(Clone, Copy)]
struct Layer {
    /// The number of inputs. It is 0 for the first layer, whose weights are in the tiles.
    inputs: usize,
    neurons: usize,
    weights: usize,
    biases: usize,
}

/// The summed loss of some examples, and its gradients.
pub(super) struct Errors {
    pub(super) loss: f64,
    /// The derivative of the loss with respect to each example's output.
    pub(super) slopes: Vec<f32>,
    /// The derivative of the loss with respect to each weight of the head, summed over the examples.
    gradient: Vec<f32>,
}

impl Head {
    pub(super) fn new(shape: &Shape, gain: f32) -> Self {
        let (mut layers, mut inputs, mut weights) = (Vec::new(), 0, 0);
        for &neurons in &shape.layers {
            let biases = weights + shape.layout.output_buckets() * neurons * inputs;
            layers.push(Layer { inputs, neurons, weights, biases });
            (inputs, weights) = (neurons, biases + shape.layout.output_buckets() * neurons);
        }
        Self {
            gain,
            layers,
            activation: shape.layout.layer_activation(),
            buckets: array::from_fn(|men| shape.layout.output_bucket(men)),
            states: array::from_fn(|_| vec![0.0; shape.rest().next_multiple_of(16)]),
        }
    }

    /// Runs the head forward and backward. On entry, `sums` holds the tiles' input to each example's first-layer
    /// neurons. On return, it holds the derivatives of the output with respect to those inputs.
    pub(super) fn errors(&self, examples: &[Example], sums: &mut [f32], pool: &ThreadPool) -> Errors {
        let mut pieces =
            Vec::from_iter(examples.chunks(PIECE).zip(sums.chunks_mut(PIECE * self.layers[0].neurons)));
        let pieces = pool.each(&mut pieces, |(examples, sums)| {
            tabia_board::tuned(
                #[inline(always)]
                || self.errors_of_piece(examples, sums),
            )
        });
        let mut whole = self.no_errors();
        for piece in pieces {
            whole.loss += piece.loss;
            whole.slopes.extend(piece.slopes);
            add(&mut whole.gradient, 1.0, &piece.gradient);
        }
        whole
    }

    fn no_errors(&self) -> Errors {
        Errors { loss: 0.0, slopes: Vec::with_capacity(PIECE), gradient: vec![0.0; self.states[0].len()] }
    }

    #[inline(always)]
    fn errors_of_piece(&self, examples: &[Example], sums: &mut [f32]) -> Errors {
        let mut errors = self.no_errors();
        if self.layers.len() == 1 {
            // A fast path for a head that is only a bias, where the loops over layers would take a tenth of a small
            // network's time.
            for (example, sum) in examples.iter().zip(sums) {
                let bucket = self.buckets[usize::from(example.men)];
                let slope = self.judge(*sum + self.states[0][bucket], example, &mut errors);
                errors.gradient[bucket] += slope;
                *sum = 1.0;
            }
            return errors;
        }
        let mut values = Vec::from_iter(self.layers.iter().map(|layer| vec![0.0; layer.neurons]));
        let mut slopes = values.clone();
        for (example, sums) in examples.iter().zip(sums.chunks_mut(self.layers[0].neurons)) {
            let bucket = self.buckets[usize::from(example.men)];
            let slope = self.judge(self.forward(bucket, sums, &mut values), example, &mut errors);
            self.backward((bucket, slope), &values, &mut slopes, &mut errors.gradient);
            sums.copy_from_slice(&slopes[0]);
        }
        errors
    }

    /// Adds an example's loss and its derivative with respect to the output to `errors`, and returns that derivative.
    #[inline(always)]
    fn judge(&self, output: f32, example: &Example, errors: &mut Errors) -> f32 {
        let predicted = sigmoid(self.gain * output);
        let error = predicted - example.points;
        let slope = 2.0 * error * predicted * (1.0 - predicted) * self.gain;
        errors.loss += f64::from(error * error);
        errors.slopes.push(slope);
        slope
    }

    /// Returns the output, and leaves each layer's activations in `values`.
    #[inline(always)]
    fn forward(&self, bucket: usize, first: &[f32], values: &mut [Vec<f32>]) -> f32 {
        let (numbers, last) = (&self.states[0], self.layers.len() - 1);
        for (index, layer) in self.layers.iter().enumerate() {
            let (earlier, own) = values.split_at_mut(index);
            for (neuron, value) in own[0].iter_mut().enumerate() {
                let row = bucket * layer.neurons + neuron;
                let sum = numbers[layer.biases + row]
                    + match earlier.last() {
                        Some(inputs) => {
                            dot(inputs, &numbers[layer.weights + row * layer.inputs..][..layer.inputs])
                        }
                        None => first[neuron],
                    };
                *value = if index < last { self.activation.apply(sum) } else { sum };
            }
        }
        values[last][0]
    }

    /// Backpropagates one example. `slopes` receives the derivative of the output with respect to each neuron's sum.
    /// The weights' gradients are scaled by `slope`, the loss's derivative with respect to the output, and added to
    /// `gradient`.
    #[inline(always)]
    fn backward(
        &self,
        (bucket, slope): (usize, f32),
        values: &[Vec<f32>],
        slopes: &mut [Vec<f32>],
        gradient: &mut [f32],
    ) {
        slopes[self.layers.len() - 1][0] = 1.0;
        for (index, layer) in self.layers.iter().enumerate().rev() {
            let (earlier, own) = slopes.split_at_mut(index);
            add(&mut gradient[layer.biases + bucket * layer.neurons..], slope, &own[0]);
            let Some(by_inputs) = earlier.last_mut() else { return };
            by_inputs.fill(0.0);
            for (row, &own) in (bucket * layer.neurons..).zip(&own[0]) {
                let weights = layer.weights + row * layer.inputs;
                add(&mut gradient[weights..], slope * own, &values[index - 1]);
                add(by_inputs, own, &self.states[0][weights..]);
            }
            for (by_input, &value) in by_inputs.iter_mut().zip(&values[index - 1]) {
                *by_input *= self.slope_of_activation(value);
            }
        }
    }

    /// The derivative of the activation function, computed from its output `value`.
    #[inline(always)]
    fn slope_of_activation(&self, value: f32) -> f32 {
        let is_flat = value <= 0.0 || (value >= 1.0 && self.activation != Activation::Relu);
        let slope = if self.activation == Activation::SquaredClippedRelu { 2.0 * value.sqrt() } else { 1.0 };
        if is_flat { 0.0 } else { slope }
    }

    pub(super) fn learn(&mut self, level: Level, step: Step, errors: &Errors) {
        for (line, sums) in errors.gradient.as_chunks().0.iter().enumerate() {
            let lines = self.states.each_mut().map(|numbers| &mut numbers.as_chunks_mut().0[line]);
            dispatch!(level, simd => step.take(simd, lines, f32x16::load_array_ref(simd, sums)));
        }
    }
}

/// Adds `factor * terms` to `sums`, up to the length of the shorter slice.
#[inline(always)]
fn add(sums: &mut [f32], factor: f32, terms: &[f32]) {
    sums.iter_mut().zip(terms).for_each(|(sum, term)| *sum += factor * term);
}

/// The dot product. It keeps eight partial sums, so that the compiler can vectorise the loop.
#[inline(always)]
fn dot(left: &[f32], right: &[f32]) -> f32 {
    let ((left, left_rest), (right, right_rest)) = (left.as_chunks::<8>(), right.as_chunks::<8>());
    let mut sums = [0.0; 8];
    for (left, right) in left.iter().zip(right) {
        for lane in 0..8 {
            sums[lane] += left[lane] * right[lane];
        }
    }
    sums.into_iter().chain(left_rest.iter().zip(right_rest).map(|(left, right)| left * right)).sum()
}
