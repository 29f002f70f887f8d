//! Lazy SMP: every thread searches the same root, and finds the others' results in the shared transposition table.

use std::sync::RwLock;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::{hint, panic, thread};

use tabia_eval::Evaluator;

use crate::tree::Tree;
use crate::worker::{Shared, Worker};
use crate::{Policy, Report};

/// The most threads that a searcher can use.
pub const MAX_THREADS: usize = 1024;

/// The number of threads was out of range, or there is not enough memory for that many.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error(transparent)]
pub struct ThreadCountError(Cause);

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
enum Cause {
    #[error("a search takes 1 to {MAX_THREADS} threads, not {0}")]
    OutOfRange(usize),
    #[error("the system has memory for {possible} threads, not {asked}")]
    NoMemory { asked: usize, possible: usize },
}

/// The helper threads, which are all threads but the first.
pub(crate) struct Helpers<E, P> {
    workers: Vec<Worker<E, P>>,
    /// Set in `resize`, the only function with the `Clone + Send` bounds. A searcher with one thread needs neither.
    run: Runner<E, P>,
    /// Whether the first thread's evaluator, or its policy, has been changed since the helpers copied it.
    pub(crate) is_evaluator_stale: bool,
    pub(crate) is_policy_stale: bool,
}

/// Runs one search on all threads. The last argument is the first thread's search: it runs on the calling thread, and
/// is given the number of helpers that have started.
type Runner<E, P> =
    fn(&mut Helpers<E, P>, &mut Worker<E, P>, &Shared<'_>, &mut dyn FnMut(&mut Worker<E, P>, usize));

impl<E: Evaluator, P: Policy> Helpers<E, P> {
    pub(crate) fn none() -> Self {
        let run: Runner<E, P> = |_, main, _, lead| lead(main, 0);
        Self { workers: Vec::new(), run, is_evaluator_stale: false, is_policy_stale: false }
    }

    pub(crate) fn len(&self) -> usize {
        self.workers.len()
    }

    pub(crate) fn forget(&mut self) {
        self.workers.iter_mut().for_each(Worker::forget);
    }

    pub(crate) fn forget_corrections(&mut self) {
        self.workers.iter_mut().for_each(|worker| worker.corrections.clear());
    }

    pub(crate) fn resize(&mut self, threads: usize, main: &Worker<E, P>) -> Result<(), ThreadCountError>
    where
        E: Clone + Send,
        P: Clone + Send,
    {
        if !(1..=MAX_THREADS).contains(&threads) {
            return Err(ThreadCountError(Cause::OutOfRange(threads)));
        }
        let before = self.len();
        self.workers.truncate(threads - 1);
        // Running out of memory during a search would abort the process, so try reserving each thread's memory now.
        let mut trials = Vec::with_capacity(threads);
        while self.len() < threads - 1 {
            trials.push(reserve_for_thread(self.len()));
            if let Some(None) = trials.last() {
                let possible = 1 + self.len();
                self.workers.truncate(before);
                return Err(ThreadCountError(Cause::NoMemory { asked: threads, possible }));
            }
            self.workers.push(Worker::new(main.evaluator.clone(), main.policy.clone()));
        }
        drop(trials);
        self.run = run_in_parallel;
        Ok(())
    }

    /// Searches on the helpers' threads for as long as `lead` runs on this one.
    pub(crate) fn assist(
        &mut self,
        main: &mut Worker<E, P>,
        shared: &Shared<'_>,
        lead: impl FnOnce(&mut Worker<E, P>, usize) -> Report,
    ) -> Report {
        let (mut lead, mut report) = (Some(lead), None);
        (self.run)(self, main, shared, &mut |main, started| {
            report = lead.take().map(|lead| lead(main, started))
        });
        report.unwrap_or_default()
    }
}

/// Reserves address space for a helper's stack and tables without touching it, or returns `None` if there is too
/// little.
fn reserve_for_thread(helper: usize) -> Option<Vec<u8>> {
    const MEBIBYTE: usize = 1 << 20;
    // The GNU allocator maps a heap of 64 MiB for each thread, up to eight a core.
    let gets_heap = cfg!(all(target_os = "linux", target_env = "gnu"))
        && helper < 8 * thread::available_parallelism().map_or(1, usize::from);
    let mut space = Vec::new();
    space.try_reserve_exact(if gets_heap { 72 * MEBIBYTE } else { 8 * MEBIBYTE }).ok()?;
    Some(hint::black_box(space))
}

fn run_in_parallel<E: Evaluator + Clone + Send, P: Policy + Clone + Send>(
    helpers: &mut Helpers<E, P>,
    main: &mut Worker<E, P>,
    shared: &Shared<'_>,
    lead: &mut dyn FnMut(&mut Worker<E, P>, usize),
) {
    let keeps_evaluator = main.evaluator.keeps_copies() && !helpers.is_evaluator_stale;
    for helper in &mut helpers.workers {
        if !keeps_evaluator {
            helper.evaluator.clone_from(&main.evaluator);
        }
        if helpers.is_policy_stale {
            helper.policy.clone_from(&main.policy);
        }
    }
    (helpers.is_evaluator_stale, helpers.is_policy_stale) = (false, false);
    let assist = |helper: &mut Worker<E, P>| {
        let stop = StopOnDrop(&shared.counters.stop);
        if keeps_evaluator {
            helper.evaluator.prepare(shared.root.game.board());
        }
        Tree::new(helper, shared, None, &mut |_| {}).assist();
        stop.disarm();
    };
    run_beside(&mut helpers.workers, assist, |started| {
        let _stop = StopOnDrop(&shared.counters.stop);
        lead(main, started);
    });
}

/// Runs `assist` on a new thread for each worker, and `lead` on this thread with the number of threads that have
/// started. If the system refuses to start some, the search is still correct with fewer.
///
/// These are plain threads because a pool such as rayon's runs the caller's other jobs while it waits for its own.
fn run_beside<W: Send>(workers: &mut [W], assist: impl Fn(&mut W) + Sync, lead: impl FnOnce(usize)) {
    // Helpers wait here until all have started. Otherwise the first ones would take the cores from this thread.
    let gate = RwLock::new(());
    thread::scope(|scope| {
        let (closed, gate, assist) = (gate.write(), &gate, &assist);
        let start = |worker| {
            let wait_and_assist = move || {
                drop(gate.read());
                assist(worker);
            };
            thread::Builder::new().spawn_scoped(scope, wait_and_assist).ok()
        };
        let threads = Vec::from_iter(workers.iter_mut().map_while(start));
        drop(closed);
        lead(threads.len());
        // Joining explicitly passes on the helper's own panic. The scope would replace it with a generic one.
        for thread in threads {
            thread.join().unwrap_or_else(|cause| panic::resume_unwind(cause));
        }
    });
}

/// Sets the stop flag when it is dropped, so that every thread stops even if this one panics.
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
