//! The engine author's loop: make training data, tune on it, and find out by a match whether the result
//! is better.

mod atomic;
pub mod data;
mod lines;
mod monitor;

pub use atomic::write_atomically;
pub use monitor::Monitor;
