use std::sync::Arc;

use tabia_board::{Bitboard, Board, Color, Piece, PieceKind, Square};
use tabia_eval::{Conformance, Evaluator, Score, Stamp, Step, from_fn};
use tabia_eval_machine::{EvalMachine, MachineEvaluator, Oracle, Reads, StandardOracle, Weight};

use crate::oracle::ROOTS;
use crate::probe::{Probe, board};

/// Like a network, it knows the position only through what has been pushed.
#[derive(Clone, Default)]
struct Counter(Vec<i32>);

fn value(piece: Piece) -> i32 {
    piece.kind().exchange_value() * piece.color().sign()
}

impl Evaluator for Counter {
    fn evaluate(&mut self, board: &Board) -> Score {
        Score::new(7 + self.0[self.0.len() - 1] * board.side_to_move().sign())
    }

    fn prepare(&mut self, root: &Board) -> Stamp {
        self.0 = vec![root.placement().map(|(piece, _)| value(piece)).sum()];
        Stamp::default()
    }

    fn push(&mut self, step: &Step<'_>) {
        let sum = |pieces: [Option<(Piece, Square)>; 2]| -> i32 {
            pieces.iter().flatten().map(|it| value(it.0)).sum()
        };
        self.0.push(self.0[self.0.len() - 1] + sum(step.added()) - sum(step.removed()));
    }

    fn pop(&mut self) {
        self.0.pop();
    }
}

fn machine() -> EvalMachine {
    EvalMachine::with_network(Counter::default())
}

fn score(evaluator: &mut impl Evaluator, board: &Board) -> i32 {
    evaluator.prepare(board);
    evaluator.evaluate(board).centipawns()
}

const A_QUEEN_DOWN: &str = "rnb1kbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR b KQkq - 0 1";

#[test]
fn a_machine_with_only_a_network_gives_its_scores_but_for_the_known_endings() {
    let mut evaluator = MachineEvaluator::new(machine());
    for board in ROOTS.into_iter().chain([A_QUEEN_DOWN]).map(board) {
        let is_known = evaluator.machine().recognize(&board).is_some();
        assert_eq!(
            score(&mut evaluator, &board) == score(&mut Counter::default(), &board),
            !is_known,
            "{board}"
        );
    }
    assert_eq!(score(&mut evaluator, &board("4k3/8/8/8/8/8/8/1N2K1N1 w - - 0 1")), 0);
}

#[test]
fn plug_ins_and_square_tables_add_to_the_network_and_no_bound_holds_it() {
    let board = board(A_QUEEN_DOWN);
    let alone = 7 - PieceKind::Queen.exchange_value();
    let mut with_table = machine();
    Arc::make_mut(&mut with_table.piece_on_square_table)
        [(Piece::new(Color::Black, PieceKind::King), Square::E8)] = Weight::new(5, 5);
    with_table.max_eval_score.0 = [50; 2];
    assert_eq!(score(&mut MachineEvaluator::new(with_table.clone()), &board), alone + 5);

    let mut evaluator = MachineEvaluator::new(with_table.plus_posn(Probe::bonus(30)));
    assert_eq!(score(&mut evaluator, &board), alone + 5 - 30);
    let explanation = evaluator.explain(&board);
    let terms = Vec::from_iter(explanation.terms.iter().map(|term| (term.name.as_str(), term.net())));
    assert_eq!(terms, [("network", -alone), ("piece squares", -5), ("Probe", 30)]);
    assert_eq!(explanation.total, -alone - 5 + 30);
}

#[test]
fn the_network_follows_the_moves_alone_and_under_a_plug_in() {
    let pawns = Probe::new(Reads::PAWNS, |side, board| 9 * board.pieces(side, PieceKind::Pawn).len() as i32);
    for evaluator in [MachineEvaluator::new(machine()), MachineEvaluator::new(machine().with_pawns(pawns))] {
        Conformance::new().games(10).check(|| evaluator.clone()).unwrap();
    }
}

#[test]
fn an_oracle_may_choose_a_network_by_the_root_and_helper_threads_follow() {
    let networks = [machine(), EvalMachine::with_network(from_fn(|_: &Board| Score::new(-3)))];
    let oracle = StandardOracle::default().adjusted(move |root, machine| {
        if let Some(chosen) = networks.get(root.by_kind(PieceKind::Queen).len()) {
            *machine = chosen.clone();
        }
    });
    let roots = ["r3k3/ppp5/8/8/8/8/PPP5/R3K3 w - - 0 1", A_QUEEN_DOWN].map(board);
    let standard = score(&mut MachineEvaluator::default(), &Board::start());
    let mut evaluator = MachineEvaluator::new(oracle);
    let (mut helper, mut last) = (evaluator.clone(), Stamp::default());
    for (root, expected) in [(roots[0], 7), (roots[1], -3), (Board::start(), standard), (roots[0], 7)] {
        let stamp = evaluator.prepare(&root);
        assert_ne!(std::mem::replace(&mut last, stamp).family(), stamp.family());
        assert_eq!(evaluator.prepare(&root), stamp);
        helper.clone_from(&evaluator);
        assert_eq!([evaluator.evaluate(&root), helper.evaluate(&root)], [Score::new(expected); 2]);
    }
}

#[test]
fn captures_are_critical_only_where_a_known_ending_is_near() {
    let mut evaluator = MachineEvaluator::new(machine());
    assert_eq!(evaluator.critical_captures(&Board::start()), Bitboard::EMPTY);
    let last_defender = board("4k3/8/8/3n4/8/8/PPPP4/3RK3 w - - 0 1");
    assert!(evaluator.critical_captures(&last_defender).contains(Square::D5));
}
