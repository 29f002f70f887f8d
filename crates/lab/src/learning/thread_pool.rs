//! Threads that last from one step to the next, so that no step waits for one to start.

use std::hint::black_box;
use std::{io, panic, thread};

use rayon::ThreadPoolBuilder;
use rayon::prelude::{IntoParallelRefMutIterator, ParallelIterator, ParallelSliceMut};

pub(crate) struct ThreadPool(rayon::ThreadPool);

impl ThreadPool {
    /// Start it before asking how much memory is left.
    pub(crate) fn new(threads: usize) -> io::Result<Self> {
        let pool = ThreadPoolBuilder::new().num_threads(threads).build().map_err(io::Error::other)?;
        // An allocator may set much address space aside at a thread's first request.
        let pool = Self(pool);
        pool.run(|| rayon::broadcast(|_| drop(black_box(Box::new(0)))));
        Ok(pool)
    }

    /// Gives each thread an equal run of the items, and returns their results in order.
    pub(crate) fn share<T: Send, R: Send>(
        &self,
        items: &mut [T],
        work: impl Fn(&mut [T]) -> R + Sync,
    ) -> Vec<R> {
        let run = items.len().div_ceil(self.0.current_num_threads()).max(1);
        self.run(|| items.par_chunks_mut(run).map(&work).collect())
    }

    /// Runs `work` on one of the threads, from where it shares work out with no thread to wake for the result.
    pub(crate) fn run<R: Send>(&self, work: impl FnOnce() -> R + Send) -> R {
        if rayon::current_thread_index().is_none() || self.0.current_thread_index().is_some() {
            return self.0.install(work);
        }
        // This thread is of the caller's own pool, so while it waited rayon would have it run the caller's other jobs.
        // One of those may be long, or want a lock that the caller holds. A plain thread does the waiting instead.
        let mut work = Some(work);
        let mut install = || self.0.install(work.take().expect("it is run once"));
        let waited = thread::scope(|scope| {
            thread::Builder::new().spawn_scoped(scope, &mut install).map(|waiter| waiter.join())
        });
        match waited {
            Ok(result) => result.unwrap_or_else(|panic| panic::resume_unwind(panic)),
            Err(_) => install(),
        }
    }

    /// Gives each item to whichever thread is free, and returns their results in order.
    pub(crate) fn each<T: Send, R: Send>(
        &self,
        items: &mut [T],
        work: impl Fn(&mut T) -> R + Sync,
    ) -> Vec<R> {
        self.run(|| items.par_iter_mut().map(&work).collect())
    }
}
