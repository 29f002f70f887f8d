//! The engine author's loop: make training [`data`], tune or [`train`] on it, and [`play`] a match whose [`stats`] say
//! whether the result is better. A search's own numbers are tuned by [`spsa`], and people's games get a [`review`].
//!
//! ```
//! use tabia_board::Board;
//! use tabia_eval::{Score, from_fn};
//! use tabia_lab::Monitor;
//! use tabia_lab::play::{Entrant, Match, Pace};
//! use tabia_search::Searcher;
//!
//! let pieces = |board: &Board| {
//!     let count = |side| board.by_side(side).len() as i32;
//!     Score::new(100 * (count(board.side_to_move()) - count(!board.side_to_move())))
//! };
//! let greedy = Entrant::new("greedy", || Searcher::new(from_fn(pieces)));
//! let blind = Entrant::new("blind", || Searcher::new(from_fn(|_: &Board| Score::DRAW)));
//!
//! let standing = Match::new(Pace::Nodes(500)).pairs(4).run([greedy, blind], &Monitor::new(), |_| {})?;
//! assert!(standing.wins > standing.losses);
//! # Ok::<(), tabia_lab::JobError>(())
//! ```
//!
//! Every long job takes a [`Monitor`], through which it shows its progress and is told to stop.
//!
//! The feature `plot`, on by default, draws the losses, SPSA's paths and reviews as SVG. Through `tabia` it is `lab-plot`, and off.

#![forbid(unsafe_code)]

// Each part uses only those above it.
mod error;
mod lines;

mod job;

mod playing;

pub mod data;

mod learning;

mod analysis;
pub mod review;

pub use analysis::analyse_all;
pub use job::{JobError, MemoryError, Monitor, Output, Progress, check_memory, is_same_file};
pub use learning::{Epoch, Target, train, tune};
pub use playing::{play, spsa, stats};
