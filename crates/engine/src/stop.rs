//! Controlling a running search from another thread.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

/// Ends a search from another thread: put a clone in its [`Limits`](crate::Limits).
///
/// A handle stays stopped, so a stop that comes before the search begins is not lost. Make a new one for
/// each search, or share one between searches that should end together.
#[derive(Clone, Debug, Default)]
pub struct StopHandle(Arc<Flags>);

#[derive(Debug, Default)]
struct Flags {
    stopped: AtomicBool,
    pondering: AtomicBool,
}

impl StopHandle {
    /// A handle that has not been stopped.
    pub fn new() -> Self {
        Self::default()
    }

    /// A handle for pondering, which is searching on the opponent's time. Time limits do not apply until
    /// [`ponder_hit`](Self::ponder_hit) is called.
    pub fn pondering() -> Self {
        Self(Arc::new(Flags { stopped: false.into(), pondering: true.into() }))
    }

    /// Asks the search to end now. It still gives its best move.
    ///
    /// ```
    /// use tabia_board::Board;
    /// use tabia_search::{Limits, Searcher, StopHandle, StopReason};
    ///
    /// let handle = StopHandle::new();
    /// let limits = Limits::new().stop_handle(handle.clone());
    /// let search = std::thread::spawn(move || Searcher::default().search(Board::start(), &limits));
    /// handle.stop();
    /// let report = search.join().unwrap();
    /// assert!(report.stop_reason == Some(StopReason::Stopped) && report.best_move().is_some());
    /// ```
    pub fn stop(&self) {
        self.0.stopped.store(true, Relaxed);
    }

    /// Tells the search that the opponent has played the expected move, so that its time limits now apply.
    pub fn ponder_hit(&self) {
        self.0.pondering.store(false, Relaxed);
    }

    /// Whether [`stop`](Self::stop) has been called.
    #[inline]
    pub fn is_stopped(&self) -> bool {
        self.0.stopped.load(Relaxed)
    }

    /// Whether it is still waiting for [`ponder_hit`](Self::ponder_hit).
    #[inline]
    pub fn is_pondering(&self) -> bool {
        self.0.pondering.load(Relaxed)
    }
}
