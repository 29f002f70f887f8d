//! Analyses two positions at once, and cancels one search from another thread. It still returns its best move so far.

use std::thread;
use std::time::Duration;

use tabia_board::{Board, PositionError};
use tabia_search::{Limits, Searcher, StopHandle};

fn main() -> Result<(), PositionError> {
    let jobs = [(Board::start(), StopHandle::new()), (Board::chess960(7)?, StopHandle::new())];
    thread::scope(|scope| {
        for (board, handle) in &jobs {
            scope.spawn(move || {
                let limits = Limits::new().time(Duration::from_secs(1)).stop_handle(handle.clone());
                let report = Searcher::default().search(board, &limits);
                let ending = if handle.is_stopped() { "cancelled" } else { "finished" };
                println!(
                    "{ending} at depth {}: {}",
                    report.depth,
                    board.san_line(report.principal_variation())
                );
            });
        }
        thread::sleep(Duration::from_millis(100));
        jobs[0].1.stop();
    });
    Ok(())
}
