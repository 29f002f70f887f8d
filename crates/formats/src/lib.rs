//! The file formats of chess: [EPD](epd) and [PGN](pgn), read and written as streams, and
//! [Polyglot](polyglot) opening books. It also draws positions as [SVG](svg).
//!
//! Each reader is an iterator that holds one record at a time. A bad record yields an error with its line and cause,
//! and the reader continues with the next record. If the reader had to drop part of a record, it says so in its
//! [warnings](AnyReader::warnings). [`AnyReader`] takes a file of either text format:
//!
//! ```
//! use tabia_formats::AnyReader;
//!
//! let text = "1. e4 e5 2. Ke3 *\n\n1. d4 Nf6 2. c4 1-0";
//! let mut reader = AnyReader::new(text.as_bytes())?;
//!
//! assert_eq!(reader.next().unwrap().unwrap_err().line(), 1);
//! let game = reader.next().unwrap()?;
//! assert_eq!(game.positions().count(), 4);
//! assert_eq!(game.end().to_string(), "rnbqkb1r/pppppppp/5n2/8/2PP4/8/PP2PPPP/RNBQKBNR b KQkq - 0 2");
//! # Ok::<(), tabia_formats::ReadError>(())
//! ```
//!
//! Text may be UTF-8, UTF-16 or Latin-1. With the feature `archives`, an [`Input`] unpacks gzip, Zstandard, bzip2 and
//! tar.

#![cfg_attr(docsrs, feature(doc_cfg))]
#![forbid(unsafe_code)]

mod any;
pub mod epd;
mod error;
mod input;
mod limits;
mod lines;
pub mod pgn;
pub mod polyglot;
pub mod svg;
mod text;
mod variant;
mod warning;

pub use any::{AnyReader, AnyRecord};
pub use error::{Cause, ReadError};
pub use input::Input;
pub use limits::MAX_LINE_BYTES;
pub use text::{Line, LineReader};
pub use variant::Variant;
pub use warning::Warning;
