//! The inputs and outputs of a chess search. A search takes [`Limits`] and returns a [`Report`]. A [`TimeManager`]
//! tells it when to stop, a [`Tablebase`] tells it the result of an ending, and a [`Skill`] makes it play more weakly.
//!
//! Tabia's search, UCI protocol and tablebase prober are connected through these types, and a search of your own can
//! use them too:
//!
//! ```
//! use std::time::Duration;
//! use tabia_board::Board;
//! use tabia_engine::{Clock, Limits, Line, Report, Score, StopReason, TimeManager};
//!
//! fn search(board: &Board, limits: &Limits) -> Report {
//!     let (mut time, mut report) = (TimeManager::start(limits), Report::default());
//!     loop {
//!         // A real search goes deeper each time, and asks `time.must_stop(nodes)` as it goes.
//!         let lines = limits.moves(board).into_iter().map(|mv| Line::new(Score::new(board.see(mv)), vec![mv]));
//!         report = Report::new(report.depth + 1, lines.max_by_key(|line| line.score).into_iter().collect());
//!         if !time.should_deepen(&report) {
//!             report.stop_reason = time.stop_reason();
//!             return report;
//!         }
//!     }
//! }
//!
//! let limits = Limits::new().clock(Clock::new(Duration::from_secs(600))).depth(3);
//! assert_eq!(search(&Board::start(), &limits).stop_reason, Some(StopReason::Depth));
//! ```

#![cfg_attr(docsrs, feature(doc_cfg))]
#![forbid(unsafe_code)]

mod analyser;
mod limits;
mod random_moves;
mod report;
mod skill;
mod stop;
mod stopwatch;
mod tablebase;
mod time;
mod time_plan;
mod tunable_values;

pub use analyser::Analyser;
pub use limits::{Clock, Limits, MAX_DEPTH};
pub use random_moves::play_random_moves;
pub use report::{Line, Report, ScoreBound, StopReason};
pub use skill::Skill;
pub use stop::StopHandle;
#[doc(no_inline)]
pub use tabia_board::{Board, Move};
#[doc(no_inline)]
pub use tabia_eval::Score;
pub use tablebase::{Tablebase, Wdl};
pub use time::TimeManager;
pub use time_plan::TimePlan;
pub use tunable_values::{TunableValues, TunableValuesError};
