//! An alpha-beta chess search that composes a board, an [`Evaluator`](tabia_eval::Evaluator) and a
//! transposition table.
//!
//! ```
//! use tabia_search::{Limits, Searcher};
//!
//! let board: tabia_board::Board = "7k/8/6K1/8/8/8/8/R7 w - - 0 1".parse()?;
//! let report = Searcher::default().search(board, &Limits::new().depth(6));
//! assert_eq!(report.best_move(), Some(board.parse_san("Ra8#")?));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! [`Searcher::default`] uses the standard evaluation machine (feature `machine`, on by default); [`Searcher::new`]
//! takes any evaluator. With one thread, the search runs on the calling thread and spawns no other, and under a depth
//! or node limit it is deterministic.
//!
//! To change one of the search's decisions, such as a reduction or a pruning rule, write a [`policy`]. If you write a
//! whole search of your own, you can take [`Limits`], [`TimeManager`] and [`Report`] from the small crate
//! `tabia-engine`.

#![cfg_attr(docsrs, feature(doc_cfg))]
#![forbid(unsafe_code)]

mod correction;
mod event;
mod frame;
mod heuristics;
mod node;
mod ordering;
pub mod policy;
mod root;
mod root_moves;
mod scale;
mod searcher;
mod table_keys;
mod threads;
mod tree;
mod tunables;
mod voting;
mod worker;

pub use event::Event;
pub use heuristics::Heuristics;
#[doc(no_inline)]
pub use policy::{Policy, StandardPolicy};
pub use searcher::Searcher;
#[doc(inline)]
pub use tabia_engine::{
    Analyser, Clock, Limits, Line, MAX_DEPTH, Report, ScoreBound, Skill, StopHandle, StopReason, Tablebase,
    TimeManager, TunableValues, TunableValuesError, Wdl,
};
#[doc(no_inline)]
pub use tabia_eval::{TunableMut, tunables};
pub use tabia_tt::{SizeError, Table};
pub use threads::{MAX_THREADS, ThreadCountError};
pub use tunables::{Tunable, TunableError, Tunables};
