//! The layers after the hidden one: from the two accumulators to a score.
//!
//! The first of them is exact, in integers. Any more are in `f32`, with each sum taken in the same order on every
//! processor, so that all round alike.

use std::array;

use fearless_simd::Simd;

use crate::Layout;
use crate::layout::Activation;
use crate::quantised::Quantised;
use crate::simd::Block;

/// The neurons that are summed in one pass over the activations.
const TOGETHER: usize = 8;

pub(crate) struct Head {
    first: Quantised,
    rest: Rest,
    /// By the number of men.
    buckets: [u8; 33],
    scale: i64,
}

#[derive(Clone)]
enum Rest {
    /// The first layer is the output, with this bias for each bucket.
    Output(Box<[i32]>),
    /// The first layer's biases for all buckets, and the layers after it.
    Layers(Box<[f32]>, Box<[Dense]>, Activation),
}

#[derive(Clone)]
pub(crate) struct Dense {
    /// For each bucket, a row for each input.
    pub(crate) weights: Box<[f32]>,
    pub(crate) biases: Box<[f32]>,
    /// Of one bucket.
    pub(crate) neurons: usize,
}

impl Head {
    pub(crate) fn single(layout: &Layout, rows: Box<[Block]>, biases: Box<[i32]>) -> Self {
        Self::new(layout, rows, Rest::Output(biases))
    }

    pub(crate) fn layered(
        layout: &Layout,
        rows: Box<[Block]>,
        biases: Box<[f32]>,
        later: Box<[Dense]>,
    ) -> Self {
        Self::new(layout, rows, Rest::Layers(biases, later, layout.layer_activation))
    }

    /// The same weights, with another activation.
    pub(crate) fn read_as(&self, layout: &Layout) -> Self {
        Self::new(layout, self.first.rows.clone(), self.rest.clone())
    }

    fn new(layout: &Layout, rows: Box<[Block]>, rest: Rest) -> Self {
        let buckets = array::from_fn(|men| layout.output_bucket(men) as u8);
        Self { first: Quantised::new(layout, rows), rest, buckets, scale: layout.scale.into() }
    }

    /// The score for the mover, whose accumulator is the first.
    #[inline(always)]
    pub(crate) fn centipawns(&self, simd: impl Simd, accumulators: [&[Block]; 2], men: usize) -> i64 {
        let (first, bucket) = (&self.first, usize::from(self.buckets[men]));
        match &self.rest {
            Rest::Output(biases) => {
                let [sum] = first.sums(simd, accumulators, [bucket]);
                (sum / first.surplus + i64::from(biases[bucket])) * self.scale / first.one
            }
            Rest::Layers(biases, later, activation) => {
                let mut values = [0.0; Layout::MAX_LAYER_SIZE];
                let (mut count, one) = (first.neurons, (first.one * first.surplus) as f32);
                for start in (0..count).step_by(TOGETHER) {
                    let rows = array::from_fn(|neuron| bucket * count + (start + neuron).min(count - 1));
                    let sums = first.sums::<TOGETHER>(simd, accumulators, rows);
                    for neuron in 0..TOGETHER {
                        values[start + neuron] = sums[neuron] as f32 / one + biases[rows[neuron]];
                    }
                }
                for layer in later {
                    let mut sums = [0.0; Layout::MAX_LAYER_SIZE];
                    layer.forward(bucket, *activation, &values[..count], &mut sums[..layer.neurons]);
                    (values, count) = (sums, layer.neurons);
                }
                ((values[0] * self.scale as f32) as i32).into()
            }
        }
    }
}

impl Dense {
    #[inline(always)]
    fn forward(&self, bucket: usize, activation: Activation, inputs: &[f32], sums: &mut [f32]) {
        sums.copy_from_slice(&self.biases[bucket * self.neurons..][..self.neurons]);
        let rows = self.weights[bucket * inputs.len() * self.neurons..].chunks_exact(self.neurons);
        for (input, row) in inputs.iter().zip(rows) {
            let clipped = input.clamp(0.0, 1.0);
            let input = match activation {
                Activation::Relu => input.max(0.0),
                Activation::ClippedRelu => clipped,
                Activation::SquaredClippedRelu => clipped * clipped,
            };
            for (sum, weight) in sums.iter_mut().zip(row) {
                *sum += input * weight;
            }
        }
    }
}
