//! Seeded mutations of sound input, for every parser. Whatever gets through is used.
//!
//! `TABIA_FUZZ_INPUTS=10000000 cargo test --profile fuzz -p tabia-fuzz -- --nocapture` is the long run.
//! `TABIA_FUZZ_FIRST_SEED` lets it be done in pieces.

mod campaign;
mod data;
mod evaluation;
mod formats;
mod notation;
mod player;
mod tuning;
mod uci;
