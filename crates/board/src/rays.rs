//! The attacks of many sliders at once.

use crate::dispatch::Path;
use crate::{Bitboard, attacks};

/// Every square attacked by the sliders in `straight`, which move like rooks, and in `diagonal`, which move like
/// bishops.
#[inline(always)]
#[cfg_attr(not(target_arch = "x86_64"), expect(unused_variables))]
pub(crate) fn union(path: Path, straight: Bitboard, diagonal: Bitboard, occupied: Bitboard) -> Bitboard {
    #[cfg(target_arch = "x86_64")]
    if path.is_tuned() {
        // SAFETY: a tuned path has AVX2.
        return unsafe { kogge_stone::union(straight, diagonal, occupied) };
    }
    one_by_one(straight, diagonal, occupied).fold(Bitboard::EMPTY, |union, seen| union | seen)
}

/// The number of moves by the sliders in `straight` and `diagonal` that end on one of `targets`.
#[inline(always)]
#[cfg_attr(not(target_arch = "x86_64"), expect(unused_variables))]
pub(crate) fn count(
    path: Path,
    straight: Bitboard,
    diagonal: Bitboard,
    occupied: Bitboard,
    targets: Bitboard,
) -> usize {
    #[cfg(target_arch = "x86_64")]
    if path.is_tuned() {
        // SAFETY: a tuned path has AVX2 and POPCNT.
        return unsafe { kogge_stone::count(straight, diagonal, occupied, targets) };
    }
    one_by_one(straight, diagonal, occupied).map(|seen| (seen & targets).len()).sum()
}

#[inline(always)]
fn one_by_one(straight: Bitboard, diagonal: Bitboard, occupied: Bitboard) -> impl Iterator<Item = Bitboard> {
    let rooks = straight.into_iter().map(move |from| attacks::rook(from, occupied));
    rooks.chain(diagonal.into_iter().map(move |from| attacks::bishop(from, occupied)))
}

/// A Kogge-Stone fill pushes every slider one, two and then four squares on through the empty ones. It needs
/// no branch and no table, and a vector holds four directions.
#[cfg(target_arch = "x86_64")]
mod kogge_stone {
    use core::arch::x86_64::*;

    use crate::{Bitboard, File};

    #[inline]
    #[target_feature(enable = "avx2")]
    pub(super) fn union(straight: Bitboard, diagonal: Bitboard, occupied: Bitboard) -> Bitboard {
        let [rising, falling] = cast(straight, diagonal, occupied);
        Bitboard(lanes(_mm256_or_si256(rising, falling)).into_iter().fold(0, |union, lane| union | lane))
    }

    /// Counts the moves to `targets`. Sliders block each other, so in each direction at most one of them reaches a
    /// given square.
    #[inline]
    #[target_feature(enable = "avx2,popcnt")]
    pub(super) fn count(
        straight: Bitboard,
        diagonal: Bitboard,
        occupied: Bitboard,
        targets: Bitboard,
    ) -> usize {
        let mut count = 0;
        for rays in cast(straight, diagonal, occupied) {
            for lane in lanes(_mm256_and_si256(rays, vector([targets.0; 4]))) {
                count += Bitboard(lane).len();
            }
        }
        count
    }

    /// The rays to the east, north, north-east and north-west, and those in the opposite directions.
    #[inline]
    #[target_feature(enable = "avx2")]
    fn cast(straight: Bitboard, diagonal: Bitboard, occupied: Bitboard) -> [__m256i; 2] {
        let (not_a, not_h) = (!File::A.bitboard().0, !File::H.bitboard().0);
        let (sliders, occupied) =
            (vector([straight.0, straight.0, diagonal.0, diagonal.0]), vector([occupied.0; 4]));
        [
            fill(sliders, occupied, vector([not_a, !0, not_a, not_h]), |bits, by| {
                _mm256_sllv_epi64(bits, by)
            }),
            fill(sliders, occupied, vector([not_h, !0, not_h, not_a]), |bits, by| {
                _mm256_srlv_epi64(bits, by)
            }),
        ]
    }

    /// `landings` are the squares that a step can end on without wrapping round the board.
    #[inline]
    #[target_feature(enable = "avx2")]
    fn fill(
        mut reached: __m256i,
        occupied: __m256i,
        landings: __m256i,
        shift: impl Fn(__m256i, __m256i) -> __m256i,
    ) -> __m256i {
        let advance =
            |bits, squares: u64| shift(bits, vector([squares, 8 * squares, 9 * squares, 7 * squares]));
        let mut open = _mm256_andnot_si256(occupied, landings);
        for squares in [1, 2, 4] {
            reached = _mm256_or_si256(reached, _mm256_and_si256(open, advance(reached, squares)));
            open = _mm256_and_si256(open, advance(open, squares));
        }
        _mm256_and_si256(advance(reached, 1), landings)
    }

    #[inline]
    #[target_feature(enable = "avx2")]
    fn vector([a, b, c, d]: [u64; 4]) -> __m256i {
        _mm256_setr_epi64x(a as i64, b as i64, c as i64, d as i64)
    }

    #[inline]
    #[target_feature(enable = "avx2")]
    fn lanes(vector: __m256i) -> [u64; 4] {
        let (a, b) = (_mm256_extract_epi64::<0>(vector), _mm256_extract_epi64::<1>(vector));
        let (c, d) = (_mm256_extract_epi64::<2>(vector), _mm256_extract_epi64::<3>(vector));
        [a as u64, b as u64, c as u64, d as u64]
    }
}
