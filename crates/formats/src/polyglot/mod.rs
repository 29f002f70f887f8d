//! Polyglot opening books: weighted moves, by a key that every program computes alike.
//!
//! ```no_run
//! use tabia_board::Board;
//! use tabia_formats::polyglot::Book;
//!
//! let book = Book::load("book.bin")?;
//! let board = Board::start();
//! for entry in book.entries(&board) {
//!     println!("{} {}", board.san(entry.mv()), entry.weight());
//! }
//! # Ok::<(), tabia_formats::polyglot::BookError>(())
//! ```
//!
//! An engine with a board of its own makes the key from a [`Position`], and asks [`Book::choose_by_key`].
//! A [`BookBuilder`] makes a book from games.
//!
//! A book is a file of 16-byte big-endian records, sorted by key.
//!
//! | Bytes | Field |
//! |---|---|
//! | 0-7 | The position's key: `polyglot::key` |
//! | 8-9 | The move: from the lowest bit, six for the target, six for the origin, three for a promotion. Castling is the king taking its rook |
//! | 10-11 | Its weight |
//! | 12-15 | A learning value |

mod book;
mod book_move;
mod builder;
mod key;
mod random;

pub use book::{Book, BookError, Entry, MAX_BOOK_BYTES};
pub use book_move::BookMove;
pub use builder::BookBuilder;
pub use key::{Position, key};
