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
//! An engine with a board and a search of its own keeps an [`Accumulator`] for each ply instead, and gives it each
//! [`Position`] as bitboards. To give a network input features other than pieces on squares, implement [`Inputs`].
//!
//! The crate reads the files that the trainer bullet writes. The starter network, (768 → N) × 2 → 1 with a squared
//! clipped ReLU, needs nothing more. For king buckets, output buckets, more layers or another quantisation, give
//! [`Network::load_as`] a [`Layout`], or put the layout into the file's header once with [`Network::add_header`].
//!
//! It uses the processor's widest SIMD instructions, from AVX-512 down to SSE2, NEON or WebAssembly's, and all give the
//! same scores. The `embedded` feature adds `Network::embedded`, a network that needs no file.

#![cfg_attr(docsrs, feature(doc_cfg))]
#![forbid(unsafe_code)]

mod accumulator;
mod error;
mod evaluator;
mod file;
mod fit;
mod head;
mod header;
mod inputs;
mod layout;
mod network;
mod other;
mod position;
mod refresh;
mod rows;
mod simd;
mod stored;
mod transformer;
mod weights;

pub use accumulator::Accumulator;
pub use error::{HeaderError, LoadError};
pub use evaluator::NetworkEvaluator;
pub use file::NetworkFile;
pub use inputs::{Changes, Inputs, InputsError, PieceSquares, Threats, check_inputs};
pub use layout::{Activation, Layout, ParseLayoutError};
pub use network::Network;
pub use position::{Position, PositionError};
pub use refresh::RefreshCache;
pub use tabia_board::{Bitboard, Color, Piece, PieceKind, Square};
