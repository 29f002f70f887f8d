//! Specialists: extra terms that the oracle adds to the race plug-in for one kind of ending.

use tabia_board::PieceKind::{Bishop, Pawn, Rook};
use tabia_board::{Bitboard, Board, Color, Rank, attacks};
use tabia_eval::Stamp;

use super::{advance, capped, moves_to_promote, outruns_king};
use crate::winnable::file_span;
use crate::{Part, PawnFacts, Tally, Weight, part};

type ByRank = [Weight; 8];

part! {
    #[derive(Clone, Debug, Default)]
    pub(super) struct Specialists {
        pub(super) pawn_ending: PawnEnding,
        pub(super) rook_ending: RookEnding,
        pub(super) opposite_bishops: OppositeBishops,
    }
}

/// The specialist that the oracle chose. The oracle lists its weights, so a race plug-in does not.
#[derive(Clone, Debug, Default)]
pub(super) enum Specialist {
    #[default]
    None,
    PawnEnding(Box<PawnEnding>),
    RookEnding(Box<RookEnding>),
    OppositeBishops(Box<OppositeBishops>),
}

impl Specialist {
    pub(super) fn part(&self) -> Option<&dyn Part> {
        match self {
            Self::None => None,
            Self::PawnEnding(table) => Some(table),
            Self::RookEnding(table) => Some(table),
            Self::OppositeBishops(table) => Some(table),
        }
    }

    #[inline(always)]
    pub(super) fn terms(&self, side: Color, board: &Board, facts: &PawnFacts, tally: &mut impl Tally) {
        match self {
            Self::None => {}
            Self::PawnEnding(table) => table.terms(side, board, facts, tally),
            Self::RookEnding(table) => table.terms(side, board, facts, tally),
            Self::OppositeBishops(table) => table.terms(side, board, facts, tally),
        }
    }
}

impl Part for Specialist {
    fn stamp(&self) -> Option<Stamp> {
        self.part().map_or(Some(Stamp::default()), Part::stamp)
    }
}

part! {
    #[derive(Clone, Debug, Default)]
    pub(super) struct PawnEnding {
        /// For having the opposition: direct, and distant or diagonal.
        opposition: [Weight; 2],
        /// By the number of safe pawn moves, which can be used as tempo moves.
        spare_moves: [Weight; 4],
        /// By the plies by which an unstoppable pawn promotes before any of the enemy's.
        first_to_promote: [Weight; 6],
        /// By the ranks that the king is ahead of its foremost pawn.
        king_ahead: [Weight; 3],
    }
}

impl PawnEnding {
    #[inline(always)]
    fn terms(&self, side: Color, board: &Board, facts: &PawnFacts, tally: &mut impl Tally) {
        // These terms do not apply after a promotion.
        if (board.occupied() ^ board.by_kind(Pawn)).len() > 2 {
            return;
        }
        let (king, enemy, pawns) = (board.king(side), board.king(!side), board.pieces(side, Pawn));
        let files = king.file().index().abs_diff(enemy.file().index());
        let ranks = king.rank().index().abs_diff(enemy.rank().index());
        let has_opposition = side != board.side_to_move() && (files | ranks) % 2 == 0;
        tally.term("opposition", self.opposition[usize::from(files + ranks > 2)] * has_opposition);
        let steps = pawns.forward(side) & !board.occupied() & !facts.attacks[!side];
        tally.term("spare moves", capped(&self.spare_moves, steps.len()));
        let foremost = pawns.relative_to(side).last().map_or(7, |pawn| pawn.rank().index());
        tally.term("king to pawns", capped(&self.king_ahead, advance(side, king).saturating_sub(foremost)));

        let plies = |side| {
            let runners = facts.passed[side].into_iter().filter(|&pawn| outruns_king(side, board, pawn));
            let moves = runners.map(|pawn| moves_to_promote(side, pawn)).min();
            moves.map_or(usize::MAX, |moves| 2 * moves + usize::from(side != board.side_to_move()))
        };
        tally.term(
            "unstoppable pawns",
            capped(&self.first_to_promote, plies(!side).saturating_sub(plies(side))),
        );
    }
}

part! {
    #[derive(Clone, Debug, Default)]
    pub(super) struct RookEnding {
        /// For a passed pawn: the enemy king is in its way, or beside its way.
        king_in_front: ByRank,
        /// For a passed pawn: a rook holds a file between the pawn and the enemy king.
        king_cut_off: ByRank,
        /// For a passed pawn: the side's own rook is in its way.
        rook_in_front: ByRank,
        /// A rook on the seventh rank keeps the enemy king on the eighth.
        king_confined: Weight,
    }
}

impl RookEnding {
    #[inline(always)]
    fn terms(&self, side: Color, board: &Board, facts: &PawnFacts, tally: &mut impl Tally) {
        let (rooks, enemy) = (board.pieces(side, Rook), board.king(!side));
        let rook_files = (rooks | rooks.ahead(Color::Black)).0 as u8;
        for pawn in facts.passed[side] {
            let (rank, path) = (advance(side, pawn), pawn.bitboard().ahead(side));
            let (one, other) = (pawn.file().index(), enemy.file().index());
            let between = ((1 << one.max(other)) - 1) & (!1 << one.min(other));
            let is_in_front = (path | path.east() | path.west()).contains(enemy);
            tally.term("rook ending", self.king_in_front[rank] * is_in_front);
            tally.term("rook ending", self.king_cut_off[rank] * (rook_files & between != 0));
            tally.term("rook ending", self.rook_in_front[rank] * (path & rooks).any());
        }
        let on_seventh = rooks & Rank::Seventh.relative_to(side).bitboard();
        tally.term("rook ending", self.king_confined * (on_seventh.any() && advance(side, enemy) == 7));
    }
}

part! {
    #[derive(Clone, Debug, Default)]
    pub(super) struct OppositeBishops {
        /// For a passed pawn: the enemy bishop covers its path.
        path_covered: ByRank,
        /// For a passed pawn: the enemy king stands in its path, on a colour from which the side's bishop can never
        /// drive it off.
        firm_blockade: ByRank,
        /// By the files that the passed pawns are spread over: one bishop cannot stop two that are far apart.
        spread: [Weight; 9],
    }
}

impl OppositeBishops {
    #[inline(always)]
    fn terms(&self, side: Color, board: &Board, facts: &PawnFacts, tally: &mut impl Tally) {
        let bishops = board.pieces(!side, Bishop);
        let covered =
            bishops.into_iter().fold(bishops, |all, bishop| all | attacks::bishop(bishop, board.occupied()));
        let enemy = board.king(!side);
        let colour = if Bitboard::DARK.contains(enemy) { Bitboard::DARK } else { Bitboard::LIGHT };
        let is_firm = (board.pieces(side, Bishop) & colour).is_empty();
        for pawn in facts.passed[side] {
            let (rank, path) = (advance(side, pawn), pawn.bitboard().ahead(side));
            tally.term("opposite bishops", self.path_covered[rank] * (path & covered).any());
            tally.term("opposite bishops", self.firm_blockade[rank] * (is_firm && path.contains(enemy)));
        }
        tally.term("opposite bishops", self.spread[file_span(facts.passed[side])]);
    }
}
