//! Why a move was a mistake, in the terms of the evaluation.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use tabia_board::Board;
use tabia_eval::{Evaluator, Score};
use tabia_eval_machine::MachineEvaluator;
use tabia_search::Line;

/// Lines of an explanation that only make its sum exact, or say whose turn it is where a line was cut.
const BOOKKEEPING: [&str; 3] = ["rounding", "bounds", "tempo"];
/// A smaller change, in centipawns, explains nothing.
const LEAST_CHANGE: i32 = 10;
const MOST_TERMS: usize = 3;
/// Terms explain a loss only if their sum is within this factor of it: from half the loss to double.
const FIT: i32 = 2;

/// How much worse a term of the evaluation is after a move than after the better one.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct TermChange {
    /// The name that the plug-in gave the term.
    pub name: String,
    /// The change for the mover, so a loss is negative.
    pub centipawns: i32,
}

/// The terms that account for the difference between the scores of two lines from `board`, the largest loss first.
pub(crate) fn reasons(
    machine: &mut MachineEvaluator,
    board: &Board,
    played: &Line,
    better: &Line,
) -> Vec<TermChange> {
    // No term explains a mate or a tablebase's verdict.
    if played.score.is_decisive() || better.score.is_decisive() {
        return Vec::new();
    }
    // The machine for `board` explains both lines. With one for each, a change of machine could be named as the cause.
    machine.prepare(board);
    let mut sums = BTreeMap::<String, i32>::new();
    for (line, sign) in [(played, board.side_to_move().sign()), (better, -board.side_to_move().sign())] {
        let position = telling_position(machine, board, line);
        for term in machine.machine().explain(&position).terms {
            let change = sign * term.net();
            let sum = sums.entry(term.name).or_default();
            *sum = sum.saturating_add(change);
        }
    }
    fitting(sums, better.score.centipawns() - played.score.centipawns())
}

/// The fewest terms that add up to `loss`. It is empty if the evaluation does not show the loss, or shows a far larger
/// one.
fn fitting(changes: BTreeMap<String, i32>, loss: i32) -> Vec<TermChange> {
    let seen = changes.values().fold(0_i32, |sum, change| sum.saturating_sub(*change));
    let is_reason = |(name, change): &(String, i32)| {
        *change <= -LEAST_CHANGE.max(loss / 10) && !BOOKKEEPING.contains(&name.as_str())
    };
    let mut losses: Vec<_> = changes.into_iter().filter(is_reason).collect();
    losses.sort_by_key(|&(_, change)| change);
    let (mut terms, mut named) = (Vec::new(), 0_i32);
    for (name, centipawns) in losses.into_iter().take(MOST_TERMS) {
        if named < loss.min(seen) {
            named = named.saturating_sub(centipawns);
            terms.push(TermChange { name, centipawns });
        }
    }
    let fits = |amount: i32| (loss / FIT..=loss * FIT).contains(&amount);
    if fits(seen) && fits(named) { terms } else { Vec::new() }
}

/// The quiet position of a line whose static score is nearest to the line's. The line's last position may be in the
/// middle of a combination, or be misjudged by a machine that did not search it.
fn telling_position(machine: &mut MachineEvaluator, start: &Board, line: &Line) -> Board {
    let boards =
        line.moves.iter().scan(*start, |board, &mv| board.play(mv).ok().inspect(|next| *board = *next));
    let mut distance = |board: &Board| {
        let score: Score =
            machine.evaluate(board) * (board.side_to_move().sign() * start.side_to_move().sign());
        (score.centipawns() - line.score.centipawns()).abs()
    };
    let quiet = boards.map(after_exchanges).enumerate();
    quiet.min_by_key(|(ply, board)| (distance(board), Reverse(*ply))).map_or(*start, |(_, board)| board)
}

/// Plays out the captures that win material.
fn after_exchanges(mut board: Board) -> Board {
    loop {
        let best = board.legal_moves().iter().map(|&mv| (board.see(mv), mv)).max_by_key(|&(gain, _)| gain);
        match best.filter(|&(gain, _)| gain > 0).and_then(|(_, mv)| board.play(mv).ok()) {
            Some(next) => board = next,
            None => return board,
        }
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use tabia_board::{Color, Piece, Square};
    use tabia_eval_machine::{EvalMachine, Oracle, Weight};

    use super::*;

    /// The reasons for 1. a3 being 300 centipawns worse than 1. e4, by an oracle that values a pawn on e4 so for some roots.
    fn reasons_with_e4_valued(for_root: fn(&Board) -> bool) -> Vec<TermChange> {
        let oracle = EvalMachine::default().adjusted(move |root, machine| {
            let entry = (Piece::WhitePawn, Square::E4);
            Arc::make_mut(&mut machine.piece_on_square_table)[entry] +=
                Weight::new(300, 300) * for_root(root);
        });
        let board = Board::start();
        let line = |score, san| Line::new(Score::new(score), vec![board.parse_san(san).unwrap()]);
        reasons(&mut MachineEvaluator::new(oracle), &board, &line(0, "a3"), &line(300, "e4"))
    }

    #[test]
    fn both_lines_are_explained_by_the_machine_of_the_position_before_the_move() {
        assert_eq!(reasons_with_e4_valued(|root| root.side_to_move() == Color::White).len(), 1);
        assert_eq!(reasons_with_e4_valued(|root| root.side_to_move() == Color::Black), []);
    }

    fn named(changes: &[(&str, i32)], loss: i32) -> Vec<String> {
        let changes = changes.iter().map(|&(name, change)| (name.to_owned(), change)).collect();
        fitting(changes, loss).into_iter().map(|term| term.name).collect()
    }

    #[test]
    fn reasons_are_losses_that_come_to_about_the_loss() {
        assert_eq!(named(&[("material", -310), ("mobility", -40), ("king", 35)], 300), ["material"]);
        assert_eq!(
            named(&[("material", -90), ("mobility", -120), ("king", 20)], 200),
            ["mobility", "material"]
        );
    }

    #[test]
    fn no_reason_is_given_where_the_terms_tell_another_story() {
        for changes in [&[("mobility", -30)][..], &[("material", -900)], &[("king", -300), ("material", 320)]]
        {
            assert_eq!(named(changes, 300), [""; 0]);
        }
    }
}
