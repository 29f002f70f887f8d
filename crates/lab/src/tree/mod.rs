//! Measuring the search's tree: how well it orders its moves, and how often each pruning rule or reduction is wrong.
//!
//! ```
//! use tabia_board::Board;
//! use tabia_lab::tree::{Measure, TreeStatistics};
//! use tabia_search::{Limits, Searcher};
//!
//! // To measure an idea of yours, give the tuple `(YourIdea, TreeStatistics::default())`.
//! let mut searcher = Searcher::default().with_policy(TreeStatistics::default());
//! searcher.search(Board::start(), &Limits::new().nodes(20_000));
//! let cutoffs = searcher.policy().counts().total(Measure::FirstMoveCutoff);
//! assert!(cutoffs.hits > cutoffs.cases / 2);
//! ```

mod counts;
#[cfg(feature = "plot")]
mod plot;
mod statistics;

pub use counts::{Count, Counts, Measure, NodeKind};
pub use statistics::TreeStatistics;
