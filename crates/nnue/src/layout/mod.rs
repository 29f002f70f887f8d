//! The shape of a network, and how its file holds the weights.

mod fitting;
mod other_inputs;
mod tensor;
mod text;

use std::sync::Arc;

use self::other_inputs::{OtherInputs, OwnInputs};
pub(crate) use self::tensor::{Number, Tensor};
pub use self::text::ParseLayoutError;
use crate::inputs::{Inputs, Mirror, PieceSquares, Threats};

/// The most neurons in the hidden layer, for each side.
pub(crate) const MAX_WIDTH: usize = 8192;
/// The integer that represents 1 in the starter network's hidden layer, which is also where its activation is clipped.
pub(crate) const HIDDEN_ONE: i16 = 255;

/// bullet pads a file to a multiple of this many bytes.
const PADDING: usize = 64;

/// The shape of a network, its scales, and how its weights are stored: everything that a bare file, one with no header,
/// does not record.
///
/// It is written as words that say how the network differs from bullet's starter, which is the default. Spaces, commas,
/// semicolons, brackets, `/`, `*`, `:` and `=` all just separate the words, and letter case does not matter.
///
/// | Words | Default | Meaning |
/// |---|---|---|
/// | `width=N` | by the file's size | Hidden neurons for each side, up to 8,192 |
/// | `screlu`, `crelu`, `relu` | `screlu` | Their activation: squared clipped, clipped or plain ReLU |
/// | `pairwise` | | They are clipped, and each side's first half is multiplied by its second |
/// | `king-buckets=0 0 1 1 2...` | one | The bucket for each square of a side's own king, from a1: 64 numbers, or 32 for files a to d if it is mirrored. `...` repeats the last |
/// | `mirrored` | | A side whose king is on files e to h sees left and right exchanged. With `mirrored=a-d`, one on files a to d does |
/// | `threats` | | [`Threats`] are inputs too, after the piece-squares |
/// | `inputs=NAME*COUNT`, `extra-inputs=NAME*COUNT` | | [`Inputs`] of your own, in place of the piece-squares or after them |
/// | `output-buckets=N` | 1 | Later layers for each of N ranges of the number of pieces |
/// | `layers=16 32` | none | The neurons of up to 4 more layers before the output, up to 256 each |
/// | `layer-activation=crelu` | `screlu` | The activation of those extra layers |
/// | `qa=N`, `qb=N` | 255, 64 | The integers that represent 1 in the hidden layer and in the next weights |
/// | `scale=N` | 400 | The centipawns in an output of 1 |
/// | `l1b=i32*64`, `l2w=f32:untransposed` | see below | A tensor's type, its scale, and the order of its weights |
///
/// The file holds the tensors `l0w`, `l0b`, `l1w`, `l1b` and so on: each layer's weights, then its biases. A type is
/// `i8`, `i16`, `i32` or `f32`. It is `i16` by default, but with `layers`, `l1w` is `i8` and all after it are `f32`.
/// Integers are scaled by `qa` in `l0w` and `l0b`, by `qb` in `l1w`, and by both in `l1b`. Transposed weights are
/// grouped by neuron, which is the default for all but `l0w`. An `l0w` of `f32` is rounded to `qa`, or as finely as 16
/// bits allow if `l1w` is `f32` too. Later floats are used as they are.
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
    pub(crate) has_piece_squares: bool,
    /// The default value if the layout has no piece-square inputs.
    pub(crate) squares: PieceSquares,
    pub(crate) other: Option<OtherInputs>,
    pub(crate) output_buckets: usize,
    pub(crate) layers: Vec<usize>,
    pub(crate) layer_activation: Activation,
    pub(crate) qa: i16,
    pub(crate) qb: i16,
    pub(crate) scale: i16,
    /// Each layer's weights and biases.
    pub(crate) tensors: Vec<[Tensor; 2]>,
}

/// The activation function that a neuron applies to its sum.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Activation {
    /// The sum, or 0 if the sum is negative.
    Relu,
    /// The sum, clamped between 0 and 1.
    ClippedRelu,
    /// The sum, clamped between 0 and 1 and then squared.
    SquaredClippedRelu,
}

impl Activation {
    pub(crate) const ALL: [Self; 3] = [Self::Relu, Self::ClippedRelu, Self::SquaredClippedRelu];

    pub(crate) fn name(self) -> &'static str {
        ["relu", "crelu", "screlu"][self as usize]
    }

    /// The neuron's value for a sum.
    #[inline(always)]
    pub fn apply(self, sum: f32) -> f32 {
        let clipped = sum.clamp(0.0, 1.0);
        match self {
            Self::Relu => sum.max(0.0),
            Self::ClippedRelu => clipped,
            Self::SquaredClippedRelu => clipped * clipped,
        }
    }
}

impl Default for Layout {
    fn default() -> Self {
        Self {
            width: None,
            activation: Activation::SquaredClippedRelu,
            is_pairwise: false,
            has_piece_squares: true,
            squares: PieceSquares::default(),
            other: None,
            output_buckets: 1,
            layers: Vec::new(),
            layer_activation: Activation::SquaredClippedRelu,
            qa: HIDDEN_ONE,
            qb: 64,
            scale: 400,
            tensors: Tensor::defaults(0),
        }
    }
}

impl Layout {
    pub(crate) const MAX_LAYERS: usize = 4;
    pub(crate) const MAX_LAYER_SIZE: usize = 256;

    fn features(&self) -> usize {
        let other = match &self.other {
            None => 0,
            Some(OtherInputs::Threats) => Threats::COUNT,
            Some(OtherInputs::Own(own)) => own.count,
        };
        self.piece_squares().map_or(0, |inputs| inputs.count()) + other
    }

    /// The number of one side's activations at the stated width. Each half of a pairwise layer, and each side's share
    /// of a row in the next layer, begins on a block boundary.
    pub(crate) fn part(&self) -> usize {
        self.width.unwrap_or_default() / if self.is_pairwise { 2 } else { 1 }
    }

    /// The number of inputs and outputs of each layer as its tensors store them, with all buckets counted together.
    pub(crate) fn dimensions(&self, width: usize) -> impl Iterator<Item = (usize, usize)> + '_ {
        let activations = if self.is_pairwise { width } else { 2 * width };
        let inputs = [activations].into_iter().chain(self.layers.iter().copied());
        let outputs = self.layers.iter().chain(&[1]).map(|neurons| neurons * self.output_buckets);
        [(self.features(), width)].into_iter().chain(inputs.zip(outputs))
    }

    /// The bytes of a file, without its padding.
    pub(crate) fn size(&self, width: usize) -> usize {
        let size = |((inputs, outputs), [weights, biases]): ((usize, usize), &[Tensor; 2])| {
            outputs.saturating_mul(inputs * weights.number.size() + biases.number.size())
        };
        self.dimensions(width).zip(&self.tensors).map(size).fold(0, usize::saturating_add)
    }

    pub(crate) fn padded_size(&self, width: usize) -> usize {
        self.size(width).div_ceil(PADDING).saturating_mul(PADDING)
    }

    /// The stated width, or else the multiple of `step` for which the file's size is nearest to `bytes`.
    pub(crate) fn nearest_width(&self, bytes: usize, step: usize) -> usize {
        let (fixed, each) = (self.size(0), self.size(step) - self.size(0));
        let steps = bytes.saturating_sub(fixed).saturating_add(each / 2) / each;
        self.width.unwrap_or((steps * step).clamp(step, MAX_WIDTH))
    }

    pub(crate) fn fits(&self, width: usize, bytes: usize) -> bool {
        [self.size(width), self.padded_size(width)].contains(&bytes)
    }

    /// Whether version 1 of the header can express this layout.
    pub(crate) fn has_first_words_only(&self) -> bool {
        self.other.is_none() && self.squares.mirror != Mirror::QueenSide
    }

    pub(crate) fn has_own_inputs(&self) -> bool {
        matches!(self.other, Some(OtherInputs::Own(_)))
    }

    /// The name and count of custom inputs that the layout names but has no implementation of.
    pub(crate) fn missing_inputs(&self) -> Option<String> {
        let Some(OtherInputs::Own(own)) = &self.other else { return None };
        own.code.is_none().then(|| own.to_string())
    }

    /// Attaches `inputs` to the layout, if they are the custom inputs that it names.
    pub(crate) fn given(mut self, inputs: Option<Arc<dyn Inputs>>) -> Self {
        let given = inputs.map(|inputs| OtherInputs::Own(OwnInputs::of(inputs)));
        if given == self.other {
            self.other = given;
        }
        self
    }
}

impl Layout {
    /// This layout with `width` hidden neurons for each side. The width is clamped between 1 and 8,192, and rounded up
    /// to an even number if the layout is pairwise.
    #[must_use]
    pub fn with_width(&self, width: usize) -> Self {
        let width = width.clamp(1, MAX_WIDTH).next_multiple_of(if self.is_pairwise { 2 } else { 1 });
        Self { width: Some(width), ..self.clone() }
    }

    /// This layout with `inputs` as its only inputs, in place of the piece-squares and any others.
    #[must_use]
    pub fn with_inputs(&self, inputs: impl Inputs) -> Self {
        Self { has_piece_squares: false, squares: PieceSquares::default(), ..self.with_extra_inputs(inputs) }
    }

    /// This layout with `inputs` after the piece-squares, in place of any threats or other custom inputs.
    #[must_use]
    pub fn with_extra_inputs(&self, inputs: impl Inputs) -> Self {
        let other = Some(OtherInputs::Own(OwnInputs::of(Arc::new(inputs))));
        Self { has_piece_squares: true, other, ..self.clone() }
    }

    /// The hidden neurons for each side, if they are stated.
    pub fn width(&self) -> Option<usize> {
        self.width
    }

    /// The piece-square inputs, with their king buckets and mirroring. `None` if custom inputs replace them.
    pub fn piece_squares(&self) -> Option<PieceSquares> {
        self.has_piece_squares.then_some(self.squares)
    }

    /// The inputs other than the piece-squares: threats or your own. A layout that was parsed from text has only the
    /// name of your own inputs, and then this returns `None`.
    pub fn other_inputs(&self) -> Option<Arc<dyn Inputs>> {
        match self.other.as_ref()? {
            OtherInputs::Threats => Some(Arc::new(Threats { mirror: self.squares.mirror })),
            OtherInputs::Own(own) => own.code.clone(),
        }
    }

    /// Whether the layout names inputs of your own, but has not been given their implementation.
    pub fn lacks_inputs(&self) -> bool {
        self.missing_inputs().is_some()
    }

    /// The hidden layer's activation.
    pub fn activation(&self) -> Activation {
        self.activation
    }

    /// Whether each side's first half of the hidden layer is multiplied by its second.
    pub fn is_pairwise(&self) -> bool {
        self.is_pairwise
    }

    /// The neurons of each layer between the hidden one and the output.
    pub fn layers(&self) -> &[usize] {
        &self.layers
    }

    /// The activation of the layers between the hidden one and the output.
    pub fn layer_activation(&self) -> Activation {
        self.layer_activation
    }

    /// How many output buckets there are.
    pub fn output_buckets(&self) -> usize {
        self.output_buckets
    }

    /// The output bucket for this number of pieces, pawns and kings included.
    pub fn output_bucket(&self, men: usize) -> usize {
        men.min(32).saturating_sub(2) / 32_usize.div_ceil(self.output_buckets)
    }

    /// The centipawns in an output of 1.
    pub fn scale(&self) -> i32 {
        self.scale.into()
    }
}
