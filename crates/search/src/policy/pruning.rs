//! The searches that a policy may run before it prunes a node.

use std::fmt;

use tabia_board::{Move, MoveList};
use tabia_eval::Score;

use super::{NodeView, Policy};
use crate::Heuristics;
use crate::node::Node;

/// What [`Policy::prune_node`] can do at its node.
///
/// Each search has a null window: it only tests whether the side to move at this node scores `beta` or more. A result
/// of `beta` or more is a lower bound, and any other is an upper bound. The depth is clamped to less than the node's,
/// and depth 0 is quiescence. A search returns `None` once the whole search has to stop.
///
/// ```
/// use tabia_eval::Score;
/// use tabia_search::policy::{NodeView, Policy, Pruning};
///
/// /// If three of the first six moves cut off in a shallow search, one surely will in a deep one.
/// struct MultiCut;
///
/// impl Policy for MultiCut {
///     fn prune_node(node: &NodeView<'_>, search: &mut Pruning<'_, Self>) -> Option<Score> {
///         if !node.is_cut_node() || node.depth() < 6 {
///             return None;
///         }
///         let mut cutoffs = 0;
///         for mv in search.ordered_moves().into_iter().take(6) {
///             cutoffs += u32::from(search.search_move(mv, node.beta(), node.depth() - 5)? >= node.beta());
///         }
///         (cutoffs >= 3).then_some(node.beta())
///     }
/// }
/// ```
pub struct Pruning<'a, P: ?Sized> {
    pub(crate) tree: &'a mut dyn Subtree<P>,
    pub(crate) node: &'a Node<'a>,
    pub(crate) forbidden: Heuristics,
    pub(crate) depth: i32,
    /// The depth that the node would have, had its move not been reduced.
    pub(crate) unreduced_depth: i32,
}

/// The operations of the search tree that `Pruning` needs, as a trait object that hides the evaluator's type.
pub(crate) trait Subtree<P: ?Sized> {
    fn policy(&mut self) -> &mut P;
    fn ordered_moves(&mut self, node: &Node<'_>) -> MoveList;
    fn search_child(&mut self, node: &Node<'_>, mv: Option<Move>, beta: Score, depth: i32) -> Option<Score>;
    fn search_again(&mut self, node: &Node<'_>, beta: Score, depth: i32) -> Option<Score>;
}

impl<P: ?Sized> Pruning<'_, P> {
    /// This thread's policy.
    #[inline]
    pub fn policy(&mut self) -> &mut P {
        self.tree.policy()
    }

    /// Switches stock rules, such as [`Heuristics::NULL_MOVE`], off for this node and its moves. Any rule that prunes,
    /// extends or reduces can be switched off. The nodes below are not affected.
    ///
    /// ```
    /// use tabia_eval::Score;
    /// use tabia_search::Heuristics;
    /// use tabia_search::policy::{NodeView, Policy, Pruning};
    ///
    /// /// Never passes in an ending, where zugzwang is likely.
    /// struct Careful;
    ///
    /// impl Policy for Careful {
    ///     fn prune_node(node: &NodeView<'_>, search: &mut Pruning<'_, Self>) -> Option<Score> {
    ///         if node.board().occupied().len() <= 8 {
    ///             search.forbid(Heuristics::NULL_MOVE);
    ///         }
    ///         None
    ///     }
    /// }
    /// ```
    #[inline]
    pub fn forbid(&mut self, rules: Heuristics) {
        self.forbidden |= rules;
    }

    /// Takes plies off the node's depth, as an internal iterative reduction (IIR) does. At least one ply remains.
    #[inline]
    pub fn reduce_depth(&mut self, plies: i32) {
        self.depth = (self.depth - plies.max(0)).max(1);
    }

    /// Adds plies to the node's depth, to undo some or all of the [reduction](NodeView::previous_reduction) of the move
    /// that led here. It never adds more than the reduction took.
    #[doc(alias = "hindsight")]
    #[inline]
    pub fn restore_depth(&mut self, plies: i32) {
        self.depth = self.depth.saturating_add(plies).min(self.unreduced_depth).max(self.depth);
    }

    /// The legal moves, in the stock order.
    pub fn ordered_moves(&mut self) -> MoveList {
        self.tree.ordered_moves(self.node)
    }

    /// Makes a move and searches what follows to `depth`. It returns none if the move is illegal.
    pub fn search_move(&mut self, mv: Move, beta: Score, depth: i32) -> Option<Score> {
        self.tree.search_child(self.node, Some(mv), beta, depth)
    }

    /// Passes, and searches what follows to `depth`. It returns none in check.
    pub fn search_null_move(&mut self, beta: Score, depth: i32) -> Option<Score> {
        self.tree.search_child(self.node, None, beta, depth)
    }

    /// Searches this same position to `depth`.
    pub fn search_node(&mut self, beta: Score, depth: i32) -> Option<Score> {
        self.tree.search_again(self.node, beta, depth)
    }

    /// Calls `prune_node` on a policy that is a field of this one. `part` returns that field. A tuple of policies does
    /// this for its members automatically.
    #[inline]
    pub fn delegate<Part: Policy>(
        &mut self,
        node: &NodeView<'_>,
        part: fn(&mut P) -> &mut Part,
    ) -> Option<Score> {
        let tree = &mut Within { tree: self.tree, part };
        let mut inner = Pruning {
            tree,
            node: self.node,
            forbidden: self.forbidden,
            depth: self.depth,
            unreduced_depth: self.unreduced_depth,
        };
        let score = Part::prune_node(node, &mut inner);
        (self.forbidden, self.depth) = (inner.forbidden, inner.depth);
        score
    }
}

/// Wraps the tree so that its `policy` method returns one field of the whole policy.
struct Within<'a, P: ?Sized, Part> {
    tree: &'a mut dyn Subtree<P>,
    part: fn(&mut P) -> &mut Part,
}

impl<P: ?Sized, Part> Subtree<Part> for Within<'_, P, Part> {
    fn policy(&mut self) -> &mut Part {
        (self.part)(self.tree.policy())
    }

    fn ordered_moves(&mut self, node: &Node<'_>) -> MoveList {
        self.tree.ordered_moves(node)
    }

    fn search_child(&mut self, node: &Node<'_>, mv: Option<Move>, beta: Score, depth: i32) -> Option<Score> {
        self.tree.search_child(node, mv, beta, depth)
    }

    fn search_again(&mut self, node: &Node<'_>, beta: Score, depth: i32) -> Option<Score> {
        self.tree.search_again(node, beta, depth)
    }
}

impl<P: ?Sized> fmt::Debug for Pruning<'_, P> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Pruning").field("forbidden", &self.forbidden).finish_non_exhaustive()
    }
}
