//! The lab, used as an engine author uses it.

mod any_player;
mod data;
mod datagen;
#[cfg(unix)]
mod engines;
mod label;
mod label_games;
mod label_lines;
mod matches;
mod paces;
mod review;
mod shuffle;
mod spsa;
mod stats;
mod support;
mod train;
mod tune;
mod viriformat;
