//! Sixteen-bit numbers in vectors, and the instruction sets that work on them.

use fearless_simd::prelude::*;
use fearless_simd::{Level, i16x32};

pub(crate) const LANES: usize = 32;

/// A number for each of 32 neurons: a cache line, and the widest register.
#[derive(Clone, Copy, Default)]
#[repr(C, align(64))]
pub(crate) struct Block(pub(crate) [i16; LANES]);

impl Block {
    /// Arithmetic on the vector wraps.
    #[inline(always)]
    pub(crate) fn load<S: Simd>(&self, simd: S) -> i16x32<S> {
        i16x32::load_array_ref(simd, &self.0)
    }
}

pub(crate) fn best() -> Level {
    if cfg!(tabia_portable) { Level::fallback() } else { Level::new() }
}

/// Each instruction set that this processor supports, with its name, the fastest first.
pub(crate) fn all(best: Level) -> impl Iterator<Item = (&'static str, Level)> {
    let levels = [
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        ("AVX-512", best.as_avx512().map(Level::Avx512)),
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        ("AVX2", best.as_avx2().map(Level::Avx2)),
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        ("SSE4.2", best.as_sse4_2().map(Level::Sse4_2)),
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        ("SSE2", best.as_sse2().map(Level::Sse2)),
        #[cfg(target_arch = "aarch64")]
        ("NEON", best.as_neon().map(Level::Neon)),
        #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
        ("SIMD128", best.as_wasm_simd128().map(Level::WasmSimd128)),
        (PORTABLE, Some(Level::fallback())),
    ];
    levels.into_iter().filter_map(|(name, level)| Some((name, level?)))
}

const PORTABLE: &str = "portable";

pub(crate) fn name(level: Level) -> &'static str {
    all(level).next().map_or(PORTABLE, |(name, _)| name)
}
