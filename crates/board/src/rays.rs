//! The attacks of many sliders at once, by Kogge-Stone fills.
//!
//! A fill pushes every slider one, two and then four squares on through the empty ones. It has no branch
//! and no table, and the compiler does four directions in each vector instruction.

use crate::{Bitboard, File};

/// What a step east, north, north-east and north-west adds to a square's index.
const STEPS: [u32; 4] = [1, 8, 9, 7];

const NOT_A: u64 = !File::A.bitboard().0;
const NOT_H: u64 = !File::H.bitboard().0;

/// The squares that sliders attack, kept apart by direction. Since one slider stops the next, a square
/// is in a direction's set for just one of them.
pub(crate) struct Rays {
    rising: [u64; 4],
    falling: [u64; 4],
}

impl Rays {
    /// The rays of the pieces that slide like rooks and of those that slide like bishops.
    #[inline(always)]
    pub(crate) fn cast(straight: Bitboard, diagonal: Bitboard, occupied: Bitboard) -> Self {
        let sliders = [straight.0, straight.0, diagonal.0, diagonal.0];
        Self {
            rising: fill(sliders, !occupied.0, [NOT_A, !0, NOT_A, NOT_H], |bits, places| bits << places),
            falling: fill(sliders, !occupied.0, [NOT_H, !0, NOT_H, NOT_A], |bits, places| bits >> places),
        }
    }

    /// Every square on a ray.
    #[inline(always)]
    pub(crate) fn union(&self) -> Bitboard {
        Bitboard((0..4).fold(0, |union, lane| union | (self.rising[lane] | self.falling[lane])))
    }

    /// How many ways there are for a slider to reach one of `targets`.
    #[inline(always)]
    pub(crate) fn count(&self, targets: Bitboard) -> usize {
        let count = |rays| (Bitboard(rays) & targets).len();
        (0..4).fold(0, |sum, lane| sum + (count(self.rising[lane]) + count(self.falling[lane])))
    }
}

/// `landings` holds, for each direction, the squares that a step can end on without wrapping round the board.
#[inline(always)]
fn fill(mut sliders: [u64; 4], empty: u64, landings: [u64; 4], shift: impl Fn(u64, u32) -> u64) -> [u64; 4] {
    for lane in 0..4 {
        let (mut reached, mut open) = (sliders[lane], empty & landings[lane]);
        for squares in [1, 2, 4] {
            reached |= open & shift(reached, squares * STEPS[lane]);
            open &= shift(open, squares * STEPS[lane]);
        }
        sliders[lane] = shift(reached, STEPS[lane]) & landings[lane];
    }
    sliders
}
