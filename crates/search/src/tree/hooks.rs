//! The calls to the policy's hooks. Each answer is clamped here, so that no policy can break the search. If a hook just
//! returns the stock (built-in) decision, the call and the clamp compile to nothing.

use std::ops::ControlFlow::{Break, Continue};
use std::ops::RangeInclusive;

use tabia_board::Move;
use tabia_eval::{Evaluator, Score};

use super::Tree;
use super::assess::as_static;
use super::moves::Candidate;
use super::pvs::Flow;
use crate::frame::{Frames, LOOK_BACK, PLIES};
use crate::node::{BestSoFar, Node};
use crate::ordering::{History, HistoryScore, Picker};
use crate::policy::{
    HistoryUpdate, Margin, MoveMargin, MoveView, NodeResult, NodeView, ONE_PLY, Pruning, Skip, TtResult,
    WIDEST,
};
use crate::{Heuristics, Policy};

const BONUSES: RangeInclusive<i32> = -HistoryScore::LIMIT..=HistoryScore::LIMIT;

/// Clamps a policy's answer to a range. The stock answer is not clamped, so a hook with its default body costs nothing.
#[inline]
fn within(answer: i32, stock: i32, range: RangeInclusive<i32>) -> i32 {
    if answer == stock { stock } else { answer.clamp(*range.start(), *range.end()) }
}

/// Clamps a score that a policy has changed to the range of static scores, so that it is not mistaken for a mate.
#[inline]
fn unproven(answer: Score, stock: Score) -> Score {
    if answer == stock { stock } else { as_static(answer) }
}

#[inline]
fn view<'n>(
    node: &'n Node<'_>,
    alpha: Score,
    frames: &'n Frames,
    history: &'n History,
    root_depth: i32,
) -> NodeView<'n> {
    let frames =
        frames[node.ply % PLIES..].first_chunk::<{ LOOK_BACK + 1 }>().expect("a frame for every ply");
    NodeView { node, alpha, frames, root_depth, history: Some(history) }
}

// The move generator is compiled again for each closure type. This closure is made in a free function so that its type
// depends on neither the node type nor the evaluator, and all of them share one copy.
#[inline(always)]
fn order_by<P: Policy>(view: NodeView<'_>, policy: &mut P) -> impl FnMut(Move, i32) -> i32 {
    #[inline(always)]
    move |mv, stock| within(policy.order(&view, mv, stock), stock, -Picker::MAX_SCORE..=Picker::MAX_SCORE)
}

impl<E: Evaluator, P: Policy> Tree<'_, E, P> {
    /// The policy, and what it may see of a node before its moves.
    #[inline]
    pub(super) fn at<'n>(&'n mut self, node: &'n Node<'_>) -> (&'n mut P, NodeView<'n>) {
        (self.policy, view(node, node.window.alpha, &self.frames, self.history, self.root_depth))
    }

    /// The policy, and what it may see of one of a node's moves.
    #[inline]
    pub(super) fn at_move<'n>(
        &'n mut self,
        node: &'n Node<'_>,
        &Candidate { mv, index, .. }: &Candidate,
        best: &BestSoFar,
    ) -> (&'n mut P, NodeView<'n>, MoveView<'n>) {
        let mv = MoveView { node, history: self.history, mv, index, searched: best.searched };
        (self.policy, view(node, best.alpha, &self.frames, self.history, self.root_depth), mv)
    }

    /// The policy, and what it may see of a node after its moves.
    #[inline]
    pub(super) fn at_result<'n>(
        &'n mut self,
        node: &'n Node<'_>,
        best: &'n BestSoFar,
    ) -> (&'n mut P, NodeView<'n>, NodeResult<'n>) {
        let result = NodeResult { best, beta: node.window.beta };
        (self.policy, view(node, best.alpha, &self.frames, self.history, self.root_depth), result)
    }

    /// Visits a node, and tells the policy before and after.
    #[inline(always)]
    pub(super) fn announced(
        &mut self,
        mut node: Node<'_>,
        visit: impl FnOnce(&mut Self, &mut Node<'_>) -> Flow<Score>,
    ) -> Score {
        let (policy, view) = self.at(&node);
        policy.enter(&view);
        let (Break(score) | Continue(score)) = visit(self, &mut node);
        let result = (!self.stopped).then_some(score);
        let (policy, view) = self.at(&node);
        policy.leave(&view, result);
        score
    }

    /// The next move to search, in the order of the policy's scores.
    #[inline(always)]
    pub(super) fn next_move(&mut self, node: &Node<'_>, alpha: Score, picker: &mut Picker) -> Option<Move> {
        let order = order_by(view(node, alpha, &self.frames, self.history, self.root_depth), self.policy);
        picker.next(node.board, self.history, &node.context, &mut self.move_stack, self.keys, order)
    }

    #[inline(always)]
    pub(super) fn draw_score(&mut self, node: &Node<'_>) -> Score {
        let (policy, node) = self.at(node);
        as_static(policy.draw_score(&node, Score::DRAW))
    }

    #[inline(always)]
    pub(super) fn ask_correct(&mut self, node: &Node<'_>, stock: Score) -> Score {
        let (policy, node) = self.at(node);
        unproven(policy.correct(&node, stock), stock)
    }

    #[inline(always)]
    pub(super) fn ask_prune_node(&mut self, node: &mut Node<'_>, unreduced_depth: i32) -> Flow {
        // The policy's own searches change the frames, so its view holds a copy of them.
        let (frames, root_depth) = (*self.at(node).1.frames, self.root_depth);
        let view = NodeView { node, alpha: node.window.alpha, frames: &frames, root_depth, history: None };
        let mut pruning =
            Pruning { tree: self, node, forbidden: Heuristics::empty(), depth: node.depth, unreduced_depth };
        let score = P::prune_node(&view, &mut pruning);
        (node.rules, node.depth) = (node.rules - pruning.forbidden, pruning.depth);
        score.map_or(Continue(()), |score| self.cut_off(node, Heuristics::empty(), as_static(score)))
    }

    /// Ends a node on behalf of a pruning rule, unless the policy vetoes the cutoff.
    #[inline]
    pub(super) fn cut_off(&mut self, node: &Node<'_>, rule: Heuristics, stock: Score) -> Flow {
        let (policy, node) = self.at(node);
        policy
            .node_cutoff(&node, rule, Some(stock))
            .map_or(Continue(()), |answer| Break(unproven(answer, stock)))
    }

    #[inline(always)]
    pub(super) fn margin(&mut self, node: &Node<'_>, margin: Margin, stock: i32) -> i32 {
        let (policy, node) = self.at(node);
        within(policy.margin(&node, margin, stock), stock, margin.range())
    }

    #[inline(always)]
    pub(super) fn move_margin(
        &mut self,
        node: &Node<'_>,
        candidate: &Candidate,
        best: &BestSoFar,
        margin: MoveMargin,
        stock: i32,
    ) -> i32 {
        let (policy, node, mv) = self.at_move(node, candidate, best);
        within(policy.move_margin(&node, &mv, margin, stock), stock, -WIDEST..=WIDEST)
    }

    #[inline(always)]
    pub(super) fn ask_skip(
        &mut self,
        node: &Node<'_>,
        (mv, index): (Move, i32),
        best: &BestSoFar,
        stock: Skip,
    ) -> Skip {
        let mv = MoveView { node, history: self.history, mv, index, searched: best.searched };
        let node = view(node, best.alpha, &self.frames, self.history, self.root_depth);
        if node.depth() > 0 {
            self.policy.skip(&node, &mv, stock)
        } else {
            self.policy.skip_in_quiescence(&node, &mv, stock)
        }
    }

    /// The greatest depth that a policy may give a child. It makes the line twice as long as the root's depth.
    #[inline]
    fn deepest_child(&self, node: &Node<'_>) -> i32 {
        2 * self.root_depth - node.ply as i32 - 1
    }

    #[inline(always)]
    pub(super) fn ask_extend(
        &mut self,
        node: &Node<'_>,
        candidate: &Candidate,
        best: &BestSoFar,
        stock: i32,
    ) -> i32 {
        let most = stock.max(self.deepest_child(node) - (node.depth - 1)).max(-node.depth);
        let (policy, view, mv) = self.at_move(node, candidate, best);
        within(policy.extend(&view, &mv, stock), stock, -node.depth..=most)
    }

    /// Asks the policy for a reduction. `stock` is in 1024ths of a ply, and the result is in whole plies.
    #[inline(always)]
    pub(super) fn ask_reduce(
        &mut self,
        node: &Node<'_>,
        candidate: &Candidate,
        best: &BestSoFar,
        depth: i32,
        stock: i32,
    ) -> i32 {
        let lowest = (depth - self.deepest_child(node)).min(0);
        let (policy, node, mv) = self.at_move(node, candidate, best);
        let plies = policy.reduce(&node, &mv, stock) / ONE_PLY;
        plies.max(within(policy.least_reduction(&node, &mv, 0), 0, lowest..=WIDEST))
    }

    #[inline(always)]
    pub(super) fn ask_research_depth(
        &mut self,
        node: &Node<'_>,
        candidate: &Candidate,
        best: &BestSoFar,
        score: Score,
        stock: i32,
    ) -> i32 {
        let most = stock.max(self.deepest_child(node)).max(1);
        let (policy, node, mv) = self.at_move(node, candidate, best);
        within(policy.research_depth(&node, &mv, score, best.score, stock), stock, 1..=most)
    }

    /// Call this only if neither the score nor beta is a proven win or loss.
    #[inline(always)]
    pub(super) fn ask_fail_high_score(&mut self, node: &Node<'_>, score: Score, stock: Score) -> Score {
        let (policy, node) = self.at(node);
        match policy.fail_high_score(&node, score, stock) {
            answer if answer == stock => stock,
            answer => as_static(answer).max(node.beta()),
        }
    }

    #[inline(always)]
    pub(super) fn history_bonus(&mut self, node: &Node<'_>, update: HistoryUpdate, stock: i32) -> i32 {
        let (policy, node) = self.at(node);
        within(policy.history_bonus(&node, update, stock), stock, BONUSES)
    }

    #[inline(always)]
    pub(super) fn correction_bonus(&mut self, node: &Node<'_>, best: &BestSoFar, stock: i32) -> i32 {
        let (policy, node, result) = self.at_result(node, best);
        within(policy.correction_bonus(&node, &result, stock), stock, BONUSES)
    }

    #[inline(always)]
    pub(super) fn ask_tt_store(&mut self, node: &Node<'_>, stock: TtResult) -> Option<TtResult> {
        let (policy, node) = self.at(node);
        let result = policy.tt_store(&node, Some(stock))?;
        let is_as_found = (result.score, result.bound) == (stock.score, stock.bound);
        Some(TtResult { score: if is_as_found { result.score } else { as_static(result.score) }, ..result })
    }
}
