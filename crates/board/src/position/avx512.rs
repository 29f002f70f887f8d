//! Listing moves with AVX-512. It finds the targets of eight pieces at once, and its compress instruction turns a
//! bitboard into a list of squares with no loop.

use core::arch::x86_64::*;
use core::array;
use core::mem::transmute;

use super::list::Slots;
use super::sink::{Pieces, Sink};
use crate::dispatch::Path;
use crate::{Bitboard, Board, File, Move, MoveKind, MoveList, MoveSet, Square};

/// The number of moves that one store writes. No set of targets is larger, because a queen's moves arrive as two sets,
/// a bishop's and a rook's.
const STORE: usize = 16;
/// `NORMAL` is the encoding of a normal move from a1 to a1. `TARGET` is what the encoding grows by when the index of
/// the target square grows by one.
const NORMAL: i16 = Move::new(Square::A1, Square::A1, MoveKind::Normal).bits() as i16;
const TARGET: i16 = Move::new(Square::A1, Square::B1, MoveKind::Normal).bits() as i16 - NORMAL;

/// Gives the same moves as any other path, in the same order.
#[target_feature(enable = "popcnt,bmi1,bmi2,avx512f,avx512bw,avx512cd,avx512dq,avx512vl,avx512vbmi2")]
pub(super) fn fill(board: &Board, set: MoveSet, list: &mut MoveList) {
    let path = Path::tuned();
    Slots::fill(
        list,
        #[inline(always)]
        |slots| {
            let mut sink = Compress(slots);
            board.generate_any(path, set, &mut sink);
            sink.0
        },
    );
}

/// A sink that writes moves with AVX-512. Only [`fill`] creates it, so its methods can rely on those instructions.
struct Compress<'a>(Slots<'a>);

impl Compress<'_> {
    /// Writes a move for each target, whose bits are `target * factor + offset`.
    #[inline(always)]
    fn write(&mut self, targets: Bitboard, factor: i16, offset: i16) {
        let slots = &mut self.0.slots[self.0.length..][..STORE];
        // SAFETY: the processor has the instructions, a square is a byte, and the store fills `slots` exactly.
        unsafe {
            let squares =
                _mm512_maskz_compress_epi8(targets.0, transmute::<[Square; 64], __m512i>(Square::ALL));
            let squares = _mm256_cvtepu8_epi16(_mm512_castsi512_si128(squares));
            let moves = _mm256_mullo_epi16(squares, _mm256_set1_epi16(factor));
            _mm256_storeu_si256(
                slots.as_mut_ptr().cast(),
                _mm256_add_epi16(moves, _mm256_set1_epi16(offset)),
            );
        }
        self.0.length += targets.len().min(STORE);
    }
}

impl Sink for Compress<'_> {
    #[inline(always)]
    fn piece(&mut self, from: Square, targets: Bitboard) {
        self.write(targets, TARGET, NORMAL + from as i16);
    }

    #[inline(always)]
    fn pawns(&mut self, targets: Bitboard, step: isize) {
        self.write(targets, TARGET + 1, NORMAL - step as i16);
    }

    #[inline(always)]
    fn special(&mut self, mv: Move) {
        self.0.special(mv);
    }

    #[inline(always)]
    fn pieces(&mut self, _: Path, pieces: Pieces<'_>, targets: Bitboard) {
        // After a promotion there may be more pieces of a kind than there are lanes for that kind.
        if pieces.knights().len() > 2 || pieces.diagonal().len() > 3 || pieces.straight().len() > 3 {
            return pieces.one_by_one(self, targets);
        }
        // SAFETY: the processor has the instructions, and any bit pattern is a valid `u64`.
        let [squares, reaches] =
            unsafe { transmute::<[__m512i; 2], [[u64; 8]; 2]>(reaches(pieces, targets)) };
        for (from, reach) in squares.into_iter().zip(reaches) {
            self.write(Bitboard(reach), TARGET, NORMAL + from as i16);
        }
    }
}

/// A lane for each of two knights, three diagonal sliders and three straight ones.
const KNIGHTS: __mmask8 = 0b0000_0011;
const DIAGONAL: __mmask8 = 0b0001_1100;
/// The lanes that skip the first piece of their kind, and the lanes that also skip the second.
const LATER: [__mmask8; 2] = [0b1101_1010, 0b1001_0000];

/// The upward attacks of a knight, a diagonal slider and a straight slider from square 0. The first array has the
/// rightward directions, and the second has the leftward ones and straight up.
const RIGHT_AND_UP: [u64; 3] = [1 << 10 | 1 << 17, 0x8040_2010_0804_0200, 0xfe];
const LEFT_AND_UP: [u64; 3] = [1 << 6 | 1 << 15, 0x0002_0408_1020_4080, 0x0101_0101_0101_0100];

/// Each piece's square, and the targets that it attacks. A lane with no piece has no target.
#[inline]
#[target_feature(enable = "avx512f,avx512cd")]
fn reaches(pieces: Pieces<'_>, targets: Bitboard) -> [__m512i; 2] {
    let (splat, one) = (|bits: u64| _mm512_set1_epi64(bits as i64), _mm512_set1_epi64(1));
    let sliders = _mm512_mask_blend_epi64(DIAGONAL, splat(pieces.straight().0), splat(pieces.diagonal().0));
    let mut rest = _mm512_mask_blend_epi64(KNIGHTS, sliders, splat(pieces.knights().0));
    for later in LATER {
        rest = _mm512_mask_and_epi64(rest, later, rest, _mm512_sub_epi64(rest, one));
    }
    let below = _mm512_andnot_si512(rest, _mm512_sub_epi64(rest, one));
    let square = _mm512_sub_epi64(splat(64), _mm512_lzcnt_epi64(below));

    // Each pattern is shifted to the piece's square, and the bits that wrapped round an edge are masked off.
    let files = |of_file: fn(usize) -> u64| {
        _mm512_permutexvar_epi64(square, vector(array::from_fn(|file| File::A.bitboard().0 * of_file(file))))
    };
    let (right, left) = (files(|file| 0xff << file & 0xff), files(|file| 0xff >> (7 - file)));
    let by_lane = |kinds: [u64; 3]| vector([0, 0, 1, 1, 1, 2, 2, 2].map(|kind| kinds[kind]));
    let up = |pattern, side| _mm512_and_si512(_mm512_sllv_epi64(by_lane(pattern), square), side);
    let down = |pattern: [u64; 3], side| {
        let turned = by_lane(pattern.map(u64::reverse_bits));
        _mm512_and_si512(_mm512_srlv_epi64(turned, _mm512_sub_epi64(splat(63), square)), side)
    };
    let blockers = _mm512_maskz_mov_epi64(!KNIGHTS, splat(pieces.board.occupied().0));
    let first = along_line(up(RIGHT_AND_UP, right), down(RIGHT_AND_UP, left), blockers);
    let second = along_line(up(LEFT_AND_UP, left), down(LEFT_AND_UP, right), blockers);
    let is_there = _mm512_test_epi64_mask(rest, rest);
    [square, _mm512_maskz_and_epi64(is_there, _mm512_or_si512(first, second), splat(targets.0))]
}

/// Attacks along one line, by the obstruction difference. Subtracting the nearest blocker below the slider from the
/// blockers above it flips exactly the bits from that blocker to the nearest blocker above.
#[inline]
#[target_feature(enable = "avx512f,avx512cd")]
fn along_line(above: __m512i, below: __m512i, blockers: __m512i) -> __m512i {
    let lower = _mm512_or_si512(_mm512_and_si512(below, blockers), _mm512_set1_epi64(1));
    let nearest_below = _mm512_srlv_epi64(_mm512_set1_epi64(i64::MIN), _mm512_lzcnt_epi64(lower));
    let upper = _mm512_and_si512(above, blockers);
    _mm512_and_si512(
        _mm512_or_si512(above, below),
        _mm512_xor_si512(upper, _mm512_sub_epi64(upper, nearest_below)),
    )
}

#[inline]
fn vector(lanes: [u64; 8]) -> __m512i {
    // SAFETY: any bit pattern is a valid vector.
    unsafe { transmute(lanes) }
}
