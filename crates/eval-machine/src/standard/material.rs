//! Material, and how the pieces' worth depends on each other.

use tabia_board::{Board, Color, PieceKind};

use super::{capped, standard_plugin};
use crate::scaling::piece_material;
use crate::trace::Trace;
use crate::{MaterialBalance, Reads, Tally, Tapered, Weight, part};

standard_plugin! {
    /// The standard material plug-in: piece values, the bishop pair and imbalances.
    StandardMaterial(MaterialTable)
}

part! {
    #[derive(Clone, Debug, Default)]
    pub(super) struct MaterialTable {
        /// Pawn to queen.
        value: [Weight; 5],
        bishop_pair: Weight,
        /// A second knight, rook or queen does much the same job as the first.
        second_knight: Weight,
        second_rook: Weight,
        second_queen: Weight,
        /// For each knight, bishop, rook and queen: multiplied by the side's own pawns less four, and by the enemy's
        /// pawns less four.
        with_pawn: [Weight; 4],
        against_pawn: [Weight; 4],
        /// By the number of the side's own pawns, since the last few matter most.
        pawn_count: [Weight; 9],
        /// By how many more minor pieces the side has.
        extra_minors: [Weight; 4],
        /// For having more queens than the opponent, by the number of the opponent's minor pieces and rooks.
        lone_queen: [Weight; 7],
        /// For pieces worth a queen or more, against nothing but pawns.
        overwhelming: Weight,
        /// By the side's lead in queens (-1 to 1), then in rooks (-2 to 2), then in minor pieces (-3 to 3).
        exchanges: [[[Weight; 7]; 5]; 3],
        /// By the side's minor pieces and then the opponent's, each as three times its knights plus its bishops.
        minors: [[Weight; 9]; 9],
        /// By whether the side's pieces are worth less than the opponent's, the same or more, then by its lead in
        /// pawns.
        extra_pawns: [[Weight; 6]; 3],
    }
}

impl StandardMaterial {
    fn terms(&self, side: Color, board: &Board, tally: &mut impl Tally) {
        let (table, material) = (&self.tables[side], board.material_key());
        let count = |kind| material.count(side, kind);
        let minors = |side| material.count(side, PieceKind::Knight) + material.count(side, PieceKind::Bishop);
        for (kind, value) in PieceKind::ALL.into_iter().zip(table.value) {
            tally.term("material", value * count(kind));
        }
        tally.term("bishop pair", table.bishop_pair * (count(PieceKind::Bishop) > 1));

        for (owner, weights) in [(side, table.with_pawn), (!side, table.against_pawn)] {
            let pawns = material.count(owner, PieceKind::Pawn) as i32 - 4;
            for (&kind, weight) in PieceKind::ALL[1..].iter().zip(weights) {
                tally.term("imbalance", weight * (pawns * count(kind) as i32));
            }
        }
        tally.term("imbalance", capped(&table.pawn_count, count(PieceKind::Pawn)));
        tally.term("imbalance", table.second_knight * (count(PieceKind::Knight) > 1));
        tally.term("imbalance", table.second_rook * (count(PieceKind::Rook) > 1));
        tally.term("imbalance", table.second_queen * (count(PieceKind::Queen) > 1));
        tally.term("imbalance", capped(&table.extra_minors, minors(side).saturating_sub(minors(!side))));
        let pieces = |side| piece_material(side, material);
        tally.term(
            "imbalance",
            table.overwhelming * (pieces(!side) == 0 && pieces(side) >= PieceKind::Queen.exchange_value()),
        );
        let lead = |kind| count(kind) as i32 - material.count(!side, kind) as i32;
        let within = |lead: i32, most: i32| (lead.clamp(-most, most) + most) as usize;
        let by_minors = table.exchanges[within(lead(PieceKind::Queen), 1)][within(lead(PieceKind::Rook), 2)];
        tally.term("imbalance", by_minors[within(lead(PieceKind::Knight) + lead(PieceKind::Bishop), 3)]);
        let mix = |side| {
            3 * material.count(side, PieceKind::Knight).min(2)
                + material.count(side, PieceKind::Bishop).min(2)
        };
        tally.term("imbalance", table.minors[mix(side)][mix(!side)]);
        let by_pawns = &table.extra_pawns[within(pieces(side) - pieces(!side), 1)];
        tally.term("imbalance", capped(by_pawns, lead(PieceKind::Pawn).max(0) as usize));
        if count(PieceKind::Queen) > material.count(!side, PieceKind::Queen) {
            tally.term(
                "imbalance",
                capped(&table.lone_queen, minors(!side) + material.count(!side, PieceKind::Rook)),
            );
        }
    }
}

impl MaterialBalance for StandardMaterial {
    fn material_balance(&self, side: Color, board: &Board) -> Tapered {
        let mut sum = Tapered::ZERO;
        self.terms(side, board, &mut sum);
        sum
    }

    fn reads(&self) -> Reads {
        Reads::MATERIAL
    }

    fn trace_material(&self, side: Color, board: &Board, trace: &mut Trace) {
        self.terms(side, board, trace);
    }
}
