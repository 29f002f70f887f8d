//! The squares that a piece attacks, in constant time.
//!
//! Sliders use "kindergarten" bitboards: one multiplication gathers the occupied squares of a line
//! into six bits, which index a table shared by all lines. Both tables together are 8 KiB, so they
//! stay in the first-level cache and are cheap to compute at compile time.
//!
//! ```
//! use tabia_board::{Square, attacks};
//!
//! let seen = attacks::rook(Square::A1, Square::A3.bitboard());
//! assert!(seen.contains(Square::A3) && !seen.contains(Square::A4));
//! ```

use crate::{Bitboard, Color, File, Piece, PieceKind, Square};

/// The squares that these pawns of `side` attack.
///
/// ```
/// use tabia_board::{Color, Square, attacks};
///
/// let pawns = Square::A2.bitboard().with(Square::C2);
/// assert_eq!(attacks::pawns(Color::White, pawns), Square::B3.bitboard().with(Square::D3));
/// ```
#[inline]
pub const fn pawns(side: Color, pawns: Bitboard) -> Bitboard {
    Bitboard(pawns.east().0 | pawns.west().0).forward(side)
}

/// The squares that a pawn of `side` attacks.
///
/// ```
/// use tabia_board::{Color, Square, attacks};
///
/// // To find White's pawns that attack a square, look back from it as a black pawn would.
/// let defenders = attacks::pawn(Color::Black, Square::E4);
/// assert_eq!(defenders, Square::D3.bitboard().with(Square::F3));
/// ```
#[inline]
pub const fn pawn(side: Color, square: Square) -> Bitboard {
    Bitboard(GEOMETRY[square.index()].pawn[side.index()])
}

/// The squares that a knight attacks.
///
/// ```
/// use tabia_board::{Square, attacks};
///
/// assert_eq!(attacks::knight(Square::A1), Square::B3.bitboard().with(Square::C2));
/// ```
#[inline]
pub const fn knight(square: Square) -> Bitboard {
    Bitboard(GEOMETRY[square.index()].knight)
}

/// The squares that a king attacks.
#[inline]
pub const fn king(square: Square) -> Bitboard {
    Bitboard(GEOMETRY[square.index()].king)
}

/// The squares that a bishop attacks, up to and including the first occupied one each way.
///
/// ```
/// use tabia_board::{Square, attacks};
///
/// let reach = attacks::bishop(Square::A1, Square::C3.bitboard());
/// assert_eq!(reach, Square::B2.bitboard().with(Square::C3));
/// ```
#[inline(always)]
pub fn bishop(square: Square, occupied: Bitboard) -> Bitboard {
    Bitboard(across(square, diagonal(square), occupied) | across(square, antidiagonal(square), occupied))
}

/// The squares that a rook attacks, up to and including the first occupied one each way.
///
/// ```
/// use tabia_board::{Board, Square, attacks};
///
/// // The set includes the friendly pieces that the rook defends.
/// let reach = attacks::rook(Square::A1, Board::start().occupied());
/// assert_eq!(reach, Square::B1.bitboard().with(Square::A2));
/// ```
#[inline(always)]
pub fn rook(square: Square, occupied: Bitboard) -> Bitboard {
    let (file, rank) = (square.file().index(), square.rank().index());
    let on_rank = ACROSS[file][(occupied.0 >> (8 * rank + 1)) as usize % 64] & square.rank().bitboard().0;
    let on_file = UPRIGHT[rank][gather_a_file(occupied.0 >> file)] << file;
    Bitboard(on_rank | on_file)
}

/// The squares that a queen attacks, up to and including the first occupied one each way.
#[inline(always)]
pub fn queen(square: Square, occupied: Bitboard) -> Bitboard {
    Bitboard(bishop(square, occupied).0 | rook(square, occupied).0)
}

/// The squares that any piece attacks.
///
/// ```
/// use tabia_board::{Board, Color, Piece, Square, attacks};
///
/// let board = Board::start();
/// let reach = attacks::of(Piece::WhiteKnight, Square::G1, board.occupied());
/// assert_eq!((reach - board.by_side(Color::White)).len(), 2);
/// ```
#[inline(always)]
pub fn of(piece: Piece, square: Square, occupied: Bitboard) -> Bitboard {
    match piece.kind() {
        PieceKind::Pawn => pawn(piece.color(), square),
        PieceKind::Knight => knight(square),
        PieceKind::Bishop => bishop(square, occupied),
        PieceKind::Rook => rook(square, occupied),
        PieceKind::Queen => queen(square, occupied),
        PieceKind::King => king(square),
    }
}

/// The squares strictly between `from` and `to`. The set is empty if they share no file, rank or diagonal.
///
/// ```
/// use tabia_board::{Square, attacks};
///
/// assert_eq!(attacks::between(Square::E1, Square::H1), Square::F1.bitboard().with(Square::G1));
/// assert!(attacks::between(Square::E1, Square::F3).is_empty());
/// ```
#[inline]
pub const fn between(from: Square, to: Square) -> Bitboard {
    Bitboard(BETWEEN[from.index()][to.index()])
}

/// The whole file, rank or diagonal through two different squares, or none if they share no line.
///
/// ```
/// use tabia_board::{File, Square, attacks};
///
/// assert_eq!(attacks::line(Square::E2, Square::E4), File::E.bitboard());
/// ```
#[inline]
pub const fn line(from: Square, to: Square) -> Bitboard {
    Bitboard(LINE[from.index()][to.index()])
}

/// The squares from which a piece would attack `target` on an empty board.
#[inline]
pub(crate) const fn sources(piece: Piece, target: Square) -> Bitboard {
    Bitboard(SOURCES[piece.index()][target.index()])
}

/// A bishop's attacks on an empty board.
#[inline]
pub(crate) const fn bishop_rays(square: Square) -> Bitboard {
    Bitboard(GEOMETRY[square.index()].bishop)
}

/// A rook's attacks on an empty board.
#[inline]
pub(crate) const fn rook_rays(square: Square) -> Bitboard {
    Bitboard(GEOMETRY[square.index()].rook)
}

/// The other squares of the line through `square` that runs like a1-h8.
#[inline]
pub(crate) const fn diagonal(square: Square) -> Bitboard {
    Bitboard(GEOMETRY[square.index()].diagonal)
}

/// The other squares of the line through `square` that runs like h1-a8.
#[inline]
pub(crate) const fn antidiagonal(square: Square) -> Bitboard {
    Bitboard(GEOMETRY[square.index()].antidiagonal)
}

/// Attacks along a line that has at most one square on each file.
#[inline]
const fn across(square: Square, line: Bitboard, occupied: Bitboard) -> u64 {
    // The multiplication sums all ranks into the top rank. A piece on the a- or h-file blocks nothing, so only the six
    // inner bits are kept.
    let inner = (occupied.0 & line.0).wrapping_mul(File::B.bitboard().0) >> 58;
    ACROSS[square.file().index()][inner as usize] & line.0
}

/// The squares a2 to a7 as six bits.
#[inline]
const fn gather_a_file(occupied: u64) -> usize {
    const C2_TO_H7: u64 = 0x0080_4020_1008_0400;
    ((occupied & File::A.bitboard().0).wrapping_mul(C2_TO_H7) >> 58) as usize
}

/// The attack masks that depend only on the square. Each square's masks fill one cache line.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Geometry {
    pawn: [u64; 2],
    knight: u64,
    king: u64,
    bishop: u64,
    rook: u64,
    diagonal: u64,
    antidiagonal: u64,
}

/// A step, as the number of files to the right and of ranks up.
type Direction = (i8, i8);

const KING_STEPS: [Direction; 8] = [(1, 0), (-1, 0), (0, 1), (0, -1), (1, 1), (-1, -1), (-1, 1), (1, -1)];
const KNIGHT_STEPS: [Direction; 8] = [(1, 2), (2, 1), (2, -1), (1, -2), (-1, -2), (-2, -1), (-2, 1), (-1, 2)];

/// An array made at compile time, where `array::from_fn` cannot be called.
macro_rules! table {
    ($length:expr, |$index:ident| $entry:expr) => {{
        let $index = 0;
        let mut table = [$entry; $length];
        let mut $index = 1;
        while $index < $length {
            table[$index] = $entry;
            $index += 1;
        }
        table
    }};
}

static GEOMETRY: [Geometry; 64] = table!(64, |index| geometry(Square::ALL[index]));

/// The squares from which a piece attacks a target on an empty board, indexed by piece and target.
static SOURCES: [[u64; 64]; Piece::COUNT] = table!(Piece::COUNT, |piece| table!(64, |target| {
    let Geometry { pawn, knight, bishop, rook, king, .. } = GEOMETRY[target];
    [pawn[1 - piece % 2], knight, bishop, rook, bishop | rook, king][piece / 2]
}));

/// By file and inner occupancy: the attacks along the first rank, repeated on every rank.
static ACROSS: [[u64; 64]; 8] = table!(8, |file| table!(64, |inner| {
    slide_both_ways(Square::ALL[file], (1, 0), (inner as u64) << 1) * File::A.bitboard().0
}));

/// By rank and gathered occupancy: the attacks along the a-file.
static UPRIGHT: [[u64; 64]; 8] = table!(8, |rank| upright(Square::ALL[8 * rank]));

static BETWEEN: [[u64; 64]; 64] = table!(64, |from| lines_from(Square::ALL[from]).0);
static LINE: [[u64; 64]; 64] = table!(64, |from| lines_from(Square::ALL[from]).1);

const fn geometry(square: Square) -> Geometry {
    let diagonal = slide_both_ways(square, (1, 1), 0);
    let antidiagonal = slide_both_ways(square, (-1, 1), 0);
    Geometry {
        pawn: table!(2, |side| pawns(Color::ALL[side], square.bitboard()).0),
        knight: leaps(square, KNIGHT_STEPS),
        king: leaps(square, KING_STEPS),
        bishop: diagonal | antidiagonal,
        rook: square.file().bitboard().0 ^ square.rank().bitboard().0,
        diagonal,
        antidiagonal,
    }
}

const fn upright(square: Square) -> [u64; 64] {
    const INNER: u64 = 0x0001_0101_0101_0100;
    let (mut table, mut occupied) = ([0; 64], INNER);
    loop {
        table[gather_a_file(occupied)] = slide_both_ways(square, (0, 1), occupied);
        if occupied == 0 {
            return table;
        }
        occupied = (occupied - 1) & INNER;
    }
}

/// For each square in line with `from`: the squares between the two, and their whole line.
const fn lines_from(from: Square) -> ([u64; 64], [u64; 64]) {
    let (mut between, mut line, mut index) = ([0; 64], [0; 64], 0);
    while index < KING_STEPS.len() {
        let direction = KING_STEPS[index];
        let whole = slide_both_ways(from, direction, 0) | from.bitboard().0;
        let (mut square, mut passed) = (from, 0);
        while let Some(next) = square.offset(direction.0, direction.1) {
            between[next.index()] = passed;
            line[next.index()] = whole;
            passed |= next.bitboard().0;
            square = next;
        }
        index += 1;
    }
    (between, line)
}

const fn leaps(square: Square, steps: [Direction; 8]) -> u64 {
    let (mut reached, mut index) = (0, 0);
    while index < steps.len() {
        reached |= slide(square, steps[index], !0);
        index += 1;
    }
    reached
}

const fn slide_both_ways(square: Square, (files, ranks): Direction, occupied: u64) -> u64 {
    slide(square, (files, ranks), occupied) | slide(square, (-files, -ranks), occupied)
}

const fn slide(mut square: Square, (files, ranks): Direction, occupied: u64) -> u64 {
    let mut reached = 0;
    while let Some(next) = square.offset(files, ranks) {
        reached |= next.bitboard().0;
        if occupied & next.bitboard().0 != 0 {
            break;
        }
        square = next;
    }
    reached
}
