//! A search idea of your own, inside our search.
//!
//! The outline of a node stays ours. At each step a [`Policy`] is told what the stock search has decided, and
//! returns its own decision. It is compiled in, so a hook that you do not write costs nothing.
//!
//! ```
//! use tabia_board::Board;
//! use tabia_search::policy::{MoveView, NodeView, Policy};
//! use tabia_search::{Limits, Searcher};
//!
//! /// Searches recaptures a ply deeper on the principal variation.
//! struct Recaptures;
//!
//! impl Policy for Recaptures {
//!     fn extend(&mut self, node: &NodeView<'_>, mv: &MoveView<'_>, stock: i32) -> i32 {
//!         let is_recapture =
//!             node.previous(1).is_some_and(|last| last.captured.is_some() && last.mv.to() == mv.mv().to());
//!         if node.is_pv() && is_recapture { stock.max(1) } else { stock }
//!     }
//! }
//!
//! let mut searcher = Searcher::default().with_policy(Recaptures);
//! assert!(searcher.search(Board::start(), &Limits::new().depth(5)).best_move().is_some());
//! ```

mod history_table;
mod pruning;
mod view;

use tabia_board::Move;
use tabia_eval::{Score, TunableMut};

pub use history_table::{HistoryKey, HistoryTable};
pub use pruning::Pruning;
pub(crate) use pruning::Subtree;
pub use view::{MoveView, NodeResult, NodeView, PlayedMove};

pub use crate::node::TtEntry;

/// Reductions are summed in fractions of a ply: this many make one.
pub const ONE_PLY: i32 = 1024;

/// Amends the decisions of the search. Every hook is optional, and by default returns the stock decision.
///
/// | Step | Hooks, in the order that a node calls them |
/// |---|---|
/// | Before its moves | [`tt_cutoff`](Self::tt_cutoff), [`correct`](Self::correct), [`prune_node`](Self::prune_node) |
/// | For each move | [`order`](Self::order), [`skip`](Self::skip), [`extend`](Self::extend), [`reduce`](Self::reduce) |
/// | After its moves | [`learn`](Self::learn) |
/// | In quiescence | `tt_cutoff`, `correct`, `order`, [`skip_in_quiescence`](Self::skip_in_quiescence) |
///
/// Each thread has a policy of its own, which starts as a clone of the first thread's and keeps its state from
/// search to search. Whatever the hooks return, the search ends, gives a legal line, and claims no false mate.
#[allow(unused_variables, reason = "the defaults name what a hook sees")]
pub trait Policy {
    /// Whether this is [`StandardPolicy`], for which the search keeps nothing that only a hook would read.
    #[doc(hidden)]
    const IS_STANDARD: bool = false;

    /// Scores a move for ordering, highest first. Captures and promotions are ranked among themselves, and
    /// so are quiet moves. The TT move and the killer move have their own turns, whatever their scores.
    ///
    /// Stock scores lie within about ±30,000, and the result is clamped to ±65,535.
    #[inline(always)]
    fn order(&mut self, node: &NodeView<'_>, mv: Move, stock: i32) -> i32 {
        stock
    }

    /// Whether to return the transposition table's score without a search. It is asked off the principal
    /// variation, when the entry's bound is outside the window. The static score is not known yet.
    #[inline(always)]
    fn tt_cutoff(&mut self, node: &NodeView<'_>, entry: TtEntry, stock: bool) -> bool {
        stock
    }

    /// Amends the static score, which the stock correction history has already had. It is not asked in check.
    ///
    /// In quiescence `stock` may be only a bound from a lazy evaluation, and the hook may then be asked again
    /// with the exact score. So a higher `stock` should not give a lower result.
    #[inline(always)]
    fn correct(&mut self, node: &NodeView<'_>, stock: Score) -> Score {
        stock
    }

    /// May end a node before its moves with a score, ahead of the stock rules: reverse futility pruning (RFP),
    /// razoring, null move pruning (NMP) and ProbCut. It is asked at every node of the main search, on the
    /// principal variation and in check too, but for the root and the test of a singular move.
    ///
    /// `search` runs shallower searches and switches stock rules off. Those searches call the hooks, so this
    /// one has no `self`: [`Pruning::policy`] lends it. A mate score is clamped, as it would be no proof.
    #[inline(always)]
    fn prune_node(node: &NodeView<'_>, search: &mut Pruning<'_, Self>) -> Option<Score> {
        None
    }

    /// Whether to leave a move out, as late move pruning (LMP), futility pruning and SEE pruning do. It is not
    /// asked at the root, nor until some move of the node has escaped mate.
    #[inline(always)]
    fn skip(&mut self, node: &NodeView<'_>, mv: &MoveView<'_>, stock: Skip) -> Skip {
        stock
    }

    /// Like [`skip`](Self::skip), in quiescence. Captures that lose material never get this far, unless
    /// [`QUIESCENCE_PRUNING`](crate::Heuristics::QUIESCENCE_PRUNING) is off.
    #[inline(always)]
    fn skip_in_quiescence(&mut self, node: &NodeView<'_>, mv: &MoveView<'_>, stock: Skip) -> Skip {
        stock
    }

    /// The plies to add to a move's depth, which may be fewer than none. What is asked for beyond `stock` takes
    /// no line past twice the iteration's depth.
    #[inline(always)]
    fn extend(&mut self, node: &NodeView<'_>, mv: &MoveView<'_>, stock: i32) -> i32 {
        stock
    }

    /// The late move reduction (LMR) of a move's first search, in which [`ONE_PLY`] is a ply. It is asked for
    /// each move but the first, from depth 2 up. The result is rounded down, is never an extension, and leaves
    /// a ply to search.
    #[inline(always)]
    fn reduce(&mut self, node: &NodeView<'_>, mv: &MoveView<'_>, stock: i32) -> i32 {
        stock
    }

    /// Hears how a node of the main search ended, if it searched its moves. Update histories here.
    #[inline(always)]
    fn learn(&mut self, node: &NodeView<'_>, result: &NodeResult<'_>) {}

    /// Forgets what it has learnt, as the searcher is [cleared](crate::Searcher::clear).
    fn new_game(&mut self) {}

    /// Its numbers, as [`tunables!`](crate::tunables) declares them. Each is a line of `spsa`, and a hidden UCI
    /// option that `uci all` lists.
    fn tunables(&mut self) -> Vec<TunableMut<'_>> {
        Vec::new()
    }
}

/// The policy that leaves every decision to the stock search.
#[derive(Clone, Copy, Debug, Default)]
pub struct StandardPolicy;

impl Policy for StandardPolicy {
    const IS_STANDARD: bool = true;
}

bitflags::bitflags! {
    /// What to leave out of a node's search. `Skip::empty()` is nothing.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
    pub struct Skip: u8 {
        /// This move.
        const MOVE = 1;
        /// The moves after this one, which are then not even generated: in quiescence all of them, and in the
        /// main search the quiet ones, but for checks to a king in danger.
        const REST = 1 << 1;
    }
}

impl Skip {
    /// These flags if `condition` holds, and else none.
    ///
    /// ```
    /// use tabia_search::policy::Skip;
    ///
    /// let (stock, index) = (Skip::empty(), 2);
    /// assert_eq!(stock | Skip::REST.when(index >= 2), Skip::REST);
    /// ```
    #[inline(always)]
    #[must_use]
    pub const fn when(self, condition: bool) -> Self {
        if condition { self } else { Self::empty() }
    }
}
