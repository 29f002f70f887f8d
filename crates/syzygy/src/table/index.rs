//! A position's index in a subtable.
//!
//! The pieces are taken in groups. The first group, the [`Leaders`], fixes how the board is mirrored. Each later group
//! is all the pieces of one kind and colour, and is numbered as a combination of the squares that are still free. Those
//! numbers are the digits of a mixed-radix index. Each file chooses the order of digits that compresses best.

use tabia_board::{Bitboard, Piece, PieceKind};

use super::combinations::{binomial, combination, place_among};
use super::leaders::Leaders;
use super::view::View;

/// The second to the seventh rank.
const PAWN_SQUARES: Bitboard = Bitboard(0x00ff_ffff_ffff_ff00);

/// The pieces of one kind and colour.
struct Group {
    piece: Piece,
    /// Where they could stand on an empty board.
    squares: Bitboard,
    /// The place value of this group's digit in the index.
    factor: u64,
}

pub(super) struct Indexer {
    leaders: Leaders,
    leaders_factor: u64,
    groups: Vec<Group>,
    size: u64,
}

impl Indexer {
    /// `pieces` are in the order of their groups. `places` gives the position of the leaders' digit and, if both sides
    /// have pawns, of the digit for the other side's pawns. The remaining groups fill the other positions in turn, from
    /// the lowest.
    pub(super) fn new(pieces: &[Piece], places: &[usize], pawn_file: usize) -> Option<Self> {
        let runs: Vec<_> = pieces.chunk_by(Piece::eq).collect();
        let is_pawns = |run: &[Piece]| run[0].kind() == PieceKind::Pawn;
        let is_whole = |run: &&[Piece]| pieces.iter().filter(|&&piece| piece == run[0]).count() == run.len();
        if !runs.iter().all(is_whole) || !runs.is_sorted_by_key(|run| !is_pawns(run)) {
            return None;
        }
        let (leaders, rest) = Leaders::take(&runs, pawn_file)?;
        let mut placed = pieces.len() - rest.iter().map(|run| run.len()).sum::<usize>();
        let (mut groups, mut radices) = (Vec::new(), vec![leaders.arrangements()]);
        for run in rest {
            let squares = if is_pawns(run) { PAWN_SQUARES } else { Bitboard::FULL };
            groups.push(Group { piece: run[0], squares, factor: 0 });
            radices.push(binomial(squares.len() - placed, run.len()));
            placed += run.len();
        }
        let (factors, size) = factors(&radices, places)?;
        groups.iter_mut().zip(&factors[1..]).for_each(|(group, &factor)| group.factor = factor);
        Some(Self { leaders, leaders_factor: factors[0], groups, size })
    }

    /// Every index is below this.
    pub(super) fn size(&self) -> u64 {
        self.size
    }

    pub(super) fn leading_pawn(&self) -> Option<Piece> {
        self.leaders.pawn()
    }

    #[inline(always)]
    pub(super) fn index(&self, view: View<'_>) -> u64 {
        let (digit, symmetry, mut taken) = self.leaders.arrangement(view);
        let mut index = digit * self.leaders_factor;
        for group in &self.groups {
            let (men, free) = (symmetry.apply_to_all(view.squares(group.piece)), group.squares & !taken);
            index += combination(men, |square| place_among(free, square)) * group.factor;
            taken |= men;
        }
        index
    }
}

/// The place value of each digit, and the product of all the radices. `places` gives the positions of the first digits.
fn factors(radices: &[u64], places: &[usize]) -> Option<(Vec<u64>, u64)> {
    let (mut factors, mut product) = (vec![0; radices.len()], 1);
    let mut others = places.len()..radices.len();
    for place in 0..radices.len() {
        let digit = places.iter().position(|&given| given == place).or_else(|| others.next())?;
        factors[digit] = product;
        product *= radices[digit];
    }
    Some((factors, product))
}
