//! The small layers after the first, in `f32`.

use fearless_simd::f32x16;
use fearless_simd::prelude::*;

use crate::error::LoadError;
use crate::layout::{Activation, Layout};
use crate::stored::Stored;

/// The number of neurons in one SIMD vector. Such a group of neurons is called a line.
pub(super) const LINE: usize = 16;

/// A number for each neuron of the largest layer.
pub(super) type Values = [[f32; LINE]; Layout::MAX_LAYER_SIZE / LINE];

pub(super) struct Dense {
    /// For each bucket and each line of its neurons: the biases, and then the weights of each input.
    rows: Box<[[f32; LINE]]>,
    inputs: usize,
    /// The number of lines in one bucket.
    lines: usize,
}

impl Dense {
    pub(super) fn read([weights, biases]: &[Stored<'_>; 2], buckets: usize) -> Result<Self, LoadError> {
        let (inputs, neurons) = (weights.inputs, weights.outputs / buckets);
        let lines = neurons.div_ceil(LINE);
        let mut rows = vec![[0.0; LINE]; buckets * lines * (inputs + 1)];
        for output in 0..weights.outputs {
            let (bucket, neuron) = (output / neurons, output % neurons);
            let line = &mut rows[(bucket * lines + neuron / LINE) * (inputs + 1)..];
            line[0][neuron % LINE] = biases.real(output)?;
            for input in 0..inputs {
                line[1 + input][neuron % LINE] = weights.real(weights.index(input, output))?;
            }
        }
        Ok(Self { rows: rows.into(), inputs, lines })
    }

    /// Applies the activation to the previous layer's sums in place, and computes this layer's sums from them.
    #[inline(always)]
    pub(super) fn forward(
        &self,
        simd: impl Simd,
        bucket: usize,
        activation: Activation,
        inputs: &mut Values,
        sums: &mut Values,
    ) {
        for line in &mut inputs[..self.inputs.div_ceil(LINE)] {
            for input in line {
                *input = activation.apply(*input);
            }
        }
        for (line, sums) in (bucket * self.lines..).zip(&mut sums[..self.lines]) {
            let rows = &self.rows[line * (self.inputs + 1)..][..=self.inputs];
            let mut total = f32x16::load_array_ref(simd, &rows[0]);
            for (&input, weights) in inputs.as_flattened().iter().zip(&rows[1..]) {
                total += f32x16::load_array_ref(simd, weights) * input;
            }
            *sums = total.to_array();
        }
    }
}
