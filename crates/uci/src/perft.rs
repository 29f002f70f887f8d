//! `go perft`, in the form that move generation debuggers read.

use tabia_board::{Board, CastlingNotation};
use tabia_engine::StopHandle;

use crate::Refusal;
use crate::link::Link;

const MAX_DEPTH: u8 = 64;

/// Sends each move's count as it is found, and returns the closing line.
pub(crate) fn divide(
    board: &Board,
    depth: u64,
    notation: CastlingNotation,
    handle: &StopHandle,
    link: &Link,
) -> Result<String, Refusal> {
    let depth = u8::try_from(depth).ok().filter(|&depth| depth <= MAX_DEPTH);
    let depth = depth.ok_or(format!("perft takes a depth of at most {MAX_DEPTH}"))?;
    let mut total = u64::from(depth == 0);
    for &mv in board.legal_moves().iter().filter(|_| depth > 0) {
        let leaves = count(&board.play_unchecked(mv), depth - 1, handle).ok_or("perft was stopped")?;
        link.say(format_args!("{}: {leaves}", mv.uci(notation)));
        total += leaves;
    }
    Ok(format!("\nNodes searched: {total}\n"))
}

/// Counts the leaves in subtrees that are small enough for `stop` to take effect promptly.
fn count(board: &Board, depth: u8, handle: &StopHandle) -> Option<u64> {
    if handle.is_stopped() {
        None
    } else if depth <= 4 {
        Some(board.perft(depth))
    } else {
        board.legal_moves().iter().map(|&mv| count(&board.play_unchecked(mv), depth - 1, handle)).sum()
    }
}
