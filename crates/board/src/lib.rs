//! A chess board for engines: legal move generation, copy-make, hash keys, static exchange
//! evaluation and notation, for standard chess, Chess960 and double Fischer random.
//!
//! ```
//! use tabia_board::{Board, Ending, Game};
//!
//! let board = Board::start();
//! assert_eq!(board.legal_moves().len(), 20);
//!
//! // A move makes a new board, so there is nothing to undo.
//! let after = board.play(board.parse_san("Nf3")?)?;
//! assert_eq!(after.to_string(), "rnbqkbnr/pppppppp/8/8/8/5N2/PPPPPPPP/RNBQKB1R b KQkq - 1 1");
//!
//! // History lives in a `Game`.
//! let mut game = Game::new(board);
//! for text in ["f3", "e5", "g4", "Qh4#"] {
//!     game.play(game.board().parse_san(text)?)?;
//! }
//! assert_eq!(game.outcome().map(|outcome| outcome.ending), Some(Ending::Checkmate));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! A [`Square`], [`Piece`], [`PieceKind`], [`Color`], [`File`] or [`Rank`] indexes any array of its own length:
//!
//! ```
//! use tabia_board::{Board, Piece, Square};
//!
//! let (board, mut history) = (Board::start(), [[0; Square::COUNT]; Piece::COUNT]);
//! let mv = board.parse_san("Nf3")?;
//! history[board.moved_piece(mv)][mv.to()] += 1;
//! assert_eq!(history[Piece::WhiteKnight][Square::F3], 1);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! The crate is `no_std`; only [`Game`] needs a heap (feature `alloc`, on by default). It needs no
//! compiler flags to be fast: see [`tuned`]. The feature `serde` serializes the value types: a board as
//! its FEN, a square as `"e4"`, and a move as its 16 bits.

#![cfg_attr(docsrs, feature(doc_cfg))]
#![no_std]

#[cfg(feature = "alloc")]
extern crate alloc;

pub mod attacks;
mod bitboard;
mod castling;
mod dispatch;
mod enumeration;
mod exchange_values;
#[cfg(feature = "alloc")]
mod game;
mod keys;
mod material;
mod move_list;
mod moves;
mod notation;
mod outcome;
mod piece;
mod position;
mod rays;
#[cfg(feature = "serde")]
mod serialization;
mod square;
pub mod zobrist;

pub use bitboard::{Bitboard, Squares, Subsets};
pub use castling::{CastlingRights, Wing};
pub use dispatch::tuned;
pub use exchange_values::ExchangeValues;
#[cfg(feature = "alloc")]
pub use game::Game;
pub use material::{MaterialKey, ParseMaterialError};
pub use move_list::{MoveList, MoveListIntoIter};
pub use moves::{Move, MoveKind};
pub use notation::{
    CastlingNotation, FenError, FenRepair, FenRepairs, MoveText, ParseMoveError, ParseMoveErrorKind,
};
pub use outcome::{Ending, Outcome};
pub use piece::{Color, PerSide, Piece, PieceKind};
pub use position::{Board, BoardBuilder, IllegalMoveError, MoveSet, PositionError};
pub use square::{File, ParseSquareError, Rank, Square};
