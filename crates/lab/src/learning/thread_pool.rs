//! A pool of threads that are reused, so that no step waits for a thread to start.

use std::hint::black_box;
use std::{io, panic, thread};

use rayon::ThreadPoolBuilder;
use rayon::prelude::{IntoParallelRefMutIterator, ParallelIterator, ParallelSliceMut};

pub(crate) struct ThreadPool(rayon::ThreadPool);

impl ThreadPool {
    /// Starts the threads. Call this before measuring the free memory.
    pub(crate) fn new(threads: usize) -> io::Result<Self> {
        let pool = ThreadPoolBuilder::new().num_threads(threads).build().map_err(io::Error::other)?;
        // An allocator may reserve much address space at a thread's first allocation, so make each thread allocate now.
        let pool = Self(pool);
        pool.run(|| rayon::broadcast(|_| drop(black_box(Box::new(0)))));
        Ok(pool)
    }

    /// Splits the items into one equal chunk for each thread, and returns the chunks' results in order.
    pub(crate) fn share<T: Send, R: Send>(
        &self,
        items: &mut [T],
        work: impl Fn(&mut [T]) -> R + Sync,
    ) -> Vec<R> {
        let run = items.len().div_ceil(self.0.current_num_threads()).max(1);
        self.run(|| items.par_chunks_mut(run).map(&work).collect())
    }

    /// Runs `work` on one of the pool's threads. Parallel calls inside `work` then need not wake an outside thread for
    /// each result.
    pub(crate) fn run<R: Send>(&self, work: impl FnOnce() -> R + Send) -> R {
        if rayon::current_thread_index().is_none() || self.0.current_thread_index().is_some() {
            return self.0.install(work);
        }
        // This thread belongs to the caller's own rayon pool, so while it waited rayon would run the caller's other
        // jobs on it. Such a job may be long, or need a lock that the caller holds. A plain thread does the waiting
        // instead.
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
