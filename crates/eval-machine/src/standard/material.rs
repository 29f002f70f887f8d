//! Material, and how the pieces' worth depends on each other.

use tabia_board::{Board, Color, PieceKind};

use super::{capped, standard_plugin};
use crate::scaling::piece_material;
use crate::trace::Trace;
use crate::{MaterialBalance, Reads, Tally, Tapered, Weight, part};

standard_plugin! {
    /// The standard material plug-in: piece values, the bishop pair and imbalances.
    StandardMaterial(MaterialTable) from material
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
        /// For each knight, bishop, rook and queen: with each own pawn above four, and against each enemy one.
        with_pawn: [Weight; 4],
        against_pawn: [Weight; 4],
        /// By the side's own pawns: the last ones matter most.
        pawn_count: [Weight; 9],
        /// By how many more minor pieces the side has.
        extra_minors: [Weight; 4],
        /// For a queen against none, by the opponent's pieces.
        lone_queen: [Weight; 7],
        /// For pieces worth a queen or more, against nothing but pawns.
        overwhelming: Weight,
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
