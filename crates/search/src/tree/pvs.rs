//! The outline of a node: principal variation search (PVS).

use std::ops::ControlFlow::{self, Break, Continue};
use std::ops::Neg;

use tabia_board::{Board, Move, tuned};
use tabia_eval::{Evaluator, Score};

use super::moves::BestSoFar;
use super::{MAX_PLY, Tree};
use crate::ordering::Context;
use crate::policy::TtEntry;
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

/// The scores that matter: those above `alpha` and below `beta`.
#[derive(Clone, Copy)]
pub(crate) struct Window {
    pub(crate) alpha: Score,
    pub(crate) beta: Score,
}

impl Window {
    pub(crate) fn full() -> Self {
        Self { alpha: -Score::INFINITY, beta: Score::INFINITY }
    }

    /// The null window that asks whether a score is at least `beta`.
    #[inline(always)]
    pub(super) fn below(beta: Score) -> Self {
        Self { alpha: beta - 1, beta }
    }

    /// The null window that asks whether a score is above `alpha`.
    #[inline(always)]
    pub(super) fn above(alpha: Score) -> Self {
        Self { alpha, beta: alpha + 1 }
    }

    /// Whether the question is how soon a near mate comes. Margins in centipawns say nothing about that, and
    /// the tree is small enough to search in full.
    #[inline(always)]
    pub(super) fn seeks_mate(self, ply: usize) -> bool {
        const NEAR: usize = 9;
        self.alpha.max(-self.beta) >= Score::mate_in(ply + NEAR)
    }
}

/// The same window as the opponent sees it.
impl Neg for Window {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        Self { alpha: -self.beta, beta: -self.alpha }
    }
}

/// A position being searched. The steps fill in the later fields.
pub(crate) struct Node<'b> {
    pub(crate) board: &'b Board,
    pub(crate) window: Window,
    pub(crate) depth: i32,
    /// Whether a cutoff is expected here.
    pub(crate) is_cut_node: bool,
    /// A move to leave out, to see how the others do without it.
    pub(crate) excluded: Option<Move>,
    pub(crate) tt_entry: Option<TtEntry>,
    /// The TT move: a legal move to try first.
    pub(crate) tt_move: Option<Move>,
    /// Whether the position is, or has been, on the principal variation.
    pub(crate) was_pv: bool,
    /// The evaluator's exact score, as the table keeps it.
    pub(crate) raw_score: Option<Score>,
    /// That score after corrections; minus infinity in check.
    pub(crate) static_score: Score,
    /// The static score, or the table's score where that says more.
    pub(crate) estimate: Score,
    /// Whether the static score is better than on the mover's last turn.
    pub(crate) improving: bool,
    /// Whether the other king is [in danger](Tree::is_in_danger).
    pub(crate) attacks_king: bool,
    pub(crate) context: Context,
    /// The size of the correction, in centipawns. Where it is large, the static score is less to be trusted.
    pub(crate) doubt: i32,
    /// The stock rules that the policy has switched off here.
    pub(crate) forbidden: Heuristics,
}

impl<'b> Node<'b> {
    #[inline(always)]
    pub(super) fn new(board: &'b Board, window: Window, depth: i32, is_cut_node: bool) -> Self {
        Self {
            board,
            window,
            depth,
            is_cut_node,
            excluded: None,
            tt_entry: None,
            tt_move: None,
            was_pv: false,
            raw_score: None,
            static_score: -Score::INFINITY,
            estimate: -Score::INFINITY,
            improving: false,
            attacks_king: false,
            context: Context::NONE,
            doubt: 0,
            forbidden: Heuristics::empty(),
        }
    }
}

impl<E: Evaluator, P: Policy> Tree<'_, E, P> {
    pub(crate) fn search_root(&mut self, window: Window, depth: i32) -> Score {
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
        let (Break(score) | Continue(score)) = tuned(
            #[inline(always)]
            move || self.visit::<N>(Node { excluded, ..Node::new(board, window, depth, is_cut_node) }),
        );
        score
    }

    #[inline(always)]
    fn visit<N: NodeType>(&mut self, mut node: Node<'_>) -> Flow<Score> {
        self.enter::<N>(&mut node)?;
        self.probe_tt::<N>(&mut node)?;
        self.probe_tablebase::<N>(&node)?;
        self.assess::<N>(&mut node);
        self.prune_node::<N>(&mut node)?;
        let mut best = BestSoFar::new(node.window, -Score::INFINITY);
        self.search_moves::<N>(&mut node, &mut best)?;
        self.temper_fail_high::<N>(&node, &mut best);
        // A good move in an important position leads to another.
        node.was_pv |= best.best_move.is_none() && self.frame(1).was_pv && node.depth > 3;
        self.learn::<N>(&node, &best);
        self.store::<N>(&node, &best);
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
        if self.is_draw(node.board) {
            return Break(Score::DRAW);
        }
        if self.ply >= MAX_PLY || (node.depth <= 0 && !self.uses(Heuristics::QUIESCENCE)) {
            return Break(self.leaf_score::<N>(node.board, node.window));
        }
        // A PV node whose window holds the draw is searched, so that its line is whole.
        if node.window.beta <= Score::DRAW
            && self.uses(Heuristics::UPCOMING_REPETITION)
            && self.can_repeat(node.board)
        {
            return Break(Score::DRAW);
        }
        // Mate distance pruning: no line from here can beat a mate that is nearer to the root.
        let window = &mut node.window;
        window.alpha = window.alpha.max(Score::mated_in(self.ply));
        window.beta = window.beta.min(Score::mate_in(self.ply + 1));
        if window.alpha >= window.beta { Break(window.alpha) } else { Continue(()) }
    }

    /// Gives up the node if the last search was cut short, since its score then means nothing.
    #[inline(always)]
    pub(super) fn unless_stopped(&self, score: Score) -> Flow<Score> {
        if self.stopped { Break(Score::DRAW) } else { Continue(score) }
    }
}
