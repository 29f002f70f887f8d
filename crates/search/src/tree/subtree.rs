//! The searches that a policy runs for itself before it prunes a node.

use tabia_board::{Move, MoveList};
use tabia_eval::{Evaluator, Score};

use super::Tree;
use super::pvs::NonPvNode;
use crate::Policy;
use crate::node::{Node, Window};
use crate::ordering::Picker;
use crate::policy::Subtree;

impl<E: Evaluator, P: Policy> Subtree<P> for Tree<'_, E, P> {
    #[inline]
    fn policy(&mut self) -> &mut P {
        self.policy
    }

    fn ordered_moves(&mut self, node: &Node<'_>) -> MoveList {
        let context = self.context_with_threats(node.board);
        let mut picker = Picker::new(&self.move_stack, node.tt_move, self.frame(0).killer);
        let next = || {
            picker.next(node.board, self.history, &context, &mut self.move_stack, self.keys, |_, stock| stock)
        };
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
        // The limits are normally checked when a move is made. This search may make none, so check them here.
        if self.poll() {
            return None;
        }
        let score = self.search_same_node(node.board, window, depth, node.is_cut_node);
        (!self.stopped).then_some(score)
    }
}

/// The window and the depth of a policy's own search. The depth always falls, which bounds the recursion.
fn shallower(node: &Node<'_>, beta: Score, depth: i32) -> (Window, i32) {
    (Window::below(beta.max(-Score::INFINITY + 1)), depth.clamp(0, node.depth - 1))
}
