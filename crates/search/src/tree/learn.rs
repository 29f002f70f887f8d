//! What a finished node teaches about moves and about the evaluation.

use tabia_board::Move;
use tabia_eval::Evaluator;

use super::Tree;
use super::pvs::NodeType;
use crate::node::{BestSoFar, Node};
use crate::policy::NodeResult;
use crate::{Heuristics, Policy};

impl<E: Evaluator, P: Policy> Tree<'_, E, P> {
    #[inline(always)]
    pub(super) fn learn<N: NodeType>(&mut self, node: &Node<'_>, best: &BestSoFar) {
        match best.best_move {
            Some(mv) => self.learn_from_best_move(node, mv, &best.failures),
            None => self.credit_previous_move(node),
        }
        self.frame_mut(0).cutoffs += u32::from(best.score >= node.window.beta);
        self.learn_correction(node, best);
        let view = self.view::<N>(node, best.alpha);
        self.policy.learn(&view, &NodeResult { best, beta: node.window.beta });
    }

    /// A quiet move that raises the static score is probably a fair one, which is known long before any cutoff.
    #[inline(always)]
    pub(super) fn learn_from_static_gain(&mut self) {
        if let (Some(slot), Some(static_gain)) = (self.frame(1).quiet_slot, self.static_gain()) {
            // The turn has passed, which alone costs the mover about this much.
            const TEMPO: i32 = 40;
            self.history
                .update_slot(slot, (static_gain + TEMPO).clamp(-100, 100) * self.tunables.history_swing);
        }
    }

    /// Rewards the best move, and punishes those that were tried in vain.
    #[inline(always)]
    fn learn_from_best_move(&mut self, node: &Node<'_>, best: Move, failures: &[Move]) {
        let board = node.board;
        // A success that the static score did not foresee teaches more.
        let depth = node.depth + i32::from(!board.in_check() && node.static_score <= node.window.alpha);
        let bonus = self.history_step(depth, self.tunables.history_bonus);
        let malus = -self.history_step(depth, self.tunables.history_malus);
        self.blame_previous_move(node);
        let best_is_quiet = !board.is_noisy(best);
        if best_is_quiet {
            self.frame_mut(0).killer = Some(best);
            self.history.update_quiet(board, &node.context, best, bonus);
        } else {
            self.history.update_noisy(board, &node.context, best, bonus);
        }
        for &mv in failures {
            if board.is_noisy(mv) {
                self.history.update_noisy(board, &node.context, mv, malus);
            } else if best_is_quiet {
                self.history.update_quiet(board, &node.context, mv, malus);
            }
        }
    }

    /// The table's move has cut off again, though it was not searched. It is not tested for legality, as the rare move
    /// of another position with the same key only adds noise to a history.
    #[inline(always)]
    pub(super) fn learn_from_tt_cutoff(&mut self, node: &Node<'_>, mv: Option<Move>) {
        let board = node.board;
        if let Some(mv) = mv.filter(|&mv| !board.is_noisy(mv)) {
            let bonus = self.partial_bonus(node.depth, self.tunables.history_table_cutoff);
            self.history.update_quiet(board, &self.context_with_threats(board), mv, bonus);
        }
        self.blame_previous_move(node);
    }

    /// The opponent's last move was one of its first choices, and has been refuted.
    #[inline(always)]
    fn blame_previous_move(&mut self, node: &Node<'_>) {
        let previous = self.frame(1);
        if previous.quiet_slot.is_some() && previous.move_index < 2 && node.excluded.is_none() {
            let whole = self.history_step(node.depth + 1, self.tunables.history_malus);
            let malus = whole * self.tunables.history_early_refuted / 16;
            self.history.update_continuations(&self.context(1), self.frame(1).piece_to, -malus);
        }
    }

    /// The move that led here beat alpha at a reduced depth, and has been searched again.
    #[inline(always)]
    pub(super) fn learn_from_research(&mut self, depth: i32, has_held: bool) {
        if self.frame(1).quiet_slot.is_some() {
            let step = self.partial_bonus(depth, self.tunables.history_research);
            let bonus = if has_held { step } else { -step };
            self.history.update_continuations(&self.context(1), self.frame(1).piece_to, bonus);
        }
    }

    /// Nothing here reached alpha, so the opponent's last move was a good one: more so if a cutoff was expected.
    #[inline(always)]
    fn credit_previous_move(&mut self, node: &Node<'_>) {
        let previous = *self.frame(1);
        if let Some(slot) = previous.quiet_slot
            && node.excluded.is_none()
        {
            let weight = if node.is_cut_node {
                2 * self.tunables.history_previous_move
            } else {
                self.tunables.history_previous_all
            };
            let bonus = self.partial_bonus(node.depth, weight);
            self.history.update_slot(slot, bonus / 2);
            self.history.update_continuations(&self.context(1), previous.piece_to, bonus);
        }
    }

    #[inline(always)]
    fn partial_bonus(&self, depth: i32, sixteenths: i32) -> i32 {
        self.history_step(depth, self.tunables.history_bonus) * sixteenths / 16
    }

    /// Deeper results are rarer and surer, so they count for more.
    #[inline(always)]
    fn history_step(&self, depth: i32, per_ply: i32) -> i32 {
        (per_ply * depth - per_ply / 2).min(self.tunables.history_limit)
    }

    /// Only where the static score should have been right, and the result shows which way it was wrong.
    #[inline(always)]
    fn learn_correction(&mut self, node: &Node<'_>, best: &BestSoFar) {
        let error = best.score - node.static_score;
        let is_shown = if error > 0 { best.best_move.is_some() } else { best.score < node.window.beta };
        let is_tactical = node.board.in_check() || best.best_move.is_some_and(|mv| node.board.is_noisy(mv));
        if self.uses(Heuristics::CORRECTION_HISTORY) && is_shown && !is_tactical && node.excluded.is_none() {
            self.corrections.learn(self.frame(0).features, error, node.depth);
        }
    }
}
