//! Weights files and networks.

use tabia::eval_machine::{MachineEvaluator, StandardOracle, Weights};
use tabia::nnue::{Layout, Network, NetworkEvaluator};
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

/// Every path gives one score, and judging the network does not panic.
fn assert_usable(network: &Network) {
    let board: Board = POSITION.parse().unwrap();
    let scores =
        Vec::from_iter(NetworkEvaluator::on_every_path(network).iter_mut().map(|each| each.evaluate(&board)));
    assert!(scores.iter().all(|&score| score == scores[0]), "{network:?}: {scores:?}");
}

const LAYOUTS: [&str; 4] = [
    "width=2 pairwise layers=3 2 output-buckets=2 mirrored king-buckets=0 0 1...",
    "width=3 relu qa=32767 qb=1 scale=32767 l1w=i16:untransposed l1b=i32*7",
    "width=1 crelu l0w=f32:transposed l0b=i8*2 layers=2 layer-activation=relu l2w=i8*64",
    "width=1 threats mirrored=a-d l1w=f32",
];

/// The file of a layout, from some bytes. An error gives its size.
fn fill(layout: &Layout, mut byte: impl FnMut() -> u8) -> Option<Vec<u8>> {
    let message = Network::from_bytes_as(&[], layout).err()?.to_string();
    let size: usize = message.split("which takes ").nth(1)?.split(' ').next()?.parse().ok()?;
    (size < 100_000).then(|| (0..size).map(|_| byte()).collect())
}

#[test]
fn any_layout_that_is_read_is_written_back_and_can_be_evaluated_with() {
    let (mut random, mut is_judged) = (fastrand::Rng::with_seed(1), seldom());
    let texts =
        Vec::from_iter(LAYOUTS.iter().chain(&["extra-inputs=own*7 width=1"]).map(|text| text.as_bytes()));
    mutate("layouts", &texts, |bytes| {
        let Ok(layout) = String::from_utf8_lossy(bytes).parse::<Layout>() else { return false };
        assert_eq!(layout.to_string().parse().as_ref(), Ok(&layout));
        let file = fill(&layout, || [0, 1, 2, 255][random.usize(..4)]);
        if let Some(Ok(network)) = file.map(|file| Network::from_bytes_as(&file, &layout)) {
            assert_usable(&network);
            _ = is_judged().then(|| network.warning());
        }
        true
    });
}

#[test]
fn any_file_of_a_layout_is_refused_or_usable_and_no_change_gets_past_a_header() {
    let mut random = fastrand::Rng::with_seed(1);
    for layout in LAYOUTS.map(|text| text.parse::<Layout>().unwrap()) {
        let bare = fill(&layout, || random.u8(..3)).unwrap();
        mutate("bare networks", &[&bare], |bytes| {
            Network::from_bytes_as(bytes, &layout).inspect(assert_usable).is_ok()
        });
        let whole = Network::add_header(&bare, &layout).unwrap();
        let header = &whole[..whole.len() - bare.len()];
        mutate("headers", &[header], |changed| {
            assert_eq!(Network::from_bytes(&[changed, &bare].concat()).is_ok(), changed == header);
            true
        });
    }
}
