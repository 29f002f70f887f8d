//! Scaling down a lead in the endings where it seldom wins.

use tabia_board::{Bitboard, Board, Color, MaterialKey, PerSide, PieceKind};

use crate::balance::Balance;
use crate::winnable::Winnable;
use crate::{PawnFacts, Phase, Tapered, Weight, part};

const MINOR: i32 = PieceKind::Bishop.exchange_value();

/// Indexed by the number of the leader's pawns, from none to five or more. The leader is the side that is ahead.
type ByPawns = [Weight; 6];

part! {
    /// How much of a lead counts, by the kind of ending and by the pawns. The default counts all of it everywhere.
    ///
    /// Each weight is added to [`NEUTRAL`](Self::NEUTRAL), and the score is multiplied by that over `NEUTRAL`.
    #[derive(Clone, Debug, Default, PartialEq, Eq)]
    pub struct DrawScaling {
        /// The leader has no pawns and is at most a minor piece ahead: with at most a minor piece in all, and with
        /// more.
        no_pawns: [Weight; 2],
        opposite_bishops_alone: ByPawns,
        opposite_bishops: ByPawns,
        /// For a leader that is at most a minor piece ahead, with pawns on both wings and on one wing. Both tables are
        /// indexed by the defender's best piece: none, a minor piece, a rook or a queen.
        both_wings: [ByPawns; 4],
        one_wing: [ByPawns; 4],
        /// These two are added to whichever weight above applies, when the leader is at most a rook ahead.
        winnable: Winnable,
        balance: Balance,
    }
}

impl DrawScaling {
    /// The factor that leaves a score as it is. Factors are clamped between 0 and twice this.
    pub const NEUTRAL: i32 = 128;

    /// For tuners: the weights that are summed when `leader` is ahead in a position.
    pub fn weights(&self, leader: Color, board: &Board) -> impl Iterator<Item = Weight> {
        let (material, by_pawns) =
            (board.material_key(), self.winnable.weights(leader, board, &PawnFacts::new(board)));
        let added = by_pawns.into_iter().chain(self.balance.weights(leader, material));
        let added = added.filter(move |_| needs_pawns(leader, material));
        added.chain([self.weight_for(leader, material, Layout::of(board))])
    }

    /// What the pawn structure adds to the draw scaling, indexed by the side that is ahead.
    pub(crate) fn by_pawns(&self, board: &Board) -> PerSide<Tapered> {
        let facts = PawnFacts::new(board);
        PerSide::from_fn(|leader| {
            self.winnable.weights(leader, board, &facts).iter().map(|weight| weight.value()).sum()
        })
    }

    /// What the material adds to the draw scaling when `leader` is ahead, indexed by `Layout`.
    pub(crate) fn by_material(&self, leader: Color, material: MaterialKey) -> [Scale; Layout::COUNT] {
        let phase = Phase::of(material);
        let shares = [phase.get(), Phase::MIDDLEGAME.get() - phase.get()];
        let shares = shares.map(|share| share * u8::from(needs_pawns(leader, material)));
        let by_balance =
            blend(self.balance.weights(leader, material).map(Weight::value).into_iter().sum(), shares);
        std::array::from_fn(|layout| {
            let by_ending =
                self.weight_for(leader, material, Layout(layout)).value().at(phase).clamp(-1000, 1000);
            let change = i64::from(by_ending) * i64::from(Phase::MIDDLEGAME.get()) + by_balance;
            Scale { change: change.clamp(i16::MIN.into(), i16::MAX.into()) as i16, shares }
        })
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

/// Whether the leader needs its pawns to win. When it is more than a rook ahead, its pieces can win by themselves.
fn needs_pawns(leader: Color, material: MaterialKey) -> bool {
    piece_material(leader, material) - piece_material(!leader, material) <= PieceKind::Rook.exchange_value()
}

/// The part of one leader's draw scaling that depends on the material.
#[derive(Clone, Copy, Default)]
pub(crate) struct Scale {
    /// What is added to `NEUTRAL`.
    change: i16,
    /// How much the middlegame and endgame values from the pawn structure count, in 24ths.
    shares: [u8; 2],
}

impl Scale {
    /// The factor that leaves a score as it is. Its unit is small enough that tapering needs no rounding.
    pub(crate) const NEUTRAL: i64 = DrawScaling::NEUTRAL as i64 * Phase::MIDDLEGAME.get() as i64;

    #[inline(always)]
    pub(crate) fn factor(self, by_pawns: Tapered) -> i64 {
        let change = i64::from(self.change) + blend(by_pawns, self.shares);
        Self::NEUTRAL + change.clamp(-Self::NEUTRAL, Self::NEUTRAL)
    }
}

#[inline(always)]
fn blend(value: Tapered, [middlegame, endgame]: [u8; 2]) -> i64 {
    i64::from(value.middlegame()) * i64::from(middlegame) + i64::from(value.endgame()) * i64::from(endgame)
}

/// What the draw scaling depends on besides the material, as flags: bishops on both colours, and pawns on both wings.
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
