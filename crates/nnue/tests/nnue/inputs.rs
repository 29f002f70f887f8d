//! Threats and an author's inputs, and networks of real numbers, against a plain pass in floats.

use fastrand::Rng;
use tabia_board::{Board, Color, Piece};
use tabia_eval::{Conformance, Evaluator, Step};
use tabia_nnue::{
    Changes, Inputs, Layout, LoadError, Network, NetworkEvaluator, NetworkFile, PieceSquares, Position,
    Threats, check_inputs,
};

use crate::evaluation::{any_step, roots};

/// How many men each side has, with a choice of faults.
struct Men(&'static str);

impl Inputs for Men {
    fn name(&self) -> &str {
        self.0
    }

    fn count(&self) -> usize {
        if self.0 == "short" { 33 } else { 34 }
    }

    fn active(&self, position: &Position, side: Color, features: &mut Vec<usize>) {
        let side = if self.0 == "white" { Color::White } else { side };
        features.extend([position.by_side(side).len(), 17 + position.by_side(!side).len()]);
    }

    fn changes(&self, before: &Position, after: &Position, _: Color, _: &mut Changes) -> bool {
        self.0 == "forgetful"
            || Color::ALL.iter().all(|&side| before.by_side(side).len() == after.by_side(side).len())
    }
}

fn layout(text: &str) -> Layout {
    text.parse().unwrap()
}

fn random_weights(layout: &Layout) -> Vec<f32> {
    let Err(LoadError::WeightCount { expected, .. }) = NetworkFile::quantise(layout, &[]) else {
        panic!("{layout}")
    };
    let mut random = Rng::with_seed(1);
    (0..expected).map(|_| 0.5 * random.f32() - 0.24).collect()
}

fn plain_score(layout: &Layout, mut weights: &[f32], board: &Board) -> f32 {
    let (position, width, mover) = (Position::from(board), layout.width().unwrap(), board.side_to_move());
    let (piece_squares, other) = (layout.piece_squares(), layout.other_inputs());
    let sets = piece_squares.iter().map(|inputs| inputs as &dyn Inputs).chain(other.as_deref());
    let sets =
        Vec::from_iter(sets.map(|inputs| (inputs, weights.split_off(..inputs.count() * width).unwrap())));
    let biases = weights.split_off(..width).unwrap();
    let hidden = |side| {
        let mut sums = biases.to_vec();
        for (inputs, rows) in &sets {
            let mut features = Vec::new();
            inputs.active(&position, side, &mut features);
            for feature in features {
                sums.iter_mut().zip(&rows[feature * width..]).for_each(|(sum, weight)| *sum += weight);
            }
        }
        let values = Vec::from_iter(sums.into_iter().map(|sum| layout.activation().apply(sum)));
        let products = values.iter().zip(&values[width / 2..]).map(|(left, right)| left * right).collect();
        if layout.is_pairwise() { products } else { values }
    };
    let (mut values, mut sums) = ([mover, !mover].map(hidden).concat(), Vec::new());
    for &neurons in layout.layers().iter().chain(&[1]) {
        let (count, first) =
            (layout.output_buckets() * neurons, layout.output_bucket(board.occupied().len()) * neurons);
        let [rows, biases] = [values.len(), 1].map(|each| weights.split_off(..count * each).unwrap());
        let sum = |row: usize| {
            values.iter().zip(&rows[row * values.len()..]).map(|(x, w)| x * w).sum::<f32>() + biases[row]
        };
        sums = (first..first + neurons).map(sum).collect();
        values = sums.iter().map(|&sum| layout.layer_activation().apply(sum)).collect();
    }
    sums[0] * layout.scale() as f32
}

/// Along random games, every path gives one score, which is near that of the file's numbers.
fn assert_plain(layout: &Layout, leeway: f32) {
    let file = NetworkFile::quantise(layout, &random_weights(layout)).unwrap();
    let (weights, mut evaluators) = (file.weights(), NetworkEvaluator::on_every_path(file.network()));
    let (mut random, mut scores) = (Rng::with_seed(1), std::collections::HashSet::new());
    for mut board in roots() {
        evaluators.iter_mut().for_each(|evaluator| _ = evaluator.prepare(&board));
        for _ in 0..120 {
            let Some((mv, after)) = any_step(&board, &mut random) else { break };
            evaluators.iter_mut().for_each(|evaluator| evaluator.push(&Step::new(&board, mv, &after)));
            let found = Vec::from_iter(evaluators.iter_mut().map(|each| each.evaluate(&after).centipawns()));
            let expected = plain_score(layout, &weights, &after);
            assert!(found.iter().all(|&score| score == found[0]), "{layout}: {found:?} in {after}");
            assert!(
                (found[0] as f32 - expected).abs() < leeway,
                "{layout}: {found:?}, {expected} in {after}"
            );
            scores.insert(found[0]);
            board = after;
        }
    }
    assert!(scores.len() > 20, "{layout}");
}

#[test]
fn any_inputs_give_the_scores_of_a_plain_pass() {
    let buckets = layout("width=160 mirrored king-buckets=0 0 1 1 2... output-buckets=2");
    for layout in [
        layout("width=32 threats"),
        layout("width=32 mirrored=a-d"),
        layout(&format!("{buckets} threats")),
        buckets.with_inputs(Men("men")),
        buckets.with_extra_inputs(Men("men")),
        buckets.with_inputs(buckets.piece_squares().unwrap()),
    ] {
        assert_plain(&layout, 1.1);
        let file = NetworkFile::quantise(&layout, &random_weights(&layout)).unwrap();
        Conformance::new().games(2).check(|| NetworkEvaluator::new(file.network().clone())).unwrap();
    }
}

#[test]
fn later_layers_of_any_type_and_size_are_exact() {
    for text in [
        "width=272 l1w=f32 l1b=f32 qb=1",
        "width=48 crelu l1w=f32:untransposed output-buckets=3",
        "width=80 pairwise layers=7 20 l1w=f32 scale=4000",
        "width=400 pairwise layers=40 scale=4000",
        "width=144 layers=16 32 layer-activation=crelu scale=4000",
        // Activations too large for 16 bits.
        "width=48 layers=5 qa=400 scale=4000",
    ] {
        assert_plain(&layout(text), 1.05);
    }
}

#[test]
fn a_network_that_was_never_quantised_is_not_rounded_to_qa() {
    // Rounded to 255, these weights give scores that are up to 9 centipawns off.
    assert_plain(&layout("width=64 l0w=f32 l0b=f32 l1w=f32 l1b=f32"), 2.5);
}

#[test]
fn a_threat_is_a_man_that_attacks_or_defends_another() {
    let (mut random, mut board) = (Rng::with_seed(1), roots()[2]);
    for _ in 0..200 {
        let (mut found, mut expected) = (Vec::new(), Vec::new());
        Threats::default().active(&Position::from(&board), Color::Black, &mut found);
        let code = |piece: Piece| piece.kind().index() + if piece.color() == Color::Black { 0 } else { 6 };
        for (target, square) in board.placement() {
            let attackers =
                board.attackers(square, board.occupied()).into_iter().filter_map(|from| board.piece_on(from));
            expected.extend(
                attackers.map(|piece| 64 * (12 * code(piece) + code(target)) + square.flip_rank().index()),
            );
        }
        found.sort_unstable();
        expected.sort_unstable();
        assert_eq!(found, expected, "{board}");
        board = any_step(&board, &mut random).map_or(roots()[0], |(_, after)| after);
    }
}

#[test]
fn the_check_passes_sound_inputs_and_names_each_fault() {
    let mirrored = layout("mirrored king-buckets=0 1 2... threats");
    let (squares, threats) = (mirrored.piece_squares().unwrap(), mirrored.other_inputs().unwrap());
    for inputs in
        [&PieceSquares::default() as &dyn Inputs, &squares, &Threats::default(), &*threats, &Men("men")]
    {
        check_inputs(inputs).unwrap();
    }
    for (name, fault) in
        [("short", "not below 33"), ("white", "favour a colour"), ("forgetful", "wrong change")]
    {
        let message = check_inputs(&Men(name)).unwrap_err().to_string();
        assert!(message.contains(name) && message.contains(fault), "{message}");
    }
}

#[test]
fn a_network_is_read_only_with_the_inputs_that_its_header_names() {
    let file = |layout: &Layout| NetworkFile::quantise(layout, &random_weights(layout)).unwrap();
    let own = file(&layout("width=16").with_inputs(Men("My men")));
    assert!(own.to_bytes().starts_with(b"tabia-network 2\nwidth=16 screlu inputs=my-men*34\n"));
    assert_eq!(
        Network::from_bytes_with(&own.to_bytes(), Men("My men")).unwrap().layout(),
        own.network().layout()
    );
    for refused in [
        Network::from_bytes(&own.to_bytes()),
        Network::from_bytes_with(&own.to_bytes(), Men("others")),
        Network::from_bytes_as(own.bare(), &layout("inputs=my-men*34")),
    ] {
        assert!(matches!(refused, Err(LoadError::UnknownInputs(name)) if name == "my-men*34"));
    }
    let plain = file(&layout("width=16")).to_bytes();
    assert!(plain.starts_with(b"tabia-network 1\n"));
    for bytes in [&plain[..], own.bare()] {
        assert!(matches!(Network::from_bytes_with(bytes, Men("My men")), Err(LoadError::OtherInputs(_))));
    }
}
