//! Running a machine term by term, for a trace.

use tabia_board::{Board, PerSide};

use super::EvalMachine;
use crate::trace::{Stage, Trace};
use crate::{Part, Tally, Weight};

impl EvalMachine {
    /// Every term that the plug-ins, the piece-square tables and any network give for a position, with no cache and no
    /// recogniser.
    pub fn trace(&self, board: &Board) -> Trace {
        let mut trace = Trace::new();

        if let Some(network) = &self.network {
            // The network's score belongs to neither side, so it is credited to the side that it favours.
            let (score, mover) = (network.score(board), board.side_to_move());
            trace.side = if score < 0 { !mover } else { mover };
            trace.term("network", Weight::new(score.abs(), score.abs()));
        }

        let material = &self.material_balance;
        let scores = PerSide::from_fn(|side| material.material_balance(side, board));
        trace.record(Stage::Material, material.name(), scores, |side, trace| {
            material.trace_material(side, board, trace)
        });

        trace.stage = Stage::Structure;
        for (piece, square) in board.placement() {
            trace.side = piece.color();
            trace.term("piece squares", self.piece_on_square_table[(piece, square)]);
        }

        let (pawns, king, race) = (&self.analyze_pawns, &self.analyze_king, &self.analyze_race);
        let (scores, facts) = &pawns.analyze_pawns(board);
        trace.record(Stage::Structure, pawns.name(), *scores, |side, trace| {
            pawns.trace_pawns(side, board, facts, trace)
        });
        let scores = PerSide::from_fn(|side| king.analyze_king(side, board, facts));
        trace.record(Stage::Structure, king.name(), scores, |side, trace| {
            king.trace_king(side, board, facts, trace)
        });
        let scores = PerSide::from_fn(|side| race.analyze_race(side, board, facts));
        trace.record(Stage::Structure, race.name(), scores, |side, trace| {
            race.trace_race(side, board, facts, trace)
        });

        for posn in self.posn_plugins() {
            let scores = posn.analyze_posn_of_both(board, facts);
            trace.record(Stage::Position, posn.name(), scores, |side, trace| {
                posn.trace_posn(side, board, facts, trace)
            });
        }
        trace
    }
}
