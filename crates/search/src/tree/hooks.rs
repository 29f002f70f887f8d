//! Where the search asks its policy. Each answer is bounded here, so that no policy can break the search. With
//! a hook that returns the stock decision, all of this compiles to nothing.

use std::ops::ControlFlow::{Break, Continue};

use tabia_board::{Move, MoveList};
use tabia_eval::{Evaluator, Score};

use super::assess::as_static;
use super::moves::Candidate;
use super::pvs::{Flow, NodeType, NonPvNode};
use super::{PLIES, Tree};
use crate::node::{BestSoFar, Node, Window};
use crate::ordering::Picker;
use crate::policy::{MoveView, NodeView, Pruning, Skip, Subtree};
use crate::{Heuristics, Policy};

// The move generator is compiled anew for each type of closure. Made here, these do not depend on the type of the
// node or on the evaluator, so all of those share one copy.
#[inline(always)]
fn stock_order(_: Move, stock: i32) -> i32 {
    stock
}

#[inline(always)]
fn policy_order<P: Policy>(view: NodeView<'_>, policy: &mut P) -> impl FnMut(Move, i32) -> i32 {
    #[inline(always)]
    move |mv, stock| match policy.order(&view, mv, stock) {
        score if score == stock => stock,
        score => score.clamp(-Picker::MAX_SCORE, Picker::MAX_SCORE),
    }
}

impl<E: Evaluator, P: Policy> Tree<'_, E, P> {
    #[inline(always)]
    pub(super) fn view<'n, N: NodeType>(&self, node: &'n Node<'_>, alpha: Score) -> NodeView<'n> {
        let previous = std::array::from_fn(|index| self.played[self.ply % PLIES + index]);
        NodeView { node, ply: self.ply, is_pv: N::IS_PV, alpha, previous }
    }

    /// The next move to search, in the order of the policy's scores.
    #[inline(always)]
    pub(super) fn next_move<N: NodeType>(
        &mut self,
        node: &Node<'_>,
        alpha: Score,
        picker: &mut Picker,
    ) -> Option<Move> {
        if P::IS_STANDARD {
            return picker.next(node.board, self.history, &node.context, &mut self.move_stack, stock_order);
        }
        let order = policy_order(self.view::<N>(node, alpha), self.policy);
        picker.next(node.board, self.history, &node.context, &mut self.move_stack, order)
    }

    #[inline(always)]
    pub(super) fn ask_correct<N: NodeType>(&mut self, node: &Node<'_>, stock: Score) -> Score {
        let view = self.view::<N>(node, node.window.alpha);
        match self.policy.correct(&view, stock) {
            score if score == stock => stock,
            score => as_static(score),
        }
    }

    #[inline(always)]
    pub(super) fn ask_prune_node<N: NodeType>(&mut self, node: &mut Node<'_>) -> Flow {
        let view = self.view::<N>(node, node.window.alpha);
        let mut pruning = Pruning { tree: self, node, forbidden: Heuristics::empty(), depth: node.depth };
        let score = P::prune_node(&view, &mut pruning);
        (node.forbidden, node.depth) = (pruning.forbidden, pruning.depth);
        score.map_or(Continue(()), |score| Break(as_static(score)))
    }

    #[inline(always)]
    pub(super) fn ask_skip<N: NodeType>(
        &mut self,
        node: &Node<'_>,
        (mv, index): (Move, i32),
        best: &BestSoFar,
        stock: Skip,
    ) -> Skip {
        let (view, mv) =
            (self.view::<N>(node, best.alpha), MoveView { node, history: self.history, mv, index });
        if node.depth > 0 {
            self.policy.skip(&view, &mv, stock)
        } else {
            self.policy.skip_in_quiescence(&view, &mv, stock)
        }
    }

    #[inline(always)]
    pub(super) fn ask_extend<N: NodeType>(
        &mut self,
        node: &Node<'_>,
        &Candidate { mv, index, .. }: &Candidate,
        best: &BestSoFar,
        stock: i32,
    ) -> i32 {
        let view = self.view::<N>(node, best.alpha);
        match self.policy.extend(&view, &MoveView { node, history: self.history, mv, index }, stock) {
            plies if plies == stock => stock,
            plies => {
                plies.max(-node.depth).min(stock.max(2 * self.root_depth - self.ply as i32 - node.depth))
            }
        }
    }

    #[inline(always)]
    pub(super) fn ask_reduce<N: NodeType>(
        &mut self,
        node: &Node<'_>,
        &Candidate { mv, index, .. }: &Candidate,
        best: &BestSoFar,
        stock: i32,
    ) -> i32 {
        let view = self.view::<N>(node, best.alpha);
        self.policy.reduce(&view, &MoveView { node, history: self.history, mv, index }, stock)
    }
}

impl<E: Evaluator, P: Policy> Subtree<P> for Tree<'_, E, P> {
    #[inline(always)]
    fn policy(&mut self) -> &mut P {
        self.policy
    }

    fn ordered_moves(&mut self, node: &Node<'_>) -> MoveList {
        let context = self.context_with_threats(node.board);
        let mut picker = Picker::new(&self.move_stack, node.tt_move, self.frame(0).killer);
        let next = || picker.next(node.board, self.history, &context, &mut self.move_stack, stock_order);
        std::iter::from_fn(next).collect()
    }

    fn search_child(&mut self, node: &Node<'_>, mv: Option<Move>, beta: Score, depth: i32) -> Option<Score> {
        let child = &mv.map_or_else(|| node.board.play_null(), |mv| node.board.play(mv).ok())?;
        let (window, depth) = shallower(node, beta, depth);
        let score = self.descend(node.board, mv, child, |tree| {
            -tree.search::<NonPvNode>(child, -window, depth, !node.is_cut_node)
        });
        (!self.stopped).then_some(score)
    }

    fn search_again(&mut self, node: &Node<'_>, beta: Score, depth: i32) -> Option<Score> {
        let (window, depth) = shallower(node, beta, depth);
        // Searches that make no move would otherwise go on past every limit.
        if self.poll() {
            return None;
        }
        let score = self.search::<NonPvNode>(node.board, window, depth, node.is_cut_node);
        (!self.stopped).then_some(score)
    }
}

/// The window and the depth of a policy's own search. The depth always falls, which bounds the recursion.
fn shallower(node: &Node<'_>, beta: Score, depth: i32) -> (Window, i32) {
    (Window::below(beta.max(-Score::INFINITY + 1)), depth.clamp(0, node.depth - 1))
}
