//! Move pruning: rules that skip a move without searching it. Each can be wrong, and accepts that risk to save nodes.

use tabia_board::PieceKind;
use tabia_eval::{Evaluator, Score};

use super::Tree;
use super::moves::Candidate;
use super::pvs::NodeType;
use crate::node::{BestSoFar, Node, Window, has_pieces};
use crate::ordering::Picker;
use crate::policy::{Margin, MoveMargin, ONE_PLY, Skip};
use crate::{Heuristics, Policy};

const HISTORY_PRUNING_DEPTH: i32 = 4;

impl<E: Evaluator, P: Policy> Tree<'_, E, P> {
    /// Whether to skip a move. This may also tell the picker to skip the remaining quiet moves.
    #[inline(always)]
    pub(super) fn skips<N: NodeType>(
        &mut self,
        node: &Node<'_>,
        candidate: &Candidate,
        best: &mut BestSoFar,
        picker: &mut Picker,
    ) -> bool {
        // Until some move is known to avoid being mated, skipping the others could report a false mate.
        if best.score.is_loss() {
            return false;
        }
        let stock = self.stock_skip(node, candidate, best, picker.gave_good_noisy());
        let skip = self.ask_skip(node, (candidate.mv, candidate.index), best, stock);
        if skip.contains(Skip::REST) {
            picker.skip_quiet();
        }
        skip.contains(Skip::MOVE)
    }

    /// What the built-in rules would skip. They skip nothing when the window asks about a near mate or the mover has
    /// only king and pawns, and they never skip a check on a king that is in danger.
    #[inline(always)]
    fn stock_skip(
        &mut self,
        node: &Node<'_>,
        candidate: &Candidate,
        best: &mut BestSoFar,
        is_good_noisy: bool,
    ) -> Skip {
        if (Window { alpha: best.alpha, ..node.window }).seeks_mate(self.ply)
            || !has_pieces(node.board)
            || (node.attacks_king && node.board.gives_check(candidate.mv))
        {
            return Skip::empty();
        }
        let is_late =
            node.uses(Heuristics::LATE_MOVE_PRUNING) && candidate.index >= self.late_move_count(node, best);
        let skip = if candidate.is_quiet {
            self.skip_quiet(node, candidate, best)
        } else {
            Skip::MOVE.when(!is_good_noisy && self.skips_losing_capture(node, candidate, best))
        };
        skip | Skip::REST.when(is_late)
            | Skip::MOVE.when(skip.is_empty() && self.is_futile(node, candidate, best))
    }

    /// Applies futility pruning and SEE pruning to a capture that loses material. Both judge by material alone, so they
    /// spare the captures that the evaluator calls critical, such as one that leads to a known won or drawn ending.
    #[inline(always)]
    fn skips_losing_capture(&mut self, node: &Node<'_>, candidate: &Candidate, best: &BestSoFar) -> bool {
        let most_lost = self.tunables.see_noisy_margin * node.depth + candidate.history / 64;
        (self.is_futile_capture(node, candidate, best)
            || self.loses_too_much(node, candidate, best, MoveMargin::CaptureSee, most_lost))
            && !self.evaluator.critical_captures(node.board).contains(candidate.mv.to())
    }

    /// Futility pruning of a capture that loses material: skips it if the static score, plus the captured piece, plus a
    /// margin that grows with the depth, does not beat alpha. The capture would fall short even if it won the piece for
    /// nothing. Checks and promotions are spared, and the rule has a maximum depth.
    #[inline(always)]
    fn is_futile_capture(&mut self, node: &Node<'_>, candidate: &Candidate, best: &BestSoFar) -> bool {
        let (board, tunables) = (node.board, &self.tunables);
        let gain = board.captured(candidate.mv).map_or(0, PieceKind::exchange_value);
        let stock = gain + tunables.noisy_futility_base + tunables.noisy_futility_margin * (node.depth - 2);
        self.may_be_futile(node, node.depth, best)
            && best.alpha - node.static_score
                >= self.move_margin(node, candidate, best, MoveMargin::CaptureFutility, stock)
            && candidate.mv.promotion().is_none()
            && !board.gives_check(candidate.mv)
    }

    /// Whether futility pruning applies to a move that would be searched to this depth.
    #[inline]
    fn may_be_futile(&self, node: &Node<'_>, depth: i32, best: &BestSoFar) -> bool {
        node.uses(Heuristics::MARGIN_FUTILITY)
            && !node.board.in_check()
            && !best.alpha.is_win()
            && depth <= self.tunables.futility_depth
    }

    /// SEE pruning: skips a move that loses more material than a margin allows, by static exchange evaluation (SEE). A
    /// sacrifice seldom pays off in the few plies that are left. The margin grows with the depth, so deeper searches
    /// try larger sacrifices.
    #[inline]
    fn loses_too_much(
        &mut self,
        node: &Node<'_>,
        candidate: &Candidate,
        best: &BestSoFar,
        margin: MoveMargin,
        stock: i32,
    ) -> bool {
        node.uses(Heuristics::SEE_PRUNING)
            && !node.board.see_at_least(candidate.mv, -self.move_margin(node, candidate, best, margin, stock))
    }

    /// Late move pruning (LMP): the move index after which the remaining quiet moves are skipped. With good move
    /// ordering, a quiet move that comes so late is rarely the best. The count grows with the square of the depth, so
    /// the rule acts only near the leaves. It grows with the static score's lead over alpha, and is halved if that
    /// score is not improving.
    #[inline]
    fn late_move_count(&mut self, node: &Node<'_>, best: &BestSoFar) -> i32 {
        let tunables = &self.tunables;
        let sixteenths = 16 * tunables.late_move_base + tunables.late_move_factor * node.depth * node.depth;
        let lead = if node.board.in_check() { 0 } else { node.static_score - best.alpha };
        let count = sixteenths * (256 + lead.clamp(-128, 128) * tunables.late_move_lead / 64) / 4096;
        self.margin(node, Margin::LateMoveCount, count >> u32::from(!node.improving))
    }

    /// The depth by which a quiet move is judged for pruning, which is about what a reduction would leave it. A good
    /// history adds to it, and so does a place on the principal variation, where a wrong guess costs the most.
    #[inline]
    fn pruning_depth(&self, node: &Node<'_>, candidate: &Candidate) -> i32 {
        let reduction = self.base_reduction(node, candidate)
            - candidate.history * self.tunables.pruning_history / 1024
            - i32::from(node.was_pv) * self.tunables.pruning_principal;
        (node.depth - reduction / ONE_PLY).max(0)
    }

    /// Applies three rules to a quiet move: history pruning, futility pruning and SEE pruning.
    ///
    /// History pruning skips a move whose history score is far below zero: it has failed again and again in similar
    /// positions, and will probably fail here. It applies only if the move's reduced depth is 4 or less.
    ///
    /// Futility pruning skips this and the later quiet moves if the static score plus a margin does not beat alpha,
    /// since a quiet move seldom gains that much. A check does not trigger the rule. The margin grows with the depth
    /// and the move's history, and the rule has a maximum depth, so it acts mostly near the leaves.
    #[inline(always)]
    fn skip_quiet(&mut self, node: &Node<'_>, candidate: &Candidate, best: &mut BestSoFar) -> Skip {
        let depth = self.pruning_depth(node, candidate);
        let stock = self.tunables.history_pruning_margin * node.depth;
        if node.uses(Heuristics::HISTORY_PRUNING)
            && depth <= HISTORY_PRUNING_DEPTH
            && candidate.history < -self.move_margin(node, candidate, best, MoveMargin::History, stock)
        {
            return Skip::MOVE;
        }
        if self.may_be_futile(node, depth, best) {
            let tunables = &self.tunables;
            let stock = tunables.futility_base
                + tunables.futility_margin * depth
                + candidate.history * tunables.futility_history / 4096
                + node.doubt * tunables.doubt_futility / 16;
            let margin = self.move_margin(node, candidate, best, MoveMargin::Futility, stock);
            if best.alpha - node.static_score >= margin && !node.board.gives_check(candidate.mv) {
                if !self.is_mate_expected {
                    best.score = best.score.max(node.static_score + margin);
                }
                return Skip::MOVE | Skip::REST;
            }
        }
        let most_lost = self.tunables.see_quiet_margin * depth * depth;
        Skip::MOVE.when(
            node.context.threats.contains(candidate.mv.to())
                && self.loses_too_much(node, candidate, best, MoveMargin::QuietSee, most_lost),
        )
    }

    /// Heinz's futility pruning, from DarkThought: skips a move if the evaluator's ceiling (an upper bound on the
    /// static score after the move) does not beat alpha. At depth 1 that is safe, score corrections aside, as the
    /// opponent can stand pat on that score. Extended futility pruning, at depth 2, adds a margin to cover one more
    /// move of ours. Both apply only in the last two plies, however long the search.
    #[inline(always)]
    fn is_futile(&mut self, node: &Node<'_>, candidate: &Candidate, best: &mut BestSoFar) -> bool {
        let margin = match node.depth {
            _ if best.alpha.is_win() => return false,
            1 if node.uses(Heuristics::FUTILITY) => 0,
            2 if node.uses(Heuristics::EXTENDED_FUTILITY) => self.tunables.extended_futility_margin,
            _ => return false,
        };
        let Some(ceiling) = self.ceiling_below(node, candidate, best.alpha - margin) else {
            return false;
        };
        best.score = best.score.max(ceiling + margin);
        true
    }

    /// The evaluator's upper bound on the static score after a move, if that bound is at most `threshold`. Returns
    /// `None` if the mover is in check or the move gives check.
    #[inline(always)]
    pub(super) fn ceiling_below(
        &mut self,
        node: &Node<'_>,
        candidate: &Candidate,
        threshold: Score,
    ) -> Option<Score> {
        let (board, mv) = (node.board, candidate.mv);
        // The ceiling takes time to compute, and is seldom below the static score plus the captured piece plus a
        // margin. So the evaluator is asked only if the threshold is at least that high.
        let gain = board.captured(mv).map_or(0, PieceKind::exchange_value) + self.tunables.ceiling_margin;
        if board.in_check() || threshold - node.static_score < gain || board.gives_check(mv) {
            return None;
        }
        let ceiling = self.evaluator.ceiling_after(board, mv);
        (!ceiling.is_win()).then(|| self.scale.to_search(ceiling)).filter(|&ceiling| ceiling <= threshold)
    }
}
