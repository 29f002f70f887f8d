//! Policies, written from outside the crate.

mod ideas;
mod random;

use tabia_board::{Board, Move};
use tabia_eval::{Score, TunableMut};
use tabia_eval_machine::MachineEvaluator;
use tabia_search::policy::{MoveView, NodeResult, NodeView, Policy, Pruning, Skip, TtEntry};
use tabia_search::{Heuristics, Limits, Report, Searcher, StandardPolicy, StopReason};

use crate::common::{MIDDLEGAME, ROOK_ENDING, START, assert_sound, board, random_positions, search};
use ideas::*;
use random::Random;

/// Makes one type of them all, since each policy's search takes long to compile.
macro_rules! any_policy {
    ($($name:ident),*) => {
        #[derive(Clone)]
        enum Any {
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
    NoNullMoveInPawnEndings
);

macro_rules! forward {
    ($(fn $hook:ident($($argument:ident: $type:ty),*) $(-> $answer:ty)?;)*) => {$(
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
        fn new_game();
        fn tunables() -> Vec<TunableMut<'_>>;
    }

    fn prune_node(node: &NodeView<'_>, search: &mut Pruning<'_, Self>) -> Option<Score> {
        prune_any(node, search)
    }
}

const DEPTH: u32 = 9;

fn searcher(policy: impl Into<Any>) -> Searcher<MachineEvaluator, Any> {
    Searcher::default().with_policy(policy.into())
}

/// The size of the tree, from a search that is checked.
fn nodes(searcher: &mut Searcher<MachineEvaluator, Any>, fen: &str) -> u64 {
    let report = searcher.search(board(fen), &Limits::new().depth(DEPTH));
    assert_sound(&board(fen), &report);
    report.nodes
}

fn stock_nodes(fen: &str) -> u64 {
    search(board(fen), &Limits::new().depth(DEPTH)).nodes
}

fn nodes_without(rule: Heuristics, fen: &str) -> u64 {
    let mut searcher = searcher(StandardPolicy);
    searcher.set_heuristics(Heuristics::all() - rule);
    nodes(&mut searcher, fen)
}

#[test]
fn a_policy_that_returns_the_stock_decisions_searches_the_stock_tree() {
    assert_eq!(nodes(&mut searcher(StandardPolicy), MIDDLEGAME), stock_nodes(MIDDLEGAME));
}

#[test]
fn a_countermove_table_learns_changes_the_order_and_is_forgotten_in_a_new_game() {
    let mut searcher = searcher(Countermoves::new());
    let has_learnt =
        |any: &Any| matches!(any, Any::Countermoves(table) if table.0.iter().any(Option::is_some));
    assert_ne!(nodes(&mut searcher, START), stock_nodes(START));
    assert!(has_learnt(searcher.policy()));
    searcher.clear();
    assert!(!has_learnt(searcher.policy()));
}

#[test]
fn another_formula_for_reductions_follows_its_tunable() {
    let with_percent = |percent| {
        let mut searcher = searcher(SquareRootReductions::default());
        assert_eq!(searcher.all_tunables()[0].name, "root_reduction_percent");
        assert!(searcher.set_tunable("root_reduction_percent", 101).is_err());
        searcher.set_tunable("Root_Reduction_Percent", percent).unwrap();
        nodes(&mut searcher, START)
    };
    assert!(with_percent(0) > 2 * with_percent(100));
}

#[test]
fn a_recapture_extension_follows_an_exchange_to_its_end() {
    let reach = |mut searcher: Searcher<MachineEvaluator, Any>| {
        searcher.set_heuristics(Heuristics::empty());
        let root = board("3r2k1/3r1ppp/8/3q4/8/8/3R1PPP/3R2K1 w - - 0 1");
        searcher.search(root, &Limits::new().depth(2)).principal_variation().len()
    };
    assert_eq!((reach(searcher(StandardPolicy)), reach(searcher(RecaptureExtension))), (2, 4));
}

#[test]
fn a_correction_by_material_learns_and_moves_the_static_score() {
    assert_ne!(nodes(&mut searcher(MaterialCorrection::new()), MIDDLEGAME), stock_nodes(MIDDLEGAME));
    let score = |correction| {
        let mut searcher = searcher(MaterialCorrection(vec![16 * correction; 4099]));
        searcher.set_heuristics(Heuristics::QUIESCENCE);
        searcher.search(board(START), &Limits::new().depth(1)).score()
    };
    assert_eq!(score(40), score(0) - 40);
}

#[test]
fn a_limit_on_moves_in_quiescence_shrinks_it() {
    let first_iteration = |mut searcher: Searcher<MachineEvaluator, Any>| {
        searcher.set_heuristics(Heuristics::QUIESCENCE);
        searcher.search(board(MIDDLEGAME), &Limits::new().depth(1)).nodes
    };
    assert!(2 * first_iteration(searcher(OneMoveInQuiescence)) < first_iteration(searcher(StandardPolicy)));
}

#[test]
fn cutoffs_from_the_table_can_be_refused_near_the_fifty_move_limit_alone() {
    let (late, early) = ("8/5pk1/6p1/R6p/P6P/r5P1/5PK1/8 w - - 70 90", ROOK_ENDING);
    assert_ne!(nodes(&mut searcher(NoCutoffNearFiftyMoves), late), stock_nodes(late));
    assert_eq!(nodes(&mut searcher(NoCutoffNearFiftyMoves), early), stock_nodes(early));
}

#[test]
fn multi_cut_prunes_by_searches_of_its_own() {
    let mut searcher = searcher(MultiCut::default());
    assert_ne!(nodes(&mut searcher, MIDDLEGAME), stock_nodes(MIDDLEGAME));
    assert!(matches!(searcher.policy(), Any::MultiCut(policy) if policy.prunings > 0));
}

#[test]
fn the_null_move_can_be_switched_off_in_pawn_endings_alone() {
    let ending = "6k1/5p1p/6p1/8/8/6P1/2N2P1P/6K1 w - - 0 1";
    let found = nodes(&mut searcher(NoNullMoveInPawnEndings), ending);
    assert_eq!(found, nodes_without(Heuristics::NULL_MOVE, ending));
    assert_ne!(found, stock_nodes(ending));
    assert_eq!(nodes(&mut searcher(NoNullMoveInPawnEndings), START), stock_nodes(START));
}

/// A policy can spoil a search, so a mate may be shown late or without its whole line. The line is still legal.
fn assert_legal(root: &Board, report: &Report, seed: u64) {
    for line in &report.lines {
        let end = line.moves.iter().try_fold(*root, |board, &mv| board.play(mv));
        assert!(!line.moves.is_empty() && end.is_ok(), "seed {seed}, {root}: {line:?}");
    }
}

#[test]
fn whatever_a_policy_answers_the_search_keeps_its_limits_and_gives_a_legal_line() {
    const NODES: u64 = 6000;
    let roots = [START, MIDDLEGAME, ROOK_ENDING].map(|fen| random_positions(fen, 100, 60)).concat();
    let mut searcher = searcher(StandardPolicy);
    searcher.set_table_size(1).unwrap();
    for (seed, root) in (0..).zip(roots) {
        let threads = if seed % 10 == 0 { 3 } else { 1 };
        *searcher.policy_mut() = Random::new(seed).into();
        searcher.set_threads(threads).unwrap();
        let limits = Limits::new().nodes(NODES).depth(2 + seed as u32 % 40).multi_pv(1 + seed as usize % 3);
        let report = searcher.search_with_progress(root, &limits, |report| assert_legal(&root, report, seed));
        assert_legal(&root, &report, seed);
        assert!(report.nodes <= NODES + 5000 * (threads as u64 - 1), "seed {seed}: {report:?}");
        assert!(matches!(report.stop_reason, Some(StopReason::Nodes | StopReason::Depth)), "seed {seed}");
    }
}

#[test]
fn whatever_a_policy_answers_a_depth_limit_ends_the_search_and_no_false_mate_is_claimed() {
    let mut searcher = searcher(StandardPolicy);
    searcher.set_table_size(1).unwrap();
    for seed in 0..200 {
        *searcher.policy_mut() = Random::new(seed).into();
        searcher.clear();
        let root = board("4k3/2p3p1/8/1P1p4/3P1p2/8/2P3P1/4K3 w - - 0 1");
        let report = searcher.search_with_progress(root, &Limits::new().depth(3), |report| {
            assert!(!report.score().is_decisive(), "seed {seed}: {report:?}");
        });
        assert_eq!((report.depth, report.stop_reason), (3, Some(StopReason::Depth)), "seed {seed}");
    }
}
