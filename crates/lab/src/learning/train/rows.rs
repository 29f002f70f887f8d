//! Where each kind of weight lies.

use std::ops::Range;

use tabia_nnue::Layout;

use super::example::FEATURES;

/// A network's rows, each with a number for every hidden neuron: the features of each king bucket, the biases, the
/// mover's and the opponent's output weights of each output bucket, and then any factor's features. With the output
/// biases after them, that is the order of a checkpoint; and without the factor, of the network's file.
#[derive(Clone, Copy)]
pub(super) struct Rows {
    pub(super) king_buckets: usize,
    pub(super) output_buckets: usize,
}

impl Rows {
    pub(super) fn of(layout: &Layout) -> Self {
        Self { king_buckets: layout.king_buckets(), output_buckets: layout.output_buckets() }
    }

    pub(super) fn biases(self) -> usize {
        self.king_buckets * FEATURES
    }

    pub(super) fn outputs(self) -> Range<usize> {
        self.biases() + 1..self.biases() + 1 + 2 * self.output_buckets
    }

    /// What all king buckets share, so that a rare one learns from the others. A single bucket has none.
    pub(super) fn factor(self) -> Range<usize> {
        self.outputs().end..self.outputs().end + if self.king_buckets > 1 { FEATURES } else { 0 }
    }

    pub(super) fn count(self) -> usize {
        self.factor().end
    }
}
