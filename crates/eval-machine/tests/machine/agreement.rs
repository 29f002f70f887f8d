//! Cached, incremental and lazy evaluation against the explanation, which uses none of those.

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;
use tabia_board::{Board, Move, PerSide};
use tabia_eval::{Estimate, Evaluator, Score, Step};
use tabia_eval_machine::{EvalMachine, MachineEvaluator, Name, Oracle, Part, StandardOracle, Weight};

use crate::probe::board;

const ROOTS: [&str; 7] = [
    "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1",
    "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1",
    "1Q2Q1bk/5Qpp/6Q1/2Q2N2/4Q3/R7/1Q1Q4/K2Q1R1N w - - 0 1",
    "8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w - - 0 1",
    "4k3/1p3p2/2b5/8/8/2B3P1/1P3P1P/4K3 b - - 0 1",
    "4k3/pp4p1/8/8/8/8/1P3PPP/4K3 w - - 0 1",
    "4k3/8/8/8/8/8/4P3/1N2KB2 b - - 0 1",
];

/// A root, and the moves of a random game from it.
fn games() -> impl Strategy<Value = (Board, Vec<Move>)> {
    (select(&ROOTS[..]), prop::collection::vec(any::<Index>(), 0..120)).prop_map(|(fen, choices)| {
        let mut now = board(fen);
        let moves = choices.iter().map_while(|choice| {
            let moves = now.legal_moves();
            let mv = *moves.get(choice.index(moves.len().max(1)))?;
            now = now.play_unchecked(mv);
            Some(mv)
        });
        (board(fen), moves.collect())
    })
}

/// The standard oracle with noise in every weight, so that each term, class and scale factor counts.
pub(crate) fn noisy_oracle(seed: u64) -> StandardOracle {
    let (mut oracle, mut random) = (StandardOracle::default(), fastrand::Rng::with_seed(seed));
    oracle.visit_mut(&Name::ROOT, &mut |_, weights| {
        weights
            .iter_mut()
            .for_each(|weight| *weight += Weight::new(random.i32(-20..20), random.i32(-20..20)));
    });
    oracle
}

/// With no seed, the standard machine. With one, noisy weights, and narrow bounds that differ by side.
fn machine(root: &Board, seed: Option<u64>) -> EvalMachine {
    let Some(seed) = seed else { return StandardOracle::default().program(root) };
    let (mut machine, mut random) = (noisy_oracle(seed).program(root), fastrand::Rng::with_seed(seed));
    machine.max_eval_score = PerSide::from_fn(|_| random.i32(0..300));
    machine.max_posn_score = PerSide::from_fn(|_| random.i32(0..150));
    machine
}

fn full_score(machine: &EvalMachine, board: &Board) -> Score {
    Score::new(machine.explain(board).total * board.side_to_move().sign())
}

/// Visits each position of a game with its next move, as a search would reach it.
fn walk(
    machine: &EvalMachine,
    root: Board,
    moves: &[Move],
    mut visit: impl FnMut(&mut MachineEvaluator, &Board, Move),
) {
    let (mut evaluator, mut board) = (MachineEvaluator::new(machine.clone()), root);
    evaluator.prepare(&root);
    for &mv in moves {
        visit(&mut evaluator, &board, mv);
        let after = board.play_unchecked(mv);
        evaluator.push(&Step::new(&board, Some(mv), &after));
        board = after;
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 60,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn cached_evaluation_agrees_with_full_evaluation((root, moves) in games(), seed: Option<u64>) {
        let machine = machine(&root, seed);
        walk(&machine, root, &moves, |evaluator, board, _| {
            assert_eq!(evaluator.evaluate(board), full_score(&machine, board), "{board}");
            assert_eq!(evaluator.evaluate(&root), full_score(&machine, &root), "off the line, at {board}");
        });
    }

    #[test]
    fn lazy_evaluation_agrees_with_full_evaluation(
        (root, moves) in games(), seed: Option<u64>, offset in -1500..1500, width in 1..200,
    ) {
        let machine = machine(&root, seed);
        walk(&machine, root, &moves, |evaluator, board, mv| {
            let score = full_score(&machine, board);
            for alpha in [score + offset, score + offset / 10, score - 1, score] {
                let beta = alpha + width;
                match evaluator.estimate(board, alpha, beta) {
                    Estimate::Exact(exact) => assert_eq!(exact, score, "{board}"),
                    Estimate::AtMost(bound) => assert!(score <= bound && bound <= alpha, "{board}"),
                    Estimate::AtLeast(bound) => assert!(score >= bound && bound >= beta, "{board}"),
                }
            }
            let after = -full_score(&machine, &board.play_unchecked(mv));
            assert!(after <= evaluator.ceiling_after(board, mv), "{mv} in {board}");
        });
    }

    #[test]
    fn the_terms_of_an_explanation_sum_to_the_evaluators_score((root, moves) in games(), seed: Option<u64>) {
        let machine = machine(&root, seed);
        walk(&machine, root, &moves, |evaluator, board, _| {
            let terms = machine.explain(board).terms;
            let sum: i32 = terms.iter().map(|term| term.net()).sum();
            assert_eq!(sum * board.side_to_move().sign(), evaluator.evaluate(board).centipawns(), "{board}");
            // No fault may hide in the terms that make up the difference.
            let rounding = terms.iter().find(|term| term.name == "rounding").map_or(0, |term| term.net());
            assert!(rounding.unsigned_abs() as usize <= 2 * terms.len() + 3, "{rounding} in {board}");
            assert!(terms.iter().all(|term| !term.name.starts_with("Standard")), "untraced: {terms:?}");
        });
    }
}
