//! The least that a tool needs of a search.

use tabia_board::Game;

use crate::{Limits, Report};

/// A search that tools can use for reviews, test suites and self-play. Tabia's `Searcher` is one, with any evaluator and
/// any policy.
pub trait Analyser {
    /// Searches the game's last position. If it has no legal move, the report has its score and no move.
    fn analyse(&mut self, game: &Game, limits: &Limits) -> Report;

    /// Forgets what earlier searches have taught it.
    fn clear(&mut self);
}
