//! The workloads that Tabia is timed on, shared by `cargo bench` and the command that prints the table of ratios.
//!
//! A workload is cut into short laps, so that contestants can take turns on a busy machine.

mod affinity;
pub mod alpha_beta;
pub mod bounds;
#[cfg(feature = "fastest")]
pub mod fastest_peers;
pub mod notation;
#[cfg(feature = "peers")]
pub mod peer_boards;
#[cfg(feature = "peers")]
pub mod peers;
pub mod perft;
pub mod plugin;
#[cfg(feature = "probers")]
pub mod probers;
pub mod program;
mod race;
mod sample;
pub mod search;
pub mod table;
pub mod tablebase;
pub mod training;

pub use affinity::on_one_core;
pub use race::{Contestant, Lap, race};
