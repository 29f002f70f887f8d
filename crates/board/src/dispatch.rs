//! Choosing the processor's faster instructions at run time.

/// Runs `body` compiled for POPCNT, BMI1, BMI2 and AVX2 if this processor has them, and as the
/// build's own flags say otherwise. The result is the same either way.
///
/// The board's larger functions already call this. Use it around a hot function of your own that counts or scans
/// bitboards. Only code that is inlined into `body` is compiled with the extra instructions, so mark the closure, and
/// the functions that it calls, `#[inline(always)]`.
///
/// ```
/// use tabia_board::{Board, PieceKind, attacks, tuned};
///
/// fn rook_mobility(board: &Board) -> usize {
///     tuned(
///         #[inline(always)]
///         || {
///             let mut squares = 0;
///             for rook in board.by_kind(PieceKind::Rook) {
///                 squares += attacks::rook(rook, board.occupied()).len();
///             }
///             squares
///         },
///     )
/// }
/// assert_eq!(rook_mobility(&Board::start()), 8);
/// ```
#[inline(always)]
pub fn tuned<R>(body: impl FnOnce() -> R) -> R {
    on_best_path(
        #[inline(always)]
        |_| body(),
    )
}

/// Like [`tuned`], but passes `body` the code path that was chosen. The path is a constant in each compiled copy.
#[inline(always)]
pub(crate) fn on_best_path<R>(body: impl FnOnce(Path) -> R) -> R {
    #[cfg(target_arch = "x86_64")]
    {
        if Path::best().is_tuned() {
            // SAFETY: a tuned path has every feature that `with_features` is compiled for.
            return unsafe { x86::with_features(body) };
        }
        x86::portable(body)
    }
    #[cfg(not(target_arch = "x86_64"))]
    body(Path::best())
}

/// A code path, which says which instructions may be used. A path is "tuned" only if the processor has been found to
/// support POPCNT, BMI1, BMI2 and AVX2.
#[derive(Clone, Copy)]
pub(crate) struct Path {
    #[cfg(target_arch = "x86_64")]
    is_tuned: bool,
}

impl Path {
    /// The fastest path that this processor supports. Building with `--cfg tabia_portable` turns the tuned path off, to
    /// test or measure the portable one.
    #[inline(always)]
    pub(crate) fn best() -> Self {
        Self {
            #[cfg(target_arch = "x86_64")]
            is_tuned: !cfg!(tabia_portable) && x86::detected(),
        }
    }

    #[cfg(target_arch = "x86_64")]
    #[inline(always)]
    pub(crate) fn is_tuned(self) -> bool {
        self.is_tuned
    }

    /// Whether moves may be listed with AVX-512. Building with `--cfg tabia_no_avx512` turns that off.
    #[cfg(target_arch = "x86_64")]
    #[inline(always)]
    pub(crate) fn has_avx512(self) -> bool {
        self.is_tuned && !cfg!(tabia_no_avx512) && x86::detected_avx512()
    }

    /// The tuned path, for code that is already compiled with its instructions. As a constant, it lets the compiler
    /// remove the run-time checks.
    #[cfg(target_arch = "x86_64")]
    #[inline]
    #[target_feature(enable = "popcnt,bmi1,bmi2,avx2")]
    pub(crate) fn tuned() -> Self {
        Self { is_tuned: true }
    }
}

#[cfg(target_arch = "x86_64")]
mod x86 {
    use super::Path;

    cpufeatures::new!(features, "popcnt", "bmi1", "bmi2", "avx2");
    cpufeatures::new!(avx512, "avx512f", "avx512bw", "avx512cd", "avx512dq", "avx512vl", "avx512vbmi2");

    #[inline(always)]
    pub(super) fn detected_avx512() -> bool {
        avx512::get()
    }

    #[inline(always)]
    pub(super) fn detected() -> bool {
        features::get()
    }

    #[inline]
    #[target_feature(enable = "popcnt,bmi1,bmi2,avx2")]
    pub(super) fn with_features<R>(body: impl FnOnce(Path) -> R) -> R {
        body(Path { is_tuned: true })
    }

    /// Kept out of line, so that the caller is only a test and a jump.
    #[inline(never)]
    pub(super) fn portable<R>(body: impl FnOnce(Path) -> R) -> R {
        body(Path { is_tuned: false })
    }
}
