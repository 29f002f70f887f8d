//! The time since a search began.

use std::time::Duration;
#[cfg(not(feature = "web"))]
use std::time::Instant;

#[cfg(feature = "web")]
use web_time::Instant;

/// Bare WebAssembly has no clock, and `Instant::now` panics there.
const HAS_CLOCK: bool = cfg!(feature = "web") || !cfg!(all(target_family = "wasm", target_os = "unknown"));

#[derive(Clone, Debug)]
pub(crate) struct Stopwatch {
    start: Option<Instant>,
    /// The nodes searched. With no clock, each node counts as a microsecond, so that a time limit still ends a search.
    pub(crate) nodes: u64,
}

impl Stopwatch {
    pub(crate) fn start() -> Self {
        Self { start: HAS_CLOCK.then(Instant::now), nodes: 0 }
    }

    pub(crate) fn elapsed(&self) -> Duration {
        self.start.map_or(Duration::from_micros(self.nodes), |start| start.elapsed())
    }
}
