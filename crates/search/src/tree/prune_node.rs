//! Node pruning: rules that end a node without searching its moves in full. Each can be wrong, and accepts that risk to
//! save nodes. Reverse futility pruning, razoring, null move pruning and ProbCut's search are never used at a PV node,
//! in check, or when the window asks about a near mate.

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
const PROBCUT_REDUCTION: i32 = 4;

impl<E: Evaluator, P: Policy> Tree<'_, E, P> {
    /// Tries in turn each rule that may end the node. Two reductions also adjust the node's depth here.
    #[inline(always)]
    pub(super) fn prune_node<N: NodeType>(&mut self, node: &mut Node<'_>) -> Flow {
        // The killer move and cutoff count of the deeper plies came from another subtree, so they are reset.
        self.frame_ahead(1).killer = None;
        self.frame_ahead(2).cutoffs = 0;
        let unreduced_depth = node.depth + self.frame(1).reduction;
        self.hindsight_reduction(node);
        if !N::IS_ROOT && node.excluded.is_none() {
            self.ask_prune_node(node, unreduced_depth)?;
        }
        // These rules compare the static score with the window. If beta is a lost score, every static score beats it,
        // so the comparison would prove nothing.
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
        // Internal iterative reduction (IIR): search a PV node or cut node a ply less deeply if it has no TT move. Such
        // a node did not matter in earlier iterations, and its moves would be badly ordered. If it does matter, the
        // next iteration finds a TT move here. The rule has a minimum depth, so it does not apply near the leaves.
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

    /// Reverse futility pruning (RFP): cuts off without a search if the estimated score is above beta by a margin that
    /// grows with the depth. The mover has the turn, and seldom loses that much in the few plies that are left. The
    /// rule has a maximum depth, so in a long search it prunes only the plies nearest the leaves.
    #[inline(always)]
    fn reverse_futility(&mut self, node: &Node<'_>) -> Flow {
        let tunables = &self.tunables;
        if !node.uses(Heuristics::REVERSE_FUTILITY)
            || node.was_pv
            || node.depth > tunables.reverse_futility_depth
        {
            return Continue(());
        }
        let stock = tunables.reverse_futility_base
            + tunables.reverse_futility_margin * node.depth
            + tunables.reverse_futility_growth * node.depth * node.depth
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

    /// Razoring: if the estimated score is far below alpha, runs a quiescence search, and fails low if that does too.
    /// With so few plies left, a quiet move is unlikely to make up the gap, and quiescence has tried the captures. The
    /// rule applies only in the last three plies, however long the search.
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

    /// Null move pruning (NMP): lets the mover pass, and cuts off if a much shallower search still reaches beta, since
    /// a real move is nearly always better than passing. The exception is zugzwang, so the mover must have more than
    /// king and pawns, and deep nodes verify the cutoff by searching real moves. The rule starts at depth 3, and
    /// reduces more as the depth grows, so it saves more in long searches.
    #[inline(always)]
    fn null_move(&mut self, node: &Node<'_>) -> Flow {
        let (board, beta) = (node.board, node.window.beta);
        let margin = self.tunables.null_move_margin
            - self.tunables.null_move_depth_margin * node.depth
            - self.tunables.null_move_improving * i32::from(node.improving);
        let allowed = node.uses(Heuristics::NULL_MOVE)
            && node.depth >= NULL_MOVE_DEPTH
            && node.estimate >= beta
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
            let verified = self.search_same_node(board, node.window, depth, false);
            self.null_move_ply = 0;
            if self.unless_stopped(verified)? < beta {
                return Continue(());
            }
        }
        // Passing is not a legal move, so a mate found after it is not proven.
        self.cut_off(node, Heuristics::NULL_MOVE, if score.is_win() { beta } else { score })
    }

    /// ProbCut: cuts off if a capture or a promotion beats beta by a wide margin in a search that is four plies
    /// shallower. Shallow scores predict deep ones well, so the full search would very probably reach beta too. The
    /// rule starts at depth 5, so it matters mostly in long searches.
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

    /// ProbCut from the TT: cuts off if the stored result, though up to three plies too shallow for a TT cutoff, is far
    /// above beta. The reasoning is the same as for ProbCut, but the shallow search has already been done.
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

/// The score halfway between `score` and `beta`. A cutoff without a full search may overstate how far above beta the
/// node is, so it returns this instead. If either score is a proven win or loss, `score` is returned unchanged.
#[inline]
pub(super) fn average_with_beta(score: Score, beta: Score) -> Score {
    if score.is_decisive() || beta.is_decisive() { score } else { beta + (score - beta) / 2 }
}
