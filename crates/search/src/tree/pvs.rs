//! The outline of a node: principal variation search (PVS).

use std::mem;
use std::ops::ControlFlow::{self, Break, Continue};

use tabia_board::{Board, Move};
use tabia_eval::{Evaluator, Score};

use super::Tree;
use crate::frame::MAX_PLY;
use crate::node::{BestSoFar, Node, Window};
use crate::{Heuristics, Policy};

/// The result of one step of a node: `Break` ends the node with a score, and `Continue` goes on to the next step.
pub(super) type Flow<T = ()> = ControlFlow<Score, T>;

/// Whether a node is the root, a PV node or a non-PV node. The search is compiled separately for each type.
pub(super) trait NodeType {
    /// Whether the node may be on the principal variation (PV), and so is searched with an open window.
    const IS_PV: bool = true;
    const IS_ROOT: bool = false;
    /// The type of its first child.
    type First: NodeType;
}

pub(super) struct RootNode;
pub(super) struct PvNode;
/// Searched with a null window, only to prove a bound.
pub(super) struct NonPvNode;

impl NodeType for RootNode {
    const IS_ROOT: bool = true;
    type First = PvNode;
}

impl NodeType for PvNode {
    type First = Self;
}

impl NodeType for NonPvNode {
    const IS_PV: bool = false;
    type First = Self;
}

/// Runs a node in code compiled for the best instructions that this processor has. A debug build uses only the portable
/// code, because a second copy of the search for each evaluator and policy would double the compile time.
#[inline(always)]
pub(super) fn run_node(visit: impl FnOnce() -> Score) -> Score {
    #[cfg(debug_assertions)]
    return visit();
    #[cfg(not(debug_assertions))]
    tabia_board::tuned(visit)
}

impl<E: Evaluator, P: Policy> Tree<'_, E, P> {
    pub(super) fn search_root(&mut self, window: Window, depth: i32) -> Score {
        self.root_depth = depth;
        self.move_stack.clear();
        self.search_node::<RootNode>(self.shared.root.game.board(), window, depth, false, None)
    }

    /// The score of `board` for the side to move. A result outside the window is only a bound on the true score.
    #[inline(always)]
    pub(super) fn search<N: NodeType>(
        &mut self,
        board: &Board,
        window: Window,
        depth: i32,
        is_cut_node: bool,
    ) -> Score {
        if depth <= 0 {
            self.quiesce::<N>(board, window, 0)
        } else {
            self.search_node::<N>(board, window, depth, is_cut_node, None)
        }
    }

    /// Searches the current node's position again, with a null window. The parent's reduction is hidden meanwhile, so
    /// that the hindsight rule does not revise it a second time.
    pub(super) fn search_same_node(
        &mut self,
        board: &Board,
        window: Window,
        depth: i32,
        is_cut_node: bool,
    ) -> Score {
        let reduction = mem::take(&mut self.frame_mut(1).reduction);
        let score = self.search::<NonPvNode>(board, window, depth, is_cut_node);
        self.frame_mut(1).reduction = reduction;
        score
    }

    #[inline(never)]
    pub(super) fn search_node<N: NodeType>(
        &mut self,
        board: &Board,
        window: Window,
        depth: i32,
        is_cut_node: bool,
        excluded: Option<Move>,
    ) -> Score {
        run_node(
            #[inline(always)]
            move || {
                let node = Node { is_cut_node, excluded, ..self.node::<N>(board, window, depth) };
                self.announced(
                    node,
                    #[inline(always)]
                    |tree, node| tree.visit::<N>(node),
                )
            },
        )
    }

    #[inline(always)]
    fn visit<N: NodeType>(&mut self, node: &mut Node<'_>) -> Flow<Score> {
        self.enter::<N>(node)?;
        self.probe_tt::<N>(node)?;
        self.probe_tablebase::<N>(node)?;
        self.assess(node);
        self.prune_node::<N>(node)?;
        let mut best = BestSoFar::new(node.window, -Score::INFINITY);
        self.search_moves::<N>(node, &mut best)?;
        self.temper_fail_high::<N>(node, &mut best);
        // If this node failed low, the move that led here was good. So if the parent has been on the principal
        // variation, treat this position as having been on it too.
        node.was_pv |= best.best_move.is_none() && self.frame(1).was_pv && node.depth > 3;
        self.learn(node, &best);
        self.store::<N>(node, &best);
        Continue(best.score)
    }

    /// Ends a node that needs no search: a draw, a node at the ply limit, or a line too long to beat a known mate.
    #[inline(always)]
    pub(super) fn enter<N: NodeType>(&mut self, node: &mut Node<'_>) -> Flow {
        if N::IS_PV {
            self.variations.clear(self.ply);
            self.selective_depth = self.selective_depth.max(self.ply);
        }
        if N::IS_ROOT {
            return Continue(());
        }
        let draw = self.draw_score(node);
        if self.is_draw(node.board) {
            return Break(draw);
        }
        if self.ply >= MAX_PLY || (node.depth <= 0 && !self.uses(Heuristics::QUIESCENCE)) {
            return Break(self.leaf_score(node));
        }
        // Upcoming repetition: the mover can force a draw, so cut off if a draw reaches beta. If the draw is inside a
        // PV node's window, the node is searched instead, so that the principal variation is complete.
        if node.window.beta <= draw
            && self.uses(Heuristics::UPCOMING_REPETITION)
            && self.can_repeat(node.board)
        {
            return Break(draw);
        }
        // Mate distance pruning: the best possible result here is to mate on the next move, and the worst is to be
        // mated now. If the window lies outside that range, a shorter mate is already known. This loses nothing.
        let window = &mut node.window;
        window.alpha = window.alpha.max(Score::mated_in(self.ply));
        window.beta = window.beta.min(Score::mate_in(self.ply + 1));
        if window.alpha >= window.beta { Break(window.alpha) } else { Continue(()) }
    }

    /// Abandons the node if the search was stopped while finding `score`, which is then meaningless.
    #[inline]
    pub(super) fn unless_stopped(&self, score: Score) -> Flow<Score> {
        if self.stopped { Break(Score::DRAW) } else { Continue(score) }
    }
}
