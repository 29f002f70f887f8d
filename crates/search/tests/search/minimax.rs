//! The search against a reference with no table, no ordering and no windows above the leaves.

use std::cmp::Reverse;

use tabia_board::{Board, Move, MoveSet, PerSide};
use tabia_eval::{Evaluator, Score, from_fn};
use tabia_eval_machine::{EvalMachine, MachineEvaluator};
use tabia_search::{Heuristics, Limits, Searcher};

use crate::common::{MIDDLEGAME, ROOK_ENDING, START, assert_sound, board, noisy_material, random_positions};

struct Reference<E> {
    evaluator: E,
    has_quiescence: bool,
    /// The keys from the root's child down to the present position.
    line: Vec<u64>,
}

impl<E: Evaluator> Reference<E> {
    fn after(&mut self, board: &Board, mv: Move, search: impl FnOnce(&mut Self, &Board) -> Score) -> Score {
        let child = board.play_unchecked(mv);
        let is_draw = self.line.contains(&child.key()) || child.halfmove_clock() >= 100;
        self.line.push(child.key());
        let score = if child.is_checkmate() {
            Score::mate_in(self.line.len())
        } else if is_draw || child.has_insufficient_material() {
            Score::DRAW
        } else {
            -search(self, &child)
        };
        self.line.pop();
        score
    }

    fn minimax(&mut self, board: &Board, depth: u32) -> Score {
        match depth {
            0 if self.has_quiescence => self.quiesce(board, -Score::INFINITY, Score::INFINITY),
            0 if board.count_moves() > 0 => self.evaluator.evaluate(board),
            _ => self.move_scores(board, depth).into_iter().max().unwrap_or(Score::DRAW),
        }
    }

    fn move_scores(&mut self, board: &Board, depth: u32) -> Vec<Score> {
        let score = |mv| self.after(board, mv, |this, child| this.minimax(child, depth - 1));
        board.legal_moves().into_iter().map(score).collect()
    }

    /// Without alpha-beta and the best victims first, this would not end in a test's time.
    fn quiesce(&mut self, board: &Board, mut alpha: Score, beta: Score) -> Score {
        let mut moves = board.moves(if board.in_check() { MoveSet::All } else { MoveSet::Noisy });
        moves.sort_by_key(|&mv| {
            (Reverse(board.captured(mv)), board.piece_on(mv.from()).map(|piece| piece.kind()))
        });
        if !board.in_check() {
            alpha = alpha.max(self.evaluator.evaluate(board));
        }
        for mv in moves {
            if alpha < beta {
                alpha = alpha.max(self.after(board, mv, |this, child| this.quiesce(child, -beta, -alpha)));
            }
        }
        alpha
    }
}

/// Compares the best score, then the three best, at each depth up to the one given.
fn assert_minimax(evaluator: impl Evaluator + Clone, heuristics: Heuristics, cases: &[(Board, u32)]) {
    let mut searcher = Searcher::new(evaluator.clone());
    searcher.set_heuristics(heuristics);
    let has_quiescence = heuristics.contains(Heuristics::QUIESCENCE);
    let mut reference = Reference { evaluator, has_quiescence, line: Vec::new() };
    for (root, deepest) in cases {
        reference.evaluator.prepare(root);
        for depth in 1..=*deepest {
            let mut expected = reference.move_scores(root, depth);
            expected.sort_by_key(|&score| Reverse(score));
            for lines in [1, 3] {
                let report = searcher.search(root, &Limits::new().depth(depth).multi_pv(lines));
                assert_sound(root, &report);
                let found: Vec<Score> = report.lines.iter().map(|line| line.score).collect();
                assert_eq!(found, expected[..lines.min(expected.len())], "depth {depth} in {root}");
            }
        }
    }
}

fn random_cases(root: &str, count: usize, depth: u32) -> Vec<(Board, u32)> {
    random_positions(root, count, 30).into_iter().map(|board| (board, depth)).collect()
}

/// Mates, stalemates, promotions, the fifty-move rule, dead material and repetition, all within reach.
fn endings() -> [(Board, u32); 6] {
    [
        ("7k/8/5K2/8/8/8/8/R7 w - - 0 1", 4),
        ("7k/5K2/8/6Q1/8/8/8/8 w - - 0 1", 3),
        ("8/5P1k/5K2/8/8/8/8/8 w - - 0 1", 5),
        ("4k3/8/8/8/8/8/P7/R3K3 b Q - 97 90", 4),
        ("4k3/8/8/3p4/8/4N3/8/4K3 w - - 0 1", 5),
        ("k7/8/8/p7/P7/8/8/7K w - - 0 1", 7),
    ]
    .map(|(fen, depth)| (board(fen), depth))
}

#[test]
fn with_no_heuristics_the_search_is_minimax() {
    for cases in [&endings()[..], &random_cases(MIDDLEGAME, 4, 3), &random_cases(ROOK_ENDING, 12, 4)] {
        assert_minimax(from_fn(noisy_material), Heuristics::empty(), cases);
    }
}

#[test]
fn with_no_heuristics_a_stalemate_at_the_full_depth_is_a_draw() {
    let root = board("7k/5K2/8/6Q1/8/8/8/8 w - - 0 1");
    let mut searcher = Searcher::new(from_fn(noisy_material));
    searcher.set_heuristics(Heuristics::empty());
    let limits = Limits::new().depth(1).root_moves([root.parse_san("Qg6").unwrap()]);
    assert_eq!(searcher.search(root, &limits).score(), Score::DRAW);
}

#[test]
fn with_only_quiescence_the_search_is_minimax_with_a_plain_quiescence() {
    for cases in [&endings()[..], &random_cases(START, 8, 2), &random_cases(ROOK_ENDING, 8, 4)] {
        assert_minimax(from_fn(noisy_material), Heuristics::QUIESCENCE, cases);
    }
}

#[test]
fn the_standard_machine_is_searched_as_minimax() {
    assert_minimax(MachineEvaluator::default(), Heuristics::empty(), &random_cases(MIDDLEGAME, 6, 2));
}

#[test]
fn lazy_evaluation_and_futility_by_the_machines_bounds_change_no_score() {
    let mut machine = EvalMachine::default();
    (machine.max_eval_score, machine.max_posn_score) = (PerSide([150; 2]), PerSide([20; 2]));
    let heuristics = Heuristics::QUIESCENCE | Heuristics::LAZY_EVALUATION | Heuristics::FUTILITY;
    assert_minimax(MachineEvaluator::new(machine), heuristics, &random_cases(START, 8, 2));
}
