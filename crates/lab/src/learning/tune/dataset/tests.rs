use tabia_board::Board;
use tabia_eval_machine::{Name, Oracle, Part, StandardOracle, Weight};

use super::*;
use crate::Monitor;
use crate::data::{Sample, Writer};
use crate::learning::{Target, sigmoid};
use crate::tune::{Tuning, load, parameters};

/// Positions of random games that favour captures, so that endings and lopsided scores come up too.
fn boards(games: usize) -> Vec<Board> {
    let mut random = fastrand::Rng::with_seed(7);
    let mut next = |board: &Board| {
        let mut moves = board.legal_moves();
        if random.bool() && moves.iter().any(|&mv| board.is_noisy(mv)) {
            moves.retain(|mv| board.is_noisy(mv));
        }
        random.choice(&moves[..]).map(|&mv| board.play_unchecked(mv))
    };
    let mut boards = Vec::new();
    for _ in 0..games {
        boards.extend(std::iter::successors(Some(Board::start()), &mut next).take(120).skip(8).step_by(3));
    }
    boards
}

/// The standard oracle, with every weight nudged so that none is zero or at a kink by design.
fn oracle() -> StandardOracle {
    let (mut oracle, mut random) = (StandardOracle::default(), fastrand::Rng::with_seed(1));
    oracle.visit_mut(&Name::ROOT, &mut |name, weights| {
        // Some tuned scales are clamped at their limit, where they have no gradient to compare.
        if name.to_string().starts_with("scaling") {
            weights.fill(Weight::new(-10, -10));
        }
        // The tuner does not differentiate through a bound that depends on the weights.
        if name.to_string().starts_with("narrowing") {
            return weights.fill(Weight::default());
        }
        weights.iter_mut().for_each(|weight| *weight += Weight::new(random.i32(-3..=3), random.i32(-3..=3)));
    });
    oracle
}

fn load(tuner: &Tuner, label: impl Fn(&Board) -> i32) -> (Dataset, Vec<Pair>, Vec<String>) {
    let mut writer = Writer::new(Vec::new());
    for board in boards(30) {
        writer.write(&Sample { board, score: Some(label(&board) as i16), result: None }).unwrap();
    }
    let (data, mut oracle) = (writer.finish().unwrap(), oracle());
    let start = parameters::tag(&mut oracle, &tuner.only).unwrap();
    let names = oracle.tables().into_iter().flat_map(|(name, size)| vec![name; size]).collect();
    let dataset = load::dataset(tuner, &oracle, &start, &data[..], &Monitor::new(), &mut Tuning::default());
    (dataset.unwrap().unwrap(), start, names)
}

#[test]
fn the_model_gives_the_scores_of_the_machine() {
    let oracle = oracle();
    let evaluate = |board: &Board| {
        // A record keeps neither castling nor en passant, and the standard terms read neither.
        oracle.program(board).explain(board).total * board.side_to_move().sign()
    };
    for only in ["", "class.", "root.", "base.posn.king_attack.safe"] {
        let tuner = Tuner::new().only(only).target(Target::new().scale(2000.0));
        let (dataset, start, _) = load(&tuner, evaluate);
        let (loss, _) = dataset.gradient(&Vec::from_iter(&dataset.training), &start).unwrap();
        // The machine rounds to whole centipawns at each stage.
        let tolerance = f64::from(sigmoid(2.0 / 2000.0) - 0.5);
        assert!((loss / dataset.training_positions() as f64).sqrt() < tolerance, "{loss}");
    }
}

#[test]
fn gradients_agree_with_finite_differences() {
    let tuner = Tuner::new().target(Target::new().scale(600.0)).reach(9).shared_error(0.5);
    let (dataset, start, names) = load(&tuner, |board| (board.key() % 400) as i32 - 200);
    let batch = Vec::from_iter(&dataset.training);
    let (_, gradient) = dataset.gradient(&batch, &start).unwrap();
    let loss_with = |parameter: usize, phase: usize, change: f32| {
        let mut moved = start.clone();
        moved[parameter][phase] += change;
        dataset.gradient(&batch, &moved).unwrap().0 / dataset.training_positions() as f64
    };
    for group in [
        "base.material.value",
        "base.squares",
        "base.pawns",
        "base.king",
        "base.race",
        "base.posn.pieces",
        "base.posn.king_attack.attacker",
        "base.posn.king_attack.safe_check",
        "scaling.no_pawns",
        "scaling.both_wings",
        "scaling.winnable",
        "scaling.balance",
        "root.pawns",
        "root.near_piece",
        "root.holes",
        "class.ending.squares",
        "class.short_against_short.posn.king_attack",
    ] {
        for phase in [0, 1] {
            // The largest gradient of the group is the least affected by rounding in the loss.
            let members = (0..start.len()).filter(|&parameter| names[parameter].starts_with(group));
            let parameter = members
                .max_by(|&a, &b| gradient[a][phase].abs().total_cmp(&gradient[b][phase].abs()))
                .unwrap();
            let exact = f64::from(gradient[parameter][phase]);
            // A unit of scale is a 128th, so a small step would change the loss by little more than its rounding.
            let step = if group.starts_with("scaling") { 2.0 } else { 0.125 };
            let change = loss_with(parameter, phase, step) - loss_with(parameter, phase, -step);
            let measured = change / f64::from(2.0 * step);
            assert!(
                exact != 0.0 && (measured - exact).abs() < 0.02 * exact.abs(),
                "{}: {exact} and {measured}",
                names[parameter]
            );
        }
    }
}
