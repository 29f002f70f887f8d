//! Ways to end a node without searching its moves in full.

use std::ops::ControlFlow::Continue;

use tabia_eval::{Evaluator, Score};

use super::Tree;
use super::pvs::{Flow, NodeType, NonPvNode};
use crate::node::{Node, TtEntry, Window, has_pieces};
use crate::ordering::{Picker, has_threatened_piece};
use crate::policy::Margin;
use crate::{Heuristics, Policy, ScoreBound};

const RAZORING_DEPTH: i32 = 3;
const NULL_MOVE_DEPTH: i32 = 3;
const NULL_MOVE_MARGIN_PER_PLY: i32 = 25;
const PROBCUT_REDUCTION: i32 = 4;

impl<E: Evaluator, P: Policy> Tree<'_, E, P> {
    #[inline(always)]
    pub(super) fn prune_node<N: NodeType>(&mut self, node: &mut Node<'_>) -> Flow {
        // What the plies below have learnt came from positions too unlike the ones to come.
        self.frame_ahead(1).killer = None;
        self.frame_ahead(2).cutoffs = 0;
        let unreduced_depth = node.depth + self.frame(1).reduction;
        self.hindsight_reduction(node);
        if !N::IS_ROOT && node.excluded.is_none() {
            self.ask_prune_node(node, unreduced_depth)?;
        }
        // Any static score beats being mated, so there it shows nothing.
        if !N::IS_PV
            && !node.board.in_check()
            && node.excluded.is_none()
            && !node.window.beta.is_loss()
            && !node.window.seeks_mate(self.ply)
        {
            self.reverse_futility(node)?;
            self.razor(node)?;
            self.null_move(node)?;
            self.probcut(node)?;
        }
        node.improving |= node.static_score >= node.window.beta;
        if !N::IS_PV && !self.is_mate_expected {
            self.tt_probcut(node)?;
        }
        // Internal iterative reduction (IIR): a node with no TT move was not important before, and would be badly
        // ordered now.
        if node.uses(Heuristics::INTERNAL_REDUCTIONS)
            && !N::IS_ROOT
            && (N::IS_PV || node.is_cut_node)
            && node.depth >= self.tunables.internal_reduction_depth
            && node.tt_move.is_none()
        {
            node.depth -= 1;
        }
        Continue(())
    }

    /// Reverse futility pruning (RFP): so far above beta that the few plies left are unlikely to bring it down.
    #[inline(always)]
    fn reverse_futility(&mut self, node: &Node<'_>) -> Flow {
        let tunables = &self.tunables;
        if !node.uses(Heuristics::REVERSE_FUTILITY)
            || node.was_pv
            || node.depth > tunables.reverse_futility_depth
        {
            return Continue(());
        }
        let stock = tunables.reverse_futility_base + tunables.reverse_futility_margin * node.depth
            - tunables.reverse_futility_improving * i32::from(node.improving)
            - tunables.reverse_futility_worsening
                * i32::from(self.static_gain().is_some_and(|gain| gain < 0))
            + node.doubt * tunables.doubt_reverse_futility / 16;
        let margin = self.margin(node, Margin::ReverseFutility, stock);
        let surplus = node.estimate - node.window.beta;
        if surplus >= (margin - self.tunables.reverse_futility_safe).max(10)
            && (surplus >= margin || !has_threatened_piece(node.board))
            && !self.may_have_no_good_move(node.board)
        {
            return self.cut_off(
                node,
                Heuristics::REVERSE_FUTILITY,
                average_with_beta(node.estimate, node.window.beta),
            );
        }
        Continue(())
    }

    /// Razoring: so far below alpha that only a capture could help, and none does.
    #[inline(always)]
    fn razor(&mut self, node: &Node<'_>) -> Flow {
        if node.uses(Heuristics::RAZORING)
            && node.depth <= RAZORING_DEPTH
            && !node.window.alpha.is_win()
            && node.window.alpha - node.estimate
                > self.margin(node, Margin::Razoring, self.tunables.razoring_margin * node.depth)
            && !self.is_in_danger(node.board, !node.board.side_to_move())
        {
            let score = self.quiesce::<NonPvNode>(node.board, node.window, 0);
            if self.unless_stopped(score)? <= node.window.alpha {
                return self.cut_off(node, Heuristics::RAZORING, score);
            }
        }
        Continue(())
    }

    /// Null move pruning (NMP): if passing is good enough, a real move will be too. Zugzwang is likeliest with
    /// only pawns, and deep nodes check for it with a search of their own moves.
    #[inline(always)]
    fn null_move(&mut self, node: &Node<'_>) -> Flow {
        let (board, beta) = (node.board, node.window.beta);
        let margin = self.tunables.null_move_margin - NULL_MOVE_MARGIN_PER_PLY * node.depth;
        let allowed = node.uses(Heuristics::NULL_MOVE)
            && node.depth >= NULL_MOVE_DEPTH
            && node.estimate >= beta
            && node.is_cut_node
            && node.static_score >= beta + self.margin(node, Margin::NullMove, margin)
            && self.frame(0).since_null > 0
            && self.ply >= self.null_move_ply
            && has_pieces(board)
            && !self.may_have_no_good_move(board);
        let Some(child) = allowed.then(|| board.play_null()).flatten() else { return Continue(()) };
        self.keys.table.prefetch(self.keys.of(&child));
        let reduction = self.tunables.null_move_reduction
            + node.depth / self.tunables.null_move_depth_divisor
            + ((node.estimate - beta) / self.tunables.null_move_surplus_divisor).min(3);
        let depth = node.depth - self.margin(node, Margin::NullMoveReduction, reduction);
        let score = self.descend(board, None, &child, |tree| {
            -tree.search::<NonPvNode>(&child, -node.window, depth, !node.is_cut_node)
        });
        if self.unless_stopped(score)? < beta {
            return Continue(());
        }
        if node.depth >= self.tunables.null_move_verification_depth && self.null_move_ply == 0 {
            self.null_move_ply = self.ply + 1 + depth.max(0) as usize * 3 / 4;
            let verified = self.search::<NonPvNode>(board, node.window, depth, false);
            self.null_move_ply = 0;
            if self.unless_stopped(verified)? < beta {
                return Continue(());
            }
        }
        // A mate after passing is no proof of one.
        self.cut_off(node, Heuristics::NULL_MOVE, if score.is_win() { beta } else { score })
    }

    /// ProbCut: a capture that beats beta by a margin in a shallow search would most likely do so in a deep one.
    #[inline(always)]
    fn probcut(&mut self, node: &mut Node<'_>) -> Flow {
        let (board, depth) = (node.board, node.depth - PROBCUT_REDUCTION);
        if !node.uses(Heuristics::PROBCUT) || depth < 1 || node.window.beta.is_decisive() {
            return Continue(());
        }
        let margin = self.margin(node, Margin::ProbCut, self.tunables.probcut_margin);
        let window = Window::below(node.window.beta + margin);
        let is_hopeless = node.tt_entry.is_some_and(|entry| entry.depth > depth && entry.score < window.beta);
        if is_hopeless || window.beta.is_decisive() {
            return Continue(());
        }
        node.context = self.context_with_threats(board);
        let mut picker = Picker::new(&self.move_stack, node.tt_move, None);
        picker.skip_quiet();
        picker.skip_bad();
        while let Some(mv) = self.next_move(node, node.window.alpha, &mut picker) {
            if !board.see_at_least(mv, window.beta - node.static_score) {
                continue;
            }
            let child = board.play_unchecked(mv);
            let score = self.descend(board, Some(mv), &child, |tree| {
                match -tree.quiesce::<NonPvNode>(&child, -window, 0) {
                    score if score < window.beta => score,
                    _ => -tree.search::<NonPvNode>(&child, -window, depth, !node.is_cut_node),
                }
            });
            if self.unless_stopped(score)? >= window.beta {
                let flow = self.cut_off(
                    node,
                    Heuristics::PROBCUT,
                    if score.is_win() { score } else { score - margin },
                );
                if flow.is_break() {
                    self.save(node, score, ScoreBound::Lower, depth + 1, Some(mv));
                }
                return flow;
            }
        }
        Continue(())
    }

    /// ProbCut with no search: the table has a shallow result that is far above beta.
    #[inline(always)]
    fn tt_probcut(&mut self, node: &Node<'_>) -> Flow {
        if !node.uses(Heuristics::PROBCUT) || node.window.beta.is_decisive() {
            return Continue(());
        }
        let raised = node.window.beta + self.tunables.table_probcut_margin;
        let suffices = |entry: TtEntry| {
            entry.depth > (node.depth - PROBCUT_REDUCTION).max(0)
                && entry.is_at_least(raised)
                && !entry.score.is_decisive()
        };
        if node.tt_entry.is_some_and(suffices) {
            self.cut_off(node, Heuristics::PROBCUT, raised)
        } else {
            Continue(())
        }
    }
}

/// A score above beta that was not searched for is only half believed.
#[inline]
pub(super) fn average_with_beta(score: Score, beta: Score) -> Score {
    if score.is_decisive() || beta.is_decisive() { score } else { beta + (score - beta) / 2 }
}
