//! The layers after the hidden one: from the two sides' sums to a score.
//!
//! The first of these layers is exact if its weights are integers. All `f32` sums are taken in the same order on every
//! processor, so that every processor rounds the same way.

mod dense;
mod floats;
mod hidden;
mod quantised;
mod sparse;

use std::{array, mem};

use fearless_simd::{Level, Simd, dispatch};
use tabia_board::Bitboard;

use self::dense::{Dense, LINE, Values};
use self::floats::Floats;
use self::hidden::Hidden;
use self::quantised::Quantised;
use self::sparse::Sparse;
use crate::error::LoadError;
use crate::layout::{Activation, Layout, Number};
use crate::simd::Block;
use crate::stored::Stored;

pub(crate) struct Head {
    layers: Layers,
    /// The output bucket for each number of pieces on the board.
    buckets: [u8; 33],
    scale: i16,
}

enum Layers {
    Whole(Whole),
    Real(Real),
}

/// A head that has only the output layer, computed entirely in integers.
struct Whole {
    weights: Quantised,
    /// One bias for each output bucket.
    biases: Box<[i32]>,
    /// The quantisation scale of the biases: the integer that represents 1.
    one: i64,
}

/// A head whose output is computed in floating point.
struct Real {
    first: First,
    /// The first layer's biases, for all buckets.
    biases: Box<[f32]>,
    /// The number of neurons in the first layer, for one bucket.
    neurons: usize,
    /// The quantisation scale of the first layer's sums: the value that represents 1.
    one: f32,
    later: Box<[Dense]>,
    activation: Activation,
}

enum First {
    Sparse(Sparse),
    /// For integers that could overflow in `Sparse`.
    Quantised(Quantised),
    Floats(Floats),
}

impl Head {
    /// Reads the head from the bytes that follow the hidden layer. `hidden_one` is the hidden layer's quantisation
    /// scale.
    pub(crate) fn read(layout: &Layout, bytes: &[u8], hidden_one: i16) -> Result<Self, LoadError> {
        let (stored, hidden) = (Stored::layers(bytes, layout, 1), Hidden::new(layout, hidden_one));
        let ([weights, biases], later) = (&stored[0], &stored[1..]);
        let (neurons, qb) = (biases.outputs / layout.output_buckets, i64::from(layout.qb));
        let quantised =
            || weights.blocks(qb as f64, true, layout.part()).map(|rows| Quantised::new(hidden, rows));
        let is_float = weights.tensor.number == Number::F32;
        let layers = if later.is_empty() && !is_float {
            let (weights, one) = (quantised()?, i64::from(hidden_one) * qb);
            let biases = (0..biases.outputs).map(|index| biases.whole(index, one as f64));
            Layers::Whole(Whole { weights, biases: biases.collect::<Result<_, _>>()?, one })
        } else {
            let first = if is_float {
                First::Floats(Floats::read(hidden, weights, layout.part())?)
            } else {
                let quantised = quantised()?;
                Sparse::new(&quantised, neurons).map_or(First::Quantised(quantised), First::Sparse)
            };
            let later = later.iter().map(|layer| Dense::read(layer, layout.output_buckets));
            Layers::Real(Real {
                first,
                biases: (0..biases.outputs).map(|index| biases.real(index)).collect::<Result<_, _>>()?,
                neurons,
                one: (i64::from(hidden_one) * hidden.surplus * if is_float { 1 } else { qb }) as f32,
                later: later.collect::<Result<_, _>>()?,
                activation: layout.layer_activation,
            })
        };
        Ok(Self {
            layers,
            buckets: array::from_fn(|men| layout.output_bucket(men) as u8),
            scale: layout.scale,
        })
    }

    /// The score for the side to move, whose sums come first in `sums`.
    #[inline]
    pub(crate) fn centipawns(&self, level: Level, sums: [&[Block]; 2], occupied: Bitboard) -> i32 {
        match &self.layers {
            Layers::Whole(whole) => {
                dispatch!(level, simd => whole.centipawns(simd, sums, self.bucket(occupied), self.scale))
            }
            Layers::Real(real) => {
                let output = dispatch!(level, simd => real.output(simd, sums, self.bucket(occupied)));
                (output * f32::from(self.scale)) as i32
            }
        }
    }

    #[inline(always)]
    fn bucket(&self, occupied: Bitboard) -> usize {
        self.buckets[occupied.len()].into()
    }
}

impl Whole {
    #[inline(always)]
    fn centipawns(&self, simd: impl Simd, sums: [&[Block]; 2], bucket: usize, scale: i16) -> i32 {
        let sum = self.weights.sum(simd, sums, bucket) / self.weights.hidden.surplus;
        let centipawns = (sum + i64::from(self.biases[bucket])) * i64::from(scale) / self.one;
        centipawns.clamp(i32::MIN.into(), i32::MAX.into()) as i32
    }
}

impl Real {
    #[inline(always)]
    fn output(&self, simd: impl Simd, sums: [&[Block]; 2], bucket: usize) -> f32 {
        let (mut values, mut spare): (&mut Values, &mut Values) =
            (&mut Default::default(), &mut Default::default());
        let rows = bucket * self.neurons..(bucket + 1) * self.neurons;
        match &self.first {
            First::Sparse(first) => {
                for (line, values) in values[..self.neurons.div_ceil(LINE)].iter_mut().enumerate() {
                    *values = first.sums(simd, sums, bucket, line);
                }
            }
            First::Quantised(first) => {
                for (value, row) in values.as_flattened_mut().iter_mut().zip(rows.clone()) {
                    *value = first.sum(simd, sums, row) as f32;
                }
            }
            First::Floats(first) => first.sums(simd, sums, rows.clone(), values.as_flattened_mut()),
        }
        for (value, bias) in values.as_flattened_mut().iter_mut().zip(&self.biases[rows]) {
            *value = *value / self.one + bias;
        }
        for layer in &self.later {
            layer.forward(simd, bucket, self.activation, values, spare);
            mem::swap(&mut values, &mut spare);
        }
        values[0][0]
    }
}
