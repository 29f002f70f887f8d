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

/// Reductions are summed in fractions of a ply: this many make one.
pub const ONE_PLY: i32 = 1024;

/// Amends the decisions of the search. Every hook is optional, and by default returns the stock decision.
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
/// Each thread has a policy of its own, which starts as a clone of the first thread's and keeps its state from
/// search to search. Whatever the hooks return, the search ends, gives a legal line, and claims no false mate.
#[allow(unused_variables, reason = "the defaults name what a hook sees")]
pub trait Policy {
    /// Hears that a search begins, on each thread. Age a history or reset a count here.
    fn begin_search(&mut self, root: &RootView<'_>) {}

    /// Hears that an iteration begins, on each thread.
    fn begin_iteration(&mut self, root: &RootView<'_>) {}

    /// The window in which an iteration first searches the root. The stock one is [full](Aspiration::full) in the first
    /// iterations and around a mate. A window whose alpha is not below its beta counts as the stock one.
    fn aspiration_window(&mut self, root: &RootView<'_>, stock: Aspiration) -> Aspiration {
        stock
    }

    /// The next window, after the score has fallen outside one.
    fn widen_window(&mut self, root: &RootView<'_>, failed: &FailedWindow, stock: Aspiration) -> Aspiration {
        stock
    }

    /// The soft limit: no iteration begins once the search has taken this long. It is asked of the first thread after
    /// each iteration, if the limits have a clock. The hard limit, which keeps the clock from running out, still holds.
    #[doc(alias("time management", "soft limit"))]
    fn time_to_spend(&mut self, root: &RootView<'_>, stock: Duration) -> Duration {
        stock
    }

    /// Hears that a node is entered, before anything is known of it but its window and depth. Keep state for each ply
    /// in a [`PerPly`].
    ///
    /// A position may be entered again at the same ply before it is left: by razoring, by the verification of a null
    /// move, or with a move [excluded](NodeView::excluded_move).
    #[inline]
    fn enter(&mut self, node: &NodeView<'_>) {}

    /// Hears that a node is left, however it ended, once for each `enter`. There is no score if the search has to stop.
    /// The node's alpha is the one that it began with.
    #[inline]
    fn leave(&mut self, node: &NodeView<'_>, score: Option<Score>) {}

    /// What a draw is worth to the node's mover: by repetition, fifty moves, stalemate, insufficient material or a
    /// tablebase. For contempt, give the [root's side](NodeView::is_root_side) less than 0 and the other as much more.
    /// It is also asked at nodes that are not drawn, to see whether a repetition would be good enough. And it is asked
    /// at the root as a search begins: searches whose answers for White differ there share no entries in the table.
    #[doc(alias = "contempt")]
    #[inline]
    fn draw_score(&mut self, node: &NodeView<'_>, stock: Score) -> Score {
        stock
    }

    /// Scores a move for ordering, highest first. Captures and promotions are ranked among themselves, and
    /// so are quiet moves. The TT move and the killer move have their own turns, whatever their scores.
    ///
    /// Stock scores lie within about ±30,000, and the result is clamped to ±65,535. A quiet move's is half its history
    /// and its bonuses: [`NodeView::view_move`] shows the parts of the history.
    #[inline]
    fn order(&mut self, node: &NodeView<'_>, mv: Move, stock: i32) -> i32 {
        stock
    }

    /// Whether to return the transposition table's score without a search. It is asked off the principal
    /// variation, when the entry's bound is outside the window. The static score is not known yet.
    #[inline]
    fn tt_cutoff(&mut self, node: &NodeView<'_>, entry: TtEntry, stock: bool) -> bool {
        stock
    }

    /// Amends the static score, which the stock correction history has already had. It is not asked in check.
    ///
    /// In quiescence `stock` may be only a bound from a lazy evaluation, and the hook may then be asked again
    /// with the exact score. So a higher `stock` should not give a lower result.
    #[inline]
    fn correct(&mut self, node: &NodeView<'_>, stock: Score) -> Score {
        stock
    }

    /// Whether the node counts as improving, which most stock rules ask. It is not asked in check or in quiescence.
    #[inline]
    fn is_improving(&mut self, node: &NodeView<'_>, stock: bool) -> bool {
        stock
    }

    /// A margin of a stock rule, asked where the rule's other conditions hold. Match on the one that you change, and
    /// return `stock` for the rest. The answer is held within ±2^20.
    #[inline]
    fn margin(&mut self, node: &NodeView<'_>, margin: Margin, stock: i32) -> i32 {
        stock
    }

    /// Like [`margin`](Self::margin), for the stock rules that skip one move of the main search.
    #[inline]
    fn move_margin(&mut self, node: &NodeView<'_>, mv: &MoveView<'_>, margin: MoveMargin, stock: i32) -> i32 {
        stock
    }

    /// May end a node before its moves with a score, ahead of the stock rules: reverse futility pruning (RFP),
    /// razoring, null move pruning (NMP) and ProbCut. It is asked at every node of the main search, on the
    /// principal variation and in check too, but for the root and the test of a singular move.
    ///
    /// `search` runs shallower searches and switches stock rules off. Those searches call the hooks, so this
    /// one has no `self`: [`Pruning::policy`] lends it. A mate score is clamped, as it would be no proof.
    #[inline]
    fn prune_node(node: &NodeView<'_>, search: &mut Pruning<'_, Self>) -> Option<Score> {
        None
    }

    /// The score with which a rule ends the node, or none to search on. `rule` is the flag of reverse futility pruning,
    /// razoring, the null move or ProbCut; that of singular extensions for a multi-cut; and empty for a policy's own
    /// [`prune_node`](Self::prune_node). A changed score is never taken for a mate.
    #[inline]
    fn node_cutoff(&mut self, node: &NodeView<'_>, rule: Heuristics, stock: Option<Score>) -> Option<Score> {
        stock
    }

    /// Whether to leave a move out, as late move pruning (LMP), futility pruning and SEE pruning do. It is not
    /// asked at the root, nor until some move of the node has escaped mate.
    #[inline]
    fn skip(&mut self, node: &NodeView<'_>, mv: &MoveView<'_>, stock: Skip) -> Skip {
        stock
    }

    /// Like [`skip`](Self::skip), in quiescence. Most captures that lose material never get this far, unless
    /// [`QUIESCENCE_PRUNING`](crate::Heuristics::QUIESCENCE_PRUNING) is off. In check it is asked once a move has escaped mate.
    ///
    /// The static score may be only an upper bound here, from a lazy evaluation. Skipping does not raise the node's score.
    #[inline]
    fn skip_in_quiescence(&mut self, node: &NodeView<'_>, mv: &MoveView<'_>, stock: Skip) -> Skip {
        stock
    }

    /// The plies to add to a move's depth, which may be fewer than none. Every search of the move gets them, the reduced
    /// one too: [`research_depth`](Self::research_depth) changes only the second. What is asked for beyond `stock` takes
    /// no line past twice the iteration's depth.
    #[inline]
    fn extend(&mut self, node: &NodeView<'_>, mv: &MoveView<'_>, stock: i32) -> i32 {
        stock
    }

    /// The late move reduction (LMR) of a move's first search, in which [`ONE_PLY`] is a ply. It is asked for
    /// each move but the first, from depth 2 up. The result is rounded towards zero, and leaves a ply to search.
    /// It may be negative, as `stock` often is, but counts as no less than [`least_reduction`](Self::least_reduction).
    ///
    /// For a formula of your own, ignore `stock`. With the stock rule switched off it is still asked, and `stock` is 0.
    #[inline]
    fn reduce(&mut self, node: &NodeView<'_>, mv: &MoveView<'_>, stock: i32) -> i32 {
        stock
    }

    /// The lowest that a reduction can be, in whole plies, which by stock is 0. At -1, a move whose reduction is
    /// `-ONE_PLY` or less is searched a ply deeper. That takes no line past twice the iteration's depth.
    #[doc(alias = "negative reduction")]
    #[inline]
    fn least_reduction(&mut self, node: &NodeView<'_>, mv: &MoveView<'_>, stock: i32) -> i32 {
        stock
    }

    /// The depth at which to search a reduced move again, now that it has beaten alpha with `score`. `best_score` is the
    /// best of the moves before it. There is no second search unless the result is above the reduced depth.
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

    /// Hears a move's score in the main search, before it can raise the node's alpha.
    #[inline]
    fn after_move(&mut self, node: &NodeView<'_>, mv: &MoveView<'_>, score: Score) {}

    /// What a node below the root returns when its moves, or standing pat, have reached beta with `score`. The stock
    /// answer is drawn towards beta. It is not asked about a mate, and counts as no less than beta.
    #[inline]
    fn fail_high_score(&mut self, node: &NodeView<'_>, score: Score, stock: Score) -> Score {
        stock
    }

    /// What the stock histories add for a move, which is negative for a punishment. The stock amounts are about 300 for
    /// each ply of depth, up to 2,400, and 0 changes nothing.
    #[inline]
    fn history_bonus(&mut self, node: &NodeView<'_>, update: HistoryUpdate, stock: i32) -> i32 {
        stock
    }

    /// What the stock correction history adds for a node that is not in check: positive if its static score was too
    /// low. `stock` is within ±4,096, and is 0 where the result teaches nothing, as when the best move captures.
    #[inline]
    fn correction_bonus(&mut self, node: &NodeView<'_>, result: &NodeResult<'_>, stock: i32) -> i32 {
        stock
    }

    /// What to store in the transposition table as a node's result, or none to store nothing. A mate whose score or
    /// bound is changed is no proof any more, and is stored as the largest static score.
    #[inline]
    fn tt_store(&mut self, node: &NodeView<'_>, stock: Option<TtResult>) -> Option<TtResult> {
        stock
    }

    /// Whether a new entry takes the place of an old one of the same position. By stock it does, unless it is not exact
    /// and the old one is of this search and four plies deeper.
    #[inline]
    fn tt_overwrite(&mut self, old: TtSlot, new: TtSlot, stock: bool) -> bool {
        stock
    }

    /// What the entry of another position is worth. A new entry can go in four places, and the one that is worth least
    /// gives way. The stock worth is the depth, less 4 for each search since.
    #[doc(alias = "replacement scheme")]
    #[inline]
    fn tt_worth(&mut self, slot: TtSlot, stock: i32) -> i32 {
        stock
    }

    /// Hears how a node of the main search ended, if it searched its moves. Update histories here.
    #[inline]
    fn learn(&mut self, node: &NodeView<'_>, result: &NodeResult<'_>) {}

    /// Forgets what it has learnt, as the searcher is [cleared](crate::Searcher::clear).
    fn new_game(&mut self) {}

    /// Its numbers, as [`tunables!`](crate::tunables) declares them. Each is a line of `spsa`, and a hidden UCI
    /// option that `uci all` lists.
    fn tunables(&mut self) -> Vec<TunableMut<'_>> {
        Vec::new()
    }

    /// Its switches by name, each of which is a hidden UCI option. A [`Switch`] has one.
    fn switches(&mut self) -> Vec<(&'static str, &mut bool)> {
        Vec::new()
    }
}

/// The policy that leaves every decision to the stock search.
#[derive(Clone, Copy, Debug, Default)]
pub struct StandardPolicy;

impl Policy for StandardPolicy {}
