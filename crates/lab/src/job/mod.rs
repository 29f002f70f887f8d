//! What every long job needs: progress, threads, and files that survive a kill.

mod destination;
mod error;
mod history;
#[cfg(feature = "data")]
mod input;
mod journal;
mod lock;
pub(crate) mod memory;
mod monitor;
mod output;
mod pool;
mod resume_file;

pub use destination::is_same_file;
pub(crate) use error::At;
pub use error::JobError;
pub(crate) use history::{Existing, History};
#[cfg(feature = "data")]
pub(crate) use input::open_sized;
pub(crate) use journal::Journal;
pub use memory::{MemoryError, check as check_memory};
pub use monitor::{Monitor, Progress};
pub use output::Output;
pub(crate) use pool::{check_threads, in_order, workers};

/// A hash that is the same on every machine and in every version, as seeds and resume files need.
pub(crate) fn stable_hash(seed: u64, bytes: &[u8]) -> u64 {
    twox_hash::XxHash64::oneshot(seed, bytes)
}

/// The random numbers of one part of a seeded job, unrelated to those of any other part or seed.
pub(crate) fn random_for(seed: u64, part: u64) -> fastrand::Rng {
    fastrand::Rng::with_seed(stable_hash(0, [seed, part].map(u64::to_le_bytes).as_flattened()))
}
