//! The search, through the public API. Nothing here depends on tuning: not on the size of a tree, the choice
//! of a quiet move or the value of a weight.

mod common;
mod evaluators;
mod faults;
mod known_endings;
mod limits;
mod lines;
mod machine;
mod mates;
mod minimax;
mod policies;
mod pools;
mod rules;
mod settings;
mod skill;
mod suites;
