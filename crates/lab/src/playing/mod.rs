//! Games between engines, what their results show, and tuning by them.

pub mod play;
pub mod spsa;
pub mod stats;
