//! What a finished node teaches about moves and about the evaluation.

use tabia_board::Move;
use tabia_eval::{Evaluator, Score};

use super::Tree;
use crate::correction::Corrections;
use crate::node::{BestSoFar, Node};
use crate::policy::HistoryUpdate;
use crate::{Heuristics, Policy};

impl<E: Evaluator, P: Policy> Tree<'_, E, P> {
    #[inline(always)]
    pub(super) fn learn(&mut self, node: &Node<'_>, best: &BestSoFar) {
        match best.best_move {
            Some(mv) => self.learn_from_best_move(node, mv, best),
            None => self.credit_previous_move(node, best.score),
        }
        self.frame_mut(0).cutoffs += u32::from(best.score >= node.window.beta);
        self.learn_correction(node, best);
        let (policy, node, result) = self.at_result(node, best);
        policy.learn(&node, &result);
    }

    /// A quiet move that raises the static score is probably a fair one, which is known long before any cutoff.
    #[inline]
    pub(super) fn learn_from_static_gain(&mut self, node: &Node<'_>) {
        if let (Some(slot), Some(gain)) = (self.frame(1).quiet_slot, self.static_gain()) {
            // The turn has passed, which alone costs the mover about this much.
            const TEMPO: i32 = 40;
            let stock = (gain + TEMPO).clamp(-100, 100) * self.tunables.history_swing;
            let bonus = self.history_bonus(node, HistoryUpdate::StaticGain { gain }, stock);
            self.history.update_slot(slot, bonus);
        }
    }

    /// Rewards the best move, and punishes those that were tried in vain.
    #[inline(always)]
    fn learn_from_best_move(&mut self, node: &Node<'_>, mv: Move, best: &BestSoFar) {
        let board = node.board;
        // A success that the static score did not foresee teaches more.
        let depth = node.depth + i32::from(!board.in_check() && node.static_score <= node.window.alpha);
        let update = HistoryUpdate::BestMove { mv, score: best.score, failures: best.failures.len() };
        let bonus = self.history_bonus(node, update, self.history_step(depth, self.tunables.history_bonus));
        let stock_malus = -self.history_step(depth, self.tunables.history_malus);
        self.blame_previous_move(node);
        let best_is_quiet = !board.is_noisy(mv);
        if best_is_quiet {
            self.frame_mut(0).killer = Some(mv);
            self.history.update_quiet(board, &node.context, mv, bonus);
        } else {
            self.history.update_noisy(board, &node.context, mv, bonus);
        }
        for (earlier, &mv) in best.failures.iter().enumerate() {
            let update = HistoryUpdate::FailedMove { mv, earlier };
            if board.is_noisy(mv) {
                let malus = self.history_bonus(node, update, stock_malus);
                self.history.update_noisy(board, &node.context, mv, malus);
            } else if best_is_quiet {
                let malus = self.history_bonus(node, update, stock_malus);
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
            let stock = self.partial_bonus(node.depth, self.tunables.history_table_cutoff);
            let bonus = self.history_bonus(node, HistoryUpdate::TtCutoff { mv }, stock);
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
            let stock = -(whole * self.tunables.history_early_refuted / 16);
            let malus = self.history_bonus(node, HistoryUpdate::PreviousRefuted, stock);
            self.history.update_continuations(&self.context(1), self.frame(1).piece_to, malus);
        }
    }

    /// A move of `parent` beat alpha at a reduced depth, and has been searched again. It has not been taken back yet.
    #[inline(always)]
    pub(super) fn learn_from_research(
        &mut self,
        parent: &Node<'_>,
        mv: Move,
        depth: i32,
        score: Score,
        best: &BestSoFar,
    ) {
        if self.frame(1).quiet_slot.is_some() {
            let step = self.partial_bonus(depth, self.tunables.history_research);
            let stock = if score > best.alpha { step } else { -step };
            let bonus = self.history_bonus(parent, HistoryUpdate::Research { mv, score }, stock);
            self.history.update_continuations(&self.context(1), self.frame(1).piece_to, bonus);
        }
    }

    /// Nothing here reached alpha, so the opponent's last move was a good one: more so if a cutoff was expected.
    #[inline(always)]
    fn credit_previous_move(&mut self, node: &Node<'_>, score: Score) {
        let previous = *self.frame(1);
        if let Some(slot) = previous.quiet_slot
            && node.excluded.is_none()
        {
            let weight = if node.is_cut_node {
                2 * self.tunables.history_previous_move
            } else {
                self.tunables.history_previous_all
            };
            let stock = self.partial_bonus(node.depth, weight);
            let bonus = self.history_bonus(node, HistoryUpdate::PreviousHeld { score }, stock);
            self.history.update_slot(slot, bonus / 2);
            self.history.update_continuations(&self.context(1), previous.piece_to, bonus);
        }
    }

    #[inline]
    fn partial_bonus(&self, depth: i32, sixteenths: i32) -> i32 {
        self.history_step(depth, self.tunables.history_bonus) * sixteenths / 16
    }

    /// Deeper results are rarer and surer, so they count for more.
    #[inline]
    fn history_step(&self, depth: i32, per_ply: i32) -> i32 {
        (per_ply * depth - per_ply / 2).min(self.tunables.history_limit)
    }

    /// Only where the static score should have been right, and the result shows which way it was wrong.
    #[inline(always)]
    fn learn_correction(&mut self, node: &Node<'_>, best: &BestSoFar) {
        if !self.uses(Heuristics::CORRECTION_HISTORY) || node.board.in_check() || node.excluded.is_some() {
            return;
        }
        let error = best.score - node.static_score;
        let is_shown = if error > 0 { best.best_move.is_some() } else { best.score < node.window.beta };
        let is_tactical = best.best_move.is_some_and(|mv| node.board.is_noisy(mv));
        let stock = if is_shown && !is_tactical { Corrections::bonus(error, node.depth) } else { 0 };
        let bonus = self.correction_bonus(node, best, stock);
        if bonus != 0 {
            self.corrections.learn(self.frame(0).features, bonus);
        }
    }
}
