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
        /// By what the defender's best piece is, when the leader is at most a minor piece ahead: with pawns on
        /// both wings, and on one.
        both_wings: [ByPawns; 4],
        one_wing: [ByPawns; 4],
    }
}

impl DrawScaling {
    /// The factor that leaves a score as it is. Factors are kept from 0 to twice this.
    pub const NEUTRAL: i32 = 128;

    /// The weight that applies when `leader` is ahead in a position.
    #[doc(hidden)]
    pub fn weight(&self, leader: Color, board: &Board) -> Weight {
        self.weight_for(leader, board.material_key(), Layout::of(board))
    }

    pub(crate) fn factor(&self, leader: Color, material: MaterialKey, layout: Layout) -> i16 {
        let change = self.weight_for(leader, material, layout).value().at(Phase::of(material));
        (Self::NEUTRAL + change.clamp(-Self::NEUTRAL, Self::NEUTRAL)) as i16
    }

    fn weight_for(&self, leader: Color, material: MaterialKey, layout: Layout) -> Weight {
        const MINOR: i32 = PieceKind::Bishop.exchange_value();
        let (ours, theirs) = (piece_material(leader, material), piece_material(!leader, material));
        let pawns = material.count(leader, PieceKind::Pawn).min(5);
        let one_bishop_each = Color::ALL.iter().all(|&side| material.count(side, PieceKind::Bishop) == 1);
        if pawns == 0 && ours - theirs <= MINOR {
            self.no_pawns[usize::from(ours > MINOR)]
        } else if one_bishop_each && layout.has(Layout::BISHOPS_ON_BOTH_COLOURS) {
            (if ours + theirs == 2 * MINOR { &self.opposite_bishops_alone } else { &self.opposite_bishops })
                [pawns]
        } else if ours - theirs <= MINOR && (pawns < 5 || theirs <= PieceKind::Queen.exchange_value()) {
            let has = |kind| material.count(!leader, kind) > 0;
            let best = [theirs > 0, has(PieceKind::Rook), has(PieceKind::Queen)].iter().rposition(|&has| has);
            let table =
                if layout.has(Layout::PAWNS_ON_BOTH_WINGS) { &self.both_wings } else { &self.one_wing };
            table[best.map_or(0, |best| best + 1)][pawns]
        } else {
            // Most positions are left alone, which keeps the tuner from trading the scale against every other weight.
            Weight::default()
        }
    }
}

/// What the scaling depends on, beyond the material.
#[derive(Clone, Copy)]
pub(crate) struct Layout(pub(crate) usize);

impl Layout {
    pub(crate) const COUNT: usize = 4;
    const BISHOPS_ON_BOTH_COLOURS: usize = 1;
    const PAWNS_ON_BOTH_WINGS: usize = 2;

    #[inline(always)]
    pub(crate) fn of(board: &Board) -> Self {
        const QUEENSIDE: Bitboard = Bitboard(0x0f0f_0f0f_0f0f_0f0f);
        let pawns = board.by_kind(PieceKind::Pawn);
        let on_both_wings = (pawns & QUEENSIDE).any() & (pawns & !QUEENSIDE).any();
        Self(
            usize::from(has_bishops_on_both_colours(board)) * Self::BISHOPS_ON_BOTH_COLOURS
                + usize::from(on_both_wings) * Self::PAWNS_ON_BOTH_WINGS,
        )
    }

    fn has(self, feature: usize) -> bool {
        self.0 & feature != 0
    }
}

#[inline(always)]
pub(crate) fn has_bishops_on_both_colours(board: &Board) -> bool {
    let bishops = board.by_kind(PieceKind::Bishop);
    (bishops & Bitboard::DARK).any() & (bishops & Bitboard::LIGHT).any()
}

/// What a side's pieces, without its pawns, are worth in an exchange.
pub(crate) fn piece_material(side: Color, material: MaterialKey) -> i32 {
    PieceKind::ALL[1..].iter().map(|&kind| material.count(side, kind) as i32 * kind.exchange_value()).sum()
}
