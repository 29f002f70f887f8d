//! The engine's side of the Universal Chess Interface (UCI), over Tabia's search or your own.
//!
//! A [`Server`] turns an [`Engine`] into a program that GUIs, match runners and OpenBench can use. Tabia's
//! `Searcher` with any evaluator is an engine:
//!
//! ```
//! use tabia_board::{Board, PieceKind};
//! use tabia_eval::Score;
//! use tabia_search::Searcher;
//! use tabia_uci::Server;
//!
//! let count_pawns = tabia_eval::from_fn(|board: &Board| {
//!     let pawns = |side| board.pieces(side, PieceKind::Pawn).len() as i32;
//!     Score::new(100 * (pawns(board.side_to_move()) - pawns(!board.side_to_move())))
//! });
//! let mut server = Server::new("Pawn Grabber", "Your name", Searcher::new(count_pawns));
//!
//! // A real engine's `main` ends with `server.run_process()`.
//! let commands = "position startpos moves f2f3 e7e5 g2g4\ngo depth 3\n";
//! let replies = server.run(commands.as_bytes(), Vec::new())?;
//! assert!(replies.ends_with(b"bestmove d8h4\n"));
//! # Ok::<(), tabia_uci::RunError>(())
//! ```
//!
//! Two features are on by default. Without `search` the crate does not depend on our search, and without `formats` it
//! reads no opening books.
//!
//! Beyond the standard's commands, a server knows:
//!
//! | Command | Does |
//! |---|---|
//! | `go perft N` | counts the leaves below each move |
//! | `bench [DEPTH]` | searches fixed positions, and ends `N nodes M nps` |
//! | `genfens N seed S book None\|FILE [plies P]` | makes random, roughly level openings; further words are ignored |
//! | `uci all` | lists the [hidden](EngineOption::hidden) options too |
//! | `spsa` | lists the [tunable](EngineOption::tunable) options with their defaults, as OpenBench takes them |
//! | `tunables` | lists them with their ranges and [descriptions](EngineOption::description) |
//! | `eval` | gives the [static score](Engine::evaluate), as `Final evaluation +0.25 (white side)` |
//! | `d` | shows the position |
//! | `help` | lists these |

#![cfg_attr(docsrs, feature(doc_cfg))]
#![forbid(unsafe_code)]

mod bench;
#[cfg(feature = "formats")]
mod book;
mod command;
mod engine;
mod genfens;
mod go;
mod inbox;
mod info;
mod link;
mod option;
mod perft;
mod position;
mod reporter;
#[cfg(feature = "search")]
mod searcher;
mod server;
mod settings;
mod text;

pub use engine::{BoxedEngine, Engine};
pub use option::{EngineOption, Refusal};
pub use reporter::Reporter;
pub use server::{RunError, Server};
// The other types that a custom search needs in order to implement `Engine`.
#[doc(no_inline)]
pub use tabia_board::{Board, Game, Move};
#[doc(no_inline)]
pub use tabia_engine::{Limits, Line, Report, TimeManager};
#[doc(no_inline)]
pub use tabia_eval::Score;

/// The longest command that is read: 1 MiB, which holds a game of 100,000 moves.
pub const MAX_LINE_BYTES: usize = 1 << 20;
