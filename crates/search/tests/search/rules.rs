//! Mate, stalemate and the draws by rule.

use tabia_board::Game;
use tabia_eval::{Score, from_fn};
use tabia_search::{Limits, Searcher};

use crate::common::{MATE_IN_TWO, board, game, material, search};

fn score(game: impl Into<Game>) -> Score {
    Searcher::new(from_fn(material)).search(game, &Limits::new().depth(6)).score()
}

#[test]
fn mate_and_stalemate_give_a_score_and_no_move() {
    for (fen, score) in [
        ("7k/6Q1/6K1/8/8/8/8/8 b - - 0 1", Score::mated_in(0)),
        ("7k/5K2/6Q1/8/8/8/8/8 b - - 0 1", Score::DRAW),
    ] {
        let report = search(board(fen), &Limits::new().multi_pv(3));
        assert_eq!((report.best_move(), report.score(), report.lines.len()), (None, score, 1));
    }
}

#[test]
fn a_mate_has_its_exact_distance_for_the_winner_and_for_the_loser() {
    let report = search(board(MATE_IN_TWO), &Limits::new().mate(2));
    assert_eq!(
        (report.best_move(), report.score()),
        (board(MATE_IN_TWO).parse_san("Qg6").ok(), Score::mate_in(3))
    );
    assert_eq!(search(game(MATE_IN_TWO, "Qg6"), &Limits::new().depth(8)).score(), Score::mated_in(2));
}

#[test]
fn mate_distances_stay_right_when_the_table_is_kept_from_move_to_move() {
    let (mut game, mut searcher) =
        (game("7k/8/8/8/8/8/R7/1R5K w - - 0 1", "Kg1 Kg8 Ra6"), Searcher::default());
    let plies = searcher.search(&game, &Limits::new().depth(16)).score().mate_plies().unwrap();
    assert!(plies >= 4);
    for left in (1..=plies).rev() {
        let report = searcher.search(&game, &Limits::new().depth(16));
        assert_eq!(report.score().mate_plies(), Some(left), "{}", game.board());
        game.play(report.best_move().unwrap()).unwrap();
    }
    assert!(game.board().is_checkmate());
}

#[test]
fn mate_outranks_the_fifty_move_draw() {
    let root = board("7k/8/6K1/8/8/8/8/R7 w - - 99 90");
    let report = search(root, &Limits::new().depth(6));
    assert_eq!((report.best_move(), report.score()), (root.parse_uci("a1a8").ok(), Score::mate_in(1)));
}

#[test]
fn a_mate_that_comes_after_the_fiftieth_move_is_a_draw_even_if_the_table_knows_it() {
    let mut searcher = Searcher::default();
    for (clock, expected) in
        [(0, Score::mate_in(3)), (98, Score::DRAW), (97, Score::mate_in(3)), (150, Score::DRAW)]
    {
        let root = board(&format!("7k/8/5K2/8/8/8/8/R7 w - - {clock} 90"));
        assert_eq!(searcher.search(root, &Limits::new().depth(10)).score(), expected, "{clock}");
    }
}

#[test]
fn a_pawn_move_is_played_to_escape_the_fifty_move_draw() {
    let root = board("4k3/8/8/8/8/P7/8/R3K3 w - - 99 90");
    let report = search(root, &Limits::new().depth(6));
    assert!(report.best_move() == root.parse_san("a4").ok() && report.score() > Score::DRAW);
}

const A_QUEEN_DOWN: &str = "1n4k1/5ppp/8/q7/8/8/5PPP/5NK1 b - - 0 1";

#[test]
fn a_third_repetition_of_a_position_of_the_game_is_a_draw() {
    assert!(score(game(A_QUEEN_DOWN, "Nc6 Ne3 Nb8")) < Score::new(-500), "a second time is no draw");
    let game = game(A_QUEEN_DOWN, "Nc6 Ne3 Nb8 Nf1 Nc6 Ne3 Nb8");
    let report = search(&game, &Limits::new().depth(6));
    assert_eq!((report.best_move(), report.score()), (game.board().parse_san("Nf1").ok(), Score::DRAW));
    assert!(score(game.board()) < Score::new(-500), "without the history");
}

#[test]
fn the_winning_side_avoids_a_third_repetition() {
    let game = game(A_QUEEN_DOWN, "Nc6 Ne3 Nb8 Nf1 Nc6 Ne3 Nb8 Nf1");
    let repeating = game.board().parse_san("Nc6").unwrap();
    let report = search(&game, &Limits::new().depth(4).multi_pv(usize::MAX));
    assert!(report.score() > Score::DRAW);
    assert_eq!(report.lines.iter().find(|line| line.moves[0] == repeating).unwrap().score, Score::DRAW);
}

#[test]
fn a_perpetual_check_is_a_draw() {
    let root = board("6k1/6p1/8/7Q/8/8/rq4PP/r5NK w - - 0 1");
    assert_eq!(search(root, &Limits::new().depth(12)).score(), Score::DRAW);
}

#[test]
fn material_that_cannot_mate_is_a_draw() {
    assert_eq!(score(board("4k3/8/8/8/8/8/8/2B1K3 w - - 0 1")), Score::DRAW);
    assert_eq!(score(board("4k3/8/8/8/8/8/4r3/1n2K3 w - - 0 1")), Score::DRAW);
}
