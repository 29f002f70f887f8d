//! All the policies of these tests as one type.

use std::time::Duration;

use tabia_board::Move;
use tabia_eval::{Score, TunableMut};
use tabia_search::Heuristics;
use tabia_search::policy::*;

use super::ideas::*;
use super::random::Random;
use super::root_ideas::*;

pub(super) type RandomPair = (Random, Switch<Random>);
pub(super) type Switched = (Switch<SquareRootReductions>, Switch<MultiCut>, Switch<ChildCutoffs>);

/// Makes one type of them all, since each policy's search takes long to compile.
macro_rules! any_policy {
    ($($name:ident),*) => {
        #[derive(Clone)]
        pub(super) enum Any {
            $($name($name),)*
        }

        $(impl From<$name> for Any {
            fn from(policy: $name) -> Self {
                Self::$name(policy)
            }
        })*

        macro_rules! each {
            ($any:expr, $policy:ident => $call:expr) => {
                match $any {
                    $(Any::$name($policy) => $call,)*
                }
            };
        }

        fn prune_any(node: &NodeView<'_>, search: &mut Pruning<'_, Any>) -> Option<Score> {
            match search.policy() {
                $(Any::$name(_) => search.delegate(node, |any| match any {
                    Any::$name(policy) => policy,
                    _ => unreachable!(),
                }),)*
            }
        }
    };
}

any_policy!(
    StandardPolicy,
    Random,
    Countermoves,
    SquareRootReductions,
    RecaptureExtension,
    MaterialCorrection,
    OneMoveInQuiescence,
    NoCutoffNearFiftyMoves,
    MultiCut,
    NoNullMoveInPawnEndings,
    AgeingHistory,
    NarrowThenOpen,
    EasyMove,
    ChildCutoffs,
    Contempt,
    StoreOnlyCutoffs,
    DepthPreferred,
    DeeperChecks,
    Tweak,
    RandomPair,
    Switched
);

macro_rules! forward {
    ($(fn $hook:ident($($argument:ident: $type:ty),*) $(-> $answer:ty)?;)*) => {$(
        #[inline(never)]
        fn $hook(&mut self, $($argument: $type),*) $(-> $answer)? {
            each!(self, policy => policy.$hook($($argument),*))
        }
    )*};
}

impl Policy for Any {
    forward! {
        fn order(node: &NodeView<'_>, mv: Move, stock: i32) -> i32;
        fn tt_cutoff(node: &NodeView<'_>, entry: TtEntry, stock: bool) -> bool;
        fn correct(node: &NodeView<'_>, stock: Score) -> Score;
        fn skip(node: &NodeView<'_>, mv: &MoveView<'_>, stock: Skip) -> Skip;
        fn skip_in_quiescence(node: &NodeView<'_>, mv: &MoveView<'_>, stock: Skip) -> Skip;
        fn extend(node: &NodeView<'_>, mv: &MoveView<'_>, stock: i32) -> i32;
        fn reduce(node: &NodeView<'_>, mv: &MoveView<'_>, stock: i32) -> i32;
        fn learn(node: &NodeView<'_>, result: &NodeResult<'_>);
        fn begin_search(root: &RootView<'_>);
        fn begin_iteration(root: &RootView<'_>);
        fn aspiration_window(root: &RootView<'_>, stock: Aspiration) -> Aspiration;
        fn widen_window(root: &RootView<'_>, failed: &FailedWindow, stock: Aspiration) -> Aspiration;
        fn time_to_spend(root: &RootView<'_>, stock: Duration) -> Duration;
        fn enter(node: &NodeView<'_>);
        fn leave(node: &NodeView<'_>, score: Option<Score>);
        fn draw_score(node: &NodeView<'_>, stock: Score) -> Score;
        fn is_improving(node: &NodeView<'_>, stock: bool) -> bool;
        fn margin(node: &NodeView<'_>, margin: Margin, stock: i32) -> i32;
        fn move_margin(node: &NodeView<'_>, mv: &MoveView<'_>, margin: MoveMargin, stock: i32) -> i32;
        fn least_reduction(node: &NodeView<'_>, mv: &MoveView<'_>, stock: i32) -> i32;
        fn research_depth(node: &NodeView<'_>, mv: &MoveView<'_>, score: Score, best: Score, stock: i32) -> i32;
        fn after_move(node: &NodeView<'_>, mv: &MoveView<'_>, score: Score);
        fn node_cutoff(node: &NodeView<'_>, rule: Heuristics, stock: Option<Score>) -> Option<Score>;
        fn fail_high_score(node: &NodeView<'_>, score: Score, stock: Score) -> Score;
        fn history_bonus(node: &NodeView<'_>, update: HistoryUpdate, stock: i32) -> i32;
        fn correction_bonus(node: &NodeView<'_>, result: &NodeResult<'_>, stock: i32) -> i32;
        fn tt_store(node: &NodeView<'_>, stock: Option<TtResult>) -> Option<TtResult>;
        fn tt_overwrite(old: TtSlot, new: TtSlot, stock: bool) -> bool;
        fn tt_worth(slot: TtSlot, stock: i32) -> i32;
        fn new_game();
        fn tunables() -> Vec<TunableMut<'_>>;
    }

    fn prune_node(node: &NodeView<'_>, search: &mut Pruning<'_, Self>) -> Option<Score> {
        prune_any(node, search)
    }
}
