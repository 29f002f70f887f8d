//! The king among the pawns: its shelter, the enemy's storm, and its distance from the action.

use tabia_board::{Bitboard, Board, Color, File, PieceKind, Rank};

use super::{advance, distance, standard_plugin};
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

        let reach = |pawns: Bitboard| pawns.into_iter().map(|pawn| distance(pawn, king)).min().unwrap_or(0);
        tally.term("king to pawns", table.nearest_own_pawn[reach(ours)]);
        tally.term("king to pawns", table.nearest_weak_pawn[reach(theirs & !facts.attacks[!side])]);
    }

    fn king_reads(&self) -> Reads {
        Reads::PAWNS | Reads::KINGS
    }
}
