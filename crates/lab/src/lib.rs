//! Tools for developing an engine: make training [`data`], tune weights or [`train`] a network on it, and [`play`] a
//! match whose [`stats`] say whether the result is better. The lab also measures a search's [`tree`], tunes its
//! parameters by [`spsa`], and can [`review`] people's games.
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
//! Every feature but `serde` is on by default. With none, there are still [`stats`], [`tree`] and [`analyse_all`].
//!
//! | Feature | Gives | Through `tabia` |
//! |---|---|---|
//! | `matches` | [`play`] and [`spsa`] | `lab-matches` |
//! | `data` | [`data`], and matches | `lab-data` |
//! | `learning` | [`tune`] and [`train`], and data | `lab` |
//! | `review` | [`review`] | `lab` |
//! | `plot` | the losses, SPSA's paths, a tree's counts and reviews as SVG | `lab-plot` |

#![cfg_attr(docsrs, feature(doc_cfg))]
#![forbid(unsafe_code)]
#![cfg_attr(
    not(feature = "learning"),
    allow(dead_code, unused_imports, unreachable_pub, reason = "the features share what jobs need")
)]

// Each module depends only on the modules declared above it.
mod error;

mod job;

mod playing;

#[cfg(feature = "data")]
pub mod data;

#[cfg(feature = "learning")]
mod learning;

mod analysis;
#[cfg(feature = "review")]
pub mod review;
pub mod tree;

pub use analysis::analyse_all;
pub use job::{JobError, MemoryError, Monitor, Output, Progress, check_memory, is_same_file};
#[cfg(feature = "learning")]
pub use learning::{Epoch, Target, train, tune};
pub use playing::stats;
#[cfg(feature = "matches")]
pub use playing::{play, spsa};
