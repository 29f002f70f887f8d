//! Numbering the ways to place identical pieces on squares.

use tabia_board::{Bitboard, Square};

/// The most pieces in a group: all but the kings.
pub(super) const LARGEST_GROUP: usize = crate::material::MAX_PIECES - 2;

/// How many of a set's squares come before this one.
#[inline(always)]
pub(super) fn place_among(set: Bitboard, square: Square) -> usize {
    Bitboard(set.0 & (square.bitboard().0 - 1)).len()
}

/// The rank of a set of squares in the combinatorial number system. `place` must increase with the square.
#[inline(always)]
pub(super) fn combination(men: Bitboard, place: impl Fn(Square) -> usize) -> u64 {
    let mut number = 0;
    for (earlier, square) in men.into_iter().enumerate() {
        number += binomial(place(square), earlier + 1);
    }
    number
}

/// The binomial coefficient: the number of ways to choose `men` out of `squares`.
#[inline(always)]
pub(super) const fn binomial(squares: usize, men: usize) -> u64 {
    static PASCAL: [[u32; Square::COUNT]; LARGEST_GROUP + 1] = {
        let (mut table, mut men) = ([[0; _]; _], 1);
        table[0] = [1; _];
        while men <= LARGEST_GROUP {
            let mut squares = 1;
            while squares < Square::COUNT {
                table[men][squares] = table[men][squares - 1] + table[men - 1][squares - 1];
                squares += 1;
            }
            men += 1;
        }
        table
    };
    PASCAL[men][squares] as u64
}
