//! Files that describe themselves.

use tabia_board::Board;
use tabia_eval::Evaluator;
use tabia_nnue::{HeaderError, Layout, LoadError, Network, NetworkEvaluator};

use crate::reference::Reference;
use crate::shapes::TUTORIAL_4;

fn wrapped() -> (Reference, Layout, Vec<u8>) {
    let (reference, layout) = (Reference::of(TUTORIAL_4, 16, 1), TUTORIAL_4.text.unwrap().parse().unwrap());
    let file = Network::add_header(&reference.bytes(), &layout).unwrap();
    (reference, layout, file)
}

fn fault(bytes: &[u8]) -> HeaderError {
    match Network::from_bytes(bytes) {
        Err(LoadError::Header(fault)) => fault,
        other => panic!("{other:?}"),
    }
}

#[test]
fn a_wrapped_file_needs_no_layout_and_takes_only_its_own() {
    let (reference, layout, file) = wrapped();
    assert!(file.ends_with(&reference.bytes()) && Network::add_header(&file, &layout).unwrap() == file);
    let [bare, whole] = [reference.load(), Network::from_bytes(&file)].map(Result::unwrap);
    assert_eq!(bare.layout(), whole.layout());
    let [bare, whole] = [bare, whole].map(|network| NetworkEvaluator::new(network).evaluate(&Board::start()));
    assert_eq!(bare, whole);
    let message = Network::from_bytes_as(&file, &"crelu".parse().unwrap()).unwrap_err().to_string();
    assert!(message.contains("has a header") && message.contains("width=16 pairwise"), "{message}");
}

#[test]
fn any_change_to_a_header_is_named() {
    let (reference, _, file) = wrapped();
    for at in 0..file.len() - reference.bytes().len() {
        let (mut changed, mut shorter) = (file.clone(), file.clone());
        changed[at] ^= 0x40;
        shorter.remove(at);
        assert_eq!([fault(&changed), fault(&shorter)], [HeaderError::Damaged, HeaderError::Damaged], "{at}");
        assert!(at < 7 || fault(&file[..at]) == HeaderError::Damaged);
    }
    assert_eq!(fault(b"tabia-network 3\nwhatever comes then"), HeaderError::Version(3));
}

#[test]
fn weights_that_are_cut_lengthened_or_changed_are_named() {
    let (_, _, mut file) = wrapped();
    assert!(fault(&file[..file.len() - 1]).to_string().contains("cut short"));
    assert!(fault(&[&file[..], b"\n"].concat()).to_string().contains("too long"));
    file[5000] ^= 1;
    assert_eq!(fault(&file), HeaderError::Checksum);
}
