//! Verifying large files on a thread of their own, so that a search never waits for one.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Sender};
use std::sync::{Arc, OnceLock};
use std::thread::{self, JoinHandle};

use crate::file::TableFile;

type Worker = (Sender<Arc<TableFile>>, JoinHandle<()>);

/// A queue of files to verify, one at a time. The first request starts its thread.
#[derive(Default)]
pub(crate) struct Verifier {
    /// Holds `None` if the thread could not be spawned.
    worker: OnceLock<Option<Worker>>,
    is_closed: Arc<AtomicBool>,
}

impl Verifier {
    /// Queues the file, and returns whether that succeeded.
    pub(crate) fn request(&self, file: &Arc<TableFile>) -> bool {
        let worker = self.worker.get_or_init(|| {
            let ((sender, files), is_closed) =
                (mpsc::channel::<Arc<TableFile>>(), Arc::clone(&self.is_closed));
            let work =
                move || files.iter().for_each(|file| file.verify(|| !is_closed.load(Ordering::Relaxed)));
            Some((sender, thread::Builder::new().name("syzygy checksums".to_owned()).spawn(work).ok()?))
        });
        worker.as_ref().is_some_and(|(sender, _)| sender.send(Arc::clone(file)).is_ok())
    }
}

/// Once the tables are dropped their files may be changed, so the thread must have stopped reading them.
impl Drop for Verifier {
    fn drop(&mut self) {
        self.is_closed.store(true, Ordering::Relaxed);
        if let Some((sender, thread)) = self.worker.take().flatten() {
            drop(sender);
            let _ = thread.join();
        }
    }
}

// The thread's handle is used only in `drop`.
impl std::panic::UnwindSafe for Verifier {}
impl std::panic::RefUnwindSafe for Verifier {}
