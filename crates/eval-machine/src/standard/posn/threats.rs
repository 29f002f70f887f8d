//! Enemy pieces that are attacked, or soon can be.

use tabia_board::PieceKind::{Bishop, King, Knight, Pawn, Queen, Rook};
use tabia_board::{Bitboard, Rank, attacks};

use super::View;
use crate::standard::{Optional, capped};
use crate::{Tally, Weight, part};

part! {
    #[derive(Clone, Debug, Default)]
    pub(super) struct ThreatTable {
        /// A threat is worth far more to the side that can carry it out at once.
        waiting: Threats,
        to_move: Threats,
        /// Squares that both sides attack and the enemy does not firmly hold.
        contested_square: Weight,
        /// For a pawn and for a piece.
        pinned: [Weight; 2],
    }
}

part! {
    #[derive(Clone, Debug, Default)]
    struct Threats {
        /// On a minor piece, a rook and a queen.
        by_pawn: [Weight; 3],
        /// On a weak pawn, a minor piece, a rook and a queen.
        by_minor: [Weight; 4],
        /// On a weak pawn, a weak minor piece and a queen.
        by_rook: [Weight; 3],
        /// This table and the next have a weight for a threat on a pawn, and one for a threat on a piece.
        by_king: [Weight; 2],
        hanging: [Weight; 2],
        by_pawn_push: Weight,
        /// Safe squares from which a knight, a bishop or a rook would attack the queen.
        against_queen: [Weight; 3],
        /// By the victim, from pawn to queen; then by its least valuable attacker, from pawn to king; then by whether
        /// it is undefended, attacked more often than defended, held by pieces, or defended by a pawn.
        by_victim: [[[Weight; 4]; 6]; 5],
        /// By how many pieces are undefended or attacked by a lesser one: two cannot both be saved.
        pieces_at_risk: Optional<[Weight; 4]>,
        /// For each pawn that can safely advance.
        free_pawn: Weight,
    }
}

impl ThreatTable {
    #[inline(always)]
    pub(super) fn terms(&self, view: &View<'_>, tally: &mut impl Tally) {
        let &View { side, board, ours, theirs, .. } = view;
        let held = theirs.by(Pawn) | theirs.twice & !ours.twice;
        let threats = if side == board.side_to_move() { &self.to_move } else { &self.waiting };
        threats.present(view, held, tally);
        threats.each_victim(view, held, tally);
        threats.coming(view, held, tally);
        tally.term("threats", self.contested_square * (ours.any & theirs.any & !held).len());
        let pinned = board.pinned(!side);
        tally.term("pins", self.pinned[0] * (pinned & board.by_kind(Pawn)).len());
        tally.term("pins", self.pinned[1] * (pinned & !board.by_kind(Pawn)).len());
    }
}

impl Threats {
    #[inline(always)]
    fn present(
        &self,
        &View { side, board, ours, theirs, .. }: &View<'_>,
        held: Bitboard,
        tally: &mut impl Tally,
    ) {
        let [pawns, rooks, queens] = [Pawn, Rook, Queen].map(|kind| board.pieces(!side, kind));
        let minors = board.pieces(!side, Knight) | board.pieces(!side, Bishop);
        let pieces = minors | rooks | queens;
        let undefended = ours.any & (!theirs.any | ours.twice & !held & pieces);
        tally_victims(&self.by_pawn, ours.by(Pawn), [minors, rooks, queens], tally);
        tally_victims(
            &self.by_minor,
            ours.by(Knight) | ours.by(Bishop),
            [pawns & !held, minors, rooks, queens],
            tally,
        );
        tally_victims(&self.by_rook, ours.by(Rook), [pawns & !held, minors & !held, queens], tally);
        tally_victims(&self.by_king, ours.by(King) & !held, [pawns, pieces], tally);
        tally_victims(&self.hanging, undefended, [pawns, pieces], tally);

        if let Some(by_count) = self.pieces_at_risk.get() {
            let by_minors = ours.by(Pawn) | ours.by(Knight) | ours.by(Bishop);
            let by_lesser = minors & ours.by(Pawn) | rooks & by_minors | queens & (by_minors | ours.by(Rook));
            tally.term("threats", capped(by_count, (by_lesser | pieces & undefended).len()));
        }
    }

    #[inline(always)]
    fn each_victim(
        &self,
        &View { side, board, ours, theirs, .. }: &View<'_>,
        held: Bitboard,
        tally: &mut impl Tally,
    ) {
        // Each set is a subset of the one before, so the index is the number of sets that contain the victim.
        let beyond_pawns = !ours.by(Pawn);
        let beyond_knights = beyond_pawns & !ours.by(Knight);
        let beyond_bishops = beyond_knights & !ours.by(Bishop);
        let beyond_rooks = beyond_bishops & !ours.by(Rook);
        let attackers =
            [beyond_pawns, beyond_knights, beyond_bishops, beyond_rooks, beyond_rooks & !ours.by(Queen)];
        let defences =
            [theirs.any, theirs.any & (theirs.twice | !ours.twice) | theirs.by(Pawn), theirs.by(Pawn)];
        // Well-defended pawns are skipped: they would be half of all victims, and are in no danger.
        for victim in ours.any & board.by_side(!side) & !(board.by_kind(King) | board.by_kind(Pawn) & held) {
            let count = |sets: &[Bitboard]| sets.iter().filter(|set| set.contains(victim)).count();
            let kind = board.kind_on(victim).map_or(0, |kind| kind.index().min(4));
            tally.term("threats", self.by_victim[kind][count(&attackers)][count(&defences)]);
        }
    }

    #[inline(always)]
    fn coming(
        &self,
        &View { side, board, ours, theirs, .. }: &View<'_>,
        held: Bitboard,
        tally: &mut impl Tally,
    ) {
        let empty = !board.occupied();
        let single = board.pieces(side, Pawn).forward(side) & empty;
        let pushes = single | (single & Rank::Third.relative_to(side).bitboard()).forward(side) & empty;
        let safe_pushes = pushes & !theirs.by(Pawn) & (ours.any | !theirs.any);
        let victims = attacks::pawns(side, safe_pushes) & board.by_side(!side) & !board.by_kind(Pawn);
        tally.term("threats", self.by_pawn_push * victims.len());
        tally.term("free pawns", self.free_pawn * (safe_pushes & single).len());

        // This is skipped with several queens, since picking the first would treat the colours differently.
        let queens = board.pieces(!side, Queen);
        if let Some(queen) = queens.first().filter(|_| !queens.several()) {
            let safe = !board.by_side(side) & !held;
            let by_bishop = attacks::bishop(queen, board.occupied()) & ours.by(Bishop) & ours.twice;
            let by_rook = attacks::rook(queen, board.occupied()) & ours.by(Rook) & ours.twice;
            tally_victims(
                &self.against_queen,
                safe,
                [attacks::knight(queen) & ours.by(Knight), by_bishop, by_rook],
                tally,
            );
        }
    }
}

#[inline(always)]
fn tally_victims<const KINDS: usize>(
    weights: &[Weight; KINDS],
    attacked: Bitboard,
    victims: [Bitboard; KINDS],
    tally: &mut impl Tally,
) {
    for kind in 0..KINDS {
        tally.term("threats", weights[kind] * (attacked & victims[kind]).len());
    }
}
