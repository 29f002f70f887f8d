//! Aspiration windows: the root is searched in a narrow window around the expected score, which gives more cutoffs.

use tabia_eval::{Evaluator, Score};

use super::Tree;
use crate::node::Window;
use crate::policy::{Aspiration, FailedWindow};
use crate::{Heuristics, Policy};

impl<E: Evaluator, P: Policy> Tree<'_, E, P> {
    /// Searches the root, and widens the window until the score falls inside it.
    pub(super) fn aspiration_search(&mut self, depth: i32) {
        let expected = self.expected_score();
        self.is_mate_expected = self.expects_mate(expected);
        // Large scores vary more between iterations, so they get a wider window.
        let mut reach = self.tunables.aspiration_window + expected.centipawns().abs() / 16;
        let mut stock = Aspiration::full();
        if depth >= self.tunables.aspiration_depth && !expected.is_decisive() {
            (stock.alpha, stock.beta) = (expected - reach, expected + reach);
        }
        let mut window = self.ask_aspiration_window(stock);
        for failures in 1.. {
            let Aspiration { alpha, beta, reduction } = window;
            let score = self.search_root(Window { alpha, beta }, (depth - reduction).max(1));
            self.root_moves.finish_pass();
            if self.stopped || (alpha < score && score < beta) {
                return;
            }
            // The next window would be open up to mate, and can take many times the nodes of the whole search so far.
            if score.is_win() && self.time.is_some() && self.root_moves.pv_index == 0 {
                self.search_short_mates();
                if self.stopped || self.root_moves.is_proven() {
                    return;
                }
            }
            let stock = self.widened(window, score, reach);
            window = self.ask_widen_window(FailedWindow { window, score, failures }, stock);
            reach = reach.saturating_add(reach.saturating_mul(self.tunables.aspiration_growth) / 16);
        }
    }

    /// The window to try after `score` fell outside the last one. The edge that failed moves to `reach` beyond the
    /// score.
    fn widened(&self, Aspiration { alpha, beta, .. }: Aspiration, score: Score, reach: i32) -> Aspiration {
        if score <= alpha {
            let lower = if score.is_loss() { -Score::INFINITY } else { score - reach };
            return Aspiration { alpha: lower, beta: alpha + (beta - alpha) / 2, reduction: 0 };
        }
        // After a fail high the root is searched a ply less deeply, since the move is already known to be
        // good. A mate keeps the full depth, because a shallower search could miss it.
        let reduces = self.uses(Heuristics::LATE_MOVE_REDUCTIONS) && !score.is_decisive();
        Aspiration {
            alpha,
            beta: if score.is_win() { Score::INFINITY } else { score + reach },
            reduction: reduces.into(),
        }
    }

    /// The score on which to centre the window. Scores swing from one iteration to the next, so their running average
    /// is the better guess. On the way to a mate they only rise, so the last score is used then.
    fn expected_score(&mut self) -> Score {
        let last = self.root_moves.current().score;
        if self.root_moves.pv_index > 0 || last.is_decisive() || self.is_mate_expected {
            return last;
        }
        let sum = last.centipawns() + self.average_score.unwrap_or(last).centipawns();
        *self.average_score.insert(Score::new(sum / 2))
    }
}
