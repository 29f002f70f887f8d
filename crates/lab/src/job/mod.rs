//! What every long job needs: progress, threads, and files that survive a kill.

pub(crate) mod atomic;
pub(crate) mod monitor;
