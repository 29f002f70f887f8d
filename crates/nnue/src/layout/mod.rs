//! The shape of a network, and how its file holds the weights.

mod fitting;
mod tensor;
mod text;

use tabia_board::Square;

pub(crate) use self::tensor::{Number, Tensor};
pub use self::text::ParseLayoutError;
use crate::feature::{Feature, View};

/// The most neurons in the hidden layer, for each side.
pub(crate) const MAX_WIDTH: usize = 8192;
/// What stands for 1 in the starter network's hidden layer, and so where its activation is clipped.
#[doc(hidden)]
pub const HIDDEN_ONE: i16 = 255;
/// What stands for 1 in its output weights.
#[doc(hidden)]
pub const OUTPUT_ONE: i64 = 64;
/// The centipawns in its output of 1.
#[doc(hidden)]
pub const CENTIPAWNS: i64 = 400;

/// bullet pads a file to a multiple of this many bytes.
const PADDING: usize = 64;

/// The shape of a network, its scales, and how its weights are stored: all that a bare file does not say.
///
/// It is written as words that say how the network differs from bullet's starter, which is the default.
/// Spaces, commas, brackets, `/`, `*`, `:` and `=` all just part the words, and letter case does not matter.
///
/// | Words | Default | Meaning |
/// |---|---|---|
/// | `width=N` | by the file's size | Hidden neurons for each side, up to 8,192 |
/// | `screlu`, `crelu`, `relu` | `screlu` | Their activation: squared clipped, clipped or plain ReLU |
/// | `pairwise` | | They are clipped, and each side's first half is multiplied by its second |
/// | `king-buckets=0 0 1 1 2...` | one | The bucket for each square of a side's own king, from a1: 64 numbers, or 32 for files a to d if it is mirrored. `...` repeats the last |
/// | `mirrored` | | A side whose king is on files e to h sees left and right exchanged |
/// | `output-buckets=N` | 1 | Later layers for each of N ranges of the number of men |
/// | `layers=16 32` | none | The neurons of up to 4 more layers before the output, up to 256 each |
/// | `layer-activation=crelu` | `screlu` | The activation of those |
/// | `qa=N`, `qb=N` | 255, 64 | What stands for 1 in the hidden layer, and in the weights that follow it |
/// | `scale=N` | 400 | The centipawns in an output of 1 |
/// | `l1b=i32*64`, `l2w=f32:untransposed` | see below | A tensor's type, its scale, and the order of its weights |
///
/// The file holds the tensors `l0w`, `l0b`, `l1w`, `l1b` and so on: each layer's weights, then its biases. A
/// type is `i8`, `i16`, `i32` or `f32`. It is `i16` by default, but with `layers`, `l1w` is `i8` and all after
/// it are `f32`. Integers are scaled by `qa` in `l0w` and `l0b`, by `qb` in `l1w`, and by both in `l1b`.
/// Transposed weights lie a neuron at a time, which is the default for all but `l0w`.
///
/// ```
/// use tabia_nnue::Layout;
///
/// let layout: Layout = "Output-Buckets = 8, CReLU".parse()?;
/// assert_eq!(layout.to_string(), "crelu output-buckets=8");
/// # Ok::<(), tabia_nnue::ParseLayoutError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Layout {
    pub(crate) width: Option<usize>,
    pub(crate) activation: Activation,
    pub(crate) is_pairwise: bool,
    pub(crate) king_map: [u8; Square::COUNT],
    pub(crate) is_mirrored: bool,
    pub(crate) output_buckets: usize,
    pub(crate) layers: Vec<usize>,
    pub(crate) layer_activation: Activation,
    pub(crate) qa: i16,
    pub(crate) qb: i16,
    pub(crate) scale: i16,
    /// Each layer's weights and biases.
    pub(crate) tensors: Vec<[Tensor; 2]>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Activation {
    Relu,
    ClippedRelu,
    SquaredClippedRelu,
}

impl Activation {
    pub(crate) const ALL: [Self; 3] = [Self::Relu, Self::ClippedRelu, Self::SquaredClippedRelu];

    pub(crate) fn name(self) -> &'static str {
        ["relu", "crelu", "screlu"][self as usize]
    }
}

impl Default for Layout {
    fn default() -> Self {
        Self {
            width: None,
            activation: Activation::SquaredClippedRelu,
            is_pairwise: false,
            king_map: [0; Square::COUNT],
            is_mirrored: false,
            output_buckets: 1,
            layers: Vec::new(),
            layer_activation: Activation::SquaredClippedRelu,
            qa: HIDDEN_ONE,
            qb: OUTPUT_ONE as i16,
            scale: CENTIPAWNS as i16,
            tensors: Tensor::defaults(0),
        }
    }
}

impl Layout {
    pub(crate) const MAX_LAYERS: usize = 4;
    pub(crate) const MAX_LAYER_SIZE: usize = 256;

    /// The inputs and the outputs of each layer, as its tensors hold them: those of all buckets together.
    pub(crate) fn dimensions(&self, width: usize) -> impl Iterator<Item = (usize, usize)> + '_ {
        let activations = if self.is_pairwise { width } else { 2 * width };
        let inputs = [activations].into_iter().chain(self.layers.iter().copied());
        let outputs = self.layers.iter().chain(&[1]).map(|neurons| neurons * self.output_buckets);
        [(Feature::COUNT * self.king_buckets(), width)].into_iter().chain(inputs.zip(outputs))
    }

    /// The bytes of a file, without its padding.
    pub(crate) fn size(&self, width: usize) -> usize {
        let size = |((inputs, outputs), [weights, biases]): ((usize, usize), &[Tensor; 2])| {
            outputs * (inputs * weights.number.size() + biases.number.size())
        };
        self.dimensions(width).zip(&self.tensors).map(size).sum()
    }

    pub(crate) fn padded_size(&self, width: usize) -> usize {
        self.size(width).next_multiple_of(PADDING)
    }

    /// The stated width, or else the multiple of `step` for which the file is nearest to so many bytes.
    pub(crate) fn nearest_width(&self, bytes: usize, step: usize) -> usize {
        let (fixed, each) = (self.size(0), self.size(step) - self.size(0));
        let steps = bytes.saturating_sub(fixed).saturating_add(each / 2) / each;
        self.width.unwrap_or((steps * step).clamp(step, MAX_WIDTH))
    }

    pub(crate) fn fits(&self, width: usize, bytes: usize) -> bool {
        [self.size(width), self.padded_size(width)].contains(&bytes)
    }
}

/// For the trainer, which is of the same version.
#[doc(hidden)]
impl Layout {
    pub fn stated_width(&self) -> Option<usize> {
        self.width
    }

    #[must_use]
    pub fn with_width(&self, width: usize) -> Self {
        Self { width: Some(width), ..self.clone() }
    }

    pub fn king_buckets(&self) -> usize {
        self.king_map.into_iter().max().map_or(1, |last| usize::from(last) + 1)
    }

    pub fn output_buckets(&self) -> usize {
        self.output_buckets
    }

    /// How a side sees the board with its king on this square, counted from its own first rank.
    pub fn view(&self, king: Square) -> View {
        let is_flipped = self.is_mirrored && king.file().index() >= 4;
        View { bucket: self.king_map[king.index()], flip: if is_flipped { 7 } else { 0 } }
    }

    pub fn output_bucket(&self, men: usize) -> usize {
        men.saturating_sub(2) / 32_usize.div_ceil(self.output_buckets)
    }

    /// Whether it is the starter network, of any width.
    pub fn is_starter(&self) -> bool {
        *self == Self { width: self.width, ..Self::default() }
    }

    /// Whether it differs from the starter network in its buckets and mirroring alone.
    pub fn adds_only_buckets(&self) -> bool {
        let Self { king_map, is_mirrored, output_buckets, .. } = Self::default();
        Self { king_map, is_mirrored, output_buckets, ..self.clone() }.is_starter()
    }
}
