//! Work spread over threads, with results that do not depend on how many there are.

use std::collections::HashMap;
use std::ops::ControlFlow;
use std::panic::{self, AssertUnwindSafe};
use std::sync::{Mutex, mpsc};
use std::thread;

use super::{JobError, MemoryError, Monitor, memory};

const MAX_THREADS: usize = 1024;

/// How many tasks, for each worker, may be handed out from the oldest unfinished task onwards.
const LEAD: usize = 16;

/// A worker's stack size. It is large because a search recurses deeply.
const STACK_BYTES: usize = 16 << 20;

/// Enough memory for a worker's stack, or for a new searcher with its transposition table.
const WORKER_BYTES: u64 = 24 << 20;

pub(crate) fn check_threads(threads: usize) -> Result<(), String> {
    match threads {
        1..=MAX_THREADS => Ok(()),
        _ => Err(format!("a job runs on 1 to {MAX_THREADS} threads, not {threads}")),
    }
}

/// One worker for each thread.
pub(crate) fn workers<W>(
    threads: usize,
    mut make: impl FnMut() -> Result<W, JobError>,
) -> Result<Vec<W>, JobError> {
    check_threads(threads).map_err(JobError::Settings)?;
    (0..threads).map(|made| check_room(made, threads).and_then(|()| make())).collect()
}

/// Checks for free memory before each worker is made and each thread is started, since a failed allocation in either
/// would abort the process.
fn check_room(done: usize, threads: usize) -> Result<(), JobError> {
    let [held, needed] = [done, threads].map(|count| count as u64 * WORKER_BYTES);
    let error = || MemoryError::new(format!("a job on {threads} threads"), needed, held).or_more().into();
    if memory::is_granted(WORKER_BYTES) { Ok(()) } else { Err(error()) }
}

/// Runs `work` on the tasks, with a thread for each worker, and passes the results to `accept` on this thread, in the
/// tasks' order. It returns when the tasks run out, at the first error or break, or when `monitor` is stopped.
///
/// `work` should return soon after the monitor that it is given is stopped, and that result is dropped. If `work`
/// panics, the panic is resumed here once every thread has ended.
pub(crate) fn in_order<W: Send, T: Send, R: Send>(
    workers: Vec<W>,
    tasks: impl Iterator<Item = T>,
    monitor: &Monitor,
    work: impl Fn(&mut W, T, &Monitor) -> Result<R, JobError> + Sync,
    mut accept: impl FnMut(R) -> Result<ControlFlow<()>, JobError>,
) -> Result<(), JobError> {
    let (halt, window) = (&monitor.subordinate(), LEAD * workers.len());
    let (assign, assigned) = mpsc::channel();
    let (deliver, delivered) = mpsc::channel();
    let assigned = Mutex::new(assigned);
    let next_task = || assigned.lock().ok()?.recv().ok();
    let serve = |mut worker: W, deliver: mpsc::Sender<_>| {
        while let Some((index, task)) = next_task() {
            // Reply even to a skipped task, or the collecting thread could wait for ever.
            let attempt = || (!halt.is_stopped()).then(|| work(&mut worker, task, halt));
            let result = panic::catch_unwind(AssertUnwindSafe(attempt));
            let panicked = result.is_err();
            if deliver.send((index, result)).is_err() || panicked {
                break;
            }
        }
    };
    thread::scope(|scope| {
        // However this closure exits, dropping these two closes the task queue and stops the monitor, which ends the
        // workers.
        let (assign, _halt) = (assign, StopOnDrop(halt));
        let threads = workers.len();
        for (started, worker) in workers.into_iter().enumerate() {
            check_room(started, threads)?;
            let (serve, deliver) = (&serve, deliver.clone());
            let thread = thread::Builder::new().stack_size(STACK_BYTES);
            thread.spawn_scoped(scope, move || serve(worker, deliver)).map_err(JobError::Thread)?;
        }
        drop(deliver);
        let mut tasks = tasks.fuse().enumerate();
        let mut assign = |count| tasks.by_ref().take(count).map_while(|task| assign.send(task).ok()).count();
        let (mut accepted, mut given, mut early) = (0, assign(window), HashMap::new());
        while accepted < given && !halt.is_stopped() {
            if let Some(Some(result)) = early.remove(&accepted) {
                if accept(result?)?.is_break() {
                    break;
                }
                accepted += 1;
                given += assign(1);
            } else if let Ok((index, result)) = delivered.recv() {
                early.insert(index, result.unwrap_or_else(|panic| panic::resume_unwind(panic)));
            }
        }
        Ok(())
    })
}

struct StopOnDrop<'a>(&'a Monitor);

impl Drop for StopOnDrop<'_> {
    fn drop(&mut self) {
        self.0.stop();
    }
}
