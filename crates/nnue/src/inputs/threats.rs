//! Threat inputs: which piece attacks or defends which.

use tabia_board::{Color, PieceKind, Square, tuned};

use super::contract::{Changes, Inputs};
use super::piece_squares::Mirror;
use super::threat_finder::{Finder, Man};
use crate::position::Position;

/// The [`Inputs`] that the word `threats` adds to a [`Layout`](crate::Layout): one for each piece that attacks or
/// defends another, pinned or not. The default has no mirroring.
///
/// A feature is `64 × (12 × attacker + target) + the target's square`, where a piece is its kind, and 6 more if it is
/// the other side's. The attacker's square is left out. That makes 9,216 features, which are few enough to learn from
/// as much data as a CPU can train on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Threats {
    pub(crate) mirror: Mirror,
}

impl Default for Threats {
    fn default() -> Self {
        Self { mirror: Mirror::Never }
    }
}

const MEN: usize = 2 * PieceKind::COUNT;

/// For each side, the first feature of each attacker and each target.
static FIRST_FEATURES: [[[u16; 16]; 16]; 2] = {
    let (mut table, mut pair) = ([[[0; 16]; 16]; 2], 0);
    while pair < MEN * MEN {
        let (attacker, target) = (pair / MEN, pair % MEN);
        table[0][attacker][target] = 64 * pair as u16;
        table[1][(attacker + MEN / 2) % MEN][(target + MEN / 2) % MEN] = 64 * pair as u16;
        pair += 1;
    }
    table
};

/// How one side numbers the threats.
#[derive(Clone, Copy, PartialEq)]
struct View {
    side: Color,
    /// The mask that converts a square to that side's view, by XOR.
    turn: usize,
}

impl View {
    #[inline(always)]
    fn feature(self, attacker: Man, target: Man, square: Square) -> usize {
        usize::from(FIRST_FEATURES[self.side.index()][attacker % 16][target % 16])
            + (square.index() ^ self.turn)
    }
}

impl Threats {
    pub(crate) const COUNT: usize = MEN * MEN * Square::COUNT;

    #[inline(always)]
    fn view(&self, position: &Position, side: Color) -> View {
        let flip = if self.mirror.flips(position.king(side)) { 7 } else { 0 };
        View { side, turn: Square::A1.relative_to(side).index() ^ flip }
    }
}

impl Inputs for Threats {
    fn name(&self) -> &str {
        "threats"
    }

    fn count(&self) -> usize {
        Self::COUNT
    }

    fn active(&self, position: &Position, side: Color, features: &mut Vec<usize>) {
        let view = self.view(position, side);
        tuned(
            #[inline(always)]
            || {
                Finder::new(position).all(
                    #[inline(always)]
                    |attacker, target, square| features.push(view.feature(attacker, target, square)),
                )
            },
        );
    }

    fn changes(&self, before: &Position, after: &Position, side: Color, changes: &mut Changes) -> bool {
        let (view, changed) = (self.view(after, side), before.differences(after));
        for (position, features) in [(before, &mut changes.removed), (after, &mut changes.added)] {
            let take = |attacker, target, square| features.push(view.feature(attacker, target, square));
            Finder::new(position).touching(changed, take);
        }
        view == self.view(before, side)
    }

    fn changes_of_both(
        &self,
        before: &Position,
        after: &Position,
        [white, black]: &mut [Changes; 2],
    ) -> [bool; 2] {
        tuned(
            #[inline(always)]
            || {
                let views = [self.view(after, Color::White), self.view(after, Color::Black)];
                let changed = before.differences(after);
                let lists = [
                    (before, &mut white.removed, &mut black.removed),
                    (after, &mut white.added, &mut black.added),
                ];
                for (position, white, black) in lists {
                    Finder::new(position).touching(
                        changed,
                        #[inline(always)]
                        |attacker, target, square| {
                            white.push(views[0].feature(attacker, target, square));
                            black.push(views[1].feature(attacker, target, square));
                        },
                    );
                }
                [views[0] == self.view(before, Color::White), views[1] == self.view(before, Color::Black)]
            },
        )
    }
}
