//! What can go wrong in any part of the lab. A [`JobError`](crate::JobError) holds any of these, so they come first.

mod data;
mod fault;
mod skipped;

pub use data::{GameError, MAX_PLIES, ReadError, RecordError};
pub use fault::Fault;
pub use skipped::Skipped;
