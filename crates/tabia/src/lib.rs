//! Libraries for chess engines, in one dependency.
//!
//! ```
//! # #[cfg(all(feature = "search", feature = "eval-machine"))] {
//! use tabia::{Board, Limits, Searcher};
//!
//! let board: Board = "7k/8/6K1/8/8/8/8/R7 w - - 0 1".parse()?;
//! let report = Searcher::default().search(board, &Limits::new().depth(6));
//! assert_eq!(report.best_move(), Some(board.parse_san("Ra8#")?));
//! # }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! To make a UCI engine of an idea, start at the module `engine`, which needs the features `uci` and `eval-machine`.
//! Each other module is a crate that can also be used alone, as `tabia-board` and so on. All but `board` are behind
//! a feature of the same name.
//!
//! | Feature | Gives | By default |
//! |---|---|---|
//! | | legal moves, keys, FEN and SAN, with no `std` | always |
//! | `alloc` | games, with their history | yes |
//! | `serde` | serialising the board's value types, games, scores, limits, reports, explanations and reviews | no |
//! | `web` | the browser's clock, for a search in WebAssembly | no |
//! | `eval` | scores, and the contract between a search and an evaluation | yes |
//! | `eval-machine` | an evaluation made of plug-ins, which an oracle programs | yes |
//! | `engine` | what any search takes and gives: limits, reports, the time manager and the tablebase trait | yes |
//! | `tt` | the lockless transposition table | yes |
//! | `search` | the alpha-beta search, over any evaluator | yes |
//! | `uci` | the protocol, over that search or your own | yes |
//! | `formats` | EPD, PGN, Polyglot books and SVG diagrams | yes |
//! | `archives` | those files packed as gzip, Zstandard, bzip2 or tar | no |
//! | `syzygy` | Syzygy endgame tablebases for that search | yes |
//! | `nnue` | a neural network as the evaluation; `nnue-embedded` adds Tabia's own to it | no |
//! | `review` | game reviews; `review-plot` adds charts | no |
//! | `lab-matches`, `lab-data` | only the lab's matches and SPSA; those and training data | no |
//! | `lab` | matches, training data, tuning and network training; `lab-plot` adds charts | no |
//! | `cli` | the commands of the `tabia` program, in any engine that `EngineBuilder::run` runs | no |

#![cfg_attr(docsrs, feature(doc_cfg))]
#![forbid(unsafe_code)]
#![cfg_attr(not(feature = "uci"), no_std)]

#[cfg(feature = "cli")]
mod cli;
#[cfg(all(feature = "uci", feature = "eval-machine"))]
pub mod engine;
#[cfg(all(feature = "uci", feature = "eval-machine"))]
mod run;
#[cfg(all(feature = "engine", not(all(feature = "uci", feature = "eval-machine"))))]
#[doc(inline)]
pub use tabia_engine as engine;

#[doc(inline)]
pub use tabia_board as board;
#[cfg(feature = "eval")]
#[doc(inline)]
pub use tabia_eval as eval;
#[cfg(feature = "eval-machine")]
#[doc(inline)]
pub use tabia_eval_machine as eval_machine;
#[cfg(feature = "formats")]
#[doc(inline)]
pub use tabia_formats as formats;
#[cfg(feature = "lab-matches")]
#[doc(inline)]
pub use tabia_lab as lab;
#[cfg(feature = "nnue")]
#[doc(inline)]
pub use tabia_nnue as nnue;
#[cfg(feature = "review")]
#[doc(inline)]
pub use tabia_review as review;
#[cfg(feature = "search")]
#[doc(inline)]
pub use tabia_search as search;
#[cfg(feature = "syzygy")]
#[doc(inline)]
pub use tabia_syzygy as syzygy;
#[cfg(feature = "tt")]
#[doc(inline)]
pub use tabia_tt as tt;
#[cfg(feature = "uci")]
#[doc(inline)]
pub use tabia_uci as uci;

#[cfg(feature = "alloc")]
#[doc(no_inline)]
pub use board::Game;
#[doc(no_inline)]
pub use board::{Board, Color, Move, Piece, PieceKind, Square};
#[cfg(all(feature = "uci", feature = "eval-machine"))]
#[doc(no_inline)]
pub use engine::EngineBuilder;
#[cfg(feature = "eval")]
#[doc(no_inline)]
pub use eval::{Evaluator, Score, TunableMut, tunables};
#[cfg(feature = "search")]
#[doc(no_inline)]
pub use search::{Limits, Report, Searcher};
