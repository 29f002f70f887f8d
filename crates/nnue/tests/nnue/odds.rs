//! Noticing a network that has been misread, and suggesting its scale.

use tabia_board::Board;
use tabia_eval::Evaluator;
use tabia_nnue::{Network, NetworkEvaluator};

use crate::reference::Reference;
use crate::shapes::{AKIMBO, LEORIK, PUBLIC};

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

fn read(reference: &Reference, text: &str) -> Network {
    Network::from_bytes_as(&reference.bytes(), &text.parse().unwrap()).unwrap()
}

#[test]
fn each_kind_of_misreading_gets_its_own_warning() {
    let mut reference = counter();
    assert_eq!(read(&reference, "crelu scale=4000").warning(), None);
    let doubt = |reference: &Reference, text| read(reference, text).warning().unwrap();
    assert!(doubt(&reference, "scale=4000").contains("suit \"width=16 crelu scale=4000\" better"));
    assert!(doubt(&reference, "crelu").contains("14 centipawns for a pawn"));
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
            let network = read(&counter(), &format!("crelu scale={scale}"));
            let percent = network.suggested_eval_scale().filter(|_| is_fitted).unwrap_or(100);
            let mut evaluator = NetworkEvaluator::new(network).eval_scale(percent);
            (evaluator.evaluate(&board).centipawns(), evaluator.prepare(&board))
        });
    assert!(plain > 500 && (large - plain).abs() < plain / 30, "{plain}, {large}");
    assert_ne!(plain_stamp, stamp);
}

#[cfg(feature = "embedded")]
#[test]
fn the_embedded_network_sets_the_scale_and_is_doubted_only_if_misread() {
    let network = Network::embedded();
    assert!(
        (97..=103).contains(&network.suggested_eval_scale().unwrap()),
        "{:?}",
        network.suggested_eval_scale()
    );
    let (_, bare) =
        Network::open(concat!(env!("CARGO_MANIFEST_DIR"), "/networks/tabia.bin").as_ref(), None).unwrap();
    let doubt = |text: String| Network::from_bytes_as(&bare, &text.parse().unwrap()).unwrap().warning();
    assert_eq!(doubt(network.layout().to_string()), None);
    assert!(
        doubt(network.layout().to_string().replace("screlu", "crelu"))
            .unwrap()
            .contains("another activation")
    );
}

#[test]
#[ignore = "needs the public networks"]
fn real_networks_are_doubted_only_if_misread() {
    let load =
        |name, text: &str| Network::load_as(format!("{PUBLIC}/{name}.bin"), &text.parse().unwrap()).unwrap();
    for (name, right, wrong, cause) in [
        ("akimbo", AKIMBO, AKIMBO.replace("crelu", ""), " crelu output-buckets=8\" better"),
        ("akimbo", AKIMBO, format!("{AKIMBO} l1w=untransposed"), "order of weights"),
        ("leorik", LEORIK, format!("{LEORIK} crelu"), "screlu king-buckets"),
    ] {
        assert_eq!(load(name, right).warning(), None);
        assert!((25..45).contains(&load(name, right).suggested_eval_scale().unwrap()));
        assert!(
            load(name, &wrong).warning().is_some_and(|doubt| doubt.contains(cause)),
            "{:?}",
            load(name, &wrong).warning()
        );
    }
    for (name, shape) in [
        ("akimbo", "\"width=512 output-buckets=8\""),
        ("leorik", "\"width=384 output-buckets=8\" with a map of 6"),
    ] {
        let message = Network::load(format!("{PUBLIC}/{name}.bin")).unwrap_err().to_string();
        assert!(message.contains(shape), "{message}");
    }
}
