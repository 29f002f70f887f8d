//! What a finished node teaches about moves and about the evaluation.

use tabia_board::Move;
use tabia_eval::Evaluator;

use super::Tree;
use super::moves::Progress;
use super::node::Node;
use crate::Heuristics;

impl<E: Evaluator> Tree<'_, E> {
    #[inline(always)]
    pub(super) fn learn(&mut self, node: &Node<'_>, progress: &Progress) {
        match progress.best_move {
            Some(best) => self.learn_from_best_move(node, best, &progress.failures),
            None => self.credit_previous_move(node),
        }
        self.frame_mut(0).cutoffs += u32::from(progress.score >= node.window.beta);
        self.learn_correction(node, progress);
    }

    /// A quiet move that raises the static score is probably a fair one, which is known long before any cutoff.
    #[inline(always)]
    pub(super) fn learn_from_swing(&mut self) {
        if let (Some(slot), Some(swing)) = (self.frame(1).quiet_slot, self.swing()) {
            // The turn has passed, which alone costs the mover about this much.
            const TEMPO: i32 = 40;
            self.history.update_slot(slot, (swing + TEMPO).clamp(-100, 100) * self.tunables.history_swing);
        }
    }

    /// Rewards the best move, and punishes those that were tried in vain.
    #[inline(always)]
    fn learn_from_best_move(&mut self, node: &Node<'_>, best: Move, failures: &[Move]) {
        let board = node.board;
        let bonus = self.history_step(node.depth, self.tunables.history_bonus);
        let malus = -self.history_step(node.depth, self.tunables.history_malus);
        let best_is_quiet = !board.is_noisy(best);
        if best_is_quiet {
            self.frame_mut(0).killer = Some(best);
            self.history.update_quiet(board, &node.context, best, bonus);
        } else {
            self.history.update_noisy(board, best, bonus);
        }
        for &mv in failures {
            if board.is_noisy(mv) {
                self.history.update_noisy(board, mv, malus);
            } else if best_is_quiet {
                self.history.update_quiet(board, &node.context, mv, malus);
            }
        }
    }

    /// Nothing here reached alpha where a cutoff was expected, so the opponent's last move was a good one.
    #[inline(always)]
    fn credit_previous_move(&mut self, node: &Node<'_>) {
        let previous = *self.frame(1);
        if let Some(slot) = previous.quiet_slot
            && node.expects_cutoff
            && node.excluded.is_none()
        {
            let bonus = self.history_step(node.depth, self.tunables.history_bonus);
            self.history.update_slot(slot, bonus / 2);
            self.history.update_continuations(&self.context(1), previous.placement, bonus);
        }
    }

    /// Deeper results are rarer and surer, so they count for more.
    #[inline(always)]
    fn history_step(&self, depth: i32, per_ply: i32) -> i32 {
        (per_ply * depth - per_ply / 2).min(self.tunables.history_limit)
    }

    /// Only where the static score should have been right, and the result shows which way it was wrong.
    #[inline(always)]
    fn learn_correction(&mut self, node: &Node<'_>, progress: &Progress) {
        let error = progress.score - node.static_score;
        let is_shown =
            if error > 0 { progress.best_move.is_some() } else { progress.score < node.window.beta };
        let is_tactical =
            node.board.in_check() || progress.best_move.is_some_and(|mv| node.board.is_noisy(mv));
        if self.uses(Heuristics::CORRECTION_HISTORY) && is_shown && !is_tactical && node.excluded.is_none() {
            self.corrections.learn(self.frame(0).features, error, node.depth);
        }
    }
}
