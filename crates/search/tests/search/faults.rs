//! Panics in the caller's code.

use std::panic::{self, AssertUnwindSafe};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::thread;

use tabia_board::{Board, Color};
use tabia_eval::{Evaluator, Score, from_fn};
use tabia_eval_machine::{AnalyzePosn, MachineEvaluator, Oracle, Part, PawnFacts, StandardOracle, Tapered};
use tabia_search::{Limits, Report, Searcher};

use crate::common::{MIDDLEGAME, TOO_MANY_NODES, assert_sound, board, material};

/// Panics once, some way into a search, on the caller's thread or on a helper's.
#[derive(Clone)]
struct Fuse {
    caller: thread::ThreadId,
    on_helper: bool,
    calls: Arc<AtomicU64>,
    has_blown: Arc<AtomicBool>,
}

impl Fuse {
    fn new(on_helper: bool) -> Self {
        Self { caller: thread::current().id(), on_helper, calls: Arc::default(), has_blown: Arc::default() }
    }

    fn burn(&self) {
        let is_due = self.calls.fetch_add(1, Relaxed) >= 2000;
        if is_due
            && (thread::current().id() != self.caller) == self.on_helper
            && !self.has_blown.swap(true, Relaxed)
        {
            panic!("the fuse has blown");
        }
    }

    /// The panic reaches the caller, all threads have stopped early, and the next search works.
    fn assert_survived<E: Evaluator + Clone + Send>(
        &self,
        evaluator: E,
        threads: usize,
        progress: impl FnMut(&Report),
    ) {
        let (mut searcher, root) = (Searcher::new(evaluator), board(MIDDLEGAME));
        searcher.set_threads(threads).unwrap();
        let search = || searcher.search_with_progress(root, &Limits::new().nodes(TOO_MANY_NODES), progress);
        let cause = panic::catch_unwind(AssertUnwindSafe(search)).unwrap_err();
        assert_eq!(cause.downcast_ref(), Some(&"the fuse has blown"));
        assert!(self.calls.load(Relaxed) < TOO_MANY_NODES / 10);

        let report = searcher.search(root, &Limits::new().depth(4));
        assert_sound(&root, &report);
        assert_eq!((report.depth, searcher.threads()), (4, threads));
    }
}

impl Part for Fuse {}

impl AnalyzePosn for Fuse {
    fn analyze_posn(&self, _: Color, _: &Board, _: &PawnFacts) -> Tapered {
        self.burn();
        Tapered::ZERO
    }
}

/// The number of threads, and whether it is a helper that panics.
const CASES: [(usize, bool); 3] = [(1, false), (3, false), (3, true)];

#[test]
fn a_panic_in_an_evaluator_reaches_the_caller_and_leaves_the_searcher_usable() {
    for (threads, on_helper) in CASES {
        let fuse = Fuse::new(on_helper);
        let evaluator = from_fn(|board: &Board| -> Score {
            fuse.burn();
            material(board)
        });
        fuse.assert_survived(evaluator, threads, |_| {});
    }
}

#[test]
fn a_panic_in_a_plugin_reaches_the_caller_and_leaves_the_searcher_usable() {
    for (threads, on_helper) in CASES {
        let fuse = Fuse::new(on_helper);
        fuse.assert_survived(
            MachineEvaluator::new(StandardOracle::default().plus_posn(fuse.clone())),
            threads,
            |_| {},
        );
    }
}

#[test]
fn a_panic_in_the_progress_callback_reaches_the_caller_and_leaves_the_searcher_usable() {
    for threads in [1, 3] {
        let fuse = Fuse::new(false);
        let evaluator = from_fn(|board: &Board| {
            fuse.calls.fetch_add(1, Relaxed);
            material(board)
        });
        fuse.assert_survived(evaluator, threads, |_| fuse.burn());
    }
}
