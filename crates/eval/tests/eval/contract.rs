use std::collections::HashSet;

use tabia_board::{Board, Move};
use tabia_eval::{Estimate, Evaluator, Score, Stamp, Step, from_fn};

#[test]
fn a_step_lists_the_pieces_that_turn_one_board_into_the_other() {
    for fen in [
        "r3k2r/1P6/8/3pP3/8/8/8/R3K2R w KQkq d6 0 2",
        "r3k2r/8/8/8/3pP3/8/1p6/R3K2R b KQkq e3 0 2",
        // Castling in which the king stays, and in which it changes places with the rook.
        "4k3/8/8/8/8/8/8/6KR w H - 0 1",
        "4k3/8/8/8/8/8/8/5KR1 w G - 0 1",
    ] {
        let before: Board = fen.parse().unwrap();
        let children = before.legal_moves().into_iter().map(|mv| (Some(mv), before.play_unchecked(mv)));
        for (mv, after) in children.chain([(None, before.play_null().unwrap())]) {
            let step = Step::new(&before, mv, &after);
            let mut pieces: HashSet<_> = before.placement().collect();
            assert!(step.removed().iter().flatten().all(|piece| pieces.remove(piece)), "{fen} {mv:?}");
            assert!(step.added().into_iter().flatten().all(|piece| pieces.insert(piece)), "{fen} {mv:?}");
            assert_eq!(pieces, after.placement().collect(), "{fen} {mv:?}");
        }
    }
}

#[test]
fn the_default_hooks_are_exact_and_prune_nothing() {
    let (mut evaluator, board) = (from_fn(|_| Score::new(500)), Board::start());
    assert_eq!(evaluator.estimate(&board, Score::DRAW, Score::new(1)), Estimate::Exact(Score::new(500)));
    assert_eq!(evaluator.ceiling_after(&board, board.legal_moves()[0]), Score::INFINITY);
}

#[derive(Default)]
struct Recorder(Vec<&'static str>);

impl Evaluator for Recorder {
    fn evaluate(&mut self, _: &Board) -> Score {
        self.0.push("evaluate");
        Score::DRAW
    }

    fn prepare(&mut self, _: &Board) -> Stamp {
        self.0.push("prepare");
        Stamp::default()
    }

    fn push(&mut self, _: &Step<'_>) {
        self.0.push("push");
    }

    fn pop(&mut self) {
        self.0.push("pop");
    }

    fn estimate(&mut self, _: &Board, _: Score, _: Score) -> Estimate {
        self.0.push("estimate");
        Estimate::Exact(Score::DRAW)
    }

    fn ceiling_after(&mut self, _: &Board, _: Move) -> Score {
        self.0.push("ceiling");
        Score::DRAW
    }

    fn search_scale(&mut self) -> u16 {
        self.0.push("scale");
        100
    }
}

#[test]
fn boxes_and_references_forward_every_hook() {
    fn call_each(mut evaluator: impl Evaluator) {
        let board = Board::start();
        evaluator.prepare(&board);
        evaluator.evaluate(&board);
        evaluator.estimate(&board, Score::DRAW, Score::INFINITY);
        evaluator.ceiling_after(&board, board.legal_moves()[0]);
        evaluator.push(&Step::new(&board, None, &board.play_null().unwrap()));
        evaluator.pop();
        evaluator.search_scale();
    }
    let mut recorder = Recorder::default();
    call_each(Box::new(&mut recorder) as Box<dyn Evaluator>);
    assert_eq!(recorder.0, ["prepare", "evaluate", "estimate", "ceiling", "push", "pop", "scale"]);
}
