//! Why a move was a mistake, in the terms of the evaluation.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use tabia_board::{Board, Move};
use tabia_eval::Evaluator;
use tabia_eval_machine::MachineEvaluator;

/// Lines of an explanation that only make its sum exact.
const BOOKKEEPING: [&str; 2] = ["rounding", "bounds"];
/// A smaller change, in centipawns, explains nothing.
const LEAST_CHANGE: i32 = 10;

/// How a term of the evaluation differs after a move from what it is after the better one.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct TermChange {
    /// What its plug-in calls it.
    pub name: String,
    /// The change for the mover, so a loss is negative.
    pub centipawns: i32,
}

/// The terms that differ between the ends of two lines from `board`, the largest change first.
pub(super) fn changes(
    machine: &mut MachineEvaluator,
    board: &Board,
    played: &[Move],
    better: &[Move],
) -> Vec<TermChange> {
    // One machine judges both, so that no change is only the oracle's.
    machine.prepare(board);
    let mut sums = BTreeMap::<String, i32>::new();
    for (line, sign) in [(played, board.side_to_move().sign()), (better, -board.side_to_move().sign())] {
        for term in machine.explain(&quiet_end(board, line)).terms {
            let change = sign * term.net();
            let sum = sums.entry(term.name).or_default();
            *sum = sum.saturating_add(change);
        }
    }
    let mut changes: Vec<_> =
        sums.into_iter().map(|(name, centipawns)| TermChange { name, centipawns }).collect();
    changes.retain(|change| change.centipawns.saturating_abs() >= LEAST_CHANGE);
    changes.sort_by_key(|change| Reverse(change.centipawns.unsigned_abs()));
    changes.retain(|change| !BOOKKEEPING.contains(&change.name.as_str()));
    changes
}

/// A line may end in the middle of an exchange, so the captures that win material are played out.
fn quiet_end(board: &Board, line: &[Move]) -> Board {
    let mut end = line.iter().fold(*board, |board, &mv| board.play(mv).unwrap_or(board));
    loop {
        let best = end.legal_moves().iter().map(|&mv| (end.see(mv), mv)).max_by_key(|&(gain, _)| gain);
        match best.filter(|&(gain, _)| gain > 0).and_then(|(_, mv)| end.play(mv).ok()) {
            Some(next) => end = next,
            None => return end,
        }
    }
}
