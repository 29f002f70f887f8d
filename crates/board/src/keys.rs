//! The Zobrist numbers, which [`zobrist`](crate::zobrist) makes public.

use crate::{Bitboard, Piece, Square};

const CASTLING: usize = 64 * Piece::COUNT;
const EN_PASSANT: usize = CASTLING + 64;
const COUNT: usize = EN_PASSANT + 8;

/// The number that is XORed into the key when Black is to move. There is none for White.
pub const BLACK_TO_MOVE: u64 = split_mix(COUNT);

static KEYS: [u64; COUNT] = {
    let (mut keys, mut index) = ([0; COUNT], 0);
    while index < COUNT {
        keys[index] = split_mix(index);
        index += 1;
    }
    keys
};

/// Output number `index` of the SplitMix64 generator, seeded with zero.
const fn split_mix(index: usize) -> u64 {
    let mut bits = (index as u64 + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ (bits >> 31)
}

/// The number for a piece on a square.
#[inline]
pub const fn piece(piece: Piece, square: Square) -> u64 {
    KEYS[64 * piece.index() + square.index()]
}

/// The number for the piece on a square, or zero if there is none. It does not branch.
#[inline]
pub(crate) fn occupant(piece: Option<Piece>, square: Square) -> u64 {
    let key = KEYS[64 * piece.map_or(Piece::COUNT, Piece::index) + square.index()];
    core::hint::select_unpredictable(piece.is_some(), key, 0)
}

/// The XOR of the numbers for these [castling rooks](crate::Board::castling_rooks). Each number belongs to a rook's
/// square, because in Chess960 the wing alone does not identify the rook.
#[inline]
pub fn castling(rooks: Bitboard) -> u64 {
    rooks.into_iter().fold(0, |key, rook| key ^ KEYS[CASTLING + rook.index()])
}

/// The number for a legal [en passant square](crate::Board::en_passant). Only its file counts.
#[inline]
pub const fn en_passant(square: Square) -> u64 {
    KEYS[EN_PASSANT + square.file().index()]
}
