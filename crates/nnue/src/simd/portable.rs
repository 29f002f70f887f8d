//! Plain Rust, for any processor.

use std::array;

use super::{Block, Simd};
use crate::layers::HIDDEN_ONE;

#[derive(Clone, Copy)]
pub(crate) struct Portable;

impl Simd for Portable {
    const NAME: &str = "portable";

    fn detect() -> Option<Self> {
        Some(Self)
    }

    #[inline(always)]
    fn add(self, left: Block, right: Block) -> Block {
        Block(array::from_fn(|lane| left.0[lane].wrapping_add(right.0[lane])))
    }

    #[inline(always)]
    fn subtract(self, left: Block, right: Block) -> Block {
        Block(array::from_fn(|lane| left.0[lane].wrapping_sub(right.0[lane])))
    }

    #[inline(always)]
    fn weigh(self, sums: &[Block], weights: &[Block]) -> i32 {
        let mut total = 0;
        for (sums, weights) in sums.iter().zip(weights) {
            for (sum, weight) in sums.0.iter().zip(&weights.0) {
                let clipped = *sum.clamp(&0, &HIDDEN_ONE);
                total += i32::from(clipped * weight) * i32::from(clipped);
            }
        }
        total
    }
}
