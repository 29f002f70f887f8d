//! Scaling down a lead in the endings where it seldom wins.

use tabia_board::{Bitboard, Board, Color, MaterialKey, PieceKind};

use crate::{Phase, Weight, part};

/// By the leader's pawns: none to five or more.
type ByPawns = [Weight; 6];

part! {
    /// How much of a lead counts in each kind of ending. The default counts all of it everywhere.
    ///
    /// Each weight is added to [`NEUTRAL`](Self::NEUTRAL), and the score is multiplied by that over `NEUTRAL`.
    #[derive(Clone, Debug, Default, PartialEq, Eq)]
    pub struct DrawScaling {
        /// The leader has no pawns, and less than a rook, or at most a minor piece more than the defender.
        no_pawns: [Weight; 2],
        opposite_bishops_alone: ByPawns,
        opposite_bishops: ByPawns,
        /// By what the defender's best piece is, when the leader is at most a minor piece ahead.
        level_pieces: [ByPawns; 4],
    }
}

impl DrawScaling {
    /// The factor that leaves a score as it is. Factors are kept from 0 to twice this.
    pub const NEUTRAL: i32 = 128;

    /// The weight that applies when `leader` is ahead in a position.
    pub fn weight(&self, leader: Color, board: &Board) -> Weight {
        self.weight_for(leader, board.material_key(), has_bishops_on_both_colours(board))
    }

    pub(crate) fn factor(&self, leader: Color, material: MaterialKey, bishops_on_both_colours: bool) -> i32 {
        let change =
            self.weight_for(leader, material, bishops_on_both_colours).value().at(Phase::of(material));
        Self::NEUTRAL + change.clamp(-Self::NEUTRAL, Self::NEUTRAL)
    }

    fn weight_for(&self, leader: Color, material: MaterialKey, bishops_on_both_colours: bool) -> Weight {
        const MINOR: i32 = PieceKind::Bishop.exchange_value();
        let pieces = |side| -> i32 {
            PieceKind::ALL[1..]
                .iter()
                .map(|&kind| material.count(side, kind) as i32 * kind.exchange_value())
                .sum()
        };
        let (ours, theirs) = (pieces(leader), pieces(!leader));
        let pawns = material.count(leader, PieceKind::Pawn).min(5);
        let one_bishop_each = Color::ALL.iter().all(|&side| material.count(side, PieceKind::Bishop) == 1);
        if pawns == 0 && ours - theirs <= MINOR {
            self.no_pawns[usize::from(ours > MINOR)]
        } else if one_bishop_each && bishops_on_both_colours {
            (if ours + theirs == 2 * MINOR { &self.opposite_bishops_alone } else { &self.opposite_bishops })
                [pawns]
        } else if ours - theirs <= MINOR && (pawns < 5 || theirs <= PieceKind::Queen.exchange_value()) {
            let has = |kind| material.count(!leader, kind) > 0;
            let best = [theirs > 0, has(PieceKind::Rook), has(PieceKind::Queen)].iter().rposition(|&has| has);
            self.level_pieces[best.map_or(0, |best| best + 1)][pawns]
        } else {
            // Most positions are left alone, which keeps the tuner from trading the scale against every other weight.
            Weight::default()
        }
    }
}

#[inline(always)]
pub(crate) fn has_bishops_on_both_colours(board: &Board) -> bool {
    let bishops = board.by_kind(PieceKind::Bishop);
    (bishops & Bitboard::DARK).any() & (bishops & Bitboard::LIGHT).any()
}
