//! The tensors of a bare file, as bullet saves it.
//!
//! It is each layer's weights and then its biases, little-endian, with padding to a multiple of 64 bytes.

use crate::error::LoadError;
use crate::layout::{Layout, Number, Tensor};
use crate::simd::{Block, LANES};

/// The limit on a weight's real value, which is far above any trained weight.
const MAX_REAL: f64 = 10_000.0;

/// A tensor in a file. Biases have one input.
pub(crate) struct Stored<'a> {
    pub(crate) tensor: Tensor,
    place: (usize, usize),
    pub(crate) bytes: &'a [u8],
    pub(crate) inputs: usize,
    pub(crate) outputs: usize,
    /// The quantisation scale: the stored value that represents 1.
    one: f64,
}

impl<'a> Stored<'a> {
    /// The weights and the biases of each layer from `first` on. `bytes` must begin at layer `first`, and the layout
    /// must state its width.
    pub(crate) fn layers(mut bytes: &'a [u8], layout: &Layout, first: usize) -> Vec<[Self; 2]> {
        let (qa, qb) = (f64::from(layout.qa), f64::from(layout.qb));
        let layers = layout.dimensions(layout.width.unwrap_or_default()).zip(&layout.tensors).enumerate();
        Vec::from_iter(layers.skip(first).map(|(layer, ((inputs, outputs), tensors))| {
            [(0, inputs), (1, 1)].map(|(part, inputs)| {
                let tensor: Tensor = tensors[part];
                let implied = match (layer, part) {
                    _ if tensor.number == Number::F32 => 1.0,
                    (0, _) => qa,
                    (1, 0) => qb,
                    _ => qa * qb,
                };
                let (own, one);
                (own, bytes) = bytes.split_at(inputs * outputs * tensor.number.size());
                one = tensor.scale.map_or(implied, f64::from);
                Self { tensor, place: (layer, part), bytes: own, inputs, outputs, one }
            })
        }))
    }

    #[inline]
    pub(crate) fn index(&self, input: usize, output: usize) -> usize {
        if self.tensor.is_transposed { output * self.inputs + input } else { input * self.outputs + output }
    }

    /// The index of each number in the usual order: grouped by input in the first layer, and by neuron in the others.
    pub(crate) fn usual_order(&self) -> impl Iterator<Item = usize> {
        let is_by_neuron = self.place.0 > 0;
        let (rows, length) = self.rows(is_by_neuron);
        (0..rows).flat_map(move |row| (0..length).map(move |column| self.at(is_by_neuron, row, column)))
    }

    /// How many rows there are, and their length.
    fn rows(&self, is_by_neuron: bool) -> (usize, usize) {
        if is_by_neuron { (self.outputs, self.inputs) } else { (self.inputs, self.outputs) }
    }

    #[inline]
    fn at(&self, is_by_neuron: bool, row: usize, column: usize) -> usize {
        if is_by_neuron { self.index(column, row) } else { self.index(row, column) }
    }

    /// The number at `index`, rescaled so that `one` represents 1, and rounded to an integer.
    #[inline]
    pub(crate) fn whole<T: TryFrom<i64>>(&self, index: usize, one: f64) -> Result<T, LoadError> {
        let value = self.tensor.number.read(self.bytes, index);
        let scaled = (value * (one / self.one)).round();
        let whole = T::try_from(scaled as i64).ok().filter(|_| !scaled.is_nan());
        whole.ok_or_else(|| self.out_of_range(index, value))
    }

    /// The real value of the number at `index`, with the quantisation undone.
    #[inline]
    pub(crate) fn value(&self, index: usize) -> f64 {
        self.tensor.number.read(self.bytes, index) / self.one
    }

    /// The real value of the number at `index`, or an error if it is too large to be a weight.
    pub(crate) fn real(&self, index: usize) -> Result<f32, LoadError> {
        match self.value(index) {
            value if value.abs() <= MAX_REAL => Ok(value as f32),
            _ => Err(self.out_of_range(index, self.tensor.number.read(self.bytes, index))),
        }
    }

    /// Quantises a real value, and writes it into the bytes of a tensor like this one.
    #[inline]
    pub(crate) fn write(&self, bytes: &mut [u8], index: usize, value: f32) -> Result<(), LoadError> {
        let scaled = value * self.one as f32;
        self.tensor.number.write(bytes, index, scaled).ok_or_else(|| self.out_of_range(index, scaled.into()))
    }

    /// A row for each neuron or for each input, with each `part` of a row padded to whole blocks by zeros.
    pub(crate) fn blocks(&self, one: f64, is_by_neuron: bool, part: usize) -> Result<Vec<Block>, LoadError> {
        let (rows, length) = self.rows(is_by_neuron);
        let is_as_stored = self.one == one
            && self.tensor == Tensor { number: Number::I16, scale: None, is_transposed: is_by_neuron };
        let starts = (0..length)
            .step_by(part)
            .flat_map(|start| (start..start + part).step_by(LANES).map(move |first| (first, start + part)));
        let mut blocks = Vec::with_capacity(rows * starts.clone().count());
        for row in 0..rows {
            for (first, end) in starts.clone() {
                let mut block = Block::default();
                if is_as_stored {
                    let stored = &self.bytes.as_chunks().0[row * length..][first..end];
                    for (number, &bytes) in block.0.iter_mut().zip(stored) {
                        *number = i16::from_le_bytes(bytes);
                    }
                } else {
                    for (number, column) in block.0.iter_mut().zip(first..end) {
                        *number = self.whole(self.at(is_by_neuron, row, column), one)?;
                    }
                }
                blocks.push(block);
            }
        }
        Ok(blocks)
    }

    #[cold]
    fn out_of_range(&self, index: usize, value: f64) -> LoadError {
        LoadError::OutOfRange { tensor: Tensor::name(self.place.0, self.place.1), index, value }
    }
}
