//! The leaders: the first group of pieces in an index. The board is mirrored to bring them into a standard region, so
//! that positions that are mirror images share one value.

use tabia_board::{Bitboard, File, Piece, PieceKind, Square};

use super::combinations::{LARGEST_GROUP, binomial, combination, place_among};
use super::view::View;

/// The leading pawn is on one of the files a to d, and one of six ranks.
pub(super) const PAWN_FILES: usize = 4;
const PAWN_RANKS: usize = 6;

/// The long diagonal from a1 to h8.
const DIAGONAL: Bitboard = Bitboard(0x8040_2010_0804_0201);
/// The 28 squares on h1's side of that diagonal.
const BELOW_DIAGONAL: Bitboard = Bitboard(0x0080_c0e0_f0f8_fcfe);
/// The six squares below the diagonal in a1's quarter of the board: b1, c1, d1, c2, d2 and d3.
const TRIANGLE: Bitboard = Bitboard(0x0008_0c0e);

pub(super) enum Leaders {
    /// All the pawns of one side, of which the leading one is on this file.
    Pawns { pawn: Piece, count: usize, file: usize },
    /// With no pawns: three unique pieces, each the only one of its kind and colour.
    Three([Piece; 3]),
    /// With no pawns and no unique piece other than the kings: the two kings.
    Kings([Piece; 2]),
}

impl Leaders {
    /// Takes the leaders from the front of a table's runs of identical pieces, and returns them with the remaining
    /// runs. `None` if the runs do not begin with valid leaders.
    pub(super) fn take<'a, 'b>(runs: &'a [&'b [Piece]], file: usize) -> Option<(Self, &'a [&'b [Piece]])> {
        let lone_men = runs.iter().filter(|run| run.len() == 1).count();
        match runs {
            [pawns, rest @ ..] if pawns[0].kind() == PieceKind::Pawn => {
                Some((Self::Pawns { pawn: pawns[0], count: pawns.len(), file }, rest))
            }
            [[first], [second], [third], rest @ ..] => Some((Self::Three([*first, *second, *third]), rest)),
            [[first], [second], rest @ ..] if lone_men == 2 => Some((Self::Kings([*first, *second]), rest)),
            _ => None,
        }
    }

    pub(super) fn pawn(&self) -> Option<Piece> {
        if let Self::Pawns { pawn, .. } = *self { Some(pawn) } else { None }
    }

    /// The number of ways to place the leaders, not counting mirror images.
    pub(super) fn arrangements(&self) -> u64 {
        match *self {
            Self::Pawns { count, file, .. } => PAWN_STARTS[count - 1][file][PAWN_RANKS],
            Self::Three(_) => THREE_STARTS[4] as u64,
            Self::Kings(_) => KING_PAIRS.count.into(),
        }
    }

    /// Returns the number of the leaders' arrangement, the symmetry to apply to the other pieces, and the leaders'
    /// squares under that symmetry.
    #[inline(always)]
    pub(super) fn arrangement(&self, view: View<'_>) -> (u64, Symmetry, Bitboard) {
        match *self {
            Self::Pawns { pawn, count, file } => {
                let leader = leading_pawn(view.squares(pawn));
                let symmetry = Symmetry::to_queenside(leader);
                let (leader, pawns) = (symmetry.apply(leader), symmetry.apply_to_all(view.squares(pawn)));
                let start = PAWN_STARTS[count - 1][file][leader.rank().index() - 1];
                // Collecting the precedences in a bitboard sorts them.
                let others =
                    (pawns ^ leader.bitboard()).into_iter().map(|pawn| Square::ALL[precedence(pawn)]);
                (start + combination(others.collect(), Square::index), symmetry, pawns)
            }
            Self::Three(pieces) => {
                let (symmetry, squares) = Symmetry::to_triangle(view, pieces);
                (three_men(squares) as u64, symmetry, Bitboard::from_iter(squares))
            }
            Self::Kings(pieces) => {
                let (symmetry, [first, second]) = Symmetry::to_triangle(view, pieces);
                let number = KING_PAIRS.numbers[first.index()][second.index()];
                (number.into(), symmetry, first.bitboard() | second.bitboard())
            }
        }
    }
}

/// One of the board's eight symmetries.
#[derive(Clone, Copy)]
pub(super) struct Symmetry {
    /// The bits of a square's index to invert: 7 mirrors the files, and 56 the ranks.
    mirror: usize,
    /// Whether files and ranks then change places.
    transposes: bool,
}

impl Symmetry {
    #[inline(always)]
    fn to_queenside(square: Square) -> Self {
        Self { mirror: if square.file() > File::D { 7 } else { 0 }, transposes: false }
    }

    /// Finds the symmetry that puts the first piece in a1's quarter of the board, and the first piece that is off the
    /// long diagonal below that diagonal.
    #[inline(always)]
    fn to_triangle<const MEN: usize>(view: View<'_>, pieces: [Piece; MEN]) -> (Self, [Square; MEN]) {
        let mut squares = [Square::A1; MEN];
        for (square, piece) in squares.iter_mut().zip(pieces) {
            *square = view.squares(piece).first().unwrap_or(*square);
        }
        let mut symmetry = Self::to_queenside(squares[0]);
        symmetry.mirror |= if squares[0] >= Square::A5 { 56 } else { 0 };
        let mut mirrored = squares.iter().map(|&square| symmetry.apply(square));
        let off_diagonal = mirrored.find(|&square| !DIAGONAL.contains(square));
        symmetry.transposes = off_diagonal.is_some_and(|square| !BELOW_DIAGONAL.contains(square));
        squares.iter_mut().for_each(|square| *square = symmetry.apply(*square));
        (symmetry, squares)
    }

    #[inline(always)]
    fn apply(self, square: Square) -> Square {
        let index = square.index() ^ self.mirror;
        // To transpose is to rotate the six bits by three.
        Square::ALL[(index << 6 | index) >> (3 * usize::from(self.transposes)) & 63]
    }

    #[inline(always)]
    pub(super) fn apply_to_all(self, squares: Bitboard) -> Bitboard {
        squares.into_iter().map(|square| self.apply(square)).collect()
    }
}

/// A pawn's precedence, from 47 down to 0; the highest leads. Pawns are ordered by nearness to the edge, then by lowest
/// rank, then queenside first.
#[inline(always)]
const fn precedence(pawn: Square) -> usize {
    let file = pawn.file().index();
    let (from_edge, is_kingside) = if file < PAWN_FILES { (file, 0) } else { (7 - file, 1) };
    47 - 2 * (PAWN_RANKS * from_edge + pawn.rank().index() - 1) - is_kingside
}

#[inline(always)]
fn leading_pawn(pawns: Bitboard) -> Square {
    pawns.into_iter().max_by_key(|&pawn| precedence(pawn)).unwrap_or(Square::A2)
}

/// The file of the leading pawn, once it is mirrored to the queenside.
#[inline(always)]
pub(super) fn pawn_file(pawns: Bitboard) -> usize {
    let leader = leading_pawn(pawns);
    Symmetry::to_queenside(leader).apply(leader).file().index()
}

/// The first arrangement number for each rank of the leading pawn, followed by the total, indexed by the number of
/// other pawns and the leader's file. The other pawns stand on any squares of lower precedence.
static PAWN_STARTS: [[[u64; PAWN_RANKS + 1]; PAWN_FILES]; LARGEST_GROUP] = {
    let (mut starts, mut others) = ([[[0; _]; _]; _], 0);
    while others < LARGEST_GROUP {
        let mut step = 0;
        while step < PAWN_FILES * PAWN_RANKS {
            let (file, rank) = (step / PAWN_RANKS, step % PAWN_RANKS);
            let leader = Square::ALL[8 * (rank + 1) + file];
            starts[others][file][rank + 1] =
                starts[others][file][rank] + binomial(precedence(leader), others);
            step += 1;
        }
        others += 1;
    }
    starts
};

/// The first arrangement number for three unique pieces, indexed by how many of them, from the first, are on the
/// diagonal. The last entry is the total.
const THREE_STARTS: [usize; 5] = {
    let [none, one, two, three] = [6 * 63 * 62, 4 * 28 * 62, 4 * 7 * 28, 4 * 7 * 6];
    [0, none, none + one, none + one + two, none + one + two + three]
};

#[inline(always)]
fn three_men([first, second, third]: [Square; 3]) -> usize {
    let (after_one, after_two) = (!first.bitboard(), !(first.bitboard() | second.bitboard()));
    if !DIAGONAL.contains(first) {
        let two = place_among(TRIANGLE, first) * 63 + place_among(after_one, second);
        return THREE_STARTS[0] + two * 62 + place_among(after_two, third);
    }
    if !DIAGONAL.contains(second) {
        let two = place_among(DIAGONAL, first) * 28 + place_among(BELOW_DIAGONAL, second);
        return THREE_STARTS[1] + two * 62 + place_among(after_two, third);
    }
    let two = place_among(DIAGONAL, first) * 7 + place_among(DIAGONAL & after_one, second);
    if DIAGONAL.contains(third) {
        THREE_STARTS[3] + two * 6 + place_among(DIAGONAL & after_two, third)
    } else {
        THREE_STARTS[2] + two * 28 + place_among(BELOW_DIAGONAL, third)
    }
}

/// The 462 legal placements of two kings, not counting mirror images.
struct KingPairs {
    /// Each placement's number, indexed by the kings' squares. The first king's square index is at most that of d4.
    numbers: [[u16; Square::COUNT]; Square::D4.index() + 1],
    count: u16,
}

static KING_PAIRS: KingPairs = {
    let half_diagonal = Bitboard(DIAGONAL.0 & u32::MAX as u64);
    let mut pairs = KingPairs { numbers: [[0; _]; _], count: 0 };
    pairs.number(TRIANGLE, Bitboard::FULL);
    pairs.number(half_diagonal, BELOW_DIAGONAL);
    pairs.number(half_diagonal, DIAGONAL);
    pairs
};

impl KingPairs {
    /// Gives the next numbers to the pairs with a king in each set, in the order of their squares.
    const fn number(&mut self, firsts: Bitboard, seconds: Bitboard) {
        let mut both = 0;
        while both < Square::COUNT * Square::COUNT {
            let (first, second) = (Square::ALL[both / Square::COUNT], Square::ALL[both % Square::COUNT]);
            if firsts.contains(first) && seconds.contains(second) && first.distance(second) > 1 {
                self.numbers[first.index()][second.index()] = self.count;
                self.count += 1;
            }
            both += 1;
        }
    }
}
