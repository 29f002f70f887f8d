//! The table's size, threads, heuristics and tunables.

use tabia_eval::Score;
use tabia_search::{Heuristics, Limits, MAX_THREADS, Searcher, Tunable, TunableError};

use crate::common::{MATE_IN_TWO, MIDDLEGAME, ROOK_ENDING, START, assert_sound, board, random_positions};

#[test]
fn the_table_keeps_its_size_through_a_clear_and_through_a_refused_resize() {
    let mut searcher = Searcher::default();
    searcher.set_table_size(3).unwrap();
    searcher.clear();
    for impossible in [0, usize::MAX >> 24, usize::MAX] {
        assert!(searcher.set_table_size(impossible).is_err(), "{impossible}");
    }
    assert_eq!(searcher.table_size(), 3);
    assert_eq!(searcher.search(board(MIDDLEGAME), &Limits::new().depth(4)).depth, 4);
}

#[test]
fn an_impossible_number_of_threads_is_refused_and_changes_nothing() {
    let mut searcher = Searcher::default();
    searcher.set_threads(2).unwrap();
    for threads in [0, MAX_THREADS + 1] {
        assert!(searcher.set_threads(threads).unwrap_err().to_string().ends_with(&format!("not {threads}")));
    }
    assert_eq!(searcher.threads(), 2);
}

#[test]
fn each_heuristic_works_alone_and_can_be_left_out() {
    let mut searcher = Searcher::default();
    for heuristics in Heuristics::all().iter().flat_map(|one| [one, Heuristics::all() - one]) {
        searcher.set_heuristics(heuristics);
        let report = searcher.search(board(MIDDLEGAME), &Limits::new().nodes(5000));
        assert_sound(&board(MIDDLEGAME), &report);
        let report = searcher.search(board("7k/8/5K2/8/8/8/8/R7 w - - 0 1"), &Limits::new().mate(2));
        assert_eq!(report.score(), Score::mate_in(3), "{heuristics:?}");
    }
}

#[test]
fn switching_off_any_heuristic_changes_the_node_count() {
    let counts = |heuristics| {
        // Limited razoring needs a swing of several pieces, and some rules wait for a mate.
        let (promotions, mating) =
            ("6k1/PPP3pp/8/8/8/8/ppp3PP/6K1 w - - 0 1", "6k1/8/8/8/8/8/8/QR2K3 w - - 0 1");
        [MIDDLEGAME, ROOK_ENDING, START, promotions, MATE_IN_TWO, mating].into_iter().map(move |fen| {
            let mut searcher = Searcher::default();
            searcher.set_heuristics(heuristics);
            searcher.search(board(fen), &Limits::new().soft_nodes(60_000).depth(30)).nodes
        })
    };
    let with_all = Vec::from_iter(counts(Heuristics::all()));
    for (name, one) in Heuristics::all().iter_names() {
        assert!(counts(Heuristics::all() - one).ne(with_all.iter().copied()), "{name} does nothing");
    }
}

#[test]
fn far_more_threads_than_cores_give_sound_lines_search_after_search() {
    let mut searcher = Searcher::default();
    for threads in [64, 17] {
        searcher.set_threads(threads).unwrap();
        for root in random_positions(MIDDLEGAME, 6, 40) {
            let limits = Limits::new().nodes(40_000);
            let report = searcher.search_with_progress(root, &limits, |report| assert_sound(&root, report));
            assert_sound(&root, &report);
        }
        assert_eq!(searcher.search(board(MATE_IN_TWO), &Limits::new().mate(2)).score(), Score::mate_in(3));
    }
}

#[test]
fn a_tunable_is_set_by_name_in_any_case_and_only_within_its_range() {
    let mut searcher = Searcher::default();
    for (index, Tunable { name, value, min, max, .. }) in searcher.all_tunables().into_iter().enumerate() {
        assert!((min..=max).contains(&value), "{name}");
        searcher.set_tunable(&name.to_uppercase(), max).unwrap();
        for outside in [min - 1, max + 1] {
            assert!(
                matches!(searcher.set_tunable(name, outside), Err(TunableError::OutOfRange(..))),
                "{name}"
            );
        }
        assert_eq!(searcher.all_tunables()[index].value, max);
    }
    assert_eq!(searcher.set_tunable("no such", 1), Err(TunableError::Unknown("no such".to_owned())));
}

#[test]
fn the_search_is_sound_at_the_ends_of_the_tunables_ranges() {
    let (mut searcher, mut random) = (Searcher::default(), fastrand::Rng::with_seed(1));
    for _ in 0..8 {
        for Tunable { name, min, max, .. } in searcher.all_tunables() {
            searcher.tunables_mut().set(name, if random.bool() { min } else { max }).unwrap();
        }
        assert_sound(&board(MIDDLEGAME), &searcher.search(board(MIDDLEGAME), &Limits::new().nodes(15_000)));
    }
}
