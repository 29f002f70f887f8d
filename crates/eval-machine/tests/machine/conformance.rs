use tabia_board::{Board, Color, PieceKind};
use tabia_eval::{Conformance, Rule};
use tabia_eval_machine::{MachineEvaluator, Oracle, Reads, StandardOracle};

use crate::agreement::noisy_oracle;
use crate::probe::{CACHED_PLACES, Probe};

fn broken_rule(oracle: impl Oracle, games: usize) -> Option<Rule> {
    let evaluator = MachineEvaluator::new(oracle);
    Conformance::new().games(games).check(|| evaluator.clone()).err().map(|violation| violation.rule())
}

#[test]
fn the_standard_oracle_conforms() {
    let evaluator = MachineEvaluator::default();
    Conformance::new().games(6).check(|| evaluator.clone()).unwrap();
}

#[test]
fn the_frozen_oracle_conforms() {
    let evaluator = MachineEvaluator::new(StandardOracle::frozen());
    Conformance::new().games(6).seed(2).check(|| evaluator.clone()).unwrap();
}

#[test]
fn the_standard_oracle_conforms_whatever_its_weights() {
    let evaluator = MachineEvaluator::new(noisy_oracle(1));
    Conformance::new().games(6).seed(3).check(|| evaluator.clone()).unwrap();
}

fn placing(side: Color, board: &Board, kind: PieceKind) -> i32 {
    board.pieces(side, kind).into_iter().map(|square| square.relative_to(side).index() as i32).sum()
}

type Scoring = fn(Color, &Board) -> i32;

/// A term for each thing that a plug-in can declare.
const READERS: [(Reads, Scoring); 6] = [
    (Reads::MATERIAL, |side, board| board.by_side(side).len() as i32),
    (Reads::PAWNS, |side, board| placing(side, board, PieceKind::Pawn)),
    (Reads::KINGS, |side, board| placing(side, board, PieceKind::King)),
    (Reads::CASTLING, |side, board| (board.castling_rooks() & board.by_side(side)).len() as i32),
    (Reads::SIDE_TO_MOVE, |side, board| i32::from(side == board.side_to_move())),
    (Reads::EVERYTHING, |side, board| placing(side, board, PieceKind::Knight)),
];

#[test]
fn a_plugin_that_declares_what_it_reads_conforms() {
    for place in CACHED_PLACES {
        for (reads, score) in READERS {
            assert_eq!(broken_rule(Probe::new(reads, score).at(place), 1), None, "{place:?}, {reads:?}");
        }
    }
}

#[test]
fn a_plugin_that_reads_more_than_it_declares_is_caught() {
    for place in CACHED_PLACES {
        for (reads, score) in READERS {
            let declared = if reads == Reads::PAWNS { Reads::KINGS } else { Reads::PAWNS };
            let found = broken_rule(Probe::new(declared, score).at(place), 40);
            assert_eq!(found, Some(Rule::Incremental), "{place:?}, {reads:?}");
        }
    }
}
