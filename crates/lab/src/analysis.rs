//! Searching many positions, several at a time.

use std::ops::ControlFlow;

use tabia_board::Board;
use tabia_search::{Analyser, Limits, Report};

use crate::{JobError, Monitor, job};

/// Searches each position from a cleared searcher, with a thread for each of `searchers`, and calls
/// `on_report` on this thread with its index and its report, in order. Stopping the monitor ends the job
/// with the searches that are running; to cut those short, also stop a handle that is in the limits.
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
