//! The static score of a node: the evaluator's score, with the search's corrections.

use tabia_board::Board;
use tabia_eval::{Estimate, Evaluator, Score};

use super::Tree;
use crate::node::{Node, TtEntry};
use crate::{Heuristics, Policy};

/// Clamps a score to the range of static scores, so that an evaluator's score is never mistaken for a proven result.
#[inline]
pub(super) fn as_static(score: Score) -> Score {
    Score::new(score.centipawns())
}

/// Turns the evaluator's raw score into the static score that the search uses. A higher raw score never gives a lower
/// result, so a bound on the raw score gives a bound on the static score.
#[derive(Clone, Copy)]
struct Adjustment {
    correction: i32,
    /// The factor by which the raw score is scaled, in 256ths.
    damping: i32,
}

impl Adjustment {
    #[inline]
    fn apply(self, raw: Score) -> Score {
        Score::new(raw.centipawns() * self.damping / 256 + self.correction)
    }
}

impl<E: Evaluator, P: Policy> Tree<'_, E, P> {
    #[inline(always)]
    pub(super) fn assess(&mut self, node: &mut Node<'_>) {
        self.frame_mut(0).was_pv = node.was_pv;
        if node.board.in_check() {
            self.frame_mut(0).static_score = None;
            return;
        }
        if node.raw_score.is_none() {
            node.raw_score = Some(self.evaluate(node.board));
            // Store the evaluation in the TT now, in case the node is pruned before it has a result to store.
            if node.tt_entry.is_none() {
                self.save_static_score(node);
            }
        }
        let adjustment = self.adjustment(node.board);
        node.doubt = adjustment.correction.abs();
        let corrected = adjustment.apply(node.raw_score.unwrap_or_default());
        let corrected = self.ask_correct(node, corrected);
        set_static_score(node, corrected);
        self.frame_mut(0).static_score = Some(node.static_score);
        if node.tt_entry.is_none() && node.excluded.is_none() {
            self.learn_from_static_gain(node);
        }
        let earlier = self.frame(2).static_score.or(self.frame(4).static_score);
        let stock = earlier.is_none_or(|earlier| node.static_score > earlier);
        let (policy, view) = self.at(node);
        node.improving = policy.is_improving(&view, stock);
    }

    /// Lazy evaluation: like `assess`, but for quiescence, where the evaluator may stop once it knows that the score is
    /// outside the window. The bound that it then returns is enough to decide whether to stand pat.
    #[inline(always)]
    pub(super) fn assess_lazily(&mut self, node: &mut Node<'_>) {
        let adjustment = self.adjustment(node.board);
        let (alpha, beta) = (node.window.alpha, node.window.beta);
        let estimate = match node.raw_score {
            Some(raw) => Estimate::Exact(raw),
            // The lower edge has a margin, because delta pruning with a bound just below alpha would search captures
            // that the exact score shows to be hopeless.
            None if self.uses(Heuristics::LAZY_EVALUATION) => self.estimate(
                node.board,
                alpha - (adjustment.correction + self.tunables.lazy_margin),
                beta - adjustment.correction,
            ),
            None => Estimate::Exact(self.evaluate(node.board)),
        };
        let (Estimate::Exact(raw) | Estimate::AtMost(raw) | Estimate::AtLeast(raw)) = estimate;
        let mut corrected = self.ask_correct(node, adjustment.apply(raw));
        match estimate {
            Estimate::AtMost(_) if corrected <= alpha => {}
            Estimate::AtLeast(_) if corrected >= beta => {}
            Estimate::Exact(_) => node.raw_score = Some(raw),
            // Damping or the policy has moved the bound back inside the window, so the exact score is needed.
            _ => {
                let raw = *node.raw_score.insert(self.evaluate(node.board));
                corrected = self.ask_correct(node, adjustment.apply(raw));
            }
        }
        set_static_score(node, corrected);
    }

    #[inline(always)]
    fn evaluate(&mut self, board: &Board) -> Score {
        self.scale.to_search(self.evaluator.evaluate(board))
    }

    #[inline(always)]
    fn estimate(&mut self, board: &Board, alpha: Score, beta: Score) -> Estimate {
        let scale = self.scale;
        match self.evaluator.estimate(board, scale.to_evaluator(alpha), scale.to_evaluator(beta)) {
            Estimate::Exact(score) => Estimate::Exact(scale.to_search(score)),
            Estimate::AtMost(score) => Estimate::AtMost(scale.to_search(score)),
            Estimate::AtLeast(score) => Estimate::AtLeast(scale.to_search(score)),
        }
    }

    /// How much the last move raised the static score, for the side that made it. `None` if either score is unknown.
    #[inline]
    pub(super) fn static_gain(&self) -> Option<i32> {
        Some(-self.frame(0).static_score? - self.frame(1).static_score?)
    }

    /// The score of a position that is not searched at all.
    #[cold]
    pub(super) fn leaf_score(&mut self, node: &Node<'_>) -> Score {
        let board = node.board;
        if board.count_moves() == 0 {
            return if board.in_check() { Score::mated_in(self.ply) } else { self.draw_score(node) };
        }
        let stock = self.adjustment(board).apply(self.evaluate(board));
        if board.in_check() { stock } else { self.ask_correct(node, stock) }
    }

    /// The correction history's offset, and the damping. Damping shrinks the score as the fifty-move draw comes nearer,
    /// so that the side that is ahead makes progress.
    #[inline(always)]
    fn adjustment(&self, board: &Board) -> Adjustment {
        let mut adjustment = Adjustment { correction: 0, damping: 256 };
        if self.uses(Heuristics::CORRECTION_HISTORY) {
            adjustment.correction =
                self.corrections.get(self.frame(0).features, self.tunables.correction_weight);
        }
        if self.uses(Heuristics::CLOCK_DAMPING) {
            adjustment.damping -= i32::from(board.halfmove_clock().min(100)) * 7 / 4;
            // Material scaling: with a negative `material_scale`, a lead counts for more as pieces are exchanged.
            adjustment.damping += (board.occupied().len() as i32 - 20) * self.tunables.material_scale / 4;
        }
        adjustment
    }
}

#[inline]
fn set_static_score(node: &mut Node<'_>, static_score: Score) {
    let says_more = |entry: &TtEntry| {
        !entry.score.is_decisive() && (entry.is_at_least(static_score) || entry.is_at_most(static_score))
    };
    node.static_score = static_score;
    node.estimate = node.tt_entry.filter(says_more).map_or(static_score, |entry| entry.score);
}
