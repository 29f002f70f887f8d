//! viriformat, in which most users of the bullet trainer keep their data: whole games, in four bytes a move.
//!
//! This module reads and writes the games. For their positions alone, [`data::Reader`](super::Reader) takes
//! viriformat as it takes records.
//!
//! ```
//! use tabia_board::{Board, Color};
//! use tabia_eval::Score;
//! use tabia_lab::data::viriformat::{Game, Reader};
//!
//! let mut game = Game::new(Board::start());
//! for (text, centipawns) in [("e4", 30), ("d5", -25), ("exd5", 60)] {
//!     game.push(game.end().parse_san(text)?, Some(Score::new(centipawns)))?;
//! }
//! game.set_winner(Some(Color::White));
//!
//! let bytes = game.to_bytes();
//! let read = Reader::new(&bytes[..]).next().unwrap()?;
//! assert_eq!(read, game);
//! // A position whose move captures is nothing to learn from.
//! assert_eq!(Vec::from_iter(read.samples().map(|sample| sample.score)), [Some(30), Some(-25)]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod game;
mod packing;
mod reader;

pub use game::Game;
pub(super) use packing::MOVE_SIZE;
pub use reader::Reader;

pub use crate::error::{GameError, MAX_PLIES};
