//! The attack on the enemy king. Its parts are summed and then squared, as two attackers are worth far
//! more than twice one.

use tabia_board::PieceKind::{Bishop, King, Knight, Pawn, Queen, Rook};
use tabia_board::{Bitboard, attacks};

use super::View;
use crate::standard::king::{ByPawn, Cover};
use crate::standard::{Optional, advance, capped, centrality};
use crate::{Part, Stamp, Tally, Weight, part};

/// For each file of the king, a bit mask of the files on its flank: four, or three if the king is on the edge.
const FLANKS: [u8; 8] = [0x07, 0x0f, 0x0f, 0x3c, 0x3c, 0xf0, 0xf0, 0xe0];
/// The a-file squares of White's first five ranks. Multiplying by a mask of files spreads the mask over those ranks.
const CAMP: u64 = 0x0000_0001_0101_0101;

part! {
    #[derive(Clone, Debug, Default)]
    pub(in crate::standard) struct AttackTable {
        /// By whether the attacker has a queen.
        base: [Weight; 2],
        /// This table and the next are indexed by kind of piece, from knight to queen.
        attacker: [Weight; 4],
        safe_check: [Weight; 4],
        unsafe_check: Weight,
        zone_attack: Weight,
        /// For each square of the zone that is attacked, and is defended at most by the king or the queen.
        weak_square: Weight,
        flank_attack: Weight,
        flank_defence: Weight,
        /// By the number of the defender's pawns in the zone.
        shield: [Weight; 4],
        minor_defender: Weight,
        /// By the number of squares that the king could move to.
        flights: [Weight; 4],
        /// For each square from which a queen would attack the king, if only the defender's pawns were in the way.
        exposure: Optional<Weight>,
        to_move: Weight,
        /// The defender's pawns before its king, file by file, as the king plug-in sees them.
        shelter: ByPawn,
        /// By the king's rank, up to the fourth, then by its distance from the edge.
        king_square: Optional<[[Weight; 4]; 4]>,
        /// By how many pieces attack the zone.
        attackers: Optional<[Weight; 5]>,
        /// A safe check by the queen from beside the king.
        contact_check: Weight,
        /// For each square of the zone that is attacked twice, and that is defended twice.
        double_attack: Weight,
        double_defence: Weight,
        pub(in crate::standard) is_left_out: Switch,
    }
}

/// A flag that the oracle sets. It affects the stamp, but is not a tunable weight.
#[derive(Clone, Debug, Default)]
pub(in crate::standard) struct Switch(pub(in crate::standard) bool);

impl Part for Switch {
    fn stamp(&self) -> Option<Stamp> {
        Some(Stamp::default().with_number(self.0.into()))
    }
}

#[inline(always)]
fn squared(danger: f32) -> f32 {
    danger.max(0.0) * danger * (1.0 / 1024.0)
}

impl AttackTable {
    #[inline(always)]
    pub(super) fn terms(&self, &View { side, board, ours, theirs, .. }: &View<'_>, tally: &mut impl Tally) {
        if self.is_left_out.0 {
            return;
        }
        let (king, zone) = (board.king(!side), ours.king_zone);
        let weak = ours.any & !theirs.twice & (!theirs.any | theirs.by(King) | theirs.by(Queen));
        let safe = !board.by_side(side) & (!theirs.any | weak & ours.twice);

        let (diagonal, straight) =
            (attacks::bishop(king, board.occupied()), attacks::rook(king, board.occupied()));
        let by_knight = attacks::knight(king) & ours.by(Knight);
        let (by_bishop, by_rook) = (diagonal & ours.by(Bishop), straight & ours.by(Rook));
        let by_queen = (diagonal | straight) & ours.by(Queen);
        let unsafe_checks = (by_knight | by_bishop | by_rook) & !safe & !board.by_side(side);

        let flank = Bitboard(CAMP * u64::from(FLANKS[king.file().index()])).relative_to(!side);
        let flights = theirs.by(King) & !board.by_side(!side) & !ours.any;
        let pawns = board.pieces(!side, Pawn);
        let minors = board.pieces(!side, Knight) | board.pieces(!side, Bishop);
        let [left, middle, right] = Cover::of(!side, board);
        let inputs = [
            self.base[usize::from(board.pieces(side, Queen).any())],
            self.attacker[0] * ours.zone_attackers[Knight.index()],
            self.attacker[1] * ours.zone_attackers[Bishop.index()],
            self.attacker[2] * ours.zone_attackers[Rook.index()],
            self.attacker[3] * ours.zone_attackers[Queen.index()],
            self.safe_check[0] * (by_knight & safe).len().min(2),
            self.safe_check[1] * (by_bishop & safe).len().min(2),
            self.safe_check[2] * (by_rook & safe).len().min(2),
            self.safe_check[3] * (by_queen & safe).len().min(2),
            self.unsafe_check * unsafe_checks.len(),
            self.zone_attack * ours.zone_attacks,
            self.weak_square * (weak & zone).len(),
            self.flank_attack * ((ours.any & flank).len() + (ours.twice & flank).len()),
            self.flank_defence * (theirs.any & flank).len(),
            capped(&self.shield, (pawns & zone).len()),
            self.minor_defender * (minors & zone).len(),
            capped(&self.flights, flights.len()),
            self.exposure.or_zero(|&weight| weight * attacks::queen(king, pawns).len()),
            self.to_move * (side == board.side_to_move()),
            self.shelter[left.from_edge][left.shield],
            self.shelter[middle.from_edge][middle.shield],
            self.shelter[right.from_edge][right.shield],
            self.king_square.or_zero(|by_rank| capped(by_rank, advance(!side, king))[centrality(king)]),
            self.attackers.or_zero(|by_count| capped(by_count, ours.zone_attackers.iter().sum())),
            self.contact_check * (by_queen & safe & theirs.by(King)).any(),
            self.double_attack * (ours.twice & zone).len(),
            self.double_defence * (theirs.twice & zone).len(),
        ];
        tally.curve("king attack", squared, &inputs);
    }
}
