//! An efficiently updated neural network (NNUE) as an [`Evaluator`](tabia_eval::Evaluator).
//!
//! The [`Network`] is (768 → N) × 2 → 1 with a squared clipped ReLU, read from the `quantised.bin` that
//! the trainer bullet writes. Its first layer is a sum of one row of weights for each piece, so a move
//! changes it by a few rows; the [`NetworkEvaluator`] keeps those sums as the search walks its tree.
//!
//! ```no_run
//! use tabia_board::Board;
//! use tabia_eval::Evaluator;
//! use tabia_nnue::{Network, NetworkEvaluator};
//!
//! let mut evaluator = NetworkEvaluator::new(Network::load("quantised.bin")?);
//! println!("{}", evaluator.evaluate(&Board::start()));
//! # Ok::<(), tabia_nnue::LoadError>(())
//! ```
//!
//! It uses AVX2 where the processor has it, NEON on 64-bit Arm, and plain Rust elsewhere. All three give the
//! same scores. The `embedded` feature adds `Network::embedded`, a small network that needs no file.

mod evaluator;
mod feature;
mod file;
mod layers;
mod network;
mod simd;

pub use evaluator::NetworkEvaluator;
pub use file::LoadError;
#[doc(hidden)] // For the trainer, which is of the same version.
pub use layers::{CENTIPAWNS, HIDDEN_ONE, OUTPUT_ONE};
pub use network::Network;
