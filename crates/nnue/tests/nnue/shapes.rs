//! Each shape against the reference, and real networks against their own engines.

use std::collections::HashSet;
use std::fs;

use fastrand::Rng;
use tabia_board::{Board, MoveKind, PieceKind};
use tabia_eval::{Conformance, Evaluator, Step};
use tabia_nnue::{Network, NetworkEvaluator};

use crate::evaluation::{any_step, roots};
use crate::reference::{Reference, STARTER, Shape};

const TUTORIAL_2: Shape = Shape { text: Some("output-buckets=8"), output_buckets: 8, ..STARTER };
pub(crate) const TUTORIAL_3: Shape = Shape {
    text: Some("output-buckets=8 mirrored king-buckets=0 1 2 3/4 4 5 5/6 6 6 6/7 7 7 7/8 8 8 8/8 8 8 8/9..."),
    king_bucket: |file, rank| [file.min(7 - file), 4 + file.min(7 - file) / 2, 6, 7, 8, 8, 9, 9][rank],
    is_mirrored: true,
    ..TUTORIAL_2
};
pub(crate) const TUTORIAL_4: Shape = Shape {
    text: Some(
        "pairwise layers=16 32 output-buckets=8 mirrored \
         king-buckets=0 1 2 3/4 4 5 5/6 6 6 6/7 7 7 7/8 8 8 8/8 8 8 8/9...",
    ),
    is_pairwise: true,
    layers: &[16, 32],
    most_output: 30,
    ..TUTORIAL_3
};
const CLIPPED: Shape = Shape { text: Some("crelu"), is_squared: false, ..STARTER };

/// Walks by moves and unmoves until it has compared so many different positions.
fn assert_equal_to_the_reference(shape: Shape, width: usize, positions: usize) {
    let (reference, mut random) = (Reference::of(shape, width, 1), Rng::with_seed(1));
    let (mut evaluators, mut line) = (reference.evaluators(), Vec::<Board>::new());
    let (mut seen, mut scores, mut kinds, mut king_squares) =
        (HashSet::new(), HashSet::new(), HashSet::new(), HashSet::new());
    // Floats round differently from the reference's, but alike on every path.
    let leeway = i32::from(!shape.layers.is_empty());
    while seen.len() < positions {
        let step = line.last().and_then(|board| any_step(board, &mut random)).filter(|_| random.u8(..5) > 0);
        if line.is_empty() || random.usize(..if line.len() < 3 { 3 } else { 400 }) == 0 {
            line = vec![roots()[random.usize(..3)]];
            evaluators.iter_mut().for_each(|evaluator| _ = evaluator.prepare(&line[0]));
        } else if let Some((mv, after)) = step {
            let step = Step::new(&line[line.len() - 1], mv, &after);
            evaluators.iter_mut().for_each(|evaluator| evaluator.push(&step));
            kinds.extend(
                mv.map(|mv| (mv.kind() == MoveKind::EnPassant, mv.castling_wing(), mv.promotion().is_some())),
            );
            king_squares.extend(after.by_kind(PieceKind::King));
            line.push(after);
        } else if line.len() > 1 {
            line.pop();
            evaluators.iter_mut().for_each(Evaluator::pop);
        }
        // Some are passed over, as in a search, so that several moves wait together.
        if random.u8(..3) > 0 {
            let board = &line[line.len() - 1];
            let (expected, first) = (reference.evaluate(board), evaluators[0].evaluate(board));
            assert!(
                (first.centipawns() - expected.centipawns()).abs() <= leeway,
                "{first}, {expected}: {:?} {board}",
                evaluators[0]
            );
            evaluators
                .iter_mut()
                .for_each(|other| assert_eq!(other.evaluate(board), first, "{other:?} {board}"));
            seen.insert(board.key());
            scores.insert(first);
        }
    }
    // An ordinary move, en passant, a promotion, and castling on either wing.
    assert!(
        positions < 10_000 || (kinds.len() == 5 && king_squares.len() == 64),
        "{kinds:?} {king_squares:?}"
    );
    assert!(scores.len() > 100, "{:?} gives only {} scores", evaluators[0], scores.len());
}

#[test]
fn bullets_four_tutorial_networks_equal_the_reference() {
    for shape in [STARTER, TUTORIAL_2, TUTORIAL_3, TUTORIAL_4] {
        assert_equal_to_the_reference(shape, 96, 10_000);
    }
    assert_equal_to_the_reference(TUTORIAL_4, 1024, 300);
}

#[test]
fn every_activation_and_quantisation_equals_the_reference() {
    let shapes = [
        CLIPPED,
        Shape {
            text: Some("relu qa=127 qb=1000"),
            activation: |sum, _| sum.max(0),
            scales: [127, 1000, 400],
            most_output: 3000,
            ..CLIPPED
        },
        Shape { text: Some("qa=181 scale=340"), scales: [181, 64, 340], most_output: 181, ..STARTER },
        // Too large for 16-bit products.
        Shape { text: Some("qa=400 qb=4096"), scales: [400, 4096, 400], most_output: 9000, ..STARTER },
        Shape { text: Some("pairwise output-buckets=3"), is_pairwise: true, output_buckets: 3, ..STARTER },
    ];
    for shape in shapes {
        assert_equal_to_the_reference(shape, 80, 10_000);
    }
}

#[test]
fn any_map_any_width_and_either_order_of_weights_equal_the_reference() {
    let shapes = [
        Shape {
            text: Some("width=38 king-buckets=0 0 0 0 1 1 1 1 2 2 2 2 3 3 3 3 2..."),
            king_bucket: |file, rank| if rank > 1 { 2 } else { usize::from(file > 3) + 2 * rank },
            ..STARTER
        },
        Shape { text: Some("width=38 mirrored"), is_mirrored: true, ..STARTER },
        Shape {
            text: Some("width=38 output-buckets=8 l1w=untransposed"),
            is_transposed: false,
            ..TUTORIAL_2
        },
        Shape {
            text: Some(
                "width=38 crelu layers=11 layer-activation=relu output-buckets=2 l1w=untransposed l2w=untransposed",
            ),
            layers: &[11],
            layer_activation: |sum| sum.max(0.0),
            output_buckets: 2,
            most_output: 30,
            is_transposed: false,
            ..CLIPPED
        },
    ];
    for shape in shapes {
        assert_equal_to_the_reference(shape, 38, 10_000);
    }
}

#[test]
fn a_network_with_every_part_conforms() {
    let evaluator = NetworkEvaluator::new(Reference::of(TUTORIAL_4, 32, 2).load().unwrap());
    Conformance::new().check(|| evaluator.clone()).unwrap();
}

#[test]
fn a_tensor_of_another_type_or_scale_gives_the_same_scores() {
    let mut reference = Reference::of(TUTORIAL_2, 16, 3);
    reference.output_biases.iter_mut().for_each(|bias| *bias = *bias / 255 * 255);
    let Reference { features, biases, outputs, output_biases, .. } = &reference;
    let floats = |numbers: &[i16], one: f32| {
        Vec::from_iter(numbers.iter().flat_map(|&n| (f32::from(n) / one).to_le_bytes()))
    };
    let hidden = floats(&[&features.concat(), &biases[..]].concat(), 255.0);
    let small_biases =
        Vec::from_iter(output_biases.iter().flat_map(|bias| i32::from(bias / 255).to_le_bytes()));
    for (last, text) in [(floats(output_biases, 255.0 * 64.0), "l1b=f32"), (small_biases, "l1b=i32*64")] {
        let layout = format!("output-buckets=8 l0w=f32 l0b=f32 l1w=f32 {text}").parse().unwrap();
        let bytes = [&hidden[..], &floats(outputs, 64.0), &last].concat();
        let mut evaluator = NetworkEvaluator::new(Network::from_bytes_as(&bytes, &layout).unwrap());
        for root in roots() {
            // Floats are rounded once, and integers twice.
            let difference = evaluator.evaluate(&root).centipawns() - reference.evaluate(&root).centipawns();
            assert!(difference.abs() <= 1, "{text}: {difference}");
        }
    }
}

pub(crate) const PUBLIC: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../../shared/data/networks");
pub(crate) const AKIMBO: &str = "crelu output-buckets=8";
pub(crate) const LEORIK: &str = "output-buckets=8 mirrored king-buckets=0 0 1 2 3 3 4 4 5...";

pub(crate) const TUTORIALS: [(&str, Shape); 4] = [
    ("1_simple", STARTER),
    ("2_output_buckets", TUTORIAL_2),
    ("3_input_buckets", TUTORIAL_3),
    ("4_multi_layer", TUTORIAL_4),
];

#[test]
#[ignore = "needs the public networks"]
fn bullets_own_tutorial_networks_are_within_a_centipawn_of_its_scores() {
    let table = fs::read_to_string(format!("{PUBLIC}/tutorials/scores.csv")).unwrap();
    let rows = Vec::from_iter(table.lines().skip(1).map(|line| Vec::from_iter(line.split(','))));
    assert!(rows.len() > 100);
    for (column, (name, shape)) in (1..).zip(TUTORIALS) {
        let layout = shape.text.unwrap_or_default().parse().unwrap();
        let network = Network::load_as(format!("{PUBLIC}/tutorials/{name}.bin"), &layout).unwrap();
        for mut evaluator in NetworkEvaluator::on_every_path(&network) {
            for row in &rows {
                let score = evaluator.evaluate(&row[0].parse().unwrap()).centipawns();
                // We round towards zero, as engines do: the sum, by up to 0.025 centipawns, and then the score.
                let expected: f64 = row[column].parse().unwrap();
                assert!((f64::from(score) - expected).abs() < 1.03, "{name}: {score} in {row:?}");
            }
        }
    }
}

#[test]
#[ignore = "needs the public networks"]
fn real_networks_give_the_scores_of_their_own_engines() {
    let table = fs::read_to_string(format!("{PUBLIC}/scores.csv")).unwrap();
    let rows = Vec::from_iter(table.lines().skip(1).map(|line| Vec::from_iter(line.split(','))));
    assert_eq!(rows.len(), 300);
    for (column, name, layout) in [(1, "akimbo", AKIMBO), (2, "leorik", LEORIK)] {
        let network = Network::load_as(format!("{PUBLIC}/{name}.bin"), &layout.parse().unwrap()).unwrap();
        for (mut evaluator, row) in NetworkEvaluator::on_every_path(&network)
            .into_iter()
            .flat_map(|e| rows.iter().map(move |row| (e.clone(), row)))
        {
            assert_eq!(
                evaluator.evaluate(&row[0].parse().unwrap()).centipawns().to_string(),
                row[column],
                "{name} {row:?}"
            );
        }
    }
}
