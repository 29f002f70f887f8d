//! The king among the pawns: its shelter, the enemy's storm, and its distance from the action.

use tabia_board::{Bitboard, Board, Color, File, PieceKind, Square};

use super::{OFFSETS, advance, offset, standard_plugin};
use crate::{PawnFacts, Reads, Tally, Terms, Weight, part};

standard_plugin! {
    /// The standard king plug-in: pawn shelter and storm, and where the pawns stand from the kings.
    StandardKing(KingTable)
}

/// Indexed by the file's distance from the edge, then by the pawn's rank as the king's side counts it, with 0 for no
/// pawn.
pub(super) type ByPawn = [[Weight; 7]; 4];
type ByOffset = [[Weight; 8]; OFFSETS / 8];

part! {
    #[derive(Clone, Debug, Default)]
    pub(super) struct KingTable {
        /// Indexed by whether the file is the king's own.
        shelter: [ByPawn; 2],
        /// Indexed by whether the sheltering pawn blocks the storming pawn.
        storm: [ByPawn; 2],
        /// Indexed by the king's distance to the nearest of its own pawns, and to the nearest enemy pawn that no pawn
        /// defends.
        nearest_own_pawn: [Weight; 8],
        nearest_weak_pawn: [Weight; 8],
        king_by_wings: ByWings,
        pawn_by_wings: ByWings,
        /// For each of the side's pawns, by its offset from its king.
        pawn_from_own_king: ByOffset,
        /// For each of the side's pawns, by whether a pawn defends it and then by its offset from the enemy king.
        pawn_from_enemy_king: [ByOffset; 2],
    }
}

impl Terms for StandardKing {
    #[inline(always)]
    fn terms(&self, side: Color, board: &Board, facts: &PawnFacts, tally: &mut impl Tally) {
        let (table, king) = (&self.tables[side], board.king(side));
        let (ours, theirs) = (board.pieces(side, PieceKind::Pawn), board.pieces(!side, PieceKind::Pawn));

        for Cover { from_edge, is_kings_file, shield, stormer } in Cover::of(side, board) {
            let is_blocked = shield > 0 && stormer == shield + 1;
            tally.term("king shelter", table.shelter[usize::from(is_kings_file)][from_edge][shield]);
            tally.term("pawn storm", table.storm[usize::from(is_blocked)][from_edge][stormer]);
        }

        tally.term("king to pawns", table.nearest_own_pawn[distance_to_nearest(king, ours)]);
        let weak = theirs & !facts.attacks[!side];
        tally.term("king to pawns", table.nearest_weak_pawn[distance_to_nearest(king, weak)]);

        let wings = Wings::of(side, board);
        tally.term("squares by wing", wings.get(&table.king_by_wings, king));
        for pawn in ours {
            let from_enemy = &table.pawn_from_enemy_king[usize::from(facts.attacks[side].contains(pawn))];
            tally.term("squares by wing", wings.get(&table.pawn_by_wings, pawn));
            tally.term("king to pawns", table.pawn_from_own_king.as_flattened()[offset(side, king, pawn)]);
            tally.term("king to pawns", from_enemy.as_flattened()[offset(side, board.king(!side), pawn)]);
        }
    }

    fn king_reads(&self) -> Reads {
        Reads::PAWNS | Reads::KINGS
    }
}

/// One of the three files in front of a king. A rank is 0 if there is no such pawn.
#[derive(Clone, Copy)]
pub(super) struct Cover {
    pub(super) from_edge: usize,
    is_kings_file: bool,
    /// The ranks of the nearest pawns that are not behind the king: its own, and the enemy's.
    pub(super) shield: usize,
    stormer: usize,
}

impl Cover {
    #[inline(always)]
    pub(super) fn of(side: Color, board: &Board) -> [Self; 3] {
        let king = board.king(side);
        let (middle, not_behind) = (king.file().index().clamp(1, 6), !0 << (8 * advance(side, king)));
        let ours = board.pieces(side, PieceKind::Pawn).relative_to(side).0 & not_behind;
        let theirs = board.pieces(!side, PieceKind::Pawn).relative_to(side).0 & not_behind;
        let cover = |file: usize| Self {
            from_edge: file.min(7 - file) % 4,
            is_kings_file: file == king.file().index(),
            shield: nearest_rank(ours, file),
            stormer: nearest_rank(theirs, file),
        };
        [cover(middle - 1), cover(middle), cover(middle + 1)]
    }
}

/// The lowest rank of `file` that has one of `pawns`, or 0 if none has.
#[inline(always)]
fn nearest_rank(pawns: u64, file: usize) -> usize {
    ((pawns >> file & File::A.bitboard().0).trailing_zeros() as usize / 8 % 8).min(6)
}

/// A side's view of the board, mirrored so that its king is on the e- to h-files.
#[derive(Clone, Copy)]
struct Wings {
    flip: usize,
    /// 1 if the kings are on opposite halves.
    are_opposite: usize,
}

impl Wings {
    #[inline(always)]
    fn of(side: Color, board: &Board) -> Self {
        let [ours, theirs] = [side, !side].map(|side| board.king(side).file().index() / 4);
        Self { flip: Square::A1.relative_to(side).index() ^ (7 * (1 - ours)), are_opposite: ours ^ theirs }
    }

    #[inline(always)]
    fn get(self, table: &ByWings, square: Square) -> Weight {
        let index = (square.index() ^ self.flip) % 64;
        table[self.are_opposite % 2][index / 8][index % 8]
    }
}

/// By whether the kings are on opposite halves, then by rank, then by file towards the side's own king.
type ByWings = [[[Weight; 8]; 8]; 2];

/// How many king moves away the nearest of `targets` is, or 0 if there is none. The time taken does not depend on the
/// number of targets.
#[inline(always)]
fn distance_to_nearest(king: Square, targets: Bitboard) -> usize {
    /// For each square and distance, the squares within that distance.
    static WITHIN: [[Bitboard; 8]; 64] = {
        let (mut table, mut index) = ([[Bitboard::EMPTY; 8]; 64], 0);
        while index < 64 * 8 {
            let (square, moves) = (index / 8, index % 8);
            let last = if moves == 0 { Square::ALL[square].bitboard() } else { table[square][moves - 1] };
            let row = last.0 | last.east().0 | last.west().0;
            table[square][moves] = if moves == 0 { last } else { Bitboard(row | row << 8 | row >> 8) };
            index += 1;
        }
        table
    };
    WITHIN[king.index()].iter().filter(|&&near| (near & targets).is_empty()).count() % 8
}
