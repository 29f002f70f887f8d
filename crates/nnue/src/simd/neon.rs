//! NEON, where a block is two registers.

use std::arch::aarch64::*;
use std::mem::transmute;

use super::{Block, Simd};
use crate::layers::HIDDEN_ONE;

#[derive(Clone, Copy)]
pub(crate) struct Neon;

impl Simd for Neon {
    const NAME: &str = "NEON";

    fn detect() -> Option<Self> {
        Some(Self)
    }

    #[inline(always)]
    fn add(self, left: Block, right: Block) -> Block {
        let (left, right) = (registers(left), registers(right));
        // SAFETY: this module is compiled only for targets with NEON.
        block(unsafe { [vaddq_s16(left[0], right[0]), vaddq_s16(left[1], right[1])] })
    }

    #[inline(always)]
    fn subtract(self, left: Block, right: Block) -> Block {
        let (left, right) = (registers(left), registers(right));
        // SAFETY: this module is compiled only for targets with NEON.
        block(unsafe { [vsubq_s16(left[0], right[0]), vsubq_s16(left[1], right[1])] })
    }

    #[inline(always)]
    fn weigh(self, sums: &[Block], weights: &[Block]) -> i32 {
        // SAFETY: this module is compiled only for targets with NEON.
        unsafe {
            let (zero, one) = (vdupq_n_s16(0), vdupq_n_s16(HIDDEN_ONE));
            let (mut low, mut high) = (vdupq_n_s32(0), vdupq_n_s32(0));
            for (&sums, &weights) in sums.iter().zip(weights) {
                for (sums, weights) in registers(sums).into_iter().zip(registers(weights)) {
                    let clipped = vminq_s16(vmaxq_s16(sums, zero), one);
                    let weighted = vmulq_s16(clipped, weights);
                    low = vmlal_s16(low, vget_low_s16(weighted), vget_low_s16(clipped));
                    high = vmlal_high_s16(high, weighted, clipped);
                }
            }
            vaddvq_s32(vaddq_s32(low, high))
        }
    }
}

#[inline(always)]
fn registers(block: Block) -> [int16x8_t; 2] {
    // SAFETY: both are 32 bytes, for which any bits are valid.
    unsafe { transmute(block) }
}

#[inline(always)]
fn block(registers: [int16x8_t; 2]) -> Block {
    // SAFETY: both are 32 bytes, for which any bits are valid.
    unsafe { transmute(registers) }
}
