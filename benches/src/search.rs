//! Evaluation and search, with the standard evaluation machine and with the network.

use std::hint::black_box;
use std::thread;

use tabia_board::{Board, Game};
use tabia_eval::{Evaluator, Step};
use tabia_eval_machine::{EvalMachine, MachineEvaluator};
use tabia_nnue::{Network, NetworkEvaluator};
use tabia_search::{Limits, Searcher};

use crate::{Contestant, Lap, sample};

/// How many nodes each thread searches in a lap.
pub(crate) const NODES: u64 = 200_000;

const OPENINGS: [&str; 4] = [
    "e4 e5 Nf3 Nc6 Bb5 a6 Ba4 Nf6 O-O Be7 Re1 b5 Bb3 d6 c3 O-O h3 Na5 Bc2 c5 d4 Qc7",
    "e4 c5 Nf3 d6 d4 cxd4 Nxd4 Nf6 Nc3 a6 Be3 e5 Nb3 Be6 f3 Be7 Qd2 O-O O-O-O Nbd7 g4 b5",
    "d4 d5 c4 e6 Nc3 Nf6 Bg5 Be7 e3 O-O Nf3 h6 Bh4 Ne4 Bxe7 Qxe7 cxd5 Nxc3 bxc3 exd5",
    "d4 Nf6 c4 g6 Nc3 Bg7 e4 d6 Nf3 O-O Be2 e5 dxe5 dxe5 Qxd8 Rxd8 Bg5 Re8 Nd5 Nxd5 cxd5",
];

const ENDINGS: [&str; 2] =
    ["3r2k1/pp3pp1/2n4p/4p3/2P5/1P2B1P1/P4P1P/2R3K1 w - - 0 26", "8/5pk1/6p1/R6p/P6P/r5P1/5PK1/8 w - - 0 41"];

/// Four middlegames and two endings: a lap for each.
pub(crate) fn positions() -> Vec<Board> {
    let play = |board: Board, san| board.play_unchecked(board.parse_san(san).expect("the line is legal"));
    let middlegames = OPENINGS.map(|line| line.split(' ').fold(Board::start(), play));
    middlegames.into_iter().chain(ENDINGS.map(sample::board)).collect()
}

/// Nodes, searched with the standard machine from an empty table of 16 MiB.
pub fn search(name: &'static str, threads: usize) -> Contestant {
    let mut searcher = Searcher::default();
    searcher.set_threads(threads).expect("a few threads are allowed");
    search_with(name, searcher, Limits::new().nodes(NODES * threads as u64))
}

/// The same by two searchers at once that share nothing: all that two cores can give.
pub fn search_apart() -> Contestant {
    let (positions, limits) = (positions(), Limits::new().nodes(NODES));
    let mut searchers = [Searcher::default(), Searcher::default()];
    Contestant::self_timed("two searchers that share nothing", positions.len(), move |lap| {
        searchers.iter_mut().for_each(Searcher::clear);
        let search = |searcher: &mut Searcher<_>| searcher.search(positions[lap], &limits).nodes;
        let [first, second] = &mut searchers;
        Lap::of(|| {
            thread::scope(|scope| {
                let other = scope.spawn(|| search(second));
                search(first) + other.join().expect("a search does not panic")
            })
        })
    })
}

/// The same with the embedded network: on this processor's vector path, and on the portable one.
pub fn search_network() -> [Contestant; 2] {
    networks()
        .map(|(name, evaluator)| search_with(name, Searcher::new(evaluator), Limits::new().nodes(NODES)))
}

/// The same with a machine that has nothing but that network, and with the network alone.
pub fn network_in_machine() -> [Contestant; 2] {
    let (network, limits) = (NetworkEvaluator::new(Network::embedded()), Limits::new().nodes(NODES));
    let mut machine = EvalMachine::with_network(network.clone());
    machine.recognizers.clear();
    [
        search_with("Tabia", Searcher::new(MachineEvaluator::new(machine)), limits.clone()),
        search_with("the bare network", Searcher::new(network), limits),
    ]
}

fn networks() -> [(&'static str, NetworkEvaluator); 2] {
    let network = Network::embedded();
    [("vector", NetworkEvaluator::new(network.clone())), ("portable", NetworkEvaluator::portable(network))]
}

fn search_with<E>(name: &'static str, mut searcher: Searcher<E>, limits: Limits) -> Contestant
where
    E: Evaluator + Clone + Send + 'static,
{
    let positions = positions();
    Contestant::self_timed(name, positions.len(), move |lap| {
        searcher.clear();
        Lap::of(|| searcher.search(positions[lap], &limits).nodes)
    })
}

/// Positions of the sample games, evaluated in full one after another as along a line of a search.
pub fn evaluate() -> Contestant {
    evaluate_with("Tabia", MachineEvaluator::default())
}

/// The same with the embedded network: on this processor's vector path, and on the portable one.
pub fn evaluate_network() -> [Contestant; 2] {
    networks().map(|(name, evaluator)| evaluate_with(name, evaluator))
}

fn evaluate_with(name: &'static str, mut evaluator: impl Evaluator + 'static) -> Contestant {
    evaluator.prepare(&Board::start());
    Contestant::new(name, sample::games(), move |games| {
        games.iter().map(|game| evaluate_along(game, &mut evaluator)).sum()
    })
}

fn evaluate_along(game: &Game, evaluator: &mut impl Evaluator) -> u64 {
    for ([before, after], &mv) in game.boards().array_windows().zip(game.moves()) {
        evaluator.push(&Step::new(before, Some(mv), after));
        black_box(evaluator.evaluate(after));
    }
    game.moves().iter().for_each(|_| evaluator.pop());
    game.moves().len() as u64
}
