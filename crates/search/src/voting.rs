//! Thread voting: the threads of a search may end on different moves, and choose one together.

use std::collections::HashMap;

use crate::{Line, Report, StopReason};

/// The centipawns added to every vote, so that the thread with the lowest score still counts for something.
const LEAST_WEIGHT: i64 = 12;

/// One thread's best line, and the last iteration that it finished.
pub(crate) struct Vote {
    pub(crate) line: Line,
    pub(crate) depth: u32,
}

/// Returns a helper's line if its move wins the vote against the first thread's. A thread's vote weighs its depth times
/// how far its score is above the lowest. A proven win is chosen whatever the votes.
pub(crate) fn outvoting(report: &Report, mut votes: Vec<Vote>) -> Option<Line> {
    // There is no vote under MultiPV, whose lines must all come from one thread, or when the search has reached a depth
    // limit, which only the first thread is sure to have completed.
    let [first] = &report.lines[..] else { return None };
    if report.stop_reason == Some(StopReason::Depth) || first.score.is_loss() {
        return None;
    }
    // A helper's losing score may come from an unfinished iteration, which does not prove the loss.
    votes.retain(|vote| vote.depth > 0 && !vote.line.score.is_loss());
    votes.push(Vote { line: first.clone(), depth: report.depth });
    let lowest = votes.iter().map(|vote| vote.line.score).min()?;
    let weight = |vote: &Vote| (i64::from(vote.line.score - lowest) + LEAST_WEIGHT) * i64::from(vote.depth);
    let mut totals = HashMap::new();
    for vote in &votes {
        *totals.entry(vote.line.moves.first()).or_insert(0) += weight(vote);
    }
    // In a tie `max_by_key` takes the last vote, which is the first thread's.
    let best = votes.iter().max_by_key(|vote| match vote.line.score {
        score if score.is_win() => (Some(score), 0, 0),
        _ => (None, totals[&vote.line.moves.first()], weight(vote)),
    })?;
    (best.line.moves.first() != first.moves.first()).then(|| best.line.clone())
}

#[cfg(test)]
mod tests {
    use tabia_board::Board;
    use tabia_eval::Score;

    use super::*;

    fn vote(san: &str, score: Score, depth: u32) -> Vote {
        Vote { line: Line::new(score, vec![Board::start().parse_san(san).unwrap()]), depth }
    }

    /// The move that is played, where the first thread has 1. e4 at depth 10.
    fn winner(score: Score, helpers: &[(&str, Score, u32)]) -> String {
        let report = Report::new(10, vec![vote("e4", score, 10).line]);
        let votes = helpers.iter().map(|&(san, score, depth)| vote(san, score, depth)).collect();
        outvoting(&report, votes).unwrap_or_else(|| report.lines[0].clone()).moves[0].to().to_string()
    }

    #[test]
    fn a_deeper_search_a_higher_score_or_a_majority_wins() {
        let (level, better) = (Score::new(20), Score::new(40));
        assert_eq!(winner(level, &[("d4", level, 10)]), "e4");
        assert_eq!(winner(level, &[("d4", level, 11)]), "d4");
        assert_eq!(winner(level, &[("d4", better, 9)]), "d4");
        assert_eq!(winner(level, &[("d4", level, 8), ("c4", level, 11), ("d4", level, 8)]), "d4");
        assert_eq!(winner(level, &[("d4", better, 0)]), "e4");
    }

    #[test]
    fn the_shortest_mate_wins_against_any_majority() {
        let (high, mate) = (Score::new(900), Score::mate_in);
        assert_eq!(winner(high, &[("e4", high, 30), ("d4", mate(9), 5), ("c4", mate(7), 4)]), "c4");
        assert_eq!(winner(mate(5), &[("d4", mate(7), 30), ("d4", mate(7), 30)]), "e4");
    }
}
