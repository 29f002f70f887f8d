//! The minimal interface between a tool and a search.

use tabia_board::Game;

use crate::{Limits, Report};

/// A search that tools can use for reviews, test suites and self-play. Tabia's `Searcher` implements it, with any
/// evaluator and any policy.
pub trait Analyser {
    /// Searches the game's last position. If it has no legal move, the report has its score and no move.
    fn analyse(&mut self, game: &Game, limits: &Limits) -> Report;

    /// Clears everything that was learnt in earlier searches.
    fn clear(&mut self);
}
