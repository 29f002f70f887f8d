//! How the hidden layer's sums become its activations.

use fearless_simd::i16x32;
use fearless_simd::prelude::*;

use crate::layout::{Activation, Layout};
use crate::simd::{Block, LANES};

#[derive(Clone, Copy)]
pub(super) struct Hidden {
    pub(super) factors: Factors,
    /// The value at which a sum is clipped.
    pub(super) ceiling: i16,
    /// The number of blocks in one side's activations.
    pub(super) blocks: usize,
    /// A product of two clipped sums carries the quantisation scale twice, so it is divided by this.
    pub(super) surplus: i64,
}

/// What an activation is the product of.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Factors {
    Single,
    Squared,
    Pairwise,
}

impl Hidden {
    pub(super) fn new(layout: &Layout, one: i16) -> Self {
        let (factors, ceiling) = match layout.activation {
            _ if layout.is_pairwise => (Factors::Pairwise, one),
            Activation::SquaredClippedRelu => (Factors::Squared, one),
            Activation::ClippedRelu => (Factors::Single, one),
            Activation::Relu => (Factors::Single, i16::MAX),
        };
        let surplus = if factors == Factors::Single { 1 } else { one.into() };
        Self { factors, ceiling, blocks: layout.part().div_ceil(LANES), surplus }
    }

    /// The sums that make the first factor of a side's activations, and those that make any second one.
    #[inline(always)]
    pub(super) fn factors_of(self, sums: &[Block]) -> [&[Block]; 2] {
        let second = if self.factors == Factors::Pairwise { self.blocks } else { 0 };
        [&sums[..self.blocks], &sums[second..][..self.blocks]]
    }

    #[inline(always)]
    pub(super) fn clip<S: Simd>(self, simd: S, sums: &Block) -> i16x32<S> {
        sums.load(simd).max(0).min(self.ceiling)
    }
}
