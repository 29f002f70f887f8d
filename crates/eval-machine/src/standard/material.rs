//! Material, and how the pieces' worth depends on each other.

use tabia_board::{Board, Color, PieceKind};

use super::{capped, standard_plugin};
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
        /// For each knight, bishop, rook and queen, by all the pawns on the board in twos.
        among_pawns: [[Weight; 9]; 4],
        /// By the side's own pawns: the last ones matter most.
        pawn_count: [Weight; 9],
        /// By how many more minor pieces the side has.
        extra_minors: [Weight; 4],
        /// For a queen against none, by the opponent's pieces.
        lone_queen: [Weight; 7],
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

        let pawns = count(PieceKind::Pawn) + material.count(!side, PieceKind::Pawn);
        for (&kind, by_pawns) in PieceKind::ALL[1..].iter().zip(&table.among_pawns) {
            tally.term("imbalance", capped(by_pawns, pawns / 2) * count(kind));
        }
        tally.term("imbalance", capped(&table.pawn_count, count(PieceKind::Pawn)));
        tally.term("imbalance", table.second_knight * (count(PieceKind::Knight) > 1));
        tally.term("imbalance", table.second_rook * (count(PieceKind::Rook) > 1));
        tally.term("imbalance", table.second_queen * (count(PieceKind::Queen) > 1));
        tally.term("imbalance", capped(&table.extra_minors, minors(side).saturating_sub(minors(!side))));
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
