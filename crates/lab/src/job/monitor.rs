//! How a long job shows its progress, and how it is told to stop.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};

/// The link between a long job and whoever started it. Clones share their state, so one can go to a
/// Ctrl-C handler. A job that is stopped returns `Ok`, and what it has done so far is usable.
#[derive(Clone, Default)]
pub struct Monitor(Arc<State>);

#[derive(Default)]
struct State {
    done: AtomicU64,
    total: AtomicU64,
    stopped: AtomicBool,
    superior: Option<Monitor>,
    observer: Option<Box<dyn Fn(u64, u64) + Send + Sync>>,
}

impl Monitor {
    /// A monitor that tells nobody.
    pub fn new() -> Self {
        Self::default()
    }

    /// A monitor that calls `observer(done, total)` at each step of the job, from the job's threads.
    pub fn observed(observer: impl Fn(u64, u64) + Send + Sync + 'static) -> Self {
        Self(Arc::new(State { observer: Some(Box::new(observer)), ..State::default() }))
    }

    /// Asks the job to stop soon.
    pub fn stop(&self) {
        self.0.stopped.store(true, Relaxed);
    }

    /// Whether [`stop`](Self::stop) has been called.
    pub fn is_stopped(&self) -> bool {
        self.0.stopped.load(Relaxed) || self.0.superior.as_ref().is_some_and(Self::is_stopped)
    }

    /// A monitor that is stopped with this one, and can also be stopped alone.
    pub(crate) fn subordinate(&self) -> Self {
        Self(Arc::new(State { superior: Some(self.clone()), ..State::default() }))
    }

    /// For the job: it has `total` units of work, of which `done` are done.
    pub fn set(&self, done: u64, total: u64) {
        self.0.total.store(total, Relaxed);
        self.0.done.store(done, Relaxed);
        self.tell(done);
    }

    /// For the job: `units` more are done.
    pub fn advance(&self, units: u64) {
        self.tell(self.0.done.fetch_add(units, Relaxed).saturating_add(units));
    }

    fn tell(&self, done: u64) {
        if let Some(observer) = &self.0.observer {
            observer(done, self.0.total.load(Relaxed));
        }
    }
}

impl fmt::Debug for Monitor {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let State { done, total, stopped, .. } = &*self.0;
        let mut fields = formatter.debug_struct("Monitor");
        fields.field("done", done).field("total", total).field("stopped", stopped).finish_non_exhaustive()
    }
}
