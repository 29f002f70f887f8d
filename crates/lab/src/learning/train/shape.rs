//! A layout as the trainer needs it, and where each kind of weight lies.

use std::ops::Range;
use std::sync::Arc;

use tabia_nnue::{Activation, Inputs, Layout, PieceSquares, Threats};

use super::optimiser::{MAX_THREAT_WEIGHT, MAX_WEIGHT};

/// The piece-squares of one king bucket.
pub(super) const FEATURES: usize = PieceSquares::PER_BUCKET;

/// What the hidden layer's activations are.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Hidden {
    Clipped,
    Squared,
    Pairwise,
}

/// The order of the weights. Most lie in rows, each with one number for every hidden neuron: the piece-squares of each
/// king bucket, any other features, the biases, the weights of the next layer, and then the factor, if there is one. A
/// checkpoint holds these rows and then the [rest](Self::rest). The network's file has the same order, without the
/// factor.
#[derive(Clone)]
pub(super) struct Shape {
    /// The layout, with its width always set.
    pub(super) layout: Layout,
    pub(super) width: usize,
    pub(super) hidden: Hidden,
    /// 0 if there are no piece-squares.
    pub(super) king_buckets: usize,
    pub(super) other_inputs: Option<Arc<dyn Inputs>>,
    other_features: usize,
    /// The largest magnitude allowed for a weight of the other features.
    pub(super) other_limit: f32,
    /// The neurons of each layer after the hidden one, in one output bucket. The last is the output.
    pub(super) layers: Vec<usize>,
}

impl Shape {
    pub(super) fn new(layout: &Layout, width: usize) -> Self {
        let other_inputs = layout.other_inputs();
        let has_threats =
            other_inputs.as_ref().is_some_and(|inputs| inputs.name() == Threats::default().name());
        Self {
            layout: layout.with_width(width),
            width,
            hidden: match layout.activation() {
                _ if layout.is_pairwise() => Hidden::Pairwise,
                Activation::SquaredClippedRelu => Hidden::Squared,
                _ => Hidden::Clipped,
            },
            king_buckets: layout.piece_squares().map_or(0, |inputs| inputs.buckets()),
            other_features: other_inputs.as_ref().map_or(0, |inputs| inputs.count()),
            other_limit: if has_threats { MAX_THREAT_WEIGHT } else { MAX_WEIGHT },
            other_inputs,
            layers: [layout.layers(), &[1]].concat(),
        }
    }

    #[inline(always)]
    pub(super) fn others(&self) -> Range<usize> {
        self.king_buckets * FEATURES..self.king_buckets * FEATURES + self.other_features
    }

    #[inline(always)]
    pub(super) fn biases(&self) -> usize {
        self.others().end
    }

    /// The number of neurons in the layer after the hidden one, in one output bucket.
    #[inline(always)]
    pub(super) fn next_neurons(&self) -> usize {
        self.layers[0]
    }

    /// The rows of weights for each neuron of the next layer: one for the mover and one for the opponent. With a
    /// pairwise hidden layer, both sides fit in one row.
    #[inline(always)]
    pub(super) fn rows_of_neuron(&self) -> usize {
        if self.hidden == Hidden::Pairwise { 1 } else { 2 }
    }

    #[inline(always)]
    pub(super) fn outputs(&self) -> Range<usize> {
        let count = self.layout.output_buckets() * self.next_neurons() * self.rows_of_neuron();
        self.biases() + 1..self.biases() + 1 + count
    }

    /// The rows of the *factor* (the factoriser): piece-square weights that all king buckets share, so that a rare
    /// bucket learns from the others. The range is empty if there is only one bucket.
    #[inline(always)]
    pub(super) fn factor(&self) -> Range<usize> {
        self.outputs().end..self.outputs().end + if self.king_buckets > 1 { FEATURES } else { 0 }
    }

    pub(super) fn rows(&self) -> usize {
        self.factor().end
    }

    /// How many numbers follow the rows: the next layer's biases, and then each later layer's weights and biases.
    pub(super) fn rest(&self) -> usize {
        let later: usize = self.layers.windows(2).map(|sizes| (sizes[0] + 1) * sizes[1]).sum();
        self.layout.output_buckets() * (self.next_neurons() + later)
    }

    /// How many weights there are.
    pub(super) fn len(&self) -> usize {
        self.rows() * self.width + self.rest()
    }
}
