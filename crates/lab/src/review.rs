//! Reviewing many games at once. Everything but [`review_all`] is the crate `tabia-review`, which can be used alone.

use std::ops::ControlFlow;

use tabia_formats::pgn;
pub use tabia_review::*;
use tabia_search::Analyser;

use crate::{JobError, Monitor, job};

/// Reviews games in parallel, with one thread for each of `reviewers`, and calls `on_review` on this thread, in order.
/// It reads only a few games ahead, so there may be any number of games.
///
/// The monitor counts moves, and its total is 0. Stopping the monitor abandons the unfinished games once the running
/// searches have ended. A stop handle in the reviewers' limits can cut those searches short too.
///
/// # Errors
/// If there is no reviewer, or a thread cannot be started.
///
/// # Panics
/// If an evaluator panics, once every thread has ended.
pub fn review_all<S: Analyser + Send>(
    reviewers: Vec<ReviewerOf<S>>,
    games: impl IntoIterator<Item = pgn::Game>,
    monitor: &Monitor,
    mut on_review: impl FnMut(pgn::Game, Review),
) -> Result<(), JobError> {
    job::check_threads(reviewers.len()).map_err(JobError::Settings)?;
    monitor.set(0, 0, "moves");
    let review = |reviewer: &mut ReviewerOf<S>, game: pgn::Game, halt: &Monitor| {
        let review = reviewer.review_with_progress(&game, |_, _| {
            monitor.advance(1);
            if halt.is_stopped() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        Ok(review.map(|review| (game, review)))
    };
    job::in_order(reviewers, games.into_iter(), monitor, review, |reviewed| {
        let Some((game, review)) = reviewed else { return Ok(ControlFlow::Break(())) };
        on_review(game, review);
        Ok(ControlFlow::Continue(()))
    })
}
