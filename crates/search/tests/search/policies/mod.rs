//! Policies, written from outside the crate.

mod any;
mod ideas;
mod random;
mod root_ideas;

use std::sync::Arc;
use std::time::Duration;

use tabia_board::{Board, Color, Piece, PieceKind, Square};
use tabia_eval::Score;
use tabia_eval_machine::MachineEvaluator;
use tabia_search::policy::{HistoryTable, Margin, MoveMargin, Switch};
use tabia_search::{Clock, Heuristics, Limits, Report, Searcher, StandardPolicy, StopReason, Table};

use crate::common::{MIDDLEGAME, ROOK_ENDING, START, assert_sound, board, game, random_positions, search};
use any::{Any, Switched};
use ideas::*;
use random::Random;
use root_ideas::*;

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
    searcher.set_heuristics(Heuristics::default() - rule);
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
        let root = board("3r2k1/3r1pp1/7p/3q4/8/1Q5P/B4PP1/6K1 w - - 0 1");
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

#[test]
fn a_policy_hears_each_search_and_iteration_begin_and_can_age_its_history() {
    let (mut policy, key) =
        (AgeingHistory::default(), (Piece::new(Color::White, PieceKind::King), Square::H8));
    policy.table.update(key, 1000);
    let mut searcher = searcher(policy);
    for depth in [5, 3] {
        searcher.search(board(START), &Limits::new().depth(depth));
    }
    let Any::AgeingHistory(policy) = searcher.policy() else { panic!() };
    assert_eq!((policy.table.get(key), &policy.iterations[..]), (250, &[1, 2, 3][..]));
}

#[test]
fn another_aspiration_window_widens_in_its_own_way_and_finds_the_same_minimax_score() {
    let [mut own, mut stock] = [searcher(NarrowThenOpen::default()), searcher(StandardPolicy)];
    let [own_score, stock_score] = [&mut own, &mut stock].map(|searcher| {
        searcher.set_heuristics(Heuristics::empty());
        searcher.search(board(ROOK_ENDING), &Limits::new().depth(4)).score()
    });
    assert_eq!(own_score, stock_score);
    assert!(matches!(own.policy(), Any::NarrowThenOpen(policy) if (1..=2).contains(&policy.most_failures)));
}

#[test]
fn the_share_of_nodes_under_the_best_move_can_end_a_search_on_a_clock() {
    let recapture = game(START, "e4 d5 exd5 Qxd5 Qf3 Qxf3");
    let limits = Limits::new().clock(Clock::new(Duration::from_secs(86_400))).depth(12);
    let stop_reason = |policy: Any| searcher(policy).search(&recapture, &limits).stop_reason;
    assert_eq!(stop_reason(EasyMove.into()), Some(StopReason::Time));
    assert_eq!(stop_reason(StandardPolicy.into()), Some(StopReason::Depth));
}

#[test]
fn reducing_by_the_childrens_cutoffs_shrinks_the_tree_and_every_node_is_left_even_after_a_stop() {
    let mut searcher = searcher(ChildCutoffs::default());
    assert!(nodes(&mut searcher, START) < stock_nodes(START));
    searcher.search(board(MIDDLEGAME), &Limits::new().nodes(3000));
    assert!(matches!(searcher.policy(), Any::ChildCutoffs(policy) if policy.open == 0));
}

#[test]
fn contempt_scores_every_kind_of_draw_against_the_roots_side() {
    for fen in [
        "6k1/8/8/8/8/8/8/5NK1 w - - 0 1",
        "4k3/8/8/8/8/8/8/R3K3 w - - 99 90",
        // A perpetual check.
        "6k1/6p1/8/7Q/8/8/qrr5/7K w - - 0 1",
    ] {
        let score = searcher(Contempt(25)).search(board(fen), &Limits::new().depth(DEPTH)).score();
        assert_eq!(score, Score::new(-25), "{fen}");
    }
    let stalemates =
        searcher(Contempt(-900)).search(board("k7/P7/2K5/8/8/8/8/8 w - - 0 1"), &Limits::new().depth(2));
    assert_eq!(stalemates.score(), Score::new(900));
}

#[test]
fn contempt_changes_sides_with_the_root_and_takes_no_score_from_the_other_sides_search() {
    let (fen, mut searcher) = ("6k1/6p1/8/7Q/8/8/qrr5/7K w - - 0 1", searcher(Contempt(25)));
    searcher.search(board(fen), &Limits::new().depth(DEPTH));
    assert_eq!(searcher.search(game(fen, "Qe8+"), &Limits::new().depth(6)).score(), Score::new(-25));
}

#[test]
fn what_is_stored_and_what_it_replaces_can_be_changed() {
    assert_ne!(nodes(&mut searcher(StoreOnlyCutoffs), START), stock_nodes(START));
    assert_ne!(nodes(&mut searcher(DepthPreferred), START), stock_nodes(START));
}

#[test]
fn searchers_that_share_a_table_use_each_others_results_whatever_their_policies() {
    let table = Arc::new(Table::new(4).unwrap());
    let (mut first, mut second) = (Searcher::default(), searcher(StandardPolicy));
    first.set_table(table.clone());
    second.set_table(table);
    // One tree's size is too much a matter of chance.
    let (mut helped, mut alone) = (0, 0);
    for root in random_positions(START, 8, 4) {
        first.search(root, &Limits::new().depth(DEPTH + 1));
        helped += nodes(&mut second, &root.to_string());
        alone += stock_nodes(&root.to_string());
    }
    assert!(2 * helped < alone, "{helped} against {alone}");
    first.set_table_size(1).unwrap();
    assert_eq!((first.table_size(), second.table_size()), (1, 4));
}

#[test]
fn a_reduction_below_zero_searches_deeper_only_as_far_as_the_policy_allows() {
    let finds_mate = |least| {
        let mut searcher = searcher(DeeperChecks(least));
        searcher.set_heuristics(Heuristics::empty());
        // The capture is searched first, so the check that mates in two is a late move.
        let root = board("r5k1/5ppp/8/8/8/7p/3R2PP/3R2K1 w - - 0 1");
        searcher.search(root, &Limits::new().depth(2)).score().is_win()
    };
    assert_eq!([0, -1].map(finds_mate), [false, true]);
}

#[test]
fn each_stock_number_that_a_policy_can_change_reaches_the_tree() {
    use {Margin as Node, MoveMargin as Move};
    let of_nodes = [
        Node::ReverseFutility,
        Node::Razoring,
        Node::NullMove,
        Node::NullMoveReduction,
        Node::ProbCut,
        Node::Singular,
        Node::DoubleExtension,
        Node::TripleExtension,
        Node::LateMoveCount,
        Node::Delta,
    ];
    let of_moves = [Move::Futility, Move::CaptureFutility, Move::History, Move::QuietSee, Move::CaptureSee];
    let others = [
        Tweak::FallingMalus,
        Tweak::FasterCorrections,
        Tweak::NeverDeeper,
        Tweak::FailHard,
        Tweak::AlwaysImproving,
        Tweak::Hindsight,
    ];
    let size = |policy: Any, fen| searcher(policy).search(board(fen), &Limits::new().depth(11)).nodes;
    let stock = [MIDDLEGAME, START, ROOK_ENDING].map(|fen| (fen, size(StandardPolicy.into(), fen)));
    for tweak in [&of_nodes.map(Tweak::Margin)[..], &of_moves.map(Tweak::MoveMargin), &others].concat() {
        assert!(stock.iter().any(|&(fen, nodes)| size(tweak.into(), fen) != nodes), "{tweak:?}");
    }
}

#[test]
fn ideas_add_up_and_each_can_be_switched_off_alone() {
    let with = |are_on: [bool; 3]| {
        let mut ideas: Switched = (
            Switch::new("roots", SquareRootReductions::default()),
            Switch::new("multi_cut", MultiCut::default()),
            Switch::new("cutoffs", ChildCutoffs::default()),
        );
        [ideas.0.is_on, ideas.1.is_on, ideas.2.is_on] = are_on;
        let mut searcher = searcher(ideas);
        assert_eq!(searcher.all_tunables()[0].name, "root_reduction_percent");
        nodes(&mut searcher, MIDDLEGAME)
    };
    let alone = [[true, false, false], [false, true, false], [false, false, true]].map(with);
    let each: [Any; 3] =
        [SquareRootReductions::default().into(), MultiCut::default().into(), ChildCutoffs::default().into()];
    assert_eq!(alone, each.map(|idea| nodes(&mut searcher(idea), MIDDLEGAME)));
    assert_eq!(with([false; 3]), stock_nodes(MIDDLEGAME));
    assert!(!alone.contains(&with([true; 3])));
}

/// One random policy, or for every fourth seed two.
fn random_policy(seed: u64) -> Any {
    match seed % 4 {
        3 => (Random::new(seed), Switch::new("second", Random::new(!seed))).into(),
        _ => Random::new(seed).into(),
    }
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
        *searcher.policy_mut() = random_policy(seed);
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
        *searcher.policy_mut() = random_policy(seed);
        searcher.clear();
        let root = board("4k3/2p3p1/8/1P1p4/3P1p2/8/2P3P1/4K3 w - - 0 1");
        let report = searcher.search_with_progress(root, &Limits::new().depth(3), |report| {
            assert!(!report.score().is_decisive(), "seed {seed}: {report:?}");
        });
        assert_eq!((report.depth, report.stop_reason), (3, Some(StopReason::Depth)), "seed {seed}");
    }
}

#[test]
fn whatever_a_policy_answers_a_mate_that_is_claimed_among_many_real_ones_is_true() {
    let roots = random_positions("7k/6pp/8/8/8/8/8/KQR5 w - - 0 1", 60, 6);
    let (mut searcher, mut judge, mut claims) = (searcher(StandardPolicy), Searcher::default(), 0);
    searcher.set_table_size(1).unwrap();
    for (seed, root) in (0..).zip(roots) {
        *searcher.policy_mut() = random_policy(seed);
        searcher.clear();
        let score = searcher.search(root, &Limits::new().depth(4).nodes(6000)).score();
        assert_eq!(score.is_decisive(), score.mate_moves().is_some(), "seed {seed}, {root}: {score:?}");
        if let Some(moves @ 1..=3) = score.mate_moves() {
            let truth = judge.search(root, &Limits::new().mate(moves as u32).depth(1)).score();
            assert!(truth >= score, "seed {seed}, {root}: {score} for {truth}");
            claims += 1;
        }
    }
    assert!(claims >= 10, "{claims}");
}

#[test]
fn the_largest_bonus_takes_a_history_from_one_limit_to_the_other() {
    let mut table = HistoryTable::<bool>::default();
    table.update(true, i32::MIN);
    table.update(true, i32::MAX);
    assert_eq!(table.get(true), HistoryTable::<bool>::MAX_SCORE);
}
