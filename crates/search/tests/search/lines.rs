//! Principal variations, MultiPV, root moves and determinism.

use std::time::Duration;

use tabia_board::{Move, MoveKind, Square};
use tabia_search::{Limits, Report, Searcher};

use crate::common::{
    MATE_IN_TWO, MIDDLEGAME, ROOK_ENDING, START, assert_sound, board, random_positions, search,
};

fn first_moves(report: &Report) -> Vec<String> {
    let mut moves: Vec<String> = report.lines.iter().map(|line| line.moves[0].to_string()).collect();
    moves.sort();
    moves
}

#[test]
fn lines_are_legal_and_mates_are_complete_wherever_a_search_is_cut_off() {
    for threads in [1, 2] {
        let (mut searcher, mut mates) = (Searcher::default(), 0);
        searcher.set_threads(threads).unwrap();
        let roots = [MIDDLEGAME, MATE_IN_TWO, "6k1/8/8/8/8/8/8/QR2K3 w - - 0 1"];
        for (index, root) in roots.iter().flat_map(|fen| random_positions(fen, 20, 40)).enumerate() {
            let limits = Limits::new().nodes(200 * index as u64).multi_pv(1 + index % 3);
            let report = searcher.search_with_progress(root, &limits, |report| assert_sound(&root, report));
            mates += usize::from(report.score().is_decisive());
        }
        assert!(mates > 0);
    }
}

#[test]
fn multi_pv_is_clamped_to_the_legal_moves() {
    for (asked, given) in [(0, 1), (1, 1), (4, 4), (20, 20), (21, 20), (usize::MAX, 20)] {
        for limits in [Limits::new().depth(4), Limits::new().nodes(0), Limits::new().nodes(700)] {
            assert_eq!(search(board(START), &limits.multi_pv(asked)).lines.len(), given);
        }
    }
}

#[test]
fn only_the_legal_root_moves_are_searched_each_once() {
    let root = board(START);
    let moves = ["a3", "h4", "a3"].map(|text| root.parse_san(text).unwrap());
    let illegal = Move::new(Square::E2, Square::E5, MoveKind::Normal);
    let limits = Limits::new().depth(5).multi_pv(30);
    assert_eq!(
        first_moves(&search(root, &limits.clone().root_moves([&moves[..], &[illegal]].concat()))),
        ["a2a3", "h2h4"]
    );
    assert_eq!(search(root, &limits.root_moves([illegal])).lines.len(), 20);
}

#[test]
fn a_search_of_some_root_moves_neither_uses_nor_spoils_the_result_for_all() {
    let (root, mut searcher) = (board("7k/8/6K1/8/8/8/8/R7 w - - 0 1"), Searcher::default());
    let [mate, other] = ["Ra8#", "Kf5"].map(|text| root.parse_san(text).unwrap());
    for (moves, expected) in [(&[][..], mate), (&[other], other), (&[], mate)] {
        assert_eq!(
            searcher.search(root, &Limits::new().depth(6).root_moves(moves)).best_move(),
            Some(expected)
        );
    }
}

fn timeless(mut report: Report) -> Report {
    report.time = Duration::ZERO;
    report
}

#[test]
fn one_thread_is_deterministic_and_a_cleared_searcher_is_as_new() {
    for limits in [Limits::new().depth(7), Limits::new().nodes(20_000)] {
        let mut used = Searcher::default();
        used.search(board(ROOK_ENDING), &limits);
        used.search(board(MIDDLEGAME), &limits);
        used.evaluator_mut();
        used.clear();
        assert_eq!(
            timeless(used.search(board(MIDDLEGAME), &limits)),
            timeless(search(board(MIDDLEGAME), &limits))
        );
    }
}

#[test]
fn two_searchers_do_not_affect_each_other() {
    let (limits, mut other) = (Limits::new().nodes(20_000), Searcher::default());
    let alone = search(board(MIDDLEGAME), &limits);
    let interleaved = Searcher::default().search_with_progress(board(MIDDLEGAME), &limits, |_| {
        other.search(board(MIDDLEGAME), &Limits::new().nodes(3000));
    });
    assert_eq!(timeless(interleaved), timeless(alone));
}

#[test]
fn a_searcher_remembers_its_last_search() {
    let (limits, mut searcher) = (Limits::new().depth(6), Searcher::default());
    let first = searcher.search(board(MIDDLEGAME), &limits).nodes;
    searcher.search(board(MIDDLEGAME), &Limits::new().depth(10));
    assert!(searcher.search(board(MIDDLEGAME), &limits).nodes < first);
}
