//! Running a machine term by term, for a trace.

use tabia_board::{Board, Color, PerSide};

use super::EvalMachine;
use crate::standard::StandardPlugins;
use crate::trace::{Stage, Trace};
use crate::{Part, Tally, Weight};

impl EvalMachine {
    /// Every term that the plug-ins, the piece-square tables and any network give for a position, with no cache and no
    /// recogniser.
    pub fn trace(&self, board: &Board) -> Trace {
        self.trace_except(board, |_| false)
    }

    /// For tuners: like [`trace`](Self::trace), but while none of the standard plug-ins' weights is being tuned, each
    /// of those plug-ins gives its score as one term. That is faster.
    pub fn trace_for_tuning(&self, board: &Board) -> Trace {
        let standard = self.standard.downcast_ref::<StandardPlugins>();
        self.trace_except(board, |plugin| standard.is_some_and(|standard| standard.holds_still(plugin)))
    }

    fn trace_except(&self, board: &Board, is_one_term: impl Fn(&dyn Part) -> bool) -> Trace {
        let mut trace = Trace::new();
        let record = |trace: &mut Trace,
                      stage,
                      plugin: &dyn Part,
                      scores,
                      tally: &dyn Fn(Color, &mut Trace)| {
            trace.record(stage, plugin.name(), scores, if is_one_term(plugin) { &|_, _| {} } else { tally });
        };

        if let Some(network) = &self.network {
            // The network's score belongs to neither side, so it is credited to the side that it favours.
            let (score, mover) = (network.score(board), board.side_to_move());
            trace.side = if score < 0 { !mover } else { mover };
            trace.term("network", Weight::new(score.abs(), score.abs()));
        }

        let material = &self.material_balance;
        let scores = PerSide::from_fn(|side| material.material_balance(side, board));
        record(&mut trace, Stage::Material, &**material, scores, &|side, trace| {
            material.trace_material(side, board, trace)
        });

        trace.stage = Stage::Structure;
        for (piece, square) in board.placement() {
            trace.side = piece.color();
            trace.term("piece squares", self.piece_on_square_table[(piece, square)]);
        }

        let (pawns, king, race) = (&self.analyze_pawns, &self.analyze_king, &self.analyze_race);
        let (scores, facts) = &pawns.analyze_pawns(board);
        record(&mut trace, Stage::Structure, &**pawns, *scores, &|side, trace| {
            pawns.trace_pawns(side, board, facts, trace)
        });
        let scores = PerSide::from_fn(|side| king.analyze_king(side, board, facts));
        record(&mut trace, Stage::Structure, &**king, scores, &|side, trace| {
            king.trace_king(side, board, facts, trace)
        });
        let scores = PerSide::from_fn(|side| race.analyze_race(side, board, facts));
        record(&mut trace, Stage::Structure, &**race, scores, &|side, trace| {
            race.trace_race(side, board, facts, trace)
        });

        for posn in self.posn_plugins() {
            let scores = posn.analyze_posn_of_both(board, facts);
            record(&mut trace, Stage::Position, &**posn, scores, &|side, trace| {
                posn.trace_posn(side, board, facts, trace)
            });
        }
        trace
    }
}
