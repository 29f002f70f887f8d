//! Learning from a finished node: updates to the move histories, the killer move and the correction history.

use tabia_board::Move;
use tabia_eval::{Evaluator, Score};

use super::Tree;
use crate::correction::Corrections;
use crate::node::{BestSoFar, Node};
use crate::policy::HistoryUpdate;
use crate::{Heuristics, Policy};

/// A count of failed moves, as far as it changes the size of an update.
#[inline]
fn lateness(failures: usize) -> i32 {
    failures.min(8) as i32
}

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

    /// Rewards or penalises the previous quiet move by how it changed the static score. This gives the move ordering a
    /// hint long before the move has caused any cutoff.
    #[inline]
    pub(super) fn learn_from_static_gain(&mut self, node: &Node<'_>) {
        if let (Some(slot), Some(gain)) = (self.frame(1).quiet_slot, self.static_gain()) {
            // Every move gives the turn away, so a loss of this many centipawns is not held against it.
            const TEMPO: i32 = 10;
            let stock = (gain + TEMPO).clamp(-65, 65) * self.tunables.history_swing;
            let bonus = self.history_bonus(node, HistoryUpdate::StaticGain { gain }, stock);
            self.history.update_slot(slot, bonus);
        }
    }

    /// Rewards the best move in the histories, and penalises the moves that were searched and did not raise alpha.
    #[inline(always)]
    fn learn_from_best_move(&mut self, node: &Node<'_>, mv: Move, best: &BestSoFar) {
        let board = node.board;
        // The update is larger if the static score predicted that no move would raise alpha.
        let depth = node.depth + i32::from(!board.in_check() && node.static_score <= node.window.alpha);
        let update = HistoryUpdate::BestMove { mv, score: best.score, failures: best.failures.len() };
        // The later a best move came, the more the ordering has to learn from it.
        let weight = 64 + self.tunables.history_bonus_failures * lateness(best.failures.len());
        let bonus = self.history_bonus(
            node,
            update,
            self.history_step(depth, self.tunables.history_bonus) * weight / 64,
        );
        self.blame_previous_move(node);
        if !board.is_noisy(mv) {
            self.frame_mut(0).killer = Some(mv);
        }
        self.history.update(board, &node.context, mv, bonus);
        let whole = self.history_step(depth, self.tunables.history_malus);
        for (earlier, &mv) in best.failures.iter().enumerate() {
            // A late move was hardly expected to succeed, so its failure says less.
            let stock = -whole * 32 / (32 + self.tunables.history_malus_lateness * lateness(earlier));
            let malus = self.history_bonus(node, HistoryUpdate::FailedMove { mv, earlier }, stock);
            self.history.update(board, &node.context, mv, malus);
        }
    }

    /// Rewards a quiet TT move after a TT cutoff, although the move was not searched. It is not tested for legality: in
    /// the rare case that it belongs to another position with the same key, it only adds noise to a history.
    #[inline(always)]
    pub(super) fn learn_from_tt_cutoff(&mut self, node: &Node<'_>, mv: Option<Move>) {
        let board = node.board;
        if let Some(mv) = mv.filter(|&mv| !board.is_noisy(mv)) {
            let stock = self.partial_bonus(node.depth, self.tunables.history_table_cutoff);
            let bonus = self.history_bonus(node, HistoryUpdate::TtCutoff { mv }, stock);
            self.history.update(board, &self.context_with_threats(board), mv, bonus);
        }
        self.blame_previous_move(node);
    }

    /// Penalises the opponent's last move, which this node has refuted, if it was quiet and one of the first two tried.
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

    /// Rewards or penalises a quiet move of `parent` that beat alpha at a reduced depth, by whether it did so again in
    /// its second search. Call this before the move is taken back.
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

    /// Rewards the opponent's last quiet move, because no reply to it beat alpha. The reward is larger if this node was
    /// expected to cut off.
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

    /// The size of a history update. It grows with the depth, because deeper results are rarer and more reliable.
    #[inline]
    fn history_step(&self, depth: i32, per_ply: i32) -> i32 {
        (per_ply * depth).min(self.tunables.history_limit)
    }

    /// Updates the correction history with the gap between the search result and the static score. It learns nothing if
    /// the best move is a capture or a promotion, which a static score is not meant to foresee, or if the result is a
    /// bound that does not show which way the static score was wrong. Nor does it learn where the evaluator says draw:
    /// the search of a known draw is full of blunders, and would teach that one side is ahead.
    #[inline(always)]
    fn learn_correction(&mut self, node: &Node<'_>, best: &BestSoFar) {
        if !self.uses(Heuristics::CORRECTION_HISTORY) || node.board.in_check() || node.excluded.is_some() {
            return;
        }
        let error = best.score - node.static_score;
        let is_shown = if error > 0 { best.best_move.is_some() } else { best.score < node.window.beta };
        let is_tactical = best.best_move.is_some_and(|mv| node.board.is_noisy(mv));
        let is_drawn = node.raw_score == Some(Score::DRAW);
        let stock = if is_shown && !is_tactical && !is_drawn {
            Corrections::bonus(error, node.depth, self.tunables.correction_rate)
        } else {
            0
        };
        let bonus = self.correction_bonus(node, best, stock);
        if bonus != 0 {
            self.corrections.learn(self.frame(0).features, bonus);
        }
    }
}
