//! The static score of a node, and what the search makes of it.

use tabia_board::Board;
use tabia_eval::{Estimate, Evaluator, Score};
use tabia_tt::Bound;

use super::Tree;
use super::node::Node;
use super::probe::Hit;
use crate::Heuristics;

/// Whatever an evaluator says, it is not a proof.
#[inline(always)]
pub(super) fn tame(score: Score) -> Score {
    Score::new(score.centipawns())
}

/// Turns an evaluator's score into the one that the search believes. It keeps their order, so a bound on
/// one is a bound on the other.
#[derive(Clone, Copy)]
struct Adjustment {
    correction: i32,
    /// In 256ths.
    damping: i32,
}

impl Adjustment {
    #[inline(always)]
    fn apply(self, raw: Score) -> Score {
        Score::new(tame(raw).centipawns() * self.damping / 256 + self.correction)
    }
}

impl<E: Evaluator> Tree<'_, E> {
    #[inline(always)]
    pub(super) fn assess(&mut self, node: &mut Node<'_>) {
        if node.board.in_check() {
            self.frame_mut(0).static_score = None;
            return;
        }
        if node.raw_score.is_none() {
            node.raw_score = Some(tame(self.evaluator.evaluate(node.board)));
            // Keep it, in case the node is pruned before there is anything else to store.
            if node.hit.is_none() {
                self.save(node, Hit { score: Score::DRAW, bound: Bound::None, depth: 0 }, None);
            }
        }
        settle(node, self.adjustment(node.board).apply(node.raw_score.unwrap_or_default()));
        self.frame_mut(0).static_score = Some(node.static_score);
        if node.hit.is_none() && node.excluded.is_none() {
            self.learn_from_swing();
        }
        let earlier = self.frame(2).static_score.or(self.frame(4).static_score);
        node.improving = earlier.is_none_or(|earlier| node.static_score > earlier);
    }

    /// Like `assess`, for quiescence, where a bound outside the window serves as well as the score.
    #[inline(always)]
    pub(super) fn assess_lazily(&mut self, node: &mut Node<'_>) {
        let adjustment = self.adjustment(node.board);
        let (alpha, beta) = (node.window.alpha, node.window.beta);
        let estimate = match node.raw_score {
            Some(raw) => Estimate::Exact(raw),
            None if self.uses(Heuristics::LAZY_EVALUATION) => self.evaluator.estimate(
                node.board,
                alpha - adjustment.correction,
                beta - adjustment.correction,
            ),
            None => Estimate::Exact(self.evaluator.evaluate(node.board)),
        };
        let raw = match estimate {
            Estimate::AtMost(bound) if adjustment.apply(bound) <= alpha => bound,
            Estimate::AtLeast(bound) if adjustment.apply(bound) >= beta => bound,
            Estimate::Exact(raw) => *node.raw_score.insert(tame(raw)),
            // Damping has pulled the bound back inside the window.
            _ => *node.raw_score.insert(tame(self.evaluator.evaluate(node.board))),
        };
        settle(node, adjustment.apply(raw));
    }

    /// What the last move gained in static score, for its mover.
    #[inline(always)]
    pub(super) fn swing(&self) -> Option<i32> {
        Some(-self.frame(0).static_score? - self.frame(1).static_score?)
    }

    /// The score of a position that is not searched at all.
    #[cold]
    pub(super) fn leaf_score(&mut self, board: &Board) -> Score {
        if board.count_moves() == 0 {
            return if board.in_check() { Score::mated_in(self.ply) } else { Score::DRAW };
        }
        self.adjustment(board).apply(self.evaluator.evaluate(board))
    }

    #[inline(always)]
    fn adjustment(&self, board: &Board) -> Adjustment {
        let mut adjustment = Adjustment { correction: 0, damping: 256 };
        if self.uses(Heuristics::CORRECTION_HISTORY) {
            adjustment.correction =
                self.corrections.get(self.frame(0).features, self.tunables.correction_weight);
        }
        if self.uses(Heuristics::CLOCK_DAMPING) {
            adjustment.damping -= i32::from(board.halfmove_clock().min(100)) * 5 / 4;
        }
        adjustment
    }
}

#[inline(always)]
fn settle(node: &mut Node<'_>, static_score: Score) {
    let says_more = |hit: &Hit| {
        !hit.score.is_decisive() && (hit.is_at_least(static_score) || hit.is_at_most(static_score))
    };
    node.static_score = static_score;
    node.estimate = node.hit.filter(says_more).map_or(static_score, |hit| hit.score);
}
