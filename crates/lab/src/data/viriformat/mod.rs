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
//!
//! # The format
//!
//! A file is games end to end. A game is a header of 32 bytes, four bytes for each move, and four zero bytes. Numbers are
//! little-endian, and squares count from a1.
//!
//! | Header bytes | Field |
//! |---|---|
//! | 0-7 | The occupied squares |
//! | 8-23 | Four bits for each piece, low bits first: pawn 0 to king 5, or 6 for a rook that may castle, plus 8 for Black |
//! | 24 | The en passant square or 64, plus 128 if Black is to move |
//! | 25, 26-27 | The halfmove clock, written up to 100; the move number |
//! | 30 | The result: 0 Black won, 1 a draw, 2 White won |
//! | 28-29, 31 | Written as zero, and not read |
//!
//! | Move bits | Field |
//! |---|---|
//! | 0-5, 6-11 | From and to. Castling is the king taking its rook |
//! | 12-13 | A promotion's piece: knight 0 to queen 3 |
//! | 14-15 | 1 en passant, 2 castling, 3 a promotion |
//! | 16-31 | White's score, in centipawns, for the position before the move. We write ±32,767 for a mate or for none |
//!
//! We do not use the `viriformat` crate, since it brings a second board, panics on some damaged headers, and checks moves
//! only in debug builds. The tests hold our bytes to that crate's.

mod game;
mod packing;
mod reader;

pub use game::Game;
pub(super) use packing::MOVE_SIZE;
pub use reader::Reader;

pub use crate::error::{GameError, MAX_PLIES};
