//! Choosing the processor's faster instructions at run time.

/// Runs `body` compiled for POPCNT, BMI1, BMI2 and AVX2 if this processor has them, and as the
/// build's own flags say otherwise. The result is the same either way.
///
/// The board's larger functions do this for themselves. Use it around a hot function of your own
/// that counts or scans bitboards. Only code that is inlined into `body` is compiled anew, so mark
/// the closure, and the functions that it calls, `#[inline(always)]`.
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
    #[cfg(target_arch = "x86_64")]
    {
        if is_tuned() {
            // SAFETY: `is_tuned` found every feature that `with_features` is compiled for.
            return unsafe { x86::with_features(body) };
        }
        x86::portable(body)
    }
    #[cfg(not(target_arch = "x86_64"))]
    body()
}

/// Whether [`tuned`] takes its faster path here. Building with `--cfg tabia_portable` turns it off,
/// to test or measure the other.
#[cfg(target_arch = "x86_64")]
#[inline(always)]
pub(crate) fn is_tuned() -> bool {
    !cfg!(tabia_portable) && x86::detected()
}

#[cfg(target_arch = "x86_64")]
mod x86 {
    cpufeatures::new!(features, "popcnt", "bmi1", "bmi2", "avx2");

    #[inline(always)]
    pub(super) fn detected() -> bool {
        features::get()
    }

    #[inline]
    #[target_feature(enable = "popcnt,bmi1,bmi2,avx2")]
    pub(super) fn with_features<R>(body: impl FnOnce() -> R) -> R {
        body()
    }

    /// Kept out of line, so that the caller is only a test and a jump.
    #[inline(never)]
    pub(super) fn portable<R>(body: impl FnOnce() -> R) -> R {
        body()
    }
}
