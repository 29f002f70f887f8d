//! Policies: hooks that put a search idea of your own into Tabia's search.
//!
//! The steps of a node are fixed. At each step, a hook of your [`Policy`] is given the decision of the built-in search,
//! which is called the *stock* decision, and returns the decision to use. The policy is compiled into the search, so a
//! hook that you do not write costs nothing.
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

mod combined;
mod history_table;
mod history_update;
mod margin;
mod per_ply;
mod pruning;
mod root_view;
mod skip;
mod table_entries;
mod view;

use std::time::Duration;

use tabia_board::Move;
use tabia_eval::{Score, TunableMut};

use crate::Heuristics;

pub use combined::Switch;
pub use history_table::{HistoryKey, HistoryTable};
pub use history_update::HistoryUpdate;
pub(crate) use margin::WIDEST;
pub use margin::{Margin, MoveMargin};
pub use per_ply::PerPly;
pub use pruning::Pruning;
pub(crate) use pruning::Subtree;
pub use root_view::{Aspiration, FailedWindow, RootView};
pub use skip::Skip;
pub(crate) use table_entries::{ReplacementBy, score_bound};
pub use table_entries::{TtResult, TtSlot};
pub use view::{MoveView, NodeResult, NodeView};

pub use crate::frame::PlayedMove;
pub use crate::node::TtEntry;

/// One ply, in the units that reductions use, so that a reduction can be a fraction of a ply.
pub const ONE_PLY: i32 = 1024;

/// Changes the decisions of the search. Every hook is optional. A hook that makes a decision is given the built-in
/// search's answer as `stock`, and by default returns it.
///
/// | Step | Hooks, in the order that they are called |
/// |---|---|
/// | At the root | [`begin_search`](Self::begin_search), [`begin_iteration`](Self::begin_iteration), [`aspiration_window`](Self::aspiration_window), [`widen_window`](Self::widen_window), [`time_to_spend`](Self::time_to_spend) |
/// | Before a node's moves | [`enter`](Self::enter), [`draw_score`](Self::draw_score), [`tt_cutoff`](Self::tt_cutoff), [`correct`](Self::correct), [`is_improving`](Self::is_improving), [`prune_node`](Self::prune_node), [`margin`](Self::margin), [`node_cutoff`](Self::node_cutoff) |
/// | For each move | [`order`](Self::order), [`move_margin`](Self::move_margin), [`skip`](Self::skip), [`extend`](Self::extend), [`reduce`](Self::reduce), [`least_reduction`](Self::least_reduction), [`research_depth`](Self::research_depth), [`after_move`](Self::after_move) |
/// | After its moves | [`fail_high_score`](Self::fail_high_score), [`history_bonus`](Self::history_bonus), [`correction_bonus`](Self::correction_bonus), [`learn`](Self::learn), [`tt_store`](Self::tt_store), [`tt_overwrite`](Self::tt_overwrite), [`tt_worth`](Self::tt_worth), [`leave`](Self::leave) |
/// | In quiescence | `enter`, `draw_score`, `tt_cutoff`, `correct`, `order`, `margin`, [`skip_in_quiescence`](Self::skip_in_quiescence), `fail_high_score`, the three that store, `leave` |
///
/// A tuple of up to eight policies is a policy, with the tunables of all. A [`Switch`] turns one of them off.
///
/// Each thread has its own policy, which starts as a clone of the first thread's and keeps its state from search to
/// search. Whatever the hooks return, the search terminates, gives a legal line, and reports no false mate.
#[allow(unused_variables, reason = "the defaults name what a hook sees")]
pub trait Policy {
    /// Called on each thread when a search begins. Age a history or reset a counter here.
    fn begin_search(&mut self, root: &RootView<'_>) {}

    /// Called on each thread when an iteration begins.
    fn begin_iteration(&mut self, root: &RootView<'_>) {}

    /// The window in which an iteration first searches the root. The stock window is [full](Aspiration::full) in the
    /// first iterations and when the score is a mate. If your window's alpha is not below its beta, the stock window is
    /// used.
    fn aspiration_window(&mut self, root: &RootView<'_>, stock: Aspiration) -> Aspiration {
        stock
    }

    /// The window to try next, after the root's score has fallen outside the last one.
    fn widen_window(&mut self, root: &RootView<'_>, failed: &FailedWindow, stock: Aspiration) -> Aspiration {
        stock
    }

    /// The soft time limit: no new iteration begins once the search has taken this long. Called on the first thread
    /// after each iteration, if the limits include a clock. The hard limit, which keeps the clock from running out,
    /// still applies.
    #[doc(alias("time management", "soft limit"))]
    fn time_to_spend(&mut self, root: &RootView<'_>, stock: Duration) -> Duration {
        stock
    }

    /// Called when a node is entered, before anything but its window and depth is known. Keep state for each ply in a
    /// [`PerPly`].
    ///
    /// A position may be entered again at the same ply before it is left: by razoring, by the verification of a null
    /// move, or with a move [excluded](NodeView::excluded_move).
    #[inline]
    fn enter(&mut self, node: &NodeView<'_>) {}

    /// Called when a node is left, however it ended, once for each call of `enter`. `score` is `None` if the search has
    /// to stop. The node's alpha is the one that it began with.
    #[inline]
    fn leave(&mut self, node: &NodeView<'_>, score: Option<Score>) {}

    /// The score of a draw for the side to move, whether by repetition, fifty moves, stalemate, insufficient material
    /// or a tablebase. For contempt, return a negative score for the [root's side](NodeView::is_root_side) and the
    /// opposite score for the other side.
    ///
    /// The hook is also called at nodes that are not drawn, to see whether a repetition would cause a cutoff, and at
    /// the root when a search begins. Two searches that value a draw differently for White at the root share no entries
    /// in the transposition table.
    #[doc(alias = "contempt")]
    #[inline]
    fn draw_score(&mut self, node: &NodeView<'_>, stock: Score) -> Score {
        stock
    }

    /// Scores a move for ordering, highest first. Captures and promotions are ranked among themselves, and so are quiet
    /// moves. The transposition table (TT) move and the killer move have fixed places in the order, whatever their
    /// scores.
    ///
    /// Stock scores lie within about ±30,000, and the result is clamped to ±65,535. A quiet move's stock score is half
    /// the sum of its history and its bonuses for checks and threats. [`NodeView::view_move`] shows the parts of the
    /// history.
    #[inline]
    fn order(&mut self, node: &NodeView<'_>, mv: Move, stock: i32) -> i32 {
        stock
    }

    /// Whether to return the transposition table's score without a search. Called at non-PV nodes, when the entry's
    /// bound is outside the window. The static score is not known yet.
    #[inline]
    fn tt_cutoff(&mut self, node: &NodeView<'_>, entry: TtEntry, stock: bool) -> bool {
        stock
    }

    /// Changes the static score, after the stock correction history has been applied. Not called in check.
    ///
    /// In quiescence `stock` may be only a bound from a lazy evaluation, and the hook may then be called again with the
    /// exact score. So a higher `stock` should not give a lower result.
    #[inline]
    fn correct(&mut self, node: &NodeView<'_>, stock: Score) -> Score {
        stock
    }

    /// Whether the node counts as improving, which makes several stock rules prune and reduce differently. The stock
    /// answer is whether the static score is higher than on the mover's last turn. Not called in check or in
    /// quiescence.
    #[inline]
    fn is_improving(&mut self, node: &NodeView<'_>, stock: bool) -> bool {
        stock
    }

    /// The margin that a stock rule uses. Called when the rule's other conditions hold. Match on the margin that you
    /// want to change, and return `stock` for the rest. The result is clamped to ±2^20.
    #[inline]
    fn margin(&mut self, node: &NodeView<'_>, margin: Margin, stock: i32) -> i32 {
        stock
    }

    /// Like [`margin`](Self::margin), for the stock rules that skip one move of the main search.
    #[inline]
    fn move_margin(&mut self, node: &NodeView<'_>, mv: &MoveView<'_>, margin: MoveMargin, stock: i32) -> i32 {
        stock
    }

    /// Return a score to end the node before its moves are searched. This runs ahead of the stock rules: reverse
    /// futility pruning (RFP), razoring, null move pruning (NMP) and ProbCut. Called at every node of the main search,
    /// including PV nodes and nodes in check, except at the root and in a singular extension's test.
    ///
    /// Use `search` to run shallower searches and to switch stock rules off. Those searches call the policy's other
    /// hooks, so this hook cannot take `self`: get the policy from [`Pruning::policy`]. A mate score is clamped to a
    /// static score, because the search has not proved it.
    #[inline]
    fn prune_node(node: &NodeView<'_>, search: &mut Pruning<'_, Self>) -> Option<Score> {
        None
    }

    /// Called when a rule is about to end the node. Return the score to end it with, or `None` to go on searching.
    /// `rule` is the flag of reverse futility pruning, razoring, null move pruning or ProbCut. For a multi-cut it is
    /// the flag of singular extensions, and for a policy's own [`prune_node`](Self::prune_node) it is empty. A score
    /// that you change is clamped, so it never counts as a mate.
    #[inline]
    fn node_cutoff(&mut self, node: &NodeView<'_>, rule: Heuristics, stock: Option<Score>) -> Option<Score> {
        stock
    }

    /// Whether to skip a move, as late move pruning (LMP), futility pruning and SEE pruning do. Not called at the root,
    /// nor until some move of the node is known to avoid being mated.
    #[inline]
    fn skip(&mut self, node: &NodeView<'_>, mv: &MoveView<'_>, stock: Skip) -> Skip {
        stock
    }

    /// Like [`skip`](Self::skip), in quiescence. Most captures that lose material are dropped before this hook sees
    /// them, unless [`QUIESCENCE_PRUNING`](crate::Heuristics::QUIESCENCE_PRUNING) is off. In check, it is called only
    /// once some move is known to avoid being mated.
    ///
    /// The static score may be only an upper bound here, from a lazy evaluation. Skipping a move does not raise the
    /// node's score.
    #[inline]
    fn skip_in_quiescence(&mut self, node: &NodeView<'_>, mv: &MoveView<'_>, stock: Skip) -> Skip {
        stock
    }

    /// The plies to add to a move's depth, which may be negative. They apply to every search of the move, including the
    /// reduced one. To change only the search that follows a reduced one, use [`research_depth`](Self::research_depth).
    /// An extension beyond `stock` is clamped, so that it takes no line past twice the iteration's depth.
    #[inline]
    fn extend(&mut self, node: &NodeView<'_>, mv: &MoveView<'_>, stock: i32) -> i32 {
        stock
    }

    /// The late move reduction (LMR) of a move's first search, in units where [`ONE_PLY`] is one ply. Called for every
    /// move but the first, from depth 2 up. The result is rounded towards zero to whole plies, and always leaves at
    /// least one ply to search, or two at a PV node. It may be negative, as `stock` often is, but is raised to at least
    /// [`least_reduction`](Self::least_reduction).
    ///
    /// To use a formula of your own, ignore `stock`. If the stock rule is switched off, the hook is still called, and
    /// `stock` is 0.
    #[inline]
    fn reduce(&mut self, node: &NodeView<'_>, mv: &MoveView<'_>, stock: i32) -> i32 {
        stock
    }

    /// The smallest reduction allowed, in whole plies. The stock value is 0. If you return -1, a move whose reduction
    /// is `-ONE_PLY` or less is searched a ply deeper, until its line is twice the iteration's depth.
    #[doc(alias = "negative reduction")]
    #[inline]
    fn least_reduction(&mut self, node: &NodeView<'_>, mv: &MoveView<'_>, stock: i32) -> i32 {
        stock
    }

    /// The depth at which to search a reduced move again, now that it has beaten alpha with `score`. `best_score` is
    /// the best score of the moves before it. The move is searched again only if the result is greater than the reduced
    /// depth.
    #[doc(alias("do deeper", "do shallower"))]
    #[inline]
    fn research_depth(
        &mut self,
        node: &NodeView<'_>,
        mv: &MoveView<'_>,
        score: Score,
        best_score: Score,
        stock: i32,
    ) -> i32 {
        stock
    }

    /// Called with each move's score in the main search, before that score can raise the node's alpha.
    #[inline]
    fn after_move(&mut self, node: &NodeView<'_>, mv: &MoveView<'_>, score: Score) {}

    /// The score that a node below the root returns when a move, or standing pat, has reached beta with `score`. The
    /// stock answer lies between `score` and beta. Not called for mate scores. A result below beta is raised to beta.
    #[inline]
    fn fail_high_score(&mut self, node: &NodeView<'_>, score: Score, stock: Score) -> Score {
        stock
    }

    /// The amount that the stock histories add for a move, which is negative for a penalty. The stock amounts are about
    /// 400 for each ply of depth, and at most about 4,400. Return 0 to leave the histories unchanged.
    #[inline]
    fn history_bonus(&mut self, node: &NodeView<'_>, update: HistoryUpdate, stock: i32) -> i32 {
        stock
    }

    /// The amount that the stock correction history adds for a node that is not in check. It is positive if the static
    /// score was too low. `stock` is within ±4,096, and is 0 if the result says nothing about the static score, as when
    /// the best move is a capture.
    #[inline]
    fn correction_bonus(&mut self, node: &NodeView<'_>, result: &NodeResult<'_>, stock: i32) -> i32 {
        stock
    }

    /// The result to store in the transposition table for a node, or `None` to store nothing. If you change the score
    /// or the bound of a mate, it is no longer proven, and is stored as the largest static score.
    #[inline]
    fn tt_store(&mut self, node: &NodeView<'_>, stock: Option<TtResult>) -> Option<TtResult> {
        stock
    }

    /// Whether a new entry replaces an old entry for the same position. The stock answer is yes, unless the new score
    /// is only a bound and the old entry is from this search and at least four plies deeper.
    #[inline]
    fn tt_overwrite(&mut self, old: TtSlot, new: TtSlot, stock: bool) -> bool {
        stock
    }

    /// How valuable another position's entry is, when a new entry needs a slot. A new entry has four possible slots,
    /// and replaces the least valuable entry in them. The stock value is the entry's depth, less 4 for each search
    /// since it was stored.
    #[doc(alias = "replacement scheme")]
    #[inline]
    fn tt_worth(&mut self, slot: TtSlot, stock: i32) -> i32 {
        stock
    }

    /// Called with the result of a node of the main search, if the node searched its moves. Update your histories here.
    #[inline]
    fn learn(&mut self, node: &NodeView<'_>, result: &NodeResult<'_>) {}

    /// Called when the searcher is [cleared](crate::Searcher::clear). Forget what the policy has learnt here.
    fn new_game(&mut self) {}

    /// The policy's tunable parameters, as [`tunables!`](crate::tunables) declares them. In an engine, each gets a line
    /// in the output of `spsa`, and a hidden UCI option that `uci all` lists.
    fn tunables(&mut self) -> Vec<TunableMut<'_>> {
        Vec::new()
    }

    /// The policy's on/off switches, by name. In an engine, each is a hidden UCI option. A [`Switch`] provides one.
    fn switches(&mut self) -> Vec<(&'static str, &mut bool)> {
        Vec::new()
    }
}

/// The policy that leaves every decision to the stock search.
#[derive(Clone, Copy, Debug, Default)]
pub struct StandardPolicy;

impl Policy for StandardPolicy {}
