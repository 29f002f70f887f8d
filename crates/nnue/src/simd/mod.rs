//! The three operations that a network needs, in each instruction set.

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
mod neon;
mod portable;

#[cfg(target_arch = "x86_64")]
pub(crate) use avx2::Avx2 as Native;
#[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
pub(crate) use neon::Neon as Native;
pub(crate) use portable::Portable;
#[cfg(not(any(target_arch = "x86_64", all(target_arch = "aarch64", target_feature = "neon"))))]
pub(crate) use portable::Portable as Native;

pub(crate) const LANES: usize = 16;

/// A number for each of sixteen neurons.
#[derive(Clone, Copy, Default)]
#[repr(C, align(32))]
pub(crate) struct Block(pub(crate) [i16; LANES]);

/// An instruction set. A value of the type is proof that the processor has it.
pub(crate) trait Simd: Copy {
    const NAME: &str;

    fn detect() -> Option<Self>;

    /// Runs `body`, with whatever is inlined into it compiled for these instructions.
    #[inline(always)]
    fn run<R>(self, body: impl FnOnce() -> R) -> R {
        body()
    }

    /// Adds lane by lane, wrapping.
    fn add(self, left: Block, right: Block) -> Block;

    /// Subtracts lane by lane, wrapping.
    fn subtract(self, left: Block, right: Block) -> Block;

    /// The total of `clip(sum)² × weight`. It is taken as `(clip × weight) × clip`, since that first product
    /// fits 16 bits and the square does not.
    fn weigh(self, sums: &[Block], weights: &[Block]) -> i32;
}
