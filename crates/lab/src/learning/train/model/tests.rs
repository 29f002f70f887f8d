use tabia_board::{Board, Color};

use super::*;
use crate::data::Sample;
use crate::train::example::{Example, FEATURES};
use crate::train::{Trainer, weights};

const POINTS: f32 = 0.9;
const FENS: [&str; 3] = [
    "4k3/2q5/8/8/8/8/1P6/R3K3 w - - 0 1",
    "r1bq1rk1/ppp2pbp/2np1np1/4p3/4P3/2NP1NP1/PPP2PBP/RK1Q1R2 w - - 0 1",
    "8/8/1k6/8/8/6K1/1P6/8 w - - 0 1",
];

fn example(fen: &str) -> Example {
    Example::new(&Sample::new(fen.parse().unwrap(), None, None), POINTS)
}

/// The summed loss by the formula, in full precision.
fn plain_loss(layout: &Layout, width: usize, boards: &[Board], weights: &[f64]) -> f64 {
    let (rows, row) = (Rows::of(layout), |index: usize| &weights[index * width..][..width]);
    let loss = |board: &Board| {
        let bucket = layout.output_bucket(board.occupied().len());
        let mut output = weights[rows.count() * width + bucket];
        for side in Color::ALL {
            let (view, mut sums) =
                (layout.view(board.king(side).relative_to(side)), row(rows.biases()).to_vec());
            for (piece, square) in board.placement() {
                let square = square.relative_to(side).index() ^ usize::from(view.flip);
                let feature = 384 * usize::from(piece.color() != side) + 64 * piece.kind().index() + square;
                for index in rows
                    .factor()
                    .nth(feature)
                    .into_iter()
                    .chain([usize::from(view.bucket) * FEATURES + feature])
                {
                    sums.iter_mut().zip(row(index)).for_each(|(sum, weight)| *sum += weight);
                }
            }
            let terms = sums.iter().zip(row(rows.outputs().start + 2 * bucket + side.index()));
            output += terms.map(|(sum, weight)| sum.clamp(0.0, 1.0).powi(2) * weight).sum::<f64>();
        }
        (1.0 / (1.0 + (-output).exp()) - f64::from(POINTS)).powi(2)
    };
    boards.iter().map(loss).sum()
}

/// The loss and the model, after a first step from these weights.
fn step(layout: &Layout, width: usize, examples: &[Example], weights: &[f32], level: Level) -> (f64, Model) {
    let (mut model, mut batch) = (Model::new(layout, width, 400.0, 2), Batch::default());
    model.level = level;
    model.set_numbers(0, weights);
    batch.fill(examples, layout);
    (model.loss(&mut batch, Some(Step::new(&Trainer::new(), 0, 1, 1)), &ThreadPool::new(2).unwrap()), model)
}

#[test]
fn the_gradient_is_the_slope_of_the_loss_for_every_shape() {
    const NUDGE: f64 = 1e-7;
    let boards = FENS.map(|fen| fen.parse().unwrap());
    for (text, width) in [("", 48), ("", 144), ("mirrored king-buckets=0 1 1 1 2... output-buckets=4", 80)] {
        let (layout, mut random) = (text.parse::<Layout>().unwrap(), fastrand::Rng::with_seed(1));
        // Whole steps of the file's scale, which no rounding changes; and enough for sums to be clipped at either end.
        let count = Model::new(&layout, width, 400.0, 1).len();
        let mut exact = Vec::from_iter((0..count).map(|_| f64::from(random.i8(-60..=60)) / 255.0));
        let weights = Vec::from_iter(exact.iter().map(|&weight| weight as f32));
        let [(loss, model), (_, plain)] = [Level::new(), Level::fallback()]
            .map(|level| step(&layout, width, &FENS.map(example), &weights, level));
        let expected = plain_loss(&layout, width, &boards, &exact);
        assert!((loss - expected).abs() < 1e-5, "{text}: {loss}, {expected}");
        // After one step the running mean is a tenth of the slope.
        let means = model.numbers(1);
        assert!(means.iter().filter(|mean| mean.abs() > 2e-4).count() > width);
        assert!(means.iter().zip(plain.numbers(1)).all(|(mean, plain)| (mean - plain).abs() < 5e-5));
        for index in (0..count).rev().filter(|&index| index % 37 == 0 || means[index].abs() > 1e-9) {
            exact[index] += NUDGE;
            let slope = (plain_loss(&layout, width, &boards, &exact) - expected) / NUDGE;
            exact[index] -= NUDGE;
            assert!(
                (slope - 10.0 * f64::from(means[index])).abs() < 5e-4,
                "{text}, {index}: {slope}, {}",
                means[index]
            );
        }
    }
}

#[test]
fn the_exact_pass_has_the_tiles_gradient() {
    let (layout, examples) = ("output-buckets=4".parse().unwrap(), FENS.map(example));
    let (mut exact, mut batch, mut random) =
        (Model::new(&layout, 80, 400.0, 1), Batch::default(), fastrand::Rng::with_seed(1));
    let weights = Vec::from_iter((0..exact.len()).map(|_| f32::from(random.i8(-60..=60)) / 255.0));
    let (loss, tiled) = step(&layout, 80, &examples, &weights, Level::new());
    exact.set_numbers(0, &weights);
    batch.fill(&examples, &layout);
    assert!((exact.exact_loss(&batch, Some(Step::new(&Trainer::new(), 0, 1, 1))) - loss).abs() < 1e-5);
    let differences =
        exact.numbers(1).into_iter().zip(tiled.numbers(1)).map(|(exact, tiled)| (exact - tiled).abs());
    // A sum of exactly 1 may fall on either side of the clip.
    assert!(differences.filter(|&difference| difference > 5e-5).count() < 40);
    assert!(exact.numbers(1).iter().filter(|mean| mean.abs() > 2e-4).count() > 400);
}

#[test]
fn thinning_drops_many_slopes_and_keeps_the_sums() {
    let mut random = fastrand::Rng::with_seed(1);
    let whole = Vec::from_iter((0..1 << 16).map(|_| (1.5 * random.f32() - 0.5).powi(5)));
    let mut thinned = whole.clone();
    thin(&mut thinned);
    assert!(thinned.iter().filter(|&&slope| slope == 0.0).count() > whole.len() / 2);
    for range in [-1.0..0.0, 0.0..0.05, 0.05..0.1, 0.5..1.0] {
        let sum = |slopes: &[f32]| -> f32 {
            slopes
                .iter()
                .zip(&whole)
                .filter(|(_, first)| range.contains(*first))
                .map(|(slope, _)| slope)
                .sum()
        };
        assert!((sum(&thinned) / sum(&whole) - 1.0).abs() < 0.1, "{range:?}");
    }
}

#[test]
fn a_flipped_example_is_the_position_with_left_and_right_exchanged() {
    let layout: Layout = "king-buckets=0 0 0 0 1...".parse().unwrap();
    let mut weights = weights::initial(Rows::of(&layout), 16, &mut fastrand::Rng::with_seed(1));
    weights
        .iter_mut()
        .enumerate()
        .for_each(|(index, weight)| *weight = 3.0 * *weight + (index % 7) as f32 / 50.0);
    let loss = |fen, is_flipped| {
        step(&layout, 16, &[example(fen).with_files_flipped(is_flipped)], &weights, Level::new()).0
    };
    let [left, right] = ["4k3/8/8/8/8/8/1P6/R3K3 w - - 0 1", "3k4/8/8/8/8/8/6P1/3K3R w - - 0 1"];
    assert!((loss(left, true) - loss(right, false)).abs() < 1e-6);
    assert!((loss(left, false) - loss(right, false)).abs() > 1e-4);
}
