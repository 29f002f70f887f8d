//! The lab, used as an engine author uses it.

mod data;
mod datagen;
#[cfg(unix)]
mod engines;
mod label;
mod matches;
mod shuffle;
mod stats;
mod support;
mod train;
mod tune;
