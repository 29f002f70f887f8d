use std::collections::HashSet;

use tabia_board::{Board, Color, Piece, PieceKind, Square};
use tabia_eval::Evaluator;
use tabia_eval_machine::{EvalMachine, MachineEvaluator, Oracle, StandardOracle};

use crate::agreement::noisy_oracle;
use crate::probe::board;

const SAME_WING: &str = "r1bq1rk1/ppp2ppp/2np1n2/4p3/8/2NPBN2/PPPQ1PPP/R4RK1 w - - 0 1";
const WHITE_LONG: &str = "r1bq1rk1/ppp2ppp/2np1n2/4p3/8/2NPBN2/PPPQ1PPP/2KR3R w - - 0 1";
const BLACK_LONG: &str = "2kr3r/pppq1ppp/2npbn2/4p3/8/2NPBN2/PPPQ1PPP/R4RK1 w - - 0 1";
const BOTH_LONG: &str = "2kr3r/pppq1ppp/2npbn2/4p3/8/2NPBN2/PPPQ1PPP/2KR3R w - - 0 1";
const CLOSED_CENTRE: &str = "r1bq1rk1/ppp1nppp/3p1n2/3Pp3/4P3/2N1BN2/PPPQ1PPP/R4RK1 w - - 0 1";
const ROOK_ENDING: &str = "r5k1/5ppp/8/8/8/8/5PPP/R5K1 w - - 0 1";
const PAWN_ENDING: &str = "6k1/5ppp/8/8/8/8/5PPP/6K1 w - - 0 1";
const BARE_KING: &str = "6k1/8/8/8/8/8/5PPP/R5K1 w - - 0 1";
const ROOTS: [&str; 8] =
    [SAME_WING, WHITE_LONG, BLACK_LONG, BOTH_LONG, CLOSED_CENTRE, ROOK_ENDING, PAWN_ENDING, BARE_KING];

fn machine(fen: &str) -> EvalMachine {
    StandardOracle::default().program(&board(fen))
}

fn different_stamps(oracle: StandardOracle, roots: &[Board]) -> usize {
    let mut evaluator = MachineEvaluator::new(oracle);
    roots.iter().map(|root| evaluator.prepare(root)).collect::<HashSet<_>>().len()
}

#[test]
fn each_class_of_root_gets_reasons_of_its_own() {
    assert_eq!(HashSet::from(ROOTS.map(|fen| machine(fen).reasons)).len(), ROOTS.len());
    for (fen, words) in [
        (WHITE_LONG, "opposite wings"),
        (CLOSED_CENTRE, "closed"),
        (PAWN_ENDING, "pawn ending"),
        (BARE_KING, "bare king"),
    ] {
        assert!(machine(fen).reasons.join(" ").contains(words), "{words}");
        assert!(!machine(SAME_WING).reasons.join(" ").contains(words), "{words}");
    }
}

#[test]
fn each_class_of_root_gets_weights_of_its_own() {
    assert_eq!(different_stamps(noisy_oracle(1), &ROOTS.map(board)), ROOTS.len());
}

#[test]
fn a_pawn_ending_gets_a_wider_bound_for_its_races() {
    for side in Color::ALL {
        assert!(machine(PAWN_ENDING).max_eval_score[side] > machine(SAME_WING).max_eval_score[side]);
    }
}

#[test]
fn a_bare_king_is_driven_to_the_edge() {
    let centre_over_corner = |fen, side| {
        let (table, king) = (machine(fen).piece_on_square_table, Piece::new(side, PieceKind::King));
        (table[(king, Square::E5)] - table[(king, Square::H8)]).value().endgame()
    };
    assert!(centre_over_corner(BARE_KING, Color::Black) > centre_over_corner(ROOK_ENDING, Color::Black));
    assert_eq!(centre_over_corner(BARE_KING, Color::White), centre_over_corner(ROOK_ENDING, Color::White));
}

#[test]
fn ordinary_moves_keep_their_machine() {
    let children: Vec<Board> =
        Board::start().legal_moves().into_iter().map(|mv| Board::start().play_unchecked(mv)).collect();
    assert_eq!(different_stamps(noisy_oracle(1), &children), 1);
}

#[test]
fn the_frozen_oracle_gives_every_root_the_same_machine() {
    assert_eq!(different_stamps(StandardOracle::frozen(), &ROOTS.map(board)), 1);
}

#[test]
fn an_evaluator_explains_a_position_as_the_root_of_a_search() {
    let mut evaluator = MachineEvaluator::new(noisy_oracle(1));
    for root in ROOTS.map(board) {
        let explanation = evaluator.explain(&root);
        evaluator.prepare(&root);
        assert_eq!(explanation.total, evaluator.evaluate(&root).centipawns(), "{root}");
        assert_eq!(explanation.reasons, evaluator.machine().reasons);
    }
}
