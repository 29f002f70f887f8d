//! Choosing which terms to leave out because the root's material makes them irrelevant. Leaving them out saves time.

use tabia_board::{Board, Color, PieceKind};

use crate::{PawnFacts, Phase, Weight, part};

part! {
    /// Thresholds of phase, each stored as a weight's middlegame value. A threshold of zero leaves nothing out.
    #[derive(Clone, Debug, Default)]
    pub(super) struct Choice {
        /// With no queens, a king attack needs at least this phase.
        king_attack: Weight,
        /// While each side has a queen, a rook and no passed pawn, races are scored only once the phase has fallen by
        /// this much.
        races: Weight,
    }
}

/// Which terms a root gets.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Chosen {
    pub(super) king_attack: bool,
    pub(super) races: bool,
}

impl Chosen {
    pub(super) const ALL: Self = Self { king_attack: true, races: true };

    pub(super) fn reasons(self) -> impl Iterator<Item = &'static str> {
        let left_out = [
            (self.king_attack, "Too few pieces remain for a king attack, so it is left out."),
            (self.races, "Queens and rooks are on and no pawn is passed, so races are left out."),
        ];
        left_out.into_iter().filter_map(|(is_in, reason)| (!is_in).then_some(reason))
    }
}

impl Choice {
    pub(super) fn of(&self, root: &Board) -> Chosen {
        let phase = i32::from(Phase::of(root.material_key()).get());
        let passed = PawnFacts::new(root).passed;
        let is_far_from_a_race = |side: Color| {
            root.pieces(side, PieceKind::Queen).any()
                && root.pieces(side, PieceKind::Rook).any()
                && passed[side].is_empty()
        };
        Chosen {
            king_attack: root.by_kind(PieceKind::Queen).any()
                || phase >= self.king_attack.value().middlegame(),
            races: !Color::ALL.into_iter().all(is_far_from_a_race)
                || i32::from(Phase::MIDDLEGAME.get()) - phase >= self.races.value().middlegame(),
        }
    }
}
