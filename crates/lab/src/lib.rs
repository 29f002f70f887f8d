//! The engine author's loop: make training data, tune on it, and find out by a match whether the result
//! is better.

pub mod data;
mod job;
mod lines;
pub mod stats;

pub use job::atomic::write_atomically;
pub use job::monitor::Monitor;
