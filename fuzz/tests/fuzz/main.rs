//! Seeded mutations of sound input, for every parser. Whatever gets through is used.
//!
//! `TABIA_FUZZ_INPUTS=10000000 cargo test --profile fuzz -p tabia-fuzz -- --nocapture` is the long run.

mod campaign;
mod evaluation;
mod formats;
mod notation;
mod player;
mod uci;
