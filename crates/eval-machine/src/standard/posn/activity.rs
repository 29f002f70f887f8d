//! The squares that a side controls, and the pieces and pawns that it leaves undefended.

use tabia_board::Bitboard;
use tabia_board::PieceKind::{Bishop, King, Knight, Pawn, Rook};

use super::View;
use crate::standard::{Optional, capped};
use crate::{Tally, Weight, part};

const FAR_HALF: Bitboard = Bitboard(!0 << 32);
/// From c3 to f6.
const WIDE_CENTRE: Bitboard = Bitboard(0x0000_3c3c_3c3c_0000);

part! {
    #[derive(Clone, Debug, Default)]
    pub(super) struct ActivityTable {
        /// By the number of squares that the king could move to.
        king_moves: Optional<[Weight; 9]>,
        /// For each square that the side attacks more often than the enemy: in the centre, and in the enemy's half.
        centre: Weight,
        territory: Weight,
        /// For each piece that nothing defends: a pawn, a minor piece, and a rook.
        loose: [Weight; 3],
        /// For each minor piece that a pawn defends.
        anchored: Weight,
    }
}

impl ActivityTable {
    #[inline(always)]
    pub(super) fn terms(&self, &View { side, board, ours, theirs, .. }: &View<'_>, tally: &mut impl Tally) {
        let (own, far_half) = (board.by_side(side), FAR_HALF.relative_to(side));
        if let Some(by_count) = self.king_moves.get() {
            tally.term("mobility", capped(by_count, (ours.by(King) & !own & !theirs.any).len()));
        }

        let held = ours.any & !theirs.any | ours.twice & !theirs.twice & !theirs.by(Pawn);
        tally.term("space", self.centre * (held & WIDE_CENTRE).len());
        tally.term("space", self.territory * (held & far_half).len());
        let (loose, minors) = (own & !ours.any, board.by_kind(Knight) | board.by_kind(Bishop));
        tally.term("loose pieces", self.loose[0] * (loose & board.by_kind(Pawn)).len());
        tally.term("loose pieces", self.loose[1] * (loose & minors).len());
        tally.term("loose pieces", self.loose[2] * (loose & board.by_kind(Rook)).len());
        tally.term("loose pieces", self.anchored * (own & minors & ours.by(Pawn)).len());
    }
}
