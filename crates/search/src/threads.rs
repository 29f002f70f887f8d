//! Lazy SMP: every thread searches the same root, and they help each other through the table.

use std::sync::Mutex;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::{hint, iter, thread};

use rayon_core::{ThreadPool, ThreadPoolBuilder};
use tabia_eval::Evaluator;

use crate::tree::Tree;
use crate::worker::{Shared, Worker};
use crate::{Policy, Report};

/// The most threads that a searcher takes.
pub const MAX_THREADS: usize = 1024;

/// A number of threads was out of range, or the system has not the memory for them.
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

/// The threads beyond the first.
pub(crate) struct Helpers<E, P> {
    workers: Vec<Worker<E, P>>,
    /// Their threads, which sleep between searches. There are fewer if the system would start no more.
    pool: Option<ThreadPool>,
    /// Chosen in `resize`, the one place that knows `Clone + Send`. A searcher with one thread needs neither.
    run: Runner<E, P>,
    /// Whether the first thread's evaluator, or its policy, has been changed since the helpers copied it.
    pub(crate) is_evaluator_stale: bool,
    pub(crate) is_policy_stale: bool,
}

/// Its last argument searches on the caller's thread, and is told how many others have started.
type Runner<E, P> =
    fn(&mut Helpers<E, P>, &mut Worker<E, P>, &Shared<'_>, &mut dyn FnMut(&mut Worker<E, P>, usize));

impl<E: Evaluator, P: Policy> Helpers<E, P> {
    pub(crate) fn none() -> Self {
        let run: Runner<E, P> = |_, main, _, lead| lead(main, 0);
        Self { workers: Vec::new(), pool: None, run, is_evaluator_stale: false, is_policy_stale: false }
    }

    pub(crate) fn len(&self) -> usize {
        self.workers.len()
    }

    pub(crate) fn forget(&mut self) {
        self.workers.iter_mut().for_each(Worker::forget);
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
        // Running out of memory later would end the process, so each new thread's share is tried for now.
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
        if self.len() != before {
            // The old threads go first, as they count against the system's limit.
            self.pool = None;
            self.pool = start_pool(self.len());
        }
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

/// If the system has not so many threads to give, the search is as sound with fewer.
fn start_pool(threads: usize) -> Option<ThreadPool> {
    let sizes = iter::successors(Some(threads), |size| Some(size / 2));
    sizes
        .take_while(|&size| size > 0)
        .find_map(|size| ThreadPoolBuilder::new().num_threads(size).build().ok())
}

/// Address space for a helper's stack and tables, if the system has it. None of it is touched.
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
    let Some(pool) = &helpers.pool else { return lead(main, 0) };
    // Each thread always gets the same worker, whose tables then stay near it in memory.
    let workers = Vec::from_iter(helpers.workers.iter_mut().map(Mutex::new));
    pool.in_place_scope(|scope| {
        let _stop = StopOnDrop(&shared.counters.stop);
        scope.spawn_broadcast(|_, thread| {
            let Ok(mut helper) = workers[thread.index()].lock() else { return };
            let stop = StopOnDrop(&shared.counters.stop);
            if keeps_evaluator {
                helper.evaluator.prepare(shared.root.game.board());
            }
            Tree::new(&mut helper, shared, None, &mut |_| {}).assist();
            stop.disarm();
        });
        lead(main, pool.current_num_threads());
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
