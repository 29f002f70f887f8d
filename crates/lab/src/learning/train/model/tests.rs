use tabia_board::{Board, Color};
use tabia_nnue::{Activation, Inputs, Layout, PieceSquares, Position, Threats};

use super::*;
use crate::data::Sample;
use crate::train::example::Example;
use crate::train::settings::Settings;
use crate::train::shape::FEATURES;

const POINTS: f32 = 0.9;
const FENS: [&str; 3] = [
    "4k3/2q5/8/8/8/8/1P6/R3K3 w - - 0 1",
    "r1bq1rk1/ppp2pbp/2np1np1/4p3/4P3/2NP1NP1/PPP2PBP/RK1Q1R2 w - - 0 1",
    "8/8/1k6/8/8/6K1/1P6/8 w - - 0 1",
];

fn example(fen: &str) -> Example {
    Example::new(&Sample::new(fen.parse().unwrap(), None, None), POINTS)
}

fn activate(activation: Activation, sum: f64) -> f64 {
    match activation {
        Activation::SquaredClippedRelu => sum.clamp(0.0, 1.0).powi(2),
        Activation::ClippedRelu => sum.clamp(0.0, 1.0),
        _ => sum.max(0.0),
    }
}

/// The rows that a side's sums are made of.
fn active_rows(shape: &Shape, board: &Board, side: Color) -> Vec<usize> {
    let (position, mut rows, mut others) = (Position::from(board), Vec::new(), Vec::new());
    shape.layout.piece_squares().iter().for_each(|inputs| inputs.active(&position, side, &mut rows));
    shape.other_inputs.iter().for_each(|inputs| inputs.active(&position, side, &mut others));
    let factor = Vec::from_iter(rows.iter().filter_map(|row| shape.factor().nth(row % FEATURES)));
    [rows, factor, others.iter().map(|other| shape.others().start + other).collect(), vec![shape.biases()]]
        .concat()
}

/// The summed loss by the formula, in full precision.
fn plain_loss(shape: &Shape, boards: &[(usize, [Vec<usize>; 2])], weights: &[f64]) -> f64 {
    let (layout, width) = (&shape.layout, shape.width);
    let hidden = |rows: &Vec<usize>| {
        let sum = |neuron| rows.iter().map(|row| weights[row * width + neuron]).sum();
        let values = Vec::from_iter((0..width).map(|neuron| activate(layout.activation(), sum(neuron))));
        let products = values.iter().zip(&values[width / 2..]).map(|(left, right)| left * right).collect();
        if layout.is_pairwise() { products } else { values }
    };
    let loss = |(bucket, sides): &(usize, [Vec<usize>; 2])| {
        let (mut inputs, mut rest) =
            (Vec::from_iter(sides.iter().flat_map(hidden)), &weights[shape.rows() * width..]);
        let mut output = 0.0;
        for (layer, &neurons) in shape.layers.iter().enumerate() {
            let count = layout.output_buckets() * neurons;
            let own = match layer {
                0 => &weights[shape.outputs().start * width..],
                _ => rest.split_off(..count * inputs.len()).unwrap(),
            };
            let biases = rest.split_off(..count).unwrap();
            let sum = |row: usize| {
                biases[row]
                    + inputs.iter().zip(&own[row * inputs.len()..]).map(|(x, weight)| x * weight).sum::<f64>()
            };
            let sums = Vec::from_iter((bucket * neurons..).take(neurons).map(sum));
            output = sums[0];
            inputs = sums.into_iter().map(|sum| activate(layout.layer_activation(), sum)).collect();
        }
        (1.0 / (1.0 + (-output).exp()) - f64::from(POINTS)).powi(2)
    };
    boards.iter().map(loss).sum()
}

/// The loss and the model, after a first step from these weights.
fn step(shape: &Shape, examples: &[Example], weights: &[f32], level: Level) -> (f64, Model) {
    let (mut model, mut batch) = (Model::new(shape, 400.0, 2), Batch::default());
    model.level = level;
    model.set_numbers(0, weights);
    batch.fill(examples, shape);
    let step = Step::new(&Settings::default(), 0, 1, 1);
    (model.loss(&mut batch, Some(step), &ThreadPool::new(2).unwrap()), model)
}

#[test]
fn the_gradient_is_the_slope_of_the_loss_for_every_shape() {
    let layout = |text: &str| text.parse::<Layout>().unwrap();
    for (layout, width) in [
        (layout(""), 48),
        (layout(""), 144),
        (layout("mirrored king-buckets=0 1 1 1 2... output-buckets=4"), 80),
        (layout("crelu mirrored=a-d"), 32),
        (layout("pairwise output-buckets=2"), 80),
        (layout("pairwise layers=5 9 output-buckets=2 threats mirrored king-buckets=0 0 1..."), 16),
        (layout("layers=9 layer-activation=relu"), 16),
        (layout("layers=3 3 3 layer-activation=crelu").with_inputs(PieceSquares::default()), 16),
        (layout("").with_inputs(Threats::default()), 16),
    ] {
        assert_gradient_is_the_slope(&Shape::new(&layout, width));
    }
}

fn assert_gradient_is_the_slope(shape: &Shape) {
    const NUDGE: f64 = 1e-7;
    let (layout, count, mut random) = (&shape.layout, shape.len(), fastrand::Rng::with_seed(1));
    let boards = FENS.map(|fen| fen.parse::<Board>().unwrap()).map(|board| {
        (
            layout.output_bucket(board.occupied().len()),
            Color::ALL.map(|side| active_rows(shape, &board, side)),
        )
    });
    // The weights are multiples of the file's quantisation step, so rounding changes nothing. They are large enough for
    // sums to be clipped at either end.
    let mut exact = Vec::from_iter((0..count).map(|_| f64::from(random.i8(-60..=60)) / 255.0));
    if shape.layers.len() > 1 {
        exact[count - shape.rest()..].iter_mut().for_each(|weight| *weight += 0.2);
    }
    let weights = Vec::from_iter(exact.iter().map(|&weight| weight as f32));
    let [(loss, model), (_, plain)] =
        [Level::new(), Level::fallback()].map(|level| step(shape, &FENS.map(example), &weights, level));
    let expected = plain_loss(shape, &boards, &exact);
    assert!((loss - expected).abs() < 1e-5, "{layout}: {loss}, {expected}");
    // After one step, Adam's running mean is a tenth of the gradient.
    let means = model.numbers(1);
    let features = &means[..shape.biases() * shape.width];
    let largest = features.iter().fold(0.0, |largest: f32, mean| largest.max(mean.abs()));
    assert!(features.iter().filter(|mean| mean.abs() > 0.05 * largest).count() > shape.width, "{layout}");
    assert!(means.iter().zip(plain.numbers(1)).all(|(mean, plain)| (mean - plain).abs() < 5e-5));
    for index in (0..count).filter(|&index| index % 211 == 0 || means[index].abs() > 1e-9) {
        // At a sum of exactly 0 or 1, the left and right derivatives differ.
        let [left, right] = [-NUDGE, NUDGE].map(|nudge| {
            let kept = exact[index];
            exact[index] += nudge;
            let slope = (plain_loss(shape, &boards, &exact) - expected) / nudge;
            exact[index] = kept;
            slope
        });
        let (found, leeway) = (10.0 * f64::from(means[index]), (0.2 * f64::from(largest)).min(5e-4));
        let range = left.min(right) - leeway..left.max(right) + leeway;
        assert!(range.contains(&found), "{layout}, {index}: {left}, {right}, {found}");
    }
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
    let shape = Shape::new(&"king-buckets=0 0 0 0 1... threats".parse().unwrap(), 16);
    let mut random = fastrand::Rng::with_seed(1);
    let weights = Vec::from_iter((0..shape.len()).map(|_| random.f32() - 0.45));
    let loss = |fen, is_flipped| {
        step(&shape, &[example(fen).with_files_flipped(is_flipped)], &weights, Level::new()).0
    };
    let [left, right] = ["4k3/8/8/8/8/8/P7/R3K3 w - - 0 1", "3k4/8/8/8/8/8/7P/3K3R w - - 0 1"];
    assert!((loss(left, true) - loss(right, false)).abs() < 1e-6);
    assert!((loss(left, false) - loss(right, false)).abs() > 1e-4);
}
