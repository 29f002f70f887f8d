//! Scaling down a lead in the endings where it seldom wins.

use tabia_board::{Bitboard, Board, Color, MaterialKey, PerSide, PieceKind};

use crate::winnable::Winnable;
use crate::{PawnFacts, Phase, Tapered, Weight, part};

const MINOR: i32 = PieceKind::Bishop.exchange_value();

/// By the leader's pawns: none to five or more.
type ByPawns = [Weight; 6];

part! {
    /// How much of a lead counts, by the kind of ending and by the pawns. The default counts all of it everywhere.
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
        /// Added to whichever of those applies, when the leader is at most a rook ahead.
        winnable: Winnable,
    }
}

impl DrawScaling {
    /// The factor that leaves a score as it is. Factors are kept from 0 to twice this.
    pub const NEUTRAL: i32 = 128;

    /// For tuners: the weights that are summed when `leader` is ahead in a position.
    pub fn weights(&self, leader: Color, board: &Board) -> impl Iterator<Item = Weight> {
        let (material, by_pawns) =
            (board.material_key(), self.winnable.weights(leader, board, &PawnFacts::new(board)));
        let by_pawns = by_pawns.into_iter().filter(move |_| needs_pawns(leader, material));
        by_pawns.chain([self.weight_for(leader, material, Layout::of(board))])
    }

    /// What the pawns' squares add to each leader's scale.
    pub(crate) fn by_pawns(&self, board: &Board) -> PerSide<Tapered> {
        let facts = PawnFacts::new(board);
        PerSide::from_fn(|leader| {
            self.winnable.weights(leader, board, &facts).iter().map(|weight| weight.value()).sum()
        })
    }

    pub(crate) fn by_material(&self, leader: Color, material: MaterialKey, layout: Layout) -> Scale {
        let phase = Phase::of(material);
        let change = self.weight_for(leader, material, layout).value().at(phase).clamp(-1000, 1000) as i16;
        let counted = |share: u8| share * u8::from(needs_pawns(leader, material));
        Scale { change, shares: [phase.get(), Phase::MIDDLEGAME.get() - phase.get()].map(counted) }
    }

    fn weight_for(&self, leader: Color, material: MaterialKey, layout: Layout) -> Weight {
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
            Weight::default()
        }
    }
}

/// Whether one exchange can change the scale sharply: by taking one of the last pawns, or by leaving a bishop each.
pub(crate) fn is_one_exchange_from_drawish(material: MaterialKey) -> bool {
    let has_bishop_and_little_else = |side| {
        material.count(side, PieceKind::Bishop) > 0
            && piece_material(side, material) <= MINOR + PieceKind::Queen.exchange_value()
    };
    Color::ALL.into_iter().any(|side| material.count(side, PieceKind::Pawn) <= 2)
        || Color::ALL.into_iter().all(has_bishop_and_little_else)
}

/// With more than a rook in hand, the pieces can win by themselves.
fn needs_pawns(leader: Color, material: MaterialKey) -> bool {
    piece_material(leader, material) - piece_material(!leader, material) <= PieceKind::Rook.exchange_value()
}

/// What the material makes of one leader's scaling.
#[derive(Clone, Copy, Default)]
pub(crate) struct Scale {
    change: i16,
    /// How much the two values that the pawns add count, in 24ths.
    shares: [u8; 2],
}

impl Scale {
    /// The factor that leaves a score as it is. It is so fine that tapering rounds nothing off.
    pub(crate) const NEUTRAL: i64 = DrawScaling::NEUTRAL as i64 * Phase::MIDDLEGAME.get() as i64;

    #[inline(always)]
    pub(crate) fn factor(self, by_pawns: Tapered) -> i64 {
        let change = i64::from(self.change) * i64::from(Phase::MIDDLEGAME.get())
            + i64::from(by_pawns.middlegame()) * i64::from(self.shares[0])
            + i64::from(by_pawns.endgame()) * i64::from(self.shares[1]);
        Self::NEUTRAL + change.clamp(-Self::NEUTRAL, Self::NEUTRAL)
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
