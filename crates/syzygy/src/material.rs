//! The material that names a table.

use std::array;

use tabia_board::{Color, MaterialKey, PieceKind};

/// The most pieces in any table, kings included.
pub(crate) const MAX_PIECES: usize = 7;

/// One key for a material and its colour-swapped twin, since one table serves both.
#[inline]
pub(crate) fn canonical(material: MaterialKey) -> MaterialKey {
    material.max(material.mirrored())
}

/// The material with its sides in the order of the file's name: first the side with more pieces, or else with the
/// stronger ones.
pub(crate) fn as_named(material: MaterialKey) -> MaterialKey {
    let [white, black] = armies(material).map(|mut army| {
        army.reverse();
        (army.iter().sum::<usize>(), army)
    });
    if white >= black { material } else { material.mirrored() }
}

/// The number of pieces, kings included.
pub(crate) fn pieces(material: MaterialKey) -> usize {
    2 + armies(material).as_flattened().iter().sum::<usize>()
}

/// How many of each kind a side has, from pawns to queens.
type Army = [usize; 5];

fn armies(material: MaterialKey) -> [Army; 2] {
    Color::ALL.map(|side| array::from_fn(|kind| material.count(side, PieceKind::ALL[kind])))
}

/// Both sides' material, sorted so that it does not matter which side is White.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Armies([Army; 2]);

impl Armies {
    pub(crate) const KINGS: Self = Self([[0; 5]; 2]);

    pub(crate) fn of(material: MaterialKey) -> Self {
        let [white, black] = armies(material);
        Self::new(white, black)
    }

    fn new(one: Army, other: Army) -> Self {
        Self([one.max(other), one.min(other)])
    }

    pub(crate) fn after_captures(self) -> Vec<Self> {
        const PAWN: usize = PieceKind::Pawn.index();
        let without = |mut army: Army, kind: usize| {
            army[kind] = army[kind].checked_sub(1)?;
            Some(army)
        };
        let mut results = Vec::new();
        for [ours, theirs] in [self.0, [self.0[1], self.0[0]]] {
            for (victim, theirs) in (0..5).filter_map(|kind| Some((kind, without(theirs, kind)?))) {
                results.push(Self::new(ours, theirs));
                // A pawn that takes a piece may promote as it does.
                for promotion in (1..5).filter(|_| victim != PAWN) {
                    results.extend(without(ours, PAWN).map(|mut ours| {
                        ours[promotion] += 1;
                        Self::new(ours, theirs)
                    }));
                }
            }
        }
        results
    }
}
