//! The outline of a node: principal variation search (PVS).

use std::ops::ControlFlow::{self, Break, Continue};

use tabia_board::{Board, Move};
use tabia_eval::{Evaluator, Score};

use super::Tree;
use crate::frame::MAX_PLY;
use crate::node::{BestSoFar, Node, Window};
use crate::{Heuristics, Policy};

/// A step of a node either ends it with a score or lets it go on.
pub(super) type Flow<T = ()> = ControlFlow<Score, T>;

/// What a node is to the principal variation. Each type gets its own compiled code.
pub(super) trait NodeType {
    /// Whether it may be on the principal variation, and so has an open window.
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

/// Runs a node with the processor's best instructions. A debug build compiles it only once, for any processor, as a
/// second copy of the search for each evaluator and policy would double the wait.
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

    /// The value of `board` for its mover, or a bound on it if that is outside the window.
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
        // A good move in an important position leads to another.
        node.was_pv |= best.best_move.is_none() && self.frame(1).was_pv && node.depth > 3;
        self.learn(node, &best);
        self.store::<N>(node, &best);
        Continue(best.score)
    }

    /// Ends a node that the rules, or the limit on plies, leave nothing to search in.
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
        // A PV node whose window holds the draw is searched, so that its line is whole.
        if node.window.beta <= draw
            && self.uses(Heuristics::UPCOMING_REPETITION)
            && self.can_repeat(node.board)
        {
            return Break(draw);
        }
        // Mate distance pruning: no line from here can beat a mate that is nearer to the root.
        let window = &mut node.window;
        window.alpha = window.alpha.max(Score::mated_in(self.ply));
        window.beta = window.beta.min(Score::mate_in(self.ply + 1));
        if window.alpha >= window.beta { Break(window.alpha) } else { Continue(()) }
    }

    /// Gives up the node if the last search was cut short, since its score then means nothing.
    #[inline]
    pub(super) fn unless_stopped(&self, score: Score) -> Flow<Score> {
        if self.stopped { Break(Score::DRAW) } else { Continue(score) }
    }
}
