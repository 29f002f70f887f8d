//! Weights files and networks.

use tabia::eval_machine::{MachineEvaluator, StandardOracle, Weights};
use tabia::nnue::{Network, NetworkEvaluator};
use tabia::{Board, Evaluator, Searcher};

use crate::campaign::mutate;
use crate::player::search;

const POSITION: &str = "r3k2r/1Pq5/8/3pP3/2b5/2N2N2/5Q2/R3K2R w KQkq d6 0 1";

const WEIGHTS: &str = "tabia-weights 1 # tuned
base.material.value = (85, 111) (30000, -30000) (3, 3) (-29999, 700) (826, 11870)
base.posn.king_attack.zone_attack = (30000, 9999)
base.posn.tempo=(1,-2)
";

/// Says yes once in a hundred calls: a whole oracle or search takes as long as reading hundreds of inputs.
fn seldom() -> impl FnMut() -> bool {
    let mut calls = (0..100).cycle();
    move || calls.next() == Some(0)
}

#[test]
fn any_weights_that_are_read_are_written_back_and_can_be_searched_with() {
    let (board, mut searcher, mut is_searched) = (POSITION.parse().unwrap(), Searcher::default(), seldom());
    mutate("weights", &[WEIGHTS.as_bytes()], |bytes| {
        let Ok(weights) = String::from_utf8_lossy(bytes).parse::<Weights>() else { return false };
        let text = weights.to_string();
        assert_eq!(text.parse::<Weights>().unwrap().to_string(), text);
        if is_searched() {
            let mut oracle = StandardOracle::default();
            if weights.apply(&mut oracle).is_err() {
                assert_eq!(
                    Weights::of(&oracle).to_string(),
                    Weights::of(&StandardOracle::default()).to_string()
                );
            }
            *searcher.evaluator_mut() = MachineEvaluator::new(oracle);
            search(&mut searcher, &board);
        }
        true
    });
}

#[test]
fn any_network_that_is_read_scores_alike_on_both_paths_and_can_be_searched_with() {
    let mut random = fastrand::Rng::with_seed(1);
    // Width 16, with hidden weights large enough that one changed byte can make them overflow.
    let size = |index| if index < 769 * 16 { 900 } else { 128 };
    let numbers = (0..771 * 16 + 1).map(|index| random.i16(-size(index)..=size(index)));
    let sound: Vec<u8> = numbers.flat_map(i16::to_le_bytes).collect();
    let (board, mut is_searched): (Board, _) = (POSITION.parse().unwrap(), seldom());
    let mut searcher = Searcher::new(NetworkEvaluator::new(Network::from_bytes(&sound).unwrap()));
    mutate("networks", &[&sound], |bytes| {
        let Ok(network) = Network::from_bytes(bytes) else { return false };
        let mut vector = NetworkEvaluator::new(network.clone());
        assert_eq!(vector.evaluate(&board), NetworkEvaluator::portable(network).evaluate(&board));
        if is_searched() {
            *searcher.evaluator_mut() = vector;
            search(&mut searcher, &board);
        }
        true
    });
}
