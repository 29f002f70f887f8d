use std::fs;
use std::path::Path;

use tabia_board::Board;
use tabia_eval::Evaluator;
use tabia_nnue::{LoadError, Network};

use crate::reference::Reference;
use crate::shapes::{TUTORIAL_3, TUTORIAL_4};

#[test]
fn the_size_gives_the_width_with_or_without_padding() {
    for width in [16, 32, 80] {
        let bytes = Reference::random(width, 1).bytes();
        for length in [bytes.len(), 1542 * width + 2] {
            assert_eq!(Network::from_bytes(&bytes[..length]).unwrap().width(), width);
        }
    }
}

#[test]
fn a_wrong_size_is_refused_with_the_nearest_right_one() {
    for length in [0, 1, 24_703, 24_705, 24_768, Reference::random(24, 1).bytes().len()] {
        assert!(matches!(Network::from_bytes(&vec![0; length]), Err(LoadError::Size(n)) if n == length));
    }
    let message = Network::from_bytes(&vec![0; 197_000]).unwrap_err().to_string();
    assert!(
        message.starts_with("197000 bytes") && message.ends_with("197440 bytes, for N = 128"),
        "{message}"
    );
}

#[test]
fn a_missing_or_wrong_layout_and_a_cut_file_are_refused_with_the_shapes_that_fit() {
    let bytes = Reference::of(TUTORIAL_3, 1024, 1).bytes();
    let shape = "\"width=1024 output-buckets=8\" with a map of 10 king buckets";
    let refusal =
        |bytes, text: &str| Network::from_bytes_as(bytes, &text.parse().unwrap()).unwrap_err().to_string();
    for message in [Network::from_bytes(&bytes).unwrap_err().to_string(), refusal(&bytes, "output-buckets=8")]
    {
        assert!(message.contains(shape) && message.contains("layout"), "{message}");
    }
    let cut = refusal(&bytes[..bytes.len() - 1000], TUTORIAL_3.text.unwrap());
    assert!(
        cut.contains("cut short") && cut.contains(&format!("takes {} at a width of 1024", bytes.len())),
        "{cut}"
    );
}

#[test]
fn a_float_that_is_no_weight_is_refused_with_its_place() {
    let (mut bytes, layout) =
        (Reference::of(TUTORIAL_4, 16, 1).bytes(), TUTORIAL_4.text.unwrap().parse().unwrap());
    let biases = (768 * 10 + 1) * 16 * 2 + 16 * 16 * 8;
    for value in [f32::NAN, f32::INFINITY, -1e20] {
        bytes[biases + 12..][..4].copy_from_slice(&value.to_le_bytes());
        let message = Network::from_bytes_as(&bytes, &layout).unwrap_err().to_string();
        assert!(message.starts_with("number 3 of l1b is out of range"), "{message}");
    }
}

#[test]
fn a_file_is_read_unless_it_is_missing_or_too_large() {
    let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("network-{}.bin", std::process::id()));
    fs::write(&path, Reference::random(16, 1).bytes()).unwrap();
    assert_eq!(Network::load(&path).unwrap().width(), 16);
    fs::File::create(&path).unwrap().set_len(20 << 20).unwrap();
    let cause = || match Network::load(&path) {
        Err(LoadError::File(named, cause)) if named == path => *cause,
        other => panic!("{other:?}"),
    };
    assert!(matches!(cause(), LoadError::TooLarge));
    fs::remove_file(&path).unwrap();
    assert!(matches!(cause(), LoadError::Io(_)));
}

#[test]
fn an_output_weight_beyond_128_is_refused() {
    for excessive in [129, -129, i16::MIN] {
        let mut reference = Reference::random(16, 1);
        reference.outputs[20] = excessive;
        let error = reference.load().unwrap_err();
        assert!(matches!(error, LoadError::OutputOverflow { index: 20, weight, .. } if weight == excessive));
    }
}

#[test]
fn a_hidden_sum_may_reach_the_end_of_16_bits_but_not_pass_it() {
    for (weight, bias) in [(1000, 767), (-1000, -768)] {
        let mut reference = Reference::random(16, 1);
        reference.features.iter_mut().for_each(|row| row[5] = weight);
        reference.biases[5] = bias;
        for mut evaluator in reference.evaluators() {
            assert_eq!(evaluator.evaluate(&Board::start()), reference.evaluate(&Board::start()));
        }
        reference.biases[5] += bias.signum();
        assert!(matches!(reference.load(), Err(LoadError::HiddenOverflow { neuron: 5, .. })));
    }
}
