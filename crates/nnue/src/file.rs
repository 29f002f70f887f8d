//! Reading and checking the weights of a bare file, as bullet saves it.
//!
//! It is each layer's weights and then its biases, little-endian, with padding to a multiple of 64 bytes.

use tabia_eval::Stamp;

use crate::head::{Dense, Head};
use crate::layout::{MAX_WIDTH, Number, Tensor};
use crate::limits::MAX_OUTPUT_WEIGHT;
use crate::simd::{Block, LANES};
use crate::transformer::Transformer;
use crate::{Layout, LoadError, header};

pub(crate) struct Weights {
    /// It states the width.
    pub(crate) layout: Layout,
    pub(crate) transformer: Transformer,
    pub(crate) head: Head,
    pub(crate) stamp: Stamp,
}

/// The width of a file of so many bytes. Any size is near that of some width, so one that is not stated must be a
/// multiple of 16.
fn width_for(layout: &Layout, bytes: usize) -> Result<usize, LoadError> {
    let width = layout.nearest_width(bytes, 16);
    let wrong = || LoadError::WrongLayout { layout: Box::new(layout.clone()), bytes };
    if layout.fits(width, bytes) { Ok(width) } else { Err(wrong()) }
}

/// Reads a file that has no header and no stated layout.
pub(crate) fn parse_starter(bytes: &[u8]) -> Result<Weights, LoadError> {
    let layout = Layout::default();
    let width = width_for(&layout, bytes.len()).map_err(|_| {
        let is_beyond = bytes.len() > layout.padded_size(MAX_WIDTH);
        let is_hopeless = is_beyond && Layout::shapes_of_size(bytes.len()).is_none();
        if is_hopeless { LoadError::TooLarge } else { LoadError::Size(bytes.len()) }
    })?;
    let outputs = bytes[..layout.size(width)].as_chunks().0.iter().rev().skip(1).take(2 * width).rev();
    let mut outputs = outputs.map(|&weight| i16::from_le_bytes(weight)).enumerate();
    match outputs.find(|(_, weight)| !(-MAX_OUTPUT_WEIGHT..=MAX_OUTPUT_WEIGHT).contains(weight)) {
        Some((index, weight)) => Err(LoadError::OutputOverflow { index, weight }),
        None => parse(bytes, &layout),
    }
}

pub(crate) fn parse(bytes: &[u8], layout: &Layout) -> Result<Weights, LoadError> {
    let width = width_for(layout, bytes.len())?;
    let (layout, bytes) = (layout.with_width(width), &bytes[..layout.size(width)]);
    let stored = Stored::all(bytes, &layout, width);
    let (qa, qb) = (f64::from(layout.qa), f64::from(layout.qb));
    // Each half of a pairwise layer, and each side's share of a row after it, begins a block of its own.
    let part = if layout.is_pairwise { width / 2 } else { width };

    let [[features, biases], [weights, next_biases], later @ ..] = &stored[..] else {
        unreachable!("a layout has two layers or more")
    };
    let transformer =
        Transformer::new(&layout, features.blocks(qa, false, part)?, biases.blocks(qa, false, part)?)?;
    let rows = weights.blocks(qb, true, part)?;
    let head = if later.is_empty() {
        let biases = (0..next_biases.outputs).map(|index| next_biases.whole::<i32>(index, qa * qb));
        Head::single(&layout, rows, biases.collect::<Result<_, _>>()?)
    } else {
        let dense = |[weights, biases]: &[Stored<'_>; 2]| {
            let (inputs, neurons) = (weights.inputs, weights.outputs / layout.output_buckets);
            // For each bucket, a row for each input.
            let places = (0..inputs * weights.outputs).map(|place| {
                weights
                    .index(place / neurons % inputs, place / (neurons * inputs) * neurons + place % neurons)
            });
            Ok(Dense {
                weights: weights.reals(places, 1.0)?,
                biases: biases.reals(0..biases.outputs, 1.0)?,
                neurons,
            })
        };
        let later = later.iter().map(dense).collect::<Result<_, LoadError>>()?;
        Head::layered(&layout, rows, next_biases.reals(0..next_biases.outputs, qa * qb)?, later)
    };
    let stamp = Stamp::default().with_name(&layout.to_string()).with_number(header::checksum(bytes));
    Ok(Weights { layout, transformer, head, stamp })
}

/// A tensor in a file. Biases have one input.
struct Stored<'a> {
    tensor: Tensor,
    place: (usize, usize),
    bytes: &'a [u8],
    inputs: usize,
    outputs: usize,
}

impl<'a> Stored<'a> {
    fn all(mut bytes: &'a [u8], layout: &Layout, width: usize) -> Vec<[Self; 2]> {
        let layers = layout.dimensions(width).zip(&layout.tensors).enumerate();
        Vec::from_iter(layers.map(|(layer, ((inputs, outputs), tensors))| {
            [(0, inputs), (1, 1)].map(|(part, inputs)| {
                let tensor: Tensor = tensors[part];
                let own;
                (own, bytes) = bytes.split_at(inputs * outputs * tensor.number.size());
                Self { tensor, place: (layer, part), bytes: own, inputs, outputs }
            })
        }))
    }

    #[inline]
    fn index(&self, input: usize, output: usize) -> usize {
        if self.tensor.is_transposed { output * self.inputs + input } else { input * self.outputs + output }
    }

    /// What stands for 1 in the file, where `usual` does for integers.
    fn one(&self, usual: f64) -> f64 {
        let implied = if self.tensor.number == Number::F32 { 1.0 } else { usual };
        self.tensor.scale.map_or(implied, f64::from)
    }

    /// A number, scaled so that `one` stands for 1.
    #[inline]
    fn whole<T: TryFrom<i64>>(&self, index: usize, one: f64) -> Result<T, LoadError> {
        let value = self.tensor.number.read(self.bytes, index);
        let scaled = (value * (one / self.one(one))).round();
        T::try_from(scaled as i64).ok().filter(|_| !scaled.is_nan()).ok_or_else(|| self.out_of_range(index))
    }

    /// A row for each neuron or for each input, with each `part` of a row padded to whole blocks by zeros.
    fn blocks(&self, one: f64, is_by_neuron: bool, part: usize) -> Result<Box<[Block]>, LoadError> {
        let (rows, length) =
            if is_by_neuron { (self.outputs, self.inputs) } else { (self.inputs, self.outputs) };
        let is_as_stored =
            self.tensor == Tensor { number: Number::I16, scale: None, is_transposed: is_by_neuron };
        let starts = (0..length)
            .step_by(part)
            .flat_map(|start| (start..start + part).step_by(LANES).map(move |first| (first, start + part)));
        let mut blocks = Vec::with_capacity(rows * starts.clone().count());
        for row in 0..rows {
            for (first, end) in starts.clone() {
                let mut block = Block::default();
                if is_as_stored {
                    let stored = &self.bytes.as_chunks().0[row * length..][first..end];
                    block
                        .0
                        .iter_mut()
                        .zip(stored)
                        .for_each(|(number, &bytes)| *number = i16::from_le_bytes(bytes));
                } else {
                    for (number, column) in block.0.iter_mut().zip(first..end) {
                        let index =
                            if is_by_neuron { self.index(column, row) } else { self.index(row, column) };
                        *number = self.whole(index, one)?;
                    }
                }
                blocks.push(block);
            }
        }
        Ok(blocks.into())
    }

    /// The numbers with these indices, scaled so that 1 stands for 1.
    fn reals(&self, indices: impl Iterator<Item = usize>, usual: f64) -> Result<Box<[f32]>, LoadError> {
        /// Far above any trained weight.
        const MOST: f64 = 10_000.0;
        let real = |index| {
            let value = self.tensor.number.read(self.bytes, index) / self.one(usual);
            if value.abs() <= MOST { Ok(value as f32) } else { Err(self.out_of_range(index)) }
        };
        indices.map(real).collect()
    }

    #[cold]
    fn out_of_range(&self, index: usize) -> LoadError {
        let (tensor, value) =
            (Tensor::name(self.place.0, self.place.1), self.tensor.number.read(self.bytes, index));
        LoadError::OutOfRange { tensor, index, value }
    }
}
