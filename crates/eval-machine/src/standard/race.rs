//! Passed pawns against the pieces that would stop them.

use tabia_board::{Board, Color, PieceKind};

use super::specialists::Specialist;
use super::{advance, distance, outruns_king, standard_plugin};
use crate::{AnalyzeRace, Part, PawnFacts, Stamp, Tally, Tapered, Terms, Weight, part};

standard_plugin! {
    /// The standard race plug-in: unstoppable passed pawns, the kings' distances from them, and free paths.
    StandardRace(RaceTable)
}

type ByRank = [Weight; 8];

part! {
    #[derive(Clone, Debug, Default)]
    pub(super) struct RaceTable {
        /// By the pawn's rank, then by the king's distance from the square ahead of it.
        own_king: [[Weight; 8]; 8],
        enemy_king: [[Weight; 8]; 8],
        blockaded: ByRank,
        free_path: ByRank,
        /// The enemy king is outside the pawn's square, by whether that side has pieces to stop it with.
        outruns_king: [ByRank; 2],
        /// By the rank, then by the enemy piece that stands in its way: knight to king.
        blockader: [[Weight; 5]; 8],
        pub(super) specialist: Specialist,
    }
}

impl RaceTable {
    pub(super) fn variant(&self) -> Option<&str> {
        self.specialist.part().map(Part::name)
    }
}

/// A race plug-in that scores zero, for roots that are far from any pawn race.
pub(super) struct NoRace;

impl Part for NoRace {
    fn stamp(&self) -> Option<Stamp> {
        Some(Stamp::default().with_name(self.name()))
    }
}

impl AnalyzeRace for NoRace {
    fn analyze_race(&self, _: Color, _: &Board, _: &PawnFacts) -> Tapered {
        Tapered::ZERO
    }
}

impl Terms for StandardRace {
    #[inline(always)]
    fn terms(&self, side: Color, board: &Board, facts: &PawnFacts, tally: &mut impl Tally) {
        let table = &self.tables[side];
        for pawn in facts.passed[side] {
            let (rank, path) = (advance(side, pawn), pawn.bitboard().ahead(side));
            let Some(stop) = pawn.bitboard().forward(side).first() else { continue };
            let is_free = (path & board.occupied()).is_empty();
            tally.term("kings to passed pawns", table.own_king[rank][distance(stop, board.king(side))]);
            tally.term("kings to passed pawns", table.enemy_king[rank][distance(stop, board.king(!side))]);
            let is_blockaded = board.by_side(!side).contains(stop);
            let blockader = board.kind_on(stop).map_or(0, |kind| kind.index().saturating_sub(1));
            tally.term("free paths", table.blockaded[rank] * is_blockaded);
            tally.term("free paths", table.blockader[rank][blockader] * is_blockaded);
            tally.term("free paths", table.free_path[rank] * is_free);

            let has_pieces = (board.by_side(!side) & !board.by_kind(PieceKind::Pawn)).several();
            let weight = table.outruns_king[usize::from(has_pieces)][rank];
            tally.term("unstoppable pawns", weight * (is_free & outruns_king(side, board, pawn)));
        }
        table.specialist.terms(side, board, facts, tally);
    }
}
