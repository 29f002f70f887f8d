use std::sync::Arc;

use tabia_board::{Board, Color, PerSide, Piece, PieceKind, Square};
use tabia_eval::Evaluator;
use tabia_eval_machine::{EvalMachine, MachineEvaluator, Oracle, StandardOracle, Weight, Weights};

use crate::probe::{Probe, board};

const WHITE_ATTACKS: &str = "r1b2rk1/pp1n1pp1/1qn1p3/3pP1NQ/3P4/3B4/PP3PPP/R1B2RK1 b - - 0 1";

fn narrowed(eval: i32, posn: i32) -> StandardOracle {
    let text =
        format!("tabia-weights 1\nnarrowing.eval = ({eval}, {eval})\nnarrowing.posn = ({posn}, {posn})");
    let mut oracle = StandardOracle::default();
    text.parse::<Weights>().unwrap().apply(&mut oracle).unwrap();
    oracle
}

fn bounds(machine: &EvalMachine) -> [[i32; 2]; 2] {
    [machine.bounds().max_eval_score.0, machine.bounds().max_posn_score.0]
}

#[test]
fn fitted_bounds_leave_room_for_what_a_side_has_at_the_root() {
    let root = board(WHITE_ATTACKS);
    let [wide, narrow] = [(0, 0), (950, 480)].map(|(eval, posn)| narrowed(eval, posn).program(&root));
    assert_eq!(bounds(&wide), [[1000; 2], [500; 2]]);
    let [[white_eval, black_eval], [white_posn, black_posn]] = bounds(&narrow);
    assert!(white_eval > 100 && white_posn > 70 && (black_eval, black_posn) == (50, 20), "{narrow:?}");
    assert_eq!(narrow.explain(&root).total, wide.explain(&root).total);
    assert!(narrow.explain(&root.mirrored()).terms.iter().any(|term| term.name == "bounds"));
}

#[test]
fn no_narrow_bound_clamps_what_a_stranger_adds() {
    let changes: [fn(&mut EvalMachine); 4] = [
        |machine| machine.extra_posn.push(Arc::new(Probe::bonus(300))),
        |machine| machine.analyze_posn = Arc::new(Probe::bonus(300)),
        |machine| machine.analyze_king = Arc::new(Probe::bonus(300)),
        |machine| {
            let king = (Piece::new(Color::White, PieceKind::King), Square::E1);
            Arc::make_mut(&mut machine.piece_on_square_table)[king] += Weight::new(300, 300);
        },
    ];
    let oracle = narrowed(950, 480);
    for change in changes {
        let mut evaluator = MachineEvaluator::new(oracle.clone().adjusted(move |_, machine| change(machine)));
        assert_eq!(bounds(evaluator.machine()), [[1000; 2], [500; 2]]);
        assert!(evaluator.evaluate(&Board::start()).centipawns() > 250);
    }
    let own = oracle.adjusted(|_, machine| machine.max_posn_score = PerSide([70, 80]));
    assert_eq!(bounds(&own.program(&Board::start())), [[1000; 2], [70, 80]]);
}
