//! A network's input features.

mod conformance;
mod contract;
mod piece_squares;
mod threat_finder;
mod threats;

pub use conformance::{InputsError, check_inputs};
pub(crate) use contract::MAX_FEATURES;
pub use contract::{Changes, Inputs};
pub use piece_squares::PieceSquares;
pub(crate) use piece_squares::{Feature, Mirror, View};
pub use threats::Threats;
