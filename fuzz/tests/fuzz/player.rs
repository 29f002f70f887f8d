//! Using the positions that get through a parser.

use std::collections::HashSet;

use tabia::eval_machine::MachineEvaluator;
use tabia::nnue::{Network, NetworkEvaluator};
use tabia::{Board, Evaluator, Limits, Searcher};

pub(crate) struct Player {
    seen: HashSet<(u64, u16)>,
    machine: Searcher<MachineEvaluator>,
    network: Searcher<NetworkEvaluator>,
}

impl Player {
    pub(crate) fn new() -> Self {
        let network = Searcher::new(NetworkEvaluator::new(Network::embedded()));
        Self { seen: HashSet::new(), machine: Searcher::default(), network }
    }

    /// Searches with both evaluators, unless it has met the position before.
    pub(crate) fn play(&mut self, board: &Board) {
        if self.seen.insert((board.key(), board.halfmove_clock())) {
            search(&mut self.machine, board);
            search(&mut self.network, board);
        }
    }
}

pub(crate) fn search(searcher: &mut Searcher<impl Evaluator>, board: &Board) {
    let best = searcher.search(board, &Limits::new().nodes(100)).best_move();
    assert!(best.map_or(board.count_moves() == 0, |mv| board.is_legal(mv)), "{board}");
}
