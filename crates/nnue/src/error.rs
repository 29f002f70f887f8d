//! The errors of loading a network.

use std::io;
use std::path::PathBuf;

use crate::layout::{HIDDEN_ONE, Layout, MAX_WIDTH};

/// The largest file size, in bytes.
pub(crate) const MAX_SIZE: usize = 256 << 20;
/// The largest output weight of a starter network, whose product with an activation fits 16 bits.
pub(crate) const MAX_OUTPUT_WEIGHT: i16 = i16::MAX / HIDDEN_ONE;

/// Why a network could not be loaded. Neurons and weights are counted from 0.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum LoadError {
    /// The file's path, and the underlying error. [`Network::load`](crate::Network::load) wraps every error in this
    /// variant.
    #[error("{}: {}", .0.display(), .1)]
    File(PathBuf, #[source] Box<Self>),
    /// The file could not be read.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// The file has no header, no layout was given, and no starter network has this many bytes.
    #[error(
        "{0} bytes is not the size of a (768 -> N) x 2 -> 1 network with N a multiple of 16: \
         the nearest is {size} bytes, for N = {width}{shapes}",
        width = Layout::default().nearest_width(*.0, 16),
        size = Layout::default().padded_size(Layout::default().nearest_width(*.0, 16)),
        shapes = advice("; another shape needs its layout", *.0)
    )]
    Size(usize),
    /// The file is larger than any network may be.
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
        /// The neuron's index.
        neuron: usize,
        /// The neuron's bias plus the weights of the worst 32 pieces.
        sum: i32,
    },
    /// The file has no header, no layout was given, and an output weight is too large for a starter network.
    #[error(
        "output weight {index} could overflow 16 bits: it is {weight}, beyond ±{MAX_OUTPUT_WEIGHT}; \
         a network with another quantisation needs its layout"
    )]
    #[non_exhaustive]
    OutputOverflow {
        /// The weight's index.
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
        /// The number's index in the tensor.
        index: usize,
        /// Its value in the file.
        value: f64,
    },
    /// The file's header is damaged, or disagrees with the weights or with a layout that was stated.
    #[error(transparent)]
    Header(#[from] HeaderError),
    /// The file has no header, no layout was given, and the weights are not those of a starter network. These are the
    /// layouts that fit them best.
    #[error(
        "the file has no header and is no starter network, so it needs its layout. These fit it best: {}",
        Vec::from_iter(.0.iter().map(|layout| format!("\"{layout}\""))).join("; ")
    )]
    Unclear(Vec<Layout>),
    /// The file has no header, no layout was given, and the network gives better positions lower scores.
    #[error(
        "the network prefers less material, so it likely has the opponent's weights first, which no layout reads"
    )]
    Reversed,
    /// The network needs custom inputs with this name and count, and the caller did not supply them.
    #[error(
        "the network is for the inputs {0}, so only a program that has those can load it, by `Network::load_with`"
    )]
    UnknownInputs(String),
    /// The caller supplied inputs with this name, but the file has no header that names them.
    #[error("the file has no header that names the inputs {0}")]
    OtherInputs(String),
    /// The number of weights to quantise differs from the layout's, or the layout states no width.
    #[error("there are {actual} weights, and the layout, which must state its width, has {expected}")]
    #[non_exhaustive]
    WeightCount {
        /// How many weights were given.
        actual: usize,
        /// How many weights the layout has.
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
    /// The header itself is corrupt or truncated.
    #[error("the header is damaged or cut short")]
    Damaged,
    /// The header has this version, which is newer than this release can read.
    #[error("the header is of version {0}, which needs a newer Tabia")]
    Version(u32),
    /// There are fewer or more weights than the header says.
    #[error("the file is {fault}: it has {actual} bytes of weights, and its header says {expected}", fault = if .actual < .expected { "cut short" } else { "too long" })]
    #[non_exhaustive]
    Length {
        /// The bytes after the header.
        actual: usize,
        /// The number of bytes that the header states.
        expected: usize,
    },
    /// The weights do not match the header's checksum.
    #[error("the weights are damaged: they do not have the header's checksum")]
    Checksum,
    /// The caller stated a layout, but the header has this different one.
    #[error("the file has a header, and needs no layout; its own is another: \"{0}\"")]
    OtherLayout(Box<Layout>),
}
