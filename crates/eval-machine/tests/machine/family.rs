use std::collections::HashSet;
use std::sync::Arc;

use tabia_board::{Board, Color, Piece, PieceKind, Square};
use tabia_eval::{Evaluator, Stamp};
use tabia_eval_machine::{EvalMachine, MachineEvaluator, Oracle, StandardOracle, Weight};

use crate::oracle::ROOTS;
use crate::probe::{Probe, board};

const KNIGHT: (Piece, Square) = (Piece::new(Color::White, PieceKind::Knight), Square::E5);

fn families(oracle: impl Oracle) -> usize {
    let mut evaluator = MachineEvaluator::new(oracle);
    HashSet::from(ROOTS.map(|fen| evaluator.prepare(&board(fen)).family())).len()
}

/// A number that is different for each root.
fn mark(root: &Board) -> i32 {
    (root.key() % 997) as i32
}

type Change = fn(i32, &mut EvalMachine);

const CHANGES: [Change; 4] = [
    |by, machine| Arc::make_mut(&mut machine.piece_on_square_table)[KNIGHT] += Weight::new(by, 0),
    |by, machine| Arc::make_mut(&mut machine.piece_on_square_table)[KNIGHT] = Weight::new(by, 0),
    |by, machine| machine.max_eval_score[Color::White] += by,
    |by, machine| {
        let stamp = Stamp::default().with_number(by as u64);
        machine.extra_posn.push(Arc::new(Probe::bonus(by).stamped(Some(stamp))));
    },
];

#[test]
fn the_standard_machines_are_one_family_with_whatever_is_done_to_all_alike() {
    assert_eq!(families(StandardOracle::default()), 1);
    assert_eq!(families(StandardOracle::default().with_king(Probe::bonus(5))), 1);
    for change in CHANGES {
        assert_eq!(families(StandardOracle::default().adjusted(move |_, machine| change(30, machine))), 1);
    }
}

#[test]
fn a_change_by_the_root_leaves_the_family_unless_its_oracle_says_otherwise() {
    for change in CHANGES {
        let silent = || StandardOracle::default().adjusted(move |root, machine| change(mark(root), machine));
        assert_eq!(families(silent()), ROOTS.len());
        assert_eq!(families(silent().adjusted(|_, machine| machine.join_family(Stamp::default()))), 1);
        let apart = |root: &Board, machine: &mut EvalMachine| {
            machine.join_family(Stamp::default().with_number(root.key()))
        };
        assert_eq!(families(silent().adjusted(apart)), ROOTS.len());
    }
}

#[test]
fn a_new_game_has_the_stamps_of_a_new_evaluator() {
    let (mut used, mut new) = (MachineEvaluator::default(), MachineEvaluator::default());
    used.prepare(&board(ROOTS[1]));
    used.new_game();
    assert_eq!(used.prepare(&board(ROOTS[2])), new.prepare(&board(ROOTS[2])));
}
