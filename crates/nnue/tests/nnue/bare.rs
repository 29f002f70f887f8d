//! Telling a bare file's layout, and suggesting its scale.

use tabia_board::Board;
use tabia_eval::Evaluator;
use tabia_nnue::{Layout, LoadError, Network, NetworkEvaluator, NetworkFile};

use crate::reference::Reference;
use crate::shapes::{AKIMBO, LEORIK, PUBLIC, TUTORIALS};

/// With a clipped ReLU it counts material exactly, at 140 centipawns a pawn: a neuron for each kind of a side's own.
fn counter() -> Reference {
    let mut reference = Reference::random(16, 1);
    reference.features.iter_mut().enumerate().for_each(|(feature, row)| {
        row.iter_mut()
            .enumerate()
            .for_each(|(kind, weight)| *weight = if kind == feature / 64 && kind < 5 { 30 } else { 0 });
    });
    reference.biases.fill(0);
    reference.outputs.fill(0);
    reference.outputs[..5].copy_from_slice(&[19, 63, 63, 95, 128]);
    reference.outputs[16..21].copy_from_slice(&[-19, -63, -63, -95, -128]);
    reference.output_biases.fill(0);
    reference
}

fn layout(text: &str) -> Layout {
    text.parse().unwrap()
}

fn read(bytes: &[u8], text: &str) -> Network {
    Network::from_bytes_as(bytes, &layout(text)).unwrap()
}

/// The warning names the right layout when the wrong one is stated.
fn assert_named(bytes: &[u8], wrong: &str, right: &str) {
    let (right, warning) = (read(bytes, right).layout().to_string(), read(bytes, wrong).warning());
    assert!(
        warning.as_ref().is_some_and(|warning| warning.contains(&format!("\"{right}\" fits it better"))),
        "{wrong}: {warning:?}"
    );
}

#[test]
fn each_kind_of_misreading_gets_its_own_warning() {
    let mut reference = counter();
    assert_eq!(read(&reference.bytes(), "crelu scale=4000").warning(), None);
    assert_named(&reference.bytes(), "scale=4000", "crelu scale=4000");
    let doubt = |reference: &Reference, text| read(&reference.bytes(), text).warning().unwrap();
    assert!(doubt(&reference, "crelu").contains("times the usual size"));
    reference.outputs.rotate_left(16);
    assert!(doubt(&reference, "crelu scale=4000").contains("opponent's weights first"));
    let noise = doubt(&Reference::random(16, 1), "");
    assert!(
        noise.contains("do not follow the material") && noise.contains("size fits \"width=16\""),
        "{noise}"
    );
}

#[test]
fn a_file_with_a_header_is_taken_at_its_word() {
    let file = Network::add_header(&Reference::random(16, 1).bytes(), &Default::default()).unwrap();
    let network = Network::from_bytes(&file).unwrap();
    assert_eq!((network.warning(), network.suggested_eval_scale()), (None, None));
}

#[test]
fn the_suggested_scale_makes_networks_of_any_unit_score_alike() {
    let board: Board = "4k3/8/8/8/8/8/8/2B1KB2 w - - 0 1".parse().unwrap();
    let [(plain, plain_stamp), (large, _), (_, stamp)] =
        [(4000, true), (12_000, true), (12_000, false)].map(|(scale, is_fitted)| {
            let network = read(&counter().bytes(), &format!("crelu scale={scale}"));
            let percent = network.suggested_eval_scale().filter(|_| is_fitted).unwrap_or(100);
            let mut evaluator = NetworkEvaluator::new(network).eval_scale(percent);
            (evaluator.evaluate(&board).centipawns(), evaluator.prepare(&board))
        });
    assert!(plain > 500 && (large - plain).abs() < plain / 30, "{plain}, {large}");
    assert_ne!(plain_stamp, stamp);
}

#[test]
fn a_search_is_given_the_suggested_scale_unless_the_caller_chose_one() {
    let network = read(&counter().bytes(), "crelu scale=12000");
    let suggested = network.suggested_eval_scale().unwrap();
    assert!(suggested < 67, "{suggested}");
    assert_eq!(NetworkEvaluator::new(network.clone()).search_scale(), suggested);
    assert_eq!(NetworkEvaluator::new(network).eval_scale(suggested).search_scale(), 100);
}

fn built_in() -> NetworkFile {
    NetworkFile::open(concat!(env!("CARGO_MANIFEST_DIR"), "/networks/tabia.bin"), None, None).unwrap()
}

#[test]
fn the_built_in_network_sets_the_scale_and_is_doubted_only_if_misread() {
    let file = built_in();
    let (percent, right) = (file.network().suggested_eval_scale(), file.network().layout().to_string());
    assert_eq!(percent, Some(100));
    assert_eq!(read(file.bare(), &right).warning(), None);
    // The last has a wrong bucket for the king on d2 and e2 alone.
    for (word, wrong) in [("screlu", "crelu"), ("screlu", "qa=181"), ("2 2 2 2 3", "2 2 2 3")] {
        assert_named(file.bare(), &right.replace(word, wrong), &right);
    }
}

/// A rough network of the starter's size: the built-in one with no threats, its king buckets merged, and its
/// middle output bucket. `turn` moves each square.
fn flattened(turn: usize) -> Vec<f32> {
    let (weights, width) = (built_in().weights(), 384);
    let row = |index: usize| &weights[index * width..][..width];
    let feature = |index: usize| {
        let buckets = (0..4).map(|bucket| row(768 * bucket + (index ^ turn)));
        let share = if index / 64 == 5 { 1.0 } else { 0.25 };
        buckets.fold(vec![0.0; width], |sums, row| {
            sums.iter().zip(row).map(|(sum, x)| sum + share * x).collect()
        })
    };
    let biases = 4 * 768 + 9216;
    let rest = [row(biases), row(biases + 1 + 8), row(biases + 1 + 9), &[0.0]].concat();
    (0..768).flat_map(feature).chain(rest).collect()
}

#[test]
fn a_mirrored_file_whose_activation_cannot_be_told_is_refused_with_the_layouts_that_fit() {
    for (text, turn) in [("width=384 mirrored", 0), ("width=384 mirrored=a-d", 7)] {
        let file = NetworkFile::quantise(&layout(text), &flattened(turn)).unwrap();
        let Err(LoadError::Unclear(layouts)) = Network::from_bytes(file.bare()) else { panic!("{text}") };
        assert!(layouts.iter().all(|fitting| fitting.piece_squares() == layout(text).piece_squares()));
    }
}

#[test]
fn a_file_with_the_opponents_weights_first_is_refused() {
    let mut reference = counter();
    reference.outputs.rotate_left(16);
    assert!(matches!(Network::from_bytes(&reference.bytes()), Err(LoadError::Reversed)));
}

fn public(name: &str) -> Vec<u8> {
    std::fs::read(format!("{PUBLIC}/{name}.bin")).unwrap()
}

#[test]
#[ignore = "needs the public networks"]
fn a_real_network_that_is_saved_in_other_ways_is_read_rightly_or_refused_with_its_layout() {
    let open =
        |name, text| NetworkFile::from_bytes(public(name), Some(&layout(text)), None).unwrap().weights();
    let (squared, clipped) = (open("akimbo-mirrored", "mirrored qa=181"), open("akimbo-crelu", "crelu"));
    let row = |index: usize| &squared[768 * if index < 768 { index ^ 7 } else { index }..][..768];
    let turned = Vec::from_iter((0..771).flat_map(row).chain(squared.last()).copied());
    for (weights, text, is_usual) in [
        (&squared, "width=768 screlu mirrored", true),
        (&turned, "width=768 screlu mirrored=a-d qa=181", true),
        (&squared, "width=768 screlu mirrored qa=127", false),
        (&squared, "width=768 screlu mirrored qa=362", false),
        (&clipped, "width=512 crelu qa=127", false),
        (&clipped, "width=512 crelu qa=181", false),
    ] {
        match Network::from_bytes(NetworkFile::quantise(&layout(text), weights).unwrap().bare()) {
            Ok(network) => assert!(
                is_usual && network.warning().unwrap().contains(&format!("is read as \"{text}\"")),
                "{text}: {network:?}"
            ),
            Err(error) => {
                assert!(!is_usual && error.to_string().contains(&format!("\"{text}\"")), "{text}: {error}")
            }
        }
    }
}

#[test]
#[ignore = "needs the public networks"]
fn real_networks_of_the_starters_size_are_read_rightly() {
    for (name, right) in [
        ("akimbo-crelu", "width=512 crelu"),
        ("akimbo-mirrored", "width=768 mirrored qa=181"),
        ("tutorials/1_simple", "width=64"),
        ("tutorials/1_simple_noisy", "width=64"),
    ] {
        assert_eq!(Network::from_bytes(&public(name)).unwrap().layout(), &layout(right));
    }
}

#[test]
#[ignore = "needs the public networks"]
fn real_networks_are_doubted_only_if_misread() {
    let tutorials =
        TUTORIALS.map(|(name, shape)| (format!("tutorials/{name}"), shape.text.unwrap_or_default()));
    let engines = [
        ("akimbo", AKIMBO),
        ("leorik", LEORIK),
        ("akimbo-crelu", "crelu"),
        ("akimbo-mirrored", "mirrored qa=181"),
    ];
    for (name, right) in engines.into_iter().chain(tutorials.iter().map(|(name, right)| (&name[..], *right)))
    {
        assert_eq!(read(&public(name), right).warning(), None, "{name}");
    }
    for (name, right, wrong) in [
        ("akimbo", AKIMBO, AKIMBO.replace("crelu", "")),
        ("akimbo", AKIMBO, format!("{AKIMBO} l1w=untransposed")),
        ("akimbo", AKIMBO, format!("{AKIMBO} mirrored")),
        ("leorik", LEORIK, format!("{LEORIK} crelu")),
        ("leorik", LEORIK, LEORIK.replace("0 0 1 2", "0 1 2 2")),
        ("leorik", LEORIK, "output-buckets=8 king-buckets=0 0 1 2 2 1 0 0 3 3 4 4 4 4 3 3 5...".into()),
        ("akimbo-crelu", "crelu", String::new()),
        ("akimbo-mirrored", "mirrored qa=181", "mirrored".into()),
        ("akimbo-mirrored", "mirrored qa=181", "qa=181".into()),
        ("tutorials/1_simple", "", "crelu".into()),
        ("tutorials/1_simple", "", "mirrored".into()),
        ("tutorials/3_input_buckets", tutorials[2].1, tutorials[2].1.replace("4 4 5 5", "4 5 5 5")),
        ("tutorials/4_multi_layer", tutorials[3].1, format!("{} l1w=untransposed", tutorials[3].1)),
    ] {
        assert_named(&public(name), &wrong, right);
    }
    for (name, right, shape) in [
        ("akimbo", AKIMBO, "\"width=512 output-buckets=8\""),
        ("leorik", LEORIK, "\"width=384 output-buckets=8\" with a map of 6"),
    ] {
        assert!((20..45).contains(&read(&public(name), right).suggested_eval_scale().unwrap()));
        let message = Network::from_bytes(&public(name)).unwrap_err().to_string();
        assert!(message.contains(shape), "{message}");
    }
}
