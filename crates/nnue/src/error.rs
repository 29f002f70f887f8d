//! Why a file is no network.

use std::io;
use std::path::PathBuf;

use crate::layout::{HIDDEN_ONE, Layout, MAX_WIDTH};

/// The most bytes in a file.
pub(crate) const MAX_SIZE: usize = 256 << 20;
/// The largest output weight of a starter network, whose product with an activation fits 16 bits.
pub(crate) const MAX_OUTPUT_WEIGHT: i16 = i16::MAX / HIDDEN_ONE;

/// Why there is no network. Neurons and weights are counted from 0.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum LoadError {
    /// Every error of [`Network::load`](crate::Network::load) is this: the file, and one of the others.
    #[error("{}: {}", .0.display(), .1)]
    File(PathBuf, #[source] Box<Self>),
    /// The file could not be read.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// There is no header and no layout, and no starter network has this many bytes.
    #[error(
        "{0} bytes is not the size of a (768 -> N) x 2 -> 1 network with N a multiple of 16: \
         the nearest is {size} bytes, for N = {width}{shapes}",
        width = Layout::default().nearest_width(*.0, 16),
        size = Layout::default().padded_size(Layout::default().nearest_width(*.0, 16)),
        shapes = advice("; another shape needs its layout", *.0)
    )]
    Size(usize),
    /// There are more bytes than any network may have.
    #[error(
        "the size is above the limit: a width of {} for the starter network, and {} MiB with a layout",
        MAX_WIDTH,
        MAX_SIZE >> 20
    )]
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
    /// There is no header and no layout, and an output weight is larger than the starter network's can be.
    #[error(
        "output weight {index} could overflow 16 bits: it is {weight}, beyond ±{MAX_OUTPUT_WEIGHT}; \
         a network with another quantisation needs its layout"
    )]
    #[non_exhaustive]
    OutputOverflow {
        /// Which weight.
        index: usize,
        /// Its value.
        weight: i16,
    },
    /// The weights do not have the size that the layout gives them.
    #[error(
        "{bytes} bytes do not fit the layout \"{layout}\", which takes {size} at a width of {width}: \
         the layout is wrong or the file is cut short{shapes}",
        width = .layout.nearest_width(*.bytes, 16),
        size = .layout.padded_size(.layout.nearest_width(*.bytes, 16)),
        shapes = advice("", *.bytes)
    )]
    #[non_exhaustive]
    WrongLayout {
        /// The layout that was stated.
        layout: Box<Layout>,
        /// The size of the file.
        bytes: usize,
    },
    /// A weight is not a number, or is too large for the arithmetic of its layer.
    #[error(
        "number {index} of {tensor} is out of range, at {value:e}: the layout may give it the wrong type"
    )]
    #[non_exhaustive]
    OutOfRange {
        /// bullet's name for the weights or biases, such as `l1w`.
        tensor: String,
        /// Which of them.
        index: usize,
        /// Its value in the file.
        value: f64,
    },
    /// The file's header is damaged, or disagrees with the weights or with a layout that was stated.
    #[error(transparent)]
    Header(#[from] HeaderError),
    /// There is no header and no layout. The weights are not those of a starter network, and these layouts fit them.
    #[error(
        "the file has no header and is no starter network, so it needs its layout. These fit it best: {}",
        Vec::from_iter(.0.iter().map(|layout| format!("\"{layout}\""))).join("; ")
    )]
    Unclear(Vec<Layout>),
    /// There is no header and no layout, and the better a position is, the lower its score.
    #[error(
        "the network prefers less material, so it likely has the opponent's weights first, which no layout reads"
    )]
    Reversed,
    /// The network is for an author's own inputs, with this name and count, and they were not given.
    #[error(
        "the network is for the inputs {0}, so only a program that has those can load it, by `Network::load_with`"
    )]
    UnknownInputs(String),
    /// The inputs of this name were given, and no header says that the network is for them.
    #[error("the file has no header that names the inputs {0}")]
    OtherInputs(String),
    /// The weights to quantise are not as many as the layout has, or it states no width.
    #[error("there are {actual} weights, and the layout, which must state its width, has {expected}")]
    #[non_exhaustive]
    WeightCount {
        /// How many were given.
        actual: usize,
        /// How many it has.
        expected: usize,
    },
}

fn advice(lead: &str, bytes: usize) -> String {
    Layout::shapes_of_size(bytes).map(|shapes| format!("{lead}. The size fits {shapes}")).unwrap_or_default()
}

/// What is wrong with a file that has a header.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum HeaderError {
    /// The header itself has been changed or cut.
    #[error("the header is damaged or cut short")]
    Damaged,
    /// It is of this later version.
    #[error("the header is of version {0}, which needs a newer Tabia")]
    Version(u32),
    /// There are fewer or more weights than the header says.
    #[error("the file is {fault}: it has {actual} bytes of weights, and its header says {expected}", fault = if .actual < .expected { "cut short" } else { "too long" })]
    #[non_exhaustive]
    Length {
        /// The bytes after the header.
        actual: usize,
        /// The bytes that it gives.
        expected: usize,
    },
    /// The weights are not those that the header was written for.
    #[error("the weights are damaged: they do not have the header's checksum")]
    Checksum,
    /// A layout was stated, and the header has this other one.
    #[error("the file has a header, and needs no layout; its own is another: \"{0}\"")]
    OtherLayout(Box<Layout>),
}
