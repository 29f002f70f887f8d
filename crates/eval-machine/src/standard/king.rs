//! The king among the pawns: its shelter, the enemy's storm, and its distance from the action.

use tabia_board::{Bitboard, Board, Color, File, PieceKind, Rank, Square};

use super::{advance, standard_plugin};
use crate::{PawnFacts, Reads, Tally, Terms, Weight, part};

standard_plugin! {
    /// The standard king plug-in: pawn shelter and storm, and the distance to the nearest pawns.
    StandardKing(KingTable) from king
}

/// By the file's distance from the edge, then by the pawn's rank from the king's side, with 0 for no pawn.
type ByPawn = [[Weight; 7]; 4];

part! {
    #[derive(Clone, Debug, Default)]
    pub(super) struct KingTable {
        /// By whether it is the king's own file.
        shelter: [ByPawn; 2],
        /// By whether the sheltering pawn blocks it.
        storm: [ByPawn; 2],
        /// By distance, to the side's own pawns and to the enemy's that no pawn defends.
        nearest_own_pawn: [Weight; 8],
        nearest_weak_pawn: [Weight; 8],
    }
}

impl Terms for StandardKing {
    #[inline(always)]
    fn terms(&self, side: Color, board: &Board, facts: &PawnFacts, tally: &mut impl Tally) {
        let (table, king) = (&self.tables[side], board.king(side));
        let (ours, theirs) = (board.pieces(side, PieceKind::Pawn), board.pieces(!side, PieceKind::Pawn));

        // Seen from the king's side, the nearest pawn of a file is its first.
        let not_behind = Bitboard(!0 << (8 * advance(side, king)));
        let nearest = |pawns: Bitboard, file: File| {
            let pawn = (pawns.relative_to(side) & not_behind & file.bitboard()).first();
            pawn.map_or(Rank::First, |pawn| pawn.rank()).index() % 7
        };
        let middle = king.file().index().clamp(1, 6);
        for &file in &File::ALL[middle - 1..=middle + 1] {
            let (shield, stormer, from_edge) =
                (nearest(ours, file), nearest(theirs, file), file.index().min(7 - file.index()));
            tally.term("king shelter", table.shelter[usize::from(file == king.file())][from_edge][shield]);
            tally.term(
                "pawn storm",
                table.storm[usize::from(shield > 0 && stormer == shield + 1)][from_edge][stormer],
            );
        }

        tally.term("king to pawns", table.nearest_own_pawn[distance_to_nearest(king, ours)]);
        let weak = theirs & !facts.attacks[!side];
        tally.term("king to pawns", table.nearest_weak_pawn[distance_to_nearest(king, weak)]);
    }

    fn king_reads(&self) -> Reads {
        Reads::PAWNS | Reads::KINGS
    }
}

/// The king's moves to the nearest of `targets`, or 0 if there is none. No loop depends on their number.
#[inline(always)]
fn distance_to_nearest(king: Square, targets: Bitboard) -> usize {
    /// By square, then by distance: the squares that are no further.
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
