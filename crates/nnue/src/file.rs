//! Reading and checking `quantised.bin`.
//!
//! It is little-endian `i16`: a row of weights for each feature, a row of biases, two rows of output
//! weights with the mover's first, the output bias, and padding to a multiple of 64 bytes.

use std::io;
use std::path::PathBuf;

use tabia_board::{Board, Square};
use tabia_eval::Stamp;

use crate::Network;
use crate::feature::Feature;
use crate::layers::{Layers, MAX_OUTPUT_WEIGHT};
use crate::simd::{Block, LANES};

const ROWS: usize = Feature::COUNT + 3;
pub(crate) const MAX_SIZE: usize = padded_size(Network::MAX_WIDTH);

/// Why there is no network. Neurons and weights are counted from 0.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum LoadError {
    /// Every error of [`Network::load`] is this: the file, and one of the others.
    #[error("{}: {}", .0.display(), .1)]
    File(PathBuf, #[source] Box<Self>),
    /// The file could not be read.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// No network has this many bytes.
    #[error(
        "{0} bytes is not the size of a (768 -> N) x 2 -> 1 network with N a multiple of 16: \
         the nearest is {size} bytes, for N = {width}",
        width = nearest_width(*.0),
        size = padded_size(nearest_width(*.0))
    )]
    Size(usize),
    /// There are more bytes than in a network of [`Network::MAX_WIDTH`].
    #[error("the size is above the limit of {MAX_SIZE} bytes, a network of width {}", Network::MAX_WIDTH)]
    TooLarge,
    /// A hidden neuron's sum might not fit 16 bits.
    #[error("hidden neuron {neuron} could overflow 16 bits: its weights can sum to {sum}")]
    #[non_exhaustive]
    HiddenOverflow {
        /// Which neuron.
        neuron: usize,
        /// Its bias and the weights of the worst 32 pieces.
        sum: i32,
    },
    /// An output weight times an activation might not fit 16 bits.
    #[error("output weight {index} could overflow 16 bits: it is {weight}, beyond ±{MAX_OUTPUT_WEIGHT}")]
    #[non_exhaustive]
    OutputOverflow {
        /// Which weight.
        index: usize,
        /// Its value.
        weight: i16,
    },
}

const fn size(width: usize) -> usize {
    (ROWS * width + 1) * size_of::<i16>()
}

const fn padded_size(width: usize) -> usize {
    size(width).next_multiple_of(64)
}

fn nearest_width(bytes: usize) -> usize {
    let step = ROWS * size_of::<Block>();
    (bytes.saturating_add(step / 2) / step * LANES).clamp(LANES, Network::MAX_WIDTH)
}

pub(crate) fn parse(bytes: &[u8]) -> Result<Layers, LoadError> {
    let width = nearest_width(bytes.len());
    if bytes.len() > MAX_SIZE {
        return Err(LoadError::TooLarge);
    } else if ![size(width), padded_size(width)].contains(&bytes.len()) {
        return Err(LoadError::Size(bytes.len()));
    }
    let numbers: Vec<_> = bytes[..size(width)].as_chunks().0.iter().map(|&n| i16::from_le_bytes(n)).collect();
    let (features, rest) = numbers.split_at(Feature::COUNT * width);
    let (biases, rest) = rest.split_at(width);
    let (outputs, output_bias) = (&rest[..2 * width], rest[2 * width]);
    check_outputs(outputs)?;
    check_hidden(features, biases)?;

    let blocks = |numbers: &[i16]| numbers.as_chunks().0.iter().copied().map(Block).collect();
    let stamp = Stamp::default().with_name("network");
    Ok(Layers {
        features: blocks(features),
        biases: blocks(biases),
        outputs: blocks(outputs),
        output_bias,
        stamp: numbers.iter().fold(stamp, |stamp, &number| stamp.with_number(number as u64)),
    })
}

fn check_outputs(weights: &[i16]) -> Result<(), LoadError> {
    let allowed = -MAX_OUTPUT_WEIGHT..=MAX_OUTPUT_WEIGHT;
    let excessive = weights.iter().position(|weight| !allowed.contains(weight));
    excessive.map_or(Ok(()), |index| Err(LoadError::OutputOverflow { index, weight: weights[index] }))
}

/// Only a whole position's sum has to fit: on the way to it the arithmetic wraps, and comes back.
fn check_hidden(features: &[i16], biases: &[i16]) -> Result<(), LoadError> {
    for (neuron, &bias) in biases.iter().enumerate() {
        for sign in [1, -1] {
            // The worst that a piece can add on each square, and then the worst squares.
            let mut worst = [0; Square::COUNT];
            for (feature, row) in features.chunks_exact(biases.len()).enumerate() {
                let worst = &mut worst[feature % Square::COUNT];
                *worst = (sign * i32::from(row[neuron])).max(*worst);
            }
            worst.sort_unstable();
            let pieces: i32 = worst.iter().rev().take(2 * Board::MAX_PIECES_PER_SIDE).sum();
            let sum = i32::from(bias) + sign * pieces;
            i16::try_from(sum).map_err(|_| LoadError::HiddenOverflow { neuron, sum })?;
        }
    }
    Ok(())
}
