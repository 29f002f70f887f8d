//! Portable Game Notation: games with their tags, comments, glyphs and variations.
//!
//! ```
//! use tabia_board::Board;
//! use tabia_formats::pgn::{Game, GameResult, Reader};
//!
//! let mut game = Game::new(Board::start());
//! game.set_tag("White", "Tabia");
//! for (text, score) in [("e4", "+0.31/12"), ("c5", "-0.25/11")] {
//!     game.play(game.end().parse_san(text)?)?;
//!     game.comment(score);
//! }
//! game.set_result(GameResult::Draw);
//!
//! let mut file = Vec::new();
//! game.write_to(&mut file)?;
//! assert!(file.ends_with(b"1. e4 {+0.31/12} 1... c5 {-0.25/11} 1/2-1/2\n\n"));
//!
//! for game in Reader::new(file.as_slice()) {
//!     let game = game?;
//!     assert_eq!(game.tag("White").as_deref(), Some("Tabia"));
//!     assert_eq!(game.moves().count(), 2);
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod annotation;
mod comment;
mod cursor;
mod draft;
mod game;
mod movetext;
mod page;
mod passage;
mod reader;
mod scanner;
mod symbols;
mod tag;
mod token;
mod turn;
mod words;
mod writer;

pub use annotation::Annotation;
pub use game::{Element, Game};
pub use passage::{Passage, PassageReader};
pub use reader::Reader;
pub(crate) use scanner::begins_game;
pub use symbols::GameResult;

pub use crate::error::PushError;
pub use crate::limits::{
    MAX_ELEMENTS, MAX_PASSAGE_BYTES, MAX_TAGS, MAX_TEXT_BYTES, MAX_VARIATION_DEPTH, MAX_WARNINGS,
};
