//! Short mates, which no pruning may hide from an ordinary search.

use tabia_eval::Score;
use tabia_search::{Heuristics, Limits, Searcher};

use crate::common::{MATE_IN_TWO, assert_sound, board, game, search};

const QUIET_KEY: &str = "8/8/8/5P2/R2p1N2/4n1r1/PP6/5k1K b - - 0 1";

#[test]
fn a_mate_in_two_with_a_quiet_key_is_found_with_no_mate_limit() {
    for fen in [QUIET_KEY, MATE_IN_TWO] {
        assert_eq!(search(board(fen), &Limits::new().nodes(50_000)).score(), Score::mate_in(3), "{fen}");
    }
}

#[test]
fn the_mate_search_finds_it_whatever_the_margins_hide() {
    let mut searcher = Searcher::default();
    searcher.set_heuristics(Heuristics::all() - Heuristics::KING_DANGER);
    for name in ["reverse_futility_margin", "futility_margin", "late_move_base", "razoring_margin"] {
        let least = searcher.all_tunables().into_iter().find(|tunable| tunable.name == name).unwrap().min;
        searcher.set_tunable(name, least).unwrap();
    }
    let report = searcher.search(board(QUIET_KEY), &Limits::new().nodes(50_000));
    assert_sound(&board(QUIET_KEY), &report);
    assert_eq!(report.score(), Score::mate_in(3));
}

#[test]
fn a_long_mate_is_shortened_at_once_and_not_by_an_iteration_with_an_open_window() {
    for fen in [
        "r3k2r/1b3RQ1/7p/2qnp3/2n1P2P/1p5B/PP5K/3R4 w - - 0 1",
        "r1b1k2r/p4pp1/2p4p/n7/3P2n1/2N3q1/PPPKB1PN/R1BQ3R b kq - 0 1",
    ] {
        assert_eq!(search(board(fen), &Limits::new().nodes(40_000)).score(), Score::mate_in(3), "{fen}");
    }
}

#[test]
fn the_mate_search_keeps_to_the_moves_that_were_asked_for() {
    let root = board(MATE_IN_TWO);
    let others = root.legal_moves().into_iter().filter(|&mv| root.san(mv) != "Qg6");
    let report = search(root, &Limits::new().nodes(100_000).root_moves(others));
    assert!(root.san(report.best_move().unwrap()) != "Qg6" && report.score() < Score::mate_in(3));
}

#[test]
fn the_mate_search_claims_none_that_a_draw_comes_before() {
    let score = |clock| {
        let root = game(&format!("7k/8/5K2/8/8/8/8/R7 w - - {clock} 90"), "");
        search(root, &Limits::new().mate(2).nodes(100_000)).score()
    };
    assert_eq!([score(97), score(98)], [Score::mate_in(3), Score::DRAW]);
}
