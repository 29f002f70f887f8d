//! A search inside its caller's thread pool.

use std::cell::Cell;
use std::sync::Mutex;

use rayon::ThreadPoolBuilder;
use rayon::prelude::*;
use tabia_board::Board;
use tabia_search::{Limits, Searcher};

#[test]
fn a_search_with_helpers_runs_none_of_its_callers_other_jobs() {
    thread_local!(static IS_SEARCHING: Cell<bool> = const { Cell::new(false) });
    let mut searcher = Searcher::default();
    searcher.set_threads(3).unwrap();
    let searcher = Mutex::new(searcher);
    let job = |_| {
        // A job that began inside another would wait for ever for the lock that its own thread holds.
        assert!(!IS_SEARCHING.replace(true), "one job began inside another");
        let mut searcher = searcher.lock().unwrap();
        searcher.clear();
        let depth = searcher.search(Board::start(), &Limits::new().depth(3)).depth;
        IS_SEARCHING.set(false);
        depth
    };
    for threads in [1, 2] {
        let pool = ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        let depths: Vec<u32> = pool.install(|| (0..12).into_par_iter().with_max_len(1).map(job).collect());
        assert_eq!(depths, [3; 12]);
    }
}
