use fastrand::Rng;
use tabia_board::{Board, Move};
use tabia_eval::{Conformance, Evaluator, Step};
use tabia_nnue::NetworkEvaluator;

use crate::reference::Reference;
use crate::shapes::TUTORIAL_3;

/// Castling, Chess960 castling, en passant and promotion are all a move away.
const ROOTS: [&str; 3] = [
    "r3k2r/1P4p1/8/2pP4/8/8/1p4P1/R3K2R w KQkq c6 0 2",
    "rk5r/pppppppp/8/8/8/8/PPPPPPPP/R5KR w HAha - 0 1",
    "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1",
];

pub(crate) fn roots() -> [Board; 3] {
    ROOTS.map(|fen| fen.parse().unwrap())
}

pub(crate) fn any_step(board: &Board, random: &mut Rng) -> Option<(Option<Move>, Board)> {
    let null = board.play_null().filter(|_| random.u8(..8) == 0).map(|after| (None, after));
    null.or_else(|| random.choice(&board.legal_moves()[..]).map(|&mv| (Some(mv), board.play_unchecked(mv))))
}

#[test]
fn every_path_equals_the_formula_after_every_kind_of_move() {
    for width in [16, 48, 128, 272] {
        let reference = Reference::random(width, 1);
        for (mut evaluator, root) in
            roots().iter().flat_map(|root| reference.evaluators().into_iter().map(move |e| (e, root)))
        {
            evaluator.prepare(root);
            for &mv in &root.legal_moves()[..] {
                let after = root.play_unchecked(mv);
                evaluator.push(&Step::new(root, Some(mv), &after));
                assert_eq!(evaluator.evaluate(&after), reference.evaluate(&after), "{evaluator:?} {after}");
                evaluator.pop();
            }
        }
    }
}

#[test]
fn every_path_conforms() {
    for evaluator in Reference::random(32, 2).evaluators() {
        Conformance::new().check(|| evaluator.clone()).unwrap();
    }
}

#[test]
fn scores_are_right_whatever_order_the_hooks_are_called_in() {
    let (reference, mut random, roots) = (Reference::of(TUTORIAL_3, 32, 3), Rng::with_seed(3), roots());
    for mut evaluator in reference.evaluators() {
        let mut follower = Reference::random(16, 4).evaluators().remove(0);
        let mut line = vec![roots[0]];
        for _ in 0..20_000 {
            let (board, stranger) = (line[line.len() - 1], roots[random.usize(..3)]);
            match random.u8(..40) {
                0 => assert_eq!(evaluator.evaluate(&stranger), reference.evaluate(&stranger)),
                1 => evaluator.pop(),
                2 => line.push(stranger),
                3 => _ = evaluator.prepare(&board),
                4 => {
                    follower.clone_from(&evaluator);
                    std::mem::swap(&mut follower, &mut evaluator);
                }
                5..15 if line.len() > 1 => {
                    line.pop();
                    evaluator.pop();
                }
                15..30 => {
                    if let Some((mv, after)) = any_step(&board, &mut random) {
                        evaluator.push(&Step::new(&board, mv, &after));
                        line.push(after);
                    }
                }
                _ => assert_eq!(evaluator.evaluate(&board), reference.evaluate(&board), "{board}"),
            }
        }
    }
}

#[test]
fn a_wide_network_is_exact_where_a_sum_in_32_bits_would_overflow() {
    let mut reference = Reference::random(528, 5);
    reference.biases.fill(5000);
    for weight in [128, -128] {
        reference.outputs.fill(weight);
        reference.outputs[800..].fill(-weight);
        for mut evaluator in reference.evaluators() {
            assert_eq!(evaluator.evaluate(&Board::start()), reference.evaluate(&Board::start()));
        }
    }
}

#[test]
fn the_stamp_follows_the_weights_and_not_the_path() {
    let mut reference = Reference::random(16, 6);
    let stamp = |mut evaluator: NetworkEvaluator| evaluator.prepare(&Board::start());
    let first = stamp(reference.evaluators().remove(0));
    assert!(reference.evaluators().into_iter().all(|evaluator| stamp(evaluator) == first));
    assert_ne!(stamp(reference.evaluators().remove(0).eval_scale(99)), first);
    reference.features[400][7] += 1;
    assert_ne!(stamp(reference.evaluators().remove(0)), first);
}

#[test]
fn the_widest_vectors_are_taken() {
    #[cfg(target_arch = "x86_64")]
    let best: &[_] = match (is_x86_feature_detected!("avx512vbmi2"), is_x86_feature_detected!("avx2")) {
        (true, _) => &["AVX-512"],
        (_, true) => &["AVX2"],
        _ => &["SSE4.2", "SSE2"],
    };
    #[cfg(not(target_arch = "x86_64"))]
    let best = if cfg!(target_arch = "aarch64") { ["NEON"] } else { ["portable"] };
    let network = Reference::random(16, 7).load().unwrap();
    let [new, portable] =
        [NetworkEvaluator::new, NetworkEvaluator::portable].map(|make| make(network.clone()).instructions());
    assert!(if cfg!(tabia_portable) { new == "portable" } else { best.contains(&new) }, "{new}");
    assert_eq!(portable, "portable");
}

#[cfg(feature = "embedded")]
#[test]
fn the_embedded_network_conforms_and_knows_what_pieces_are_worth() {
    let mut evaluator = NetworkEvaluator::new(tabia_nnue::Network::embedded());
    Conformance::new().check(|| evaluator.clone()).unwrap();
    assert!(evaluator.evaluate(&Board::start()).centipawns().abs() < 80);
    let worth =
        |square: &str| tabia_eval::piece_worth(&mut evaluator, &Board::start(), square.parse().unwrap());
    let worths = ["b2", "b1", "d1"].map(worth).map(Option::unwrap);
    assert!(worths[0] > 30 && worths.is_sorted(), "{worths:?}");
}
