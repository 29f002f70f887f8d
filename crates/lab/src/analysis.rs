//! Searching many positions, several at a time.

use std::ops::ControlFlow;

use tabia_board::Board;
use tabia_search::{Analyser, Limits, Report};

use crate::{JobError, Monitor, job};

/// Searches many positions in parallel, with one thread for each of `searchers`. The searcher is cleared before each
/// position. `on_report` is called on this thread with each position's index and report, in order.
///
/// Stopping the monitor ends the job once the running searches have finished. To cut those searches short, also put a
/// stop handle in the limits and stop it.
///
/// # Errors
/// If there is no searcher, or a thread cannot be started.
///
/// # Panics
/// If an evaluator panics, once every thread has ended.
pub fn analyse_all<S: Analyser + Send>(
    searchers: Vec<S>,
    boards: &[Board],
    limits: &Limits,
    monitor: &Monitor,
    mut on_report: impl FnMut(usize, Report),
) -> Result<(), JobError> {
    job::check_threads(searchers.len()).map_err(JobError::Settings)?;
    monitor.set(0, boards.len() as u64, "positions");
    let search = |searcher: &mut S, (index, board): (usize, &Board), _: &Monitor| {
        searcher.clear();
        Ok((index, searcher.analyse(&(*board).into(), limits)))
    };
    job::in_order(searchers, boards.iter().enumerate(), monitor, search, |(index, report)| {
        on_report(index, report);
        monitor.advance(1);
        Ok(ControlFlow::Continue(()))
    })
}
