//! The interface between a chess search and its evaluation: [`Score`], the [`Evaluator`] contract, and a
//! [`Conformance`] check that you can run on an evaluator of your own.
//!
//! ```
//! use tabia_board::{Board, PieceKind};
//! use tabia_eval::{Conformance, Score};
//!
//! let count_pawns = tabia_eval::from_fn(|board: &Board| {
//!     let pawns = |side| board.pieces(side, PieceKind::Pawn).len() as i32;
//!     Score::new(100 * (pawns(board.side_to_move()) - pawns(!board.side_to_move())))
//! });
//! Conformance::new().check(|| count_pawns)?;
//! # Ok::<(), tabia_eval::Violation>(())
//! ```

#![cfg_attr(docsrs, feature(doc_cfg))]
#![forbid(unsafe_code)]

mod conformance;
mod evaluator;
mod score;
mod stamp;
mod step;
mod text;
mod tunable;
mod worth;

pub use conformance::{Conformance, Rule, Violation};
pub use evaluator::{Estimate, Evaluator, FromFn, from_fn};
pub use score::Score;
pub use stamp::Stamp;
pub use step::Step;
pub use text::content_lines;
pub use tunable::TunableMut;
pub use worth::piece_worth;
