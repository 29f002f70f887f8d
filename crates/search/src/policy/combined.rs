//! Combining policies: a tuple of policies is a policy, and a switch turns one of them on or off.

use std::time::Duration;

use tabia_board::Move;
use tabia_eval::{Score, TunableMut};

use super::{
    Aspiration, FailedWindow, HistoryUpdate, Margin, MoveMargin, MoveView, NodeResult, NodeView, Policy,
    Pruning, RootView, Skip, TtEntry, TtResult, TtSlot,
};
use crate::Heuristics;

/// A policy that can be switched off by itself. In an engine, the switch's name becomes a hidden UCI option.
///
/// ```
/// use tabia_search::Searcher;
/// use tabia_search::policy::{Policy, Switch};
///
/// struct Recaptures;
/// impl Policy for Recaptures {}
/// struct Contempt;
/// impl Policy for Contempt {}
///
/// let ideas = (Switch::new("use_recaptures", Recaptures), Switch::new("use_contempt", Contempt));
/// let mut searcher = Searcher::default().with_policy(ideas);
/// searcher.policy_mut().1.is_on = false;
/// ```
#[derive(Clone, Debug)]
pub struct Switch<P> {
    name: &'static str,
    /// Whether the policy's hooks are called. Even when this is false, `new_game` is called and the tunables are
    /// listed.
    pub is_on: bool,
    /// The policy that is switched on or off.
    pub policy: P,
}

impl<P> Switch<P> {
    /// Wraps a policy in a switch with this name, which starts on.
    pub const fn new(name: &'static str, policy: P) -> Self {
        Self { name, is_on: true, policy }
    }
}

/// Runs a statement for each part that is in use: the fields of a tuple, or what a switch holds if it is on.
macro_rules! each_part {
    ($whole:ident, switch, $part:ident => $run:expr) => {
        if let Switch { is_on: true, policy: $part, .. } = $whole {
            $run;
        }
    };
    ($whole:ident, [$($field:tt)*], $part:ident => $run:expr) => {$(
        let $part = &mut $whole.$field;
        $run;
    )*};
}

/// Hooks that decide. Each part gets the answer of the one before it as its stock decision.
macro_rules! deciding {
    ($parts:tt $($hook:ident($($argument:ident: $type:ty),*) -> $answer:ty;)*) => {$(
        #[inline(always)]
        fn $hook(&mut self, $($argument: $type,)* mut stock: $answer) -> $answer {
            each_part!(self, $parts, part => stock = part.$hook($($argument,)* stock));
            stock
        }
    )*};
}

/// Hooks that return nothing. Each part is called in turn.
macro_rules! listening {
    ($parts:tt $($hook:ident($($argument:ident: $type:ty),*);)*) => {$(
        #[inline(always)]
        fn $hook(&mut self, $($argument: $type),*) {
            each_part!(self, $parts, part => part.$hook($($argument),*));
        }
    )*};
}

macro_rules! forward_hooks {
    ($parts:tt) => {
        deciding! { $parts
            aspiration_window(root: &RootView<'_>) -> Aspiration;
            widen_window(root: &RootView<'_>, failed: &FailedWindow) -> Aspiration;
            time_to_spend(root: &RootView<'_>) -> Duration;
            draw_score(node: &NodeView<'_>) -> Score;
            tt_cutoff(node: &NodeView<'_>, entry: TtEntry) -> bool;
            correct(node: &NodeView<'_>) -> Score;
            is_improving(node: &NodeView<'_>) -> bool;
            margin(node: &NodeView<'_>, margin: Margin) -> i32;
            node_cutoff(node: &NodeView<'_>, rule: Heuristics) -> Option<Score>;
            order(node: &NodeView<'_>, mv: Move) -> i32;
            move_margin(node: &NodeView<'_>, mv: &MoveView<'_>, margin: MoveMargin) -> i32;
            skip(node: &NodeView<'_>, mv: &MoveView<'_>) -> Skip;
            skip_in_quiescence(node: &NodeView<'_>, mv: &MoveView<'_>) -> Skip;
            extend(node: &NodeView<'_>, mv: &MoveView<'_>) -> i32;
            reduce(node: &NodeView<'_>, mv: &MoveView<'_>) -> i32;
            least_reduction(node: &NodeView<'_>, mv: &MoveView<'_>) -> i32;
            research_depth(node: &NodeView<'_>, mv: &MoveView<'_>, score: Score, best_score: Score) -> i32;
            fail_high_score(node: &NodeView<'_>, score: Score) -> Score;
            history_bonus(node: &NodeView<'_>, update: HistoryUpdate) -> i32;
            correction_bonus(node: &NodeView<'_>, result: &NodeResult<'_>) -> i32;
            tt_store(node: &NodeView<'_>) -> Option<TtResult>;
            tt_overwrite(old: TtSlot, new: TtSlot) -> bool;
            tt_worth(slot: TtSlot) -> i32;
        }
        listening! { $parts
            begin_search(root: &RootView<'_>);
            begin_iteration(root: &RootView<'_>);
            enter(node: &NodeView<'_>);
            after_move(node: &NodeView<'_>, mv: &MoveView<'_>, score: Score);
            learn(node: &NodeView<'_>, result: &NodeResult<'_>);
            leave(node: &NodeView<'_>, score: Option<Score>);
        }
    };
}

impl<P: Policy> Policy for Switch<P> {
    forward_hooks!(switch);

    #[inline]
    fn prune_node(node: &NodeView<'_>, search: &mut Pruning<'_, Self>) -> Option<Score> {
        search.policy().is_on.then(|| search.delegate(node, |switch| &mut switch.policy))?
    }

    fn new_game(&mut self) {
        self.policy.new_game();
    }

    fn tunables(&mut self) -> Vec<TunableMut<'_>> {
        self.policy.tunables()
    }

    fn switches(&mut self) -> Vec<(&'static str, &mut bool)> {
        std::iter::once((self.name, &mut self.is_on)).chain(self.policy.switches()).collect()
    }
}

macro_rules! tuples {
    ($(($($part:ident $field:tt),*))*) => {$(
        /// The policies are called in order, and each gets the answer of the one before as its `stock`. The first
        /// policy to prune a node ends it.
        impl<$($part: Policy),*> Policy for ($($part,)*) {
            forward_hooks!([$($field)*]);

            #[inline]
            fn prune_node(node: &NodeView<'_>, search: &mut Pruning<'_, Self>) -> Option<Score> {
                $(if let Some(score) = search.delegate(node, |parts| &mut parts.$field) {
                    return Some(score);
                })*
                None
            }

            fn new_game(&mut self) {
                $(self.$field.new_game();)*
            }

            fn tunables(&mut self) -> Vec<TunableMut<'_>> {
                [$(self.$field.tunables()),*].into_iter().flatten().collect()
            }

            fn switches(&mut self) -> Vec<(&'static str, &mut bool)> {
                [$(self.$field.switches()),*].into_iter().flatten().collect()
            }
        }
    )*};
}

tuples! {
    (A 0, B 1)
    (A 0, B 1, C 2)
    (A 0, B 1, C 2, D 3)
    (A 0, B 1, C 2, D 3, E 4)
    (A 0, B 1, C 2, D 3, E 4, F 5)
    (A 0, B 1, C 2, D 3, E 4, F 5, G 6)
    (A 0, B 1, C 2, D 3, E 4, F 5, G 6, H 7)
}
