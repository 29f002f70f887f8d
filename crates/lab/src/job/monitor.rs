//! How a long job shows its progress, and how it is told to stop.

use std::fmt;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, PoisonError};

/// A handle through which a long job reports its progress and is told to stop. Clones share their state, so a clone can
/// go to a Ctrl-C handler. A job that is stopped returns `Ok`, and what it has done so far is usable.
#[derive(Clone, Default)]
pub struct Monitor(Arc<State>);

#[derive(Default)]
struct State {
    progress: Mutex<Progress>,
    stopped: AtomicBool,
    superior: Option<Monitor>,
    observer: Option<Box<Observer>>,
    listener: Mutex<Option<Box<Listener>>>,
}

type Observer = dyn Fn(&Progress) + Send + Sync;
type Listener = dyn FnMut(&str) + Send;

/// How far a job has come in its present stage.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress {
    /// The units that are done.
    pub done: u64,
    /// The total number of units, or 0 if there is no limit.
    pub total: u64,
    /// What is counted, in the plural, for people to read.
    pub unit: &'static str,
}

impl Monitor {
    /// A monitor that reports no progress. It can still stop a job.
    pub fn new() -> Self {
        Self::default()
    }

    /// A monitor that calls `observer` at each step of the job, from the job's threads.
    pub fn observed(observer: impl Fn(&Progress) + Send + Sync + 'static) -> Self {
        Self(Arc::new(State { observer: Some(Box::new(observer)), ..State::default() }))
    }

    /// Calls `listener` with each warning: a problem that does not stop the job but that the user should know of, such
    /// as bytes that the job has moved out of its output. This replaces any earlier listener, in every clone.
    ///
    /// ```
    /// let monitor = tabia_lab::Monitor::new().on_warning(|text| eprintln!("warning: {text}"));
    /// ```
    #[must_use]
    pub fn on_warning(self, listener: impl FnMut(&str) + Send + 'static) -> Self {
        *self.0.listener.lock().unwrap_or_else(PoisonError::into_inner) = Some(Box::new(listener));
        self
    }

    /// Asks the job to stop soon.
    pub fn stop(&self) {
        self.0.stopped.store(true, Relaxed);
    }

    /// Whether [`stop`](Self::stop) has been called.
    pub fn is_stopped(&self) -> bool {
        self.0.stopped.load(Relaxed) || self.0.superior.as_ref().is_some_and(Self::is_stopped)
    }

    /// A child monitor, which stops when this monitor stops and can also be stopped on its own.
    pub(crate) fn subordinate(&self) -> Self {
        Self(Arc::new(State { superior: Some(self.clone()), ..State::default() }))
    }

    pub(crate) fn warn(&self, text: &str) {
        match (&mut *self.0.listener.lock().unwrap_or_else(PoisonError::into_inner), &self.0.superior) {
            (Some(listener), _) => listener(text),
            (None, Some(superior)) => superior.warn(text),
            (None, None) => {}
        }
    }

    /// Sets the progress to `done` out of `total`, counted in `unit`.
    pub(crate) fn set(&self, done: u64, total: u64, unit: &'static str) {
        self.update(|progress| *progress = Progress { done, total, unit });
    }

    /// Adds `units` to the work that is done.
    pub(crate) fn advance(&self, units: u64) {
        self.update(|progress| progress.done = progress.done.saturating_add(units));
    }

    fn update(&self, change: impl FnOnce(&mut Progress)) {
        if let Some(observer) = &self.0.observer {
            let mut progress = self.0.progress.lock().unwrap_or_else(PoisonError::into_inner);
            change(&mut progress);
            observer(&progress);
        }
    }
}

impl fmt::Debug for Monitor {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Monitor").field("stopped", &self.is_stopped()).finish_non_exhaustive()
    }
}
