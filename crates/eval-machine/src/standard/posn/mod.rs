//! Everything that needs to know what the pieces attack.

mod activity;
mod control;
mod king_attack;
mod pieces;
mod space;
mod threats;

use tabia_board::{Board, Color, PerSide, tuned};

use super::standard_plugin;
use crate::trace::Trace;
use crate::{AnalyzePosn, PawnFacts, Tally, Tapered, Weight, part};
use control::Control;

standard_plugin! {
    /// The standard positional plug-in: mobility, outposts, files, bad bishops, threats, space, the
    /// support of passed pawns, tempo, and a non-linear king attack.
    StandardPosn(PosnTable)
}

part! {
    #[derive(Clone, Debug, Default)]
    pub(super) struct PosnTable {
        pieces: pieces::PieceTable,
        threats: threats::ThreatTable,
        pub(super) king_attack: king_attack::AttackTable,
        space: space::SpaceTable,
        tempo: Weight,
        activity: activity::ActivityTable,
    }
}

impl PosnTable {
    pub(super) fn variant(&self) -> Option<&str> {
        self.king_attack.is_left_out.0.then_some("StandardPosnWithoutKingAttack")
    }
}

/// A position from one side's view, once both sides' attacks are known.
struct View<'a> {
    side: Color,
    board: &'a Board,
    facts: &'a PawnFacts,
    ours: &'a Control,
    theirs: &'a Control,
}

impl StandardPosn {
    /// Scores a side's pieces one by one, and finds on the way what they attack.
    #[inline(always)]
    fn survey(&self, side: Color, board: &Board, facts: &PawnFacts, tally: &mut impl Tally) -> Control {
        self.tables[side].pieces.terms(side, board, facts, tally)
    }

    #[inline(always)]
    fn interplay(&self, view: &View<'_>, tally: &mut impl Tally) {
        let table = &self.tables[view.side];
        table.threats.terms(view, tally);
        table.king_attack.terms(view, tally);
        table.space.terms(view, tally);
        table.activity.terms(view, tally);
        tally.term("tempo", table.tempo * (view.side == view.board.side_to_move()));
    }
}

impl AnalyzePosn for StandardPosn {
    fn analyze_posn(&self, side: Color, board: &Board, facts: &PawnFacts) -> Tapered {
        self.analyze_posn_of_both(board, facts)[side]
    }

    fn analyze_posn_of_both(&self, board: &Board, facts: &PawnFacts) -> PerSide<Tapered> {
        tuned(
            #[inline(always)]
            move || {
                let (mut white_score, mut black_score) = (Tapered::ZERO, Tapered::ZERO);
                let white = &self.survey(Color::White, board, facts, &mut white_score);
                let black = &self.survey(Color::Black, board, facts, &mut black_score);
                self.interplay(
                    &View { side: Color::White, board, facts, ours: white, theirs: black },
                    &mut white_score,
                );
                self.interplay(
                    &View { side: Color::Black, board, facts, ours: black, theirs: white },
                    &mut black_score,
                );
                PerSide([white_score, black_score])
            },
        )
    }

    fn trace_posn(&self, side: Color, board: &Board, facts: &PawnFacts, trace: &mut Trace) {
        let ours = &self.survey(side, board, facts, trace);
        let theirs = &self.survey(!side, board, facts, &mut Tapered::default());
        self.interplay(&View { side, board, facts, ours, theirs }, trace);
    }
}
