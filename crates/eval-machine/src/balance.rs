//! How the balance of material changes the worth of a lead.

use tabia_board::{Color, MaterialKey, PieceKind};

use crate::{Weight, part};

part! {
    /// Changes to the draw scaling, by the material. A level middlegame has no entry in any table, which keeps the
    /// tuner from trading the scale against every other weight.
    #[derive(Clone, Debug, Default, PartialEq, Eq)]
    pub(crate) struct Balance {
        /// By the kinds of piece that the leader has, and then the defender. Each index has a bit for a knight, a
        /// bishop, a rook and a queen.
        pieces: [[Weight; 16]; 16],
        /// By the number of the leader's pawns, and then the defender's.
        pawns: [[Weight; 9]; 9],
        /// By whether the leader has a queen, and then by its lead in material, from -5 pawns to 5. A side that is
        /// behind in material leads only by its position, which may not last.
        lead: [[Weight; 11]; 2],
    }
}

impl Balance {
    pub(crate) fn weights(&self, leader: Color, material: MaterialKey) -> [Weight; 3] {
        const IN_PAWNS: [usize; 5] = [1, 3, 3, 5, 9];
        let counts = |side| PieceKind::ALL.map(|kind| material.count(side, kind));
        let sides = [counts(leader), counts(!leader)];
        let kinds = sides.map(|counts| counts[1..5].iter().rfold(0, |bits, &count| 2 * bits + count.min(1)));
        let pawns = sides.map(|counts| counts[PieceKind::Pawn.index()].min(8));
        let [ours, theirs]: [usize; 2] =
            sides.map(|counts| counts.iter().zip(IN_PAWNS).map(|(count, value)| count * value).sum());
        let lead = (ours + 5).saturating_sub(theirs).min(10);
        [
            self.pieces[kinds[0]][kinds[1]] * (kinds != [15; 2]),
            self.pawns[pawns[0]][pawns[1]] * pawns.iter().any(|&count| count < 7),
            self.lead[kinds[0] / 8][lead] * (ours != theirs),
        ]
    }
}
