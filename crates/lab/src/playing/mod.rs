//! Games between engines, what their results show, and tuning by them.

#[cfg(feature = "matches")]
mod misspelling;
#[cfg(feature = "matches")]
pub mod play;
#[cfg(feature = "matches")]
pub mod spsa;
pub mod stats;
