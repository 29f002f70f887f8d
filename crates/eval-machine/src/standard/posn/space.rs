//! Space: the safe squares behind the pawns, and the paths ahead of passed pawns.

use tabia_board::Bitboard;
use tabia_board::PieceKind::{Pawn, Rook};

use super::View;
use crate::standard::{advance, capped};
use crate::{Tally, Weight, part};

/// The c- to f-files, from the second rank to the fourth.
const HOME_CENTRE: Bitboard = Bitboard(0x0000_0000_3c3c_3c00);

type ByRank = [Weight; 8];

part! {
    #[derive(Clone, Debug, Default)]
    pub(super) struct SpaceTable {
        /// For each safe square, by how many pieces there are to use it.
        room: [Weight; 8],
        /// For a passed pawn: the square ahead is empty and not attacked; the whole path is not attacked; the
        /// square ahead is defended.
        safe_step: ByRank,
        safe_path: ByRank,
        supported_step: ByRank,
        /// The side's own rook behind a passed pawn, and the enemy's.
        rook_behind: [Weight; 2],
        /// For a passed pawn: it is defended; and it is attacked more often than defended.
        defended_passed: ByRank,
        weak_passed: ByRank,
    }
}

impl SpaceTable {
    #[inline(always)]
    pub(super) fn terms(
        &self,
        &View { side, board, facts, ours, theirs }: &View<'_>,
        tally: &mut impl Tally,
    ) {
        let pawns = board.pieces(side, Pawn);
        let safe = HOME_CENTRE.relative_to(side) & !pawns & !theirs.by(Pawn);
        let sheltered = safe & pawns.ahead(!side) & !theirs.any;
        let pieces = (board.by_side(side) ^ pawns).len() - 1;
        tally.term("space", capped(&self.room, pieces) * (safe.len() + sheltered.len()));

        for pawn in facts.passed[side] {
            let (rank, step, path) =
                (advance(side, pawn), pawn.bitboard().forward(side), pawn.bitboard().ahead(side));
            let hostile = theirs.any | board.by_side(!side);
            tally.term(
                "passed pawn support",
                self.safe_step[rank] * (step & (hostile | board.occupied())).is_empty(),
            );
            tally.term("passed pawn support", self.safe_path[rank] * (path & hostile).is_empty());
            tally.term(
                "passed pawn support",
                self.supported_step[rank] * (step & ours.any & !board.occupied()).any(),
            );
            let outnumbered = theirs.any & !ours.any | theirs.twice & !ours.twice & !ours.by(Pawn);
            tally.term("passed pawn support", self.defended_passed[rank] * ours.any.contains(pawn));
            tally.term("passed pawn support", self.weak_passed[rank] * outnumbered.contains(pawn));
        }
        let behind = facts.passed[side].ahead(!side);
        tally.term("passed pawn support", self.rook_behind[0] * (behind & board.pieces(side, Rook)).len());
        tally.term("passed pawn support", self.rook_behind[1] * (behind & board.pieces(!side, Rook)).len());
    }
}
