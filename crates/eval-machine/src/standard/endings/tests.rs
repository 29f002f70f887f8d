use tabia_board::{Board, BoardBuilder, Color, Piece, PieceKind, Square};
use tabia_eval::{Conformance, Evaluator, Stamp};

use crate::{EvalMachine, MachineEvaluator};

fn board(position: &str) -> Board {
    format!("{position} - - 0 1").parse().unwrap()
}

/// The recogniser's name, and its score for White.
fn verdict(position: &str) -> Option<(String, i32)> {
    let machine = EvalMachine::default();
    machine.recognize(&board(position)).map(|(by, score)| (by.name().to_owned(), score.centipawns()))
}

/// The whole evaluation for White, recognised or not.
fn score(position: &str) -> i32 {
    let board = board(position);
    MachineEvaluator::default().evaluate(&board).centipawns() * board.side_to_move().sign()
}

#[track_caller]
fn assert_drawn(name: &str, positions: &[&str]) {
    for position in positions {
        assert_eq!(verdict(position), Some((name.to_owned(), 0)), "{position}");
    }
}

#[track_caller]
fn assert_rising(positions: &[&str]) {
    let scores: Vec<_> = positions.iter().map(|position| score(position)).collect();
    assert!(scores.is_sorted_by(|lower, higher| lower < higher), "{scores:?}");
}

#[test]
fn too_few_pieces_draw() {
    assert_drawn(
        "too few pieces to force mate",
        &[
            "8/8/4k3/8/8/8/8/K7 w",
            "8/8/4k3/8/8/8/8/KN6 w",
            "8/8/4k3/8/8/8/8/KB6 w",
            "8/8/4k3/8/8/8/8/KNN5 w",
            "8/8/4k3/8/8/8/8/KB1B4 w",
            "8/8/4kb2/8/8/8/8/1BK5 w",
            "8/8/4kn2/8/8/8/8/KNN5 w",
        ],
    );
    assert!(score("8/8/4k3/8/8/8/8/KBB5 w") > 800);
    assert!(score("8/8/4k3/8/8/8/8/KNNN4 w") > 800);
    assert_eq!(verdict("8/8/4kn2/8/8/8/8/KBB5 w"), None);
}

#[test]
fn a_rooks_pawn_draws_only_with_the_wrong_bishop_and_the_king_in_the_corner() {
    assert_drawn("wrong rook's pawn", &["7k/8/8/6KP/8/8/8/1B6 w", "7k/8/8/6KP/7P/8/8/8 w"]);
    for won in [
        "7k/8/8/6KP/8/8/8/2B5 w",
        "8/8/4k3/6K1/7P/8/8/1B6 w",
        "k7/8/8/6KP/8/8/8/1B6 w",
        "7k/8/8/6KP/6P1/8/8/1B6 w",
    ] {
        assert!(score(won) > 100, "{won}");
    }
}

#[test]
fn a_king_that_is_first_to_the_wrong_corner_draws() {
    assert!((1..50).contains(&score("4k3/8/8/8/8/7K/P4B2/8 w")));
    assert!(score("5B2/8/8/8/8/P4k2/3K4/8 w") > 300);
    // Bishop and pawn bar the way.
    assert!(score("5k2/7B/7P/7K/8/8/8/8 b") > 300);
}

#[test]
fn a_piece_that_is_tied_to_its_pawn_in_the_corner_cannot_win() {
    assert_drawn("fortress in the corner", &["8/Bk6/1P6/3K4/8/8/8/8 b", "7k/7P/8/6N1/8/4K3/8/8 w"]);
    assert!(score("7k/8/7P/6N1/8/4K3/8/8 w") > 200);
}

#[test]
fn a_rook_wins_against_a_pawn_only_if_its_king_is_in_time() {
    assert_rising(&["7K/8/8/8/8/2pk4/8/R7 w", "8/8/8/7K/8/2pk4/8/R7 w", "8/8/8/8/8/2pk4/5K2/R7 w"]);
    assert!(score("7K/8/8/8/8/2pk4/8/R7 w") < 50);
    // The king is cut off.
    assert!(score("7K/8/1pk5/6R1/8/8/8/8 w") > 200);
}

#[test]
fn the_opposition_decides_king_and_pawn_against_king() {
    assert_drawn("king and pawn against king", &["8/4k3/8/4K3/4P3/8/8/8 w"]);
    assert!(score("8/4k3/8/4K3/4P3/8/8/8 b") > 500);
}

#[test]
fn stalemate_is_no_win() {
    assert_drawn("mate of a bare king", &["7k/5Q2/8/8/8/8/8/K7 b"]);
    assert_drawn("king and pawn against king", &["4k3/4P3/4K3/8/8/8/P7/8 b"]);
    assert_drawn("queen against pawn", &["8/8/8/8/2K5/1Q6/p7/k7 b"]);
    assert!(score("7k/5Q2/8/8/8/8/8/K7 w") > 1000);
}

#[test]
fn the_defending_king_is_driven_to_the_edge_and_approached() {
    assert_rising(&["8/8/8/4k3/8/8/8/KR6 w", "4k3/8/8/8/8/8/8/KR6 w", "4k3/8/4K3/8/8/8/8/1R6 w"]);
    assert_rising(&["8/8/8/4kr2/8/8/8/KQ6 b", "4kr2/8/8/8/K7/8/8/1Q6 b", "4kr2/8/4K3/8/8/8/8/1Q6 b"]);
}

#[test]
fn bishop_and_knight_drive_to_the_bishops_corner() {
    assert_rising(&["k7/8/1K6/8/8/8/8/1NB5 w", "4k3/8/4K3/8/8/8/8/1NB5 w", "7k/8/6K1/8/8/8/8/1NB5 w"]);
    assert_rising(&["7k/8/6K1/8/8/8/8/1BN5 w", "4k3/8/4K3/8/8/8/8/1BN5 w", "k7/8/1K6/8/8/8/8/1BN5 w"]);
}

#[test]
fn only_a_rooks_or_a_bishops_pawn_holds_against_the_queen() {
    assert_drawn(
        "queen against pawn",
        &["K7/Q7/8/8/8/8/2p5/1k6 w", "K7/7Q/8/8/8/8/pk6/8 w", "K7/8/8/4Q3/8/8/k1p5/8 w"],
    );
    for won in ["K7/Q7/8/8/8/8/3p4/2k5 w", "K7/Q7/8/8/8/8/1p6/2k5 w", "K7/8/8/8/8/3k4/2p5/2Q5 w"] {
        assert!(score(won) > 800, "{won}");
    }
}

#[test]
fn promoting_and_capturing_raise_the_score() {
    assert_rising(&[
        "8/8/8/7k/8/8/P7/1K6 w",
        "8/8/8/8/P6k/8/8/1K6 w",
        "8/P7/8/7k/8/8/8/1K6 w",
        "R7/8/8/7k/8/8/8/1K6 w",
        "Q7/8/8/7k/8/8/8/1K6 w",
    ]);
    assert_rising(&["Q7/8/6r1/7k/8/8/8/1K6 w", "Q7/8/6p1/7k/8/8/8/1K6 w", "Q7/8/8/7k/8/8/8/1K6 w"]);
    assert_rising(&["RR6/8/6p1/7k/8/8/8/1K6 w", "RR6/8/8/7k/8/8/8/1K6 w"]);
}

#[test]
fn a_rook_is_not_given_for_the_last_pawn() {
    assert_rising(&["Q7/8/8/4k3/8/8/8/1K6 w", "QR6/8/4p3/4k3/8/8/8/1K6 w"]);
    assert_rising(&["BN6/8/8/4k3/8/8/8/1K6 w", "BNR5/8/4p3/4k3/8/8/8/1K6 w"]);
}

/// Seeded positions of three to six pieces. In most of them Black has a bare king.
fn scattered() -> impl Iterator<Item = Board> {
    (0..40_000).filter_map(|seed| {
        let pick =
            |turn, choices| (Stamp::default().with_number(seed).with_number(turn).bits() % choices) as usize;
        let mut builder = BoardBuilder::new();
        for man in 0..3 + pick(0, 4) as u64 {
            let side = if man == 0 || (man == 3 && pick(1, 3) == 0) { Color::Black } else { Color::White };
            let kind = if man < 2 { PieceKind::King } else { PieceKind::ALL[pick(10 + man, 5)] };
            builder.put(Square::ALL[pick(20 + man, 64)], Piece::new(side, kind));
        }
        builder.side_to_move(Color::ALL[pick(2, 2)]).build().ok()
    })
}

#[test]
fn every_recogniser_treats_the_colours_alike() {
    let machine = EvalMachine::default();
    let mut names = std::collections::HashSet::new();
    for board in scattered().chain([board("8/Bk6/1P6/3K4/8/8/8/8 b")]) {
        let verdict = machine.recognize(&board).map(|(by, score)| (by.name(), score));
        let mirrored = machine.recognize(&board.mirrored()).map(|(by, score)| (by.name(), -score));
        assert_eq!(verdict, mirrored, "{board}");
        names.extend(verdict.map(|(name, _)| name));
    }
    assert_eq!(names.len(), super::ENDINGS.len());
}

#[test]
fn a_known_win_against_a_bare_king_never_gains_by_losing_a_man() {
    let machine = EvalMachine::default();
    let win = |board: &Board| Some(machine.recognize(board)?.1.centipawns()).filter(|&score| score >= 100);
    let mut compared = 0;
    for board in scattered().filter(|board| !board.by_side(Color::Black).several()) {
        for man in board.by_side(Color::White) & !board.by_kind(PieceKind::King) {
            let poorer = BoardBuilder::from(&board).remove(man).build().ok();
            if let (Some(with), Some(without)) = (win(&board), poorer.as_ref().and_then(win)) {
                assert!(with > without, "{board} scores {with}, and {without} without {man}");
                compared += 1;
            }
        }
    }
    assert!(compared > 10_000);
}

#[test]
fn the_evaluator_conforms_with_the_recognisers_installed() {
    Conformance::new().check(MachineEvaluator::default).unwrap();
}
