//! The static score of a node, and what the search makes of it.

use tabia_board::Board;
use tabia_eval::{Estimate, Evaluator, Score};

use super::Tree;
use crate::node::{Node, TtEntry};
use crate::{Heuristics, Policy};

/// Whatever an evaluator says, it is not a proof.
#[inline]
pub(super) fn as_static(score: Score) -> Score {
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
    #[inline]
    fn apply(self, raw: Score) -> Score {
        Score::new(as_static(raw).centipawns() * self.damping / 256 + self.correction)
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
            node.raw_score = Some(as_static(self.evaluator.evaluate(node.board)));
            // Keep it, in case the node is pruned before there is anything else to store.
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

    /// Like `assess`, for quiescence, where a bound outside the window serves as well as the score.
    #[inline(always)]
    pub(super) fn assess_lazily(&mut self, node: &mut Node<'_>) {
        let adjustment = self.adjustment(node.board);
        let (alpha, beta) = (node.window.alpha, node.window.beta);
        let estimate = match node.raw_score {
            Some(raw) => Estimate::Exact(raw),
            // A bound just below alpha would let through captures that the score itself shows to be hopeless.
            None if self.uses(Heuristics::LAZY_EVALUATION) => self.evaluator.estimate(
                node.board,
                alpha - (adjustment.correction + self.tunables.lazy_margin),
                beta - adjustment.correction,
            ),
            None => Estimate::Exact(self.evaluator.evaluate(node.board)),
        };
        let (Estimate::Exact(raw) | Estimate::AtMost(raw) | Estimate::AtLeast(raw)) = estimate;
        let mut corrected = self.ask_correct(node, adjustment.apply(raw));
        match estimate {
            Estimate::AtMost(_) if corrected <= alpha => {}
            Estimate::AtLeast(_) if corrected >= beta => {}
            Estimate::Exact(_) => node.raw_score = Some(as_static(raw)),
            // Damping, or the policy, has pulled the bound back inside the window.
            _ => {
                let raw = *node.raw_score.insert(as_static(self.evaluator.evaluate(node.board)));
                corrected = self.ask_correct(node, adjustment.apply(raw));
            }
        }
        set_static_score(node, corrected);
    }

    /// What the last move gained in static score, for its mover.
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
        let stock = self.adjustment(board).apply(self.evaluator.evaluate(board));
        if board.in_check() { stock } else { self.ask_correct(node, stock) }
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
            // Scaling by material: a lead is worth more with fewer men, if the tunable is below zero.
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
