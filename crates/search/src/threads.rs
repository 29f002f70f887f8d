//! Lazy SMP: every thread searches the same root, and they help each other only through the table.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::{panic, thread};

use tabia_eval::{Evaluator, Stamp};
use tabia_tt::Table;

use crate::correction::Corrections;
use crate::ordering::History;
use crate::root::Root;
use crate::tree::Tree;
use crate::{Heuristics, Report, TimeManager, Tunables};

/// The most threads that a searcher takes.
pub const MAX_THREADS: usize = 1024;

/// A number of threads was out of range.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a search takes 1 to {MAX_THREADS} threads, not {0}")]
pub struct ThreadCountError(usize);

/// What all the threads of one search see.
pub(crate) struct Shared<'a> {
    pub(crate) table: &'a Table,
    pub(crate) stamp: Stamp,
    pub(crate) root: &'a Root<'a>,
    pub(crate) heuristics: Heuristics,
    pub(crate) tunables: &'a Tunables,
    pub(crate) counters: Counters,
}

/// On cache lines of their own, so that counting does not slow the reading of the rest.
#[derive(Default)]
#[repr(align(128))]
pub(crate) struct Counters {
    pub(crate) stop: AtomicBool,
    pub(crate) nodes: AtomicU64,
    pub(crate) tablebase_hits: AtomicU64,
}

impl<'a> Shared<'a> {
    pub(crate) fn new(
        table: &'a Table,
        stamp: Stamp,
        root: &'a Root<'a>,
        heuristics: Heuristics,
        tunables: &'a Tunables,
    ) -> Self {
        Self { table, stamp, root, heuristics, tunables, counters: Counters::default() }
    }

    pub(crate) fn nodes(&self) -> u64 {
        self.counters.nodes.load(Relaxed)
    }
}

/// What one thread keeps between searches.
#[repr(align(128))]
pub(crate) struct Worker<E> {
    pub(crate) evaluator: E,
    pub(crate) history: History,
    pub(crate) corrections: Corrections,
}

impl<E: Evaluator> Worker<E> {
    pub(crate) fn new(evaluator: E) -> Self {
        Self { evaluator, history: History::new(), corrections: Corrections::new() }
    }

    pub(crate) fn forget(&mut self) {
        self.history.clear();
        self.corrections.clear();
    }

    /// Searches as the thread that keeps the time and gives the result.
    pub(crate) fn lead(
        &mut self,
        shared: &Shared<'_>,
        time: TimeManager,
        progress: &mut dyn FnMut(&Report),
    ) -> Report {
        Tree::new(self, shared, Some(time)).lead(progress)
    }
}

/// The threads beyond the first.
pub(crate) struct Helpers<E> {
    workers: Vec<Worker<E>>,
    /// Chosen in `resize`, the one place that knows `E: Clone + Send`. A searcher with one thread needs neither.
    run: Runner<E>,
}

type Runner<E> = fn(&mut [Worker<E>], &mut Worker<E>, &Shared<'_>, &mut dyn FnMut(&mut Worker<E>));

impl<E: Evaluator> Helpers<E> {
    pub(crate) fn none() -> Self {
        Self { workers: Vec::new(), run: |_, main, _, lead| lead(main) }
    }

    pub(crate) fn len(&self) -> usize {
        self.workers.len()
    }

    pub(crate) fn forget(&mut self) {
        self.workers.iter_mut().for_each(Worker::forget);
    }

    pub(crate) fn resize(&mut self, threads: usize, evaluator: &E) -> Result<(), ThreadCountError>
    where
        E: Clone + Send,
    {
        if !(1..=MAX_THREADS).contains(&threads) {
            return Err(ThreadCountError(threads));
        }
        self.workers.resize_with(threads - 1, || Worker::new(evaluator.clone()));
        self.run = run_in_parallel;
        Ok(())
    }

    /// Searches on the helpers' threads for as long as `lead` runs on this one.
    pub(crate) fn assist(
        &mut self,
        main: &mut Worker<E>,
        shared: &Shared<'_>,
        lead: impl FnOnce(&mut Worker<E>) -> Report,
    ) -> Report {
        let (mut lead, mut report) = (Some(lead), None);
        (self.run)(&mut self.workers, main, shared, &mut |main| report = lead.take().map(|lead| lead(main)));
        report.unwrap_or_default()
    }
}

fn run_in_parallel<E: Evaluator + Clone + Send>(
    helpers: &mut [Worker<E>],
    main: &mut Worker<E>,
    shared: &Shared<'_>,
    lead: &mut dyn FnMut(&mut Worker<E>),
) {
    thread::scope(|scope| {
        let stop = StopOnDrop(&shared.counters.stop);
        let mut threads = Vec::new();
        for helper in helpers {
            helper.evaluator.clone_from(&main.evaluator);
            // If the system has no more threads to give, the search is as sound with fewer.
            threads.extend(thread::Builder::new().spawn_scoped(scope, || {
                let stop = StopOnDrop(&shared.counters.stop);
                Tree::new(helper, shared, None).assist();
                stop.disarm();
            }));
        }
        lead(main);
        drop(stop);
        for thread in threads {
            thread.join().unwrap_or_else(|cause| panic::resume_unwind(cause));
        }
    });
}

/// Stops every thread, even if this one ends in a panic.
struct StopOnDrop<'a>(&'a AtomicBool);

impl StopOnDrop<'_> {
    fn disarm(self) {
        std::mem::forget(self);
    }
}

impl Drop for StopOnDrop<'_> {
    fn drop(&mut self) {
        self.0.store(true, Relaxed);
    }
}
