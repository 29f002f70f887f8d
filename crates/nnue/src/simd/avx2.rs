//! AVX2, where a block is one register.

use std::arch::x86_64::*;
use std::mem::transmute;

use super::{Block, Simd};
use crate::layers::HIDDEN_ONE;

#[derive(Clone, Copy)]
pub(crate) struct Avx2(());

impl Simd for Avx2 {
    const NAME: &str = "AVX2";

    fn detect() -> Option<Self> {
        is_x86_feature_detected!("avx2").then_some(Self(()))
    }

    #[inline(always)]
    fn run<R>(self, body: impl FnOnce() -> R) -> R {
        #[target_feature(enable = "avx2")]
        fn with_avx2<R>(body: impl FnOnce() -> R) -> R {
            body()
        }
        // SAFETY: `self` exists only if AVX2 was detected.
        unsafe { with_avx2(body) }
    }

    #[inline(always)]
    fn add(self, left: Block, right: Block) -> Block {
        // SAFETY: `self` exists only if AVX2 was detected.
        block(unsafe { _mm256_add_epi16(register(left), register(right)) })
    }

    #[inline(always)]
    fn subtract(self, left: Block, right: Block) -> Block {
        // SAFETY: `self` exists only if AVX2 was detected.
        block(unsafe { _mm256_sub_epi16(register(left), register(right)) })
    }

    #[inline(always)]
    fn weigh(self, sums: &[Block], weights: &[Block]) -> i32 {
        // SAFETY: `self` exists only if AVX2 was detected.
        unsafe {
            let (zero, one) = (_mm256_setzero_si256(), _mm256_set1_epi16(HIDDEN_ONE));
            let mut totals = zero;
            for (&sums, &weights) in sums.iter().zip(weights) {
                let clipped = _mm256_min_epi16(_mm256_max_epi16(register(sums), zero), one);
                let weighted = _mm256_mullo_epi16(clipped, register(weights));
                totals = _mm256_add_epi32(totals, _mm256_madd_epi16(weighted, clipped));
            }
            let four = _mm_add_epi32(_mm256_castsi256_si128(totals), _mm256_extracti128_si256::<1>(totals));
            let two = _mm_add_epi32(four, _mm_unpackhi_epi64(four, four));
            _mm_cvtsi128_si32(two) + _mm_extract_epi32::<1>(two)
        }
    }
}

#[inline(always)]
fn register(block: Block) -> __m256i {
    // SAFETY: both are 32 bytes, for which any bits are valid.
    unsafe { transmute(block) }
}

#[inline(always)]
fn block(register: __m256i) -> Block {
    // SAFETY: both are 32 bytes, for which any bits are valid.
    unsafe { transmute(register) }
}
