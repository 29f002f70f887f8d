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
mod outputs;
mod paces;
mod pools;
mod review;
mod shuffle;
mod spsa;
mod stats;
mod support;
mod train;
mod tree;
mod tune;
mod viriformat;
