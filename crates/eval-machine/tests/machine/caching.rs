use std::sync::{Arc, Mutex};

use tabia_board::{Board, Color, PerSide, Piece, PieceKind, Square};
use tabia_eval::{Estimate, Evaluator, Score, Stamp};
use tabia_eval_machine::{EvalMachine, MachineEvaluator, Oracle, Part, Reads, Weight};

use crate::probe::{CACHED_PLACES, PLACES, Place, Probe, blank, board};

/// An oracle that gives whichever machine it was last told to.
#[derive(Clone)]
struct Switch(Arc<Mutex<EvalMachine>>);

impl Switch {
    fn with_evaluator(machine: EvalMachine) -> (Self, MachineEvaluator) {
        let switch = Self(Arc::new(Mutex::new(machine)));
        (switch.clone(), MachineEvaluator::new(switch))
    }

    fn set(&self, machine: EvalMachine) {
        *self.0.lock().unwrap() = machine;
    }
}

impl Part for Switch {}

impl Oracle for Switch {
    fn program(&self, _: &Board) -> EvalMachine {
        self.0.lock().unwrap().clone()
    }
}

fn stamp(number: u64) -> Option<Stamp> {
    Some(Stamp::default().with_number(number))
}

fn prepared_score(evaluator: &mut MachineEvaluator) -> (Stamp, i32) {
    (evaluator.prepare(&Board::start()), evaluator.evaluate(&Board::start()).centipawns())
}

#[test]
fn a_plugin_is_called_again_only_when_something_that_it_reads_has_changed() {
    let first = board("4k3/8/8/8/8/8/P7/1N2K2R w K - 0 1");
    let changes = [
        (Reads::MATERIAL, "4k3/8/8/8/8/8/P7/1B2K2R w K - 0 1"),
        (Reads::PAWNS, "4k3/8/8/8/8/P7/8/1N2K2R w K - 0 1"),
        (Reads::KINGS, "3k4/8/8/8/8/8/P7/1N2K2R w K - 0 1"),
        (Reads::CASTLING, "4k3/8/8/8/8/8/P7/1N2K2R w - - 0 1"),
        (Reads::SIDE_TO_MOVE, "4k3/8/8/8/8/8/P7/1N2K2R b K - 0 1"),
        (Reads::empty(), "4k3/8/8/8/8/2N5/P7/4K2R w K - 0 1"),
    ];
    for place in CACHED_PLACES {
        for reads in changes.map(|(reads, _)| reads).into_iter().chain([Reads::EVERYTHING]) {
            let probe = Probe::new(reads, |_, _| 0);
            let mut evaluator = MachineEvaluator::new(probe.at(place));
            for (changed, fen) in changes {
                evaluator.evaluate(&first);
                probe.was_called();
                evaluator.evaluate(&board(fen));
                let expected = reads == Reads::EVERYTHING || reads.intersects(changed);
                assert_eq!(probe.was_called(), expected, "{place:?} reads {reads:?}; {changed:?} changed");
            }
        }
    }
}

#[test]
fn caches_last_while_the_machine_stays_the_same() {
    for place in CACHED_PLACES {
        for stamp in [None, stamp(1)] {
            let probe = Probe::bonus(10).stamped(stamp);
            let (switch, mut evaluator) = Switch::with_evaluator(probe.at(place));
            let (first, mut helper) = (prepared_score(&mut evaluator), evaluator.clone());
            helper.evaluate(&Board::start());
            assert!(probe.was_called());
            if stamp.is_some() {
                switch.set(probe.at(place));
            }
            assert_eq!(prepared_score(&mut evaluator), first);
            helper.clone_from(&evaluator);
            assert_eq!(helper.evaluate(&Board::start()), Score::new(10));
            assert!(!probe.was_called(), "{place:?}, {stamp:?}");
        }
    }
}

#[test]
fn nothing_is_stale_after_a_plugin_changes_whether_it_is_stamped_or_not() {
    let empty = Some(Stamp::default());
    let changes = [
        (None, None),
        (stamp(1), stamp(2)),
        (None, stamp(1)),
        (stamp(1), None),
        (None, empty),
        (empty, None),
    ];
    for place in PLACES {
        for (old, new) in changes {
            let (switch, mut evaluator) = Switch::with_evaluator(Probe::bonus(10).stamped(old).at(place));
            let (old_stamp, old_score) = prepared_score(&mut evaluator);
            let mut helper = evaluator.clone();
            helper.evaluate(&Board::start());

            switch.set(Probe::bonus(20).stamped(new).at(place));
            let (new_stamp, new_score) = prepared_score(&mut evaluator);
            helper.clone_from(&evaluator);
            let scores = (old_score, new_score, helper.evaluate(&Board::start()).centipawns());
            assert_eq!(scores, (10, 20, 20), "{place:?}, {old:?} to {new:?}");
            assert_ne!(old_stamp, new_stamp, "{place:?}, {old:?} to {new:?}");
        }
    }
}

#[test]
fn a_change_of_tables_bounds_or_extra_plugins_changes_the_stamp_and_the_score() {
    let changes: [fn(&mut EvalMachine); 4] = [
        |machine| machine.max_eval_score[Color::White] = 50,
        |machine| machine.max_posn_score[Color::White] = 60,
        |machine| machine.extra_posn.push(Arc::new(Probe::bonus(5))),
        |machine| {
            let king = (Piece::new(Color::White, PieceKind::King), Square::E1);
            Arc::make_mut(&mut machine.piece_on_square_table)[king] = Weight::new(7, 7);
        },
    ];
    let original = Probe::bonus(100).stamped(stamp(1)).at(Place::Posn);
    for (change, expected) in changes.into_iter().zip([50, 60, 105, 107]) {
        let (switch, mut evaluator) = Switch::with_evaluator(original.clone());
        let (before, mut changed) = (prepared_score(&mut evaluator), original.clone());
        change(&mut changed);
        switch.set(changed);
        let after = prepared_score(&mut evaluator);
        switch.set(original.clone());
        let restored = prepared_score(&mut evaluator);
        assert_eq!((before.1, after.1, restored.1), (100, expected, 100));
        assert!(before.0 != after.0 && after.0 != restored.0);
    }
}

#[test]
fn a_lazy_exit_leaves_out_the_plugins_that_cannot_matter() {
    let (race, posn) = (Probe::bonus(0), Probe::bonus(0));
    let mut evaluator = MachineEvaluator::new(blank().with_race(race.clone()).with_posn(posn.clone()));
    let mut estimate = |alpha| {
        let estimate = evaluator.estimate(&Board::start(), Score::new(alpha), Score::new(alpha + 1));
        (estimate, race.was_called(), posn.was_called())
    };
    assert_eq!(estimate(1000), (Estimate::AtMost(Score::new(1000)), false, false));
    assert_eq!(estimate(-1001), (Estimate::AtLeast(Score::new(-1000)), false, false));
    assert_eq!(estimate(500), (Estimate::AtMost(Score::new(500)), true, false));
    assert_eq!(estimate(-501), (Estimate::AtLeast(Score::new(-500)), true, false));
    assert_eq!(estimate(499), (Estimate::Exact(Score::DRAW), true, true));
}

#[test]
fn a_ceiling_is_the_cheap_stages_plus_the_movers_positional_bound() {
    let mut machine = Probe::bonus(30).at(Place::Race);
    machine.max_posn_score = PerSide([100, 200]);
    let mut evaluator = MachineEvaluator::new(machine);
    for (board, ceiling) in [(Board::start(), 130), (Board::start().play_null().unwrap(), 170)] {
        assert_eq!(evaluator.ceiling_after(&board, board.legal_moves()[0]), Score::new(ceiling));
    }
}
