//! What an evaluation knows of an ending is not lost by the pruning of captures.

use std::sync::Arc;

use tabia_board::{Board, Color, MaterialKey, PieceKind, Square};
use tabia_eval::{Evaluator, Score, from_fn};
use tabia_eval_machine::{EvalMachine, MachineEvaluator, Part, Recognizer};
use tabia_search::{Limits, Searcher};

use crate::common::{board, material};

/// Gives one material a fixed score.
struct Known(MaterialKey, Score);

impl Part for Known {}

impl Recognizer for Known {
    fn covers(&self, strong: Color, material: MaterialKey) -> bool {
        strong == Color::White && material == self.0
    }

    fn recognize(&self, _: Color, _: &Board) -> Option<Score> {
        Some(self.1)
    }
}

fn knowing(material: &str, score: i32) -> MachineEvaluator {
    let mut machine = EvalMachine::default();
    machine.recognizers.insert(0, Arc::new(Known(material.parse().unwrap(), Score::new(score))));
    MachineEvaluator::new(machine)
}

fn score(evaluator: impl Evaluator + Clone + Send + 'static, fen: &str, limits: Limits) -> i32 {
    Searcher::new(evaluator).search(board(fen), &limits).score().centipawns()
}

#[test]
fn a_promotion_that_is_taken_for_a_known_draw_is_no_lead() {
    for fen in ["7k/8/6K1/8/8/8/2B4P/8 w - - 0 1", "8/p4b2/8/8/8/1k6/8/K7 b - - 0 1"] {
        let score = score(MachineEvaluator::default(), fen, Limits::new().nodes(100_000));
        assert!(score.abs() < 50, "{fen}: {score}");
    }
}

#[test]
fn an_evaluator_with_no_hooks_keeps_the_draws_that_it_knows() {
    let evaluator = from_fn(|board: &Board| match board.by_kind(PieceKind::Pawn).any() {
        true => Score::DRAW,
        false => Score::new(3 * material(board).centipawns()),
    });
    let score = score(evaluator, "7k/8/6K1/7P/8/8/2B5/8 w - - 0 1", Limits::new().nodes(30_000));
    assert!(score.abs() < 50, "{score}");
}

/// The score for Black of `...a6`, after which White's captures are left to quiescence or a shallow search.
fn after_waiting(evaluator: MachineEvaluator, fen: &str, depth: u32) -> i32 {
    let wait = board(fen).parse_san("a6").unwrap();
    score(evaluator, fen, Limits::new().depth(depth).root_moves([wait]))
}

#[test]
fn a_sacrifice_that_reaches_an_authors_known_win_is_seen_at_every_depth() {
    // The rook takes a guarded pawn with check, and has to be taken.
    let fen = "r1b3rk/pppq2pp/4p1p1/3p4/8/4P2R/PPP2PP1/R1BQ2K1 b - - 0 1";
    for depth in 1..=4 {
        let score = after_waiting(knowing("KQRBPPPPPPvKQRRBPPPPPPP", 5000), fen, depth);
        assert!(score < -2000, "at depth {depth}: {score}");
    }
}

#[test]
fn giving_a_piece_for_the_last_pawn_is_seen_by_the_draw_scaling() {
    let mut evaluator = MachineEvaluator::default();
    let mut critical = |fen| Vec::from_iter(evaluator.critical_captures(&board(fen)));
    assert_eq!(critical("r5k1/3KP3/8/2b5/8/8/8/1RN5 b - - 0 1"), [Square::E7]);
    assert_eq!(critical("r5k1/5ppp/8/2b5/8/4P3/3K1PPP/1RN5 b - - 0 1"), []);
}
