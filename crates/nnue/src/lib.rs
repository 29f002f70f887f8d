//! An efficiently updated neural network (NNUE) as an [`Evaluator`](tabia_eval::Evaluator).
//!
//! A [`Network`]'s first layer is a sum of one row of weights for each piece, so a move changes it by a few rows;
//! the [`NetworkEvaluator`] keeps those sums as the search walks its tree.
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
//! It reads what the trainer bullet writes. The starter network, (768 → N) × 2 → 1 with a squared clipped ReLU,
//! needs nothing more. For king buckets, output buckets, more layers, or another activation or quantisation, give
//! [`Network::load_as`] a [`Layout`], or put that into the file's header once with [`Network::add_header`].
//!
//! It uses the processor's widest vectors, from AVX-512 down to SSE2, NEON or WebAssembly's, and all give the same
//! scores. The `embedded` feature adds `Network::embedded`, a network that needs no file.

#![forbid(unsafe_code)]

mod error;
mod evaluator;
mod feature;
mod file;
mod head;
mod header;
mod layout;
mod limits;
mod network;
mod odds;
mod quantised;
mod refresh;
mod simd;
mod transformer;

pub use error::{HeaderError, LoadError};
pub use evaluator::NetworkEvaluator;
#[doc(hidden)] // For the trainer, which is of the same version.
pub use feature::View;
#[doc(hidden)]
pub use layout::{CENTIPAWNS, HIDDEN_ONE, OUTPUT_ONE};
pub use layout::{Layout, ParseLayoutError};
pub use network::Network;
