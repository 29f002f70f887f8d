//! Late move reductions (LMR): the later a move comes, the less deeply it is searched at first.

use tabia_board::Board;
use tabia_eval::Evaluator;

use super::Tree;
use super::moves::Candidate;
use super::pvs::NodeType;
use crate::node::{BestSoFar, Node};
use crate::policy::ONE_PLY;
use crate::{Heuristics, Policy};

/// Natural logarithms, in 32nds. They are computed by integrating 1/x in integers, so all machines get the same values.
const LOGARITHMS: [i32; 64] = {
    let (mut table, mut sum, mut number) = ([0; 64], 0, 2);
    while number < 64 {
        sum += (2 << 16) / (2 * number as i32 - 1);
        table[number] = (sum + (1 << 10)) >> 11;
        number += 1;
    }
    table
};

#[inline]
fn logarithm(number: i32) -> i32 {
    LOGARITHMS[(number as usize).min(LOGARITHMS.len() - 1)]
}

#[inline]
fn when(condition: bool, amount: i32) -> i32 {
    i32::from(condition) * amount
}

/// The change to a reduction while a mate is expected. A check is reduced a ply less. Any other move is reduced a ply
/// more, unless the opponent's king is cornered or the mover is in check. This spends the nodes on forcing lines.
#[inline]
fn reduction_for_mate(node: &Node<'_>, child: &Board) -> i32 {
    if child.in_check() {
        -ONE_PLY
    } else {
        ONE_PLY * i32::from(!node.attacks_king && !node.board.in_check())
    }
}

impl<E: Evaluator, P: Policy> Tree<'_, E, P> {
    /// The part of a reduction that grows with ln(depth) × ln(move number), in 1024ths of a ply.
    #[inline]
    pub(super) fn base_reduction(&self, node: &Node<'_>, candidate: &Candidate) -> i32 {
        let lateness = logarithm(node.depth) * logarithm(candidate.index + 1);
        self.tunables.reduction_base + lateness * self.tunables.reduction_factor / 1024
    }

    /// Hindsight reduction: revises a reduction of two plies or more, now that the static score after the move is
    /// known. A move that raised its mover's static score gets a ply back, and one that lowered it by a margin loses
    /// another. The reduction was only a guess from the move's place in the order, and this is new evidence.
    #[inline]
    pub(super) fn hindsight_reduction(&self, node: &mut Node<'_>) {
        let (Some(static_gain), None, 2..) = (self.static_gain(), node.excluded, self.frame(1).reduction)
        else {
            return;
        };
        if static_gain > 0 {
            node.depth += 1;
        } else if node.depth >= 2 && static_gain < -self.tunables.hindsight_margin {
            node.depth -= 1;
        }
    }

    /// Moves the score of a fail high towards beta, because a shallow, reduced search tends to overstate how far above
    /// beta the node is. The node still cuts off. The adjustment shrinks as the depth grows.
    #[inline(always)]
    pub(super) fn temper_fail_high<N: NodeType>(&mut self, node: &Node<'_>, best: &mut BestSoFar) {
        let (score, beta) = (best.score, node.window.beta);
        if !N::IS_ROOT && score >= beta && !score.is_decisive() && !beta.is_decisive() {
            let tempered = beta + (score - beta) * node.depth / (node.depth + 1);
            let stock = if self.uses(Heuristics::LATE_MOVE_REDUCTIONS) { tempered } else { score };
            best.score = self.ask_fail_high_score(node, score, stock);
        }
    }

    /// Late move reduction (LMR): the plies to take off the `depth` of a move's first search. With good move ordering a
    /// late move is rarely the best, and one that beats alpha anyway is searched again without the reduction.
    /// Reductions start at depth 2 and grow with the depth, so they save more in long searches.
    #[inline(always)]
    pub(super) fn reduction<N: NodeType>(
        &mut self,
        node: &Node<'_>,
        candidate: &Candidate,
        child: &Board,
        best: &BestSoFar,
        depth: i32,
    ) -> i32 {
        if node.depth < 2 || candidate.index == 0 {
            return 0;
        }
        let reduces = node.uses(Heuristics::LATE_MOVE_REDUCTIONS) && candidate.index > i32::from(N::IS_ROOT);
        let stock = if reduces { self.stock_reduction::<N>(node, candidate, child, best) } else { 0 };
        self.ask_reduce(node, candidate, best, depth, stock)
    }

    /// The built-in reduction, in 1024ths of a ply. Signs that the move will fail add to it, and signs that the move or
    /// the node is important take from it.
    #[inline(always)]
    fn stock_reduction<N: NodeType>(
        &mut self,
        node: &Node<'_>,
        candidate: &Candidate,
        child: &Board,
        best: &BestSoFar,
    ) -> i32 {
        self.base_reduction(node, candidate)
            + self.reduction_for_node::<N>(node, best)
            + self.reduction_for_move(node, candidate, child, best)
            + if self.is_mate_expected { reduction_for_mate(node, child) } else { 0 }
    }

    /// What the kind of node, and what has happened there so far, add to the reduction of any move.
    #[inline(always)]
    fn reduction_for_node<N: NodeType>(&mut self, node: &Node<'_>, best: &BestSoFar) -> i32 {
        // If the opponent's replies at the next ply have often caused cutoffs, this move will probably be refuted too.
        let is_easily_refuted = self.frame_ahead(1).cutoffs > 1;
        let tunables = &self.tunables;
        let is_tt_move_noisy = node.tt_move.is_some_and(|mv| node.board.is_noisy(mv));
        let pv_entry = node.tt_entry.filter(|_| node.was_pv);
        when(node.is_cut_node, tunables.reduction_cut_node)
            + when(node.is_cut_node && node.tt_move.is_none(), tunables.reduction_no_table_move)
            + when(is_easily_refuted, tunables.reduction_refuted)
            + when(!node.improving, tunables.reduction_not_improving)
            + when(is_tt_move_noisy, tunables.reduction_noisy_table_move)
            + when(pv_entry.is_some_and(|entry| entry.score <= best.alpha), tunables.reduction_table_low)
            + when(N::IS_PV && !N::IS_ROOT && best.best_move.is_some(), tunables.reduction_alpha_raised)
            - when(node.was_pv, tunables.reduction_principal)
            - when(N::IS_PV, tunables.reduction_pv_node)
            - when(N::IS_ROOT, tunables.reduction_root)
            - when(node.board.in_check(), tunables.reduction_evasion)
            - when(pv_entry.is_some_and(|entry| entry.depth >= node.depth), tunables.reduction_table_deep)
            - node.doubt * tunables.doubt_reduction
    }

    /// What the move itself adds to its reduction.
    #[inline(always)]
    fn reduction_for_move(
        &self,
        node: &Node<'_>,
        candidate: &Candidate,
        child: &Board,
        best: &BestSoFar,
    ) -> i32 {
        let tunables = &self.tunables;
        let by_kind = if candidate.is_quiet {
            // The further the node is below alpha, the less likely a quiet move is to reach it.
            let deficit = when(!node.board.in_check(), (best.alpha - node.estimate).clamp(-150, 150));
            deficit * tunables.reduction_deficit / 4 - candidate.history * tunables.reduction_history / 1024
        } else {
            -tunables.reduction_noisy - candidate.history * tunables.reduction_noisy_history / 1024
        };
        by_kind
            - when(child.in_check(), tunables.reduction_check)
            - when(self.frame(0).killer == Some(candidate.mv), tunables.reduction_killer)
    }
}
