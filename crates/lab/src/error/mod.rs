//! The errors that all parts of the lab share. They are in the lowest module because a [`JobError`](crate::JobError)
//! can hold any of them.

mod data;
mod fault;
mod skipped;

pub use data::{GameError, MAX_PLIES, ReadError, RecordError};
pub use fault::Fault;
pub use skipped::Skipped;
