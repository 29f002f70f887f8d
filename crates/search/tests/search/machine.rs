//! The search's scores follow each part of the evaluation machine.

use std::sync::Arc;
use std::sync::atomic::AtomicI32;
use std::sync::atomic::Ordering::Relaxed;
use std::thread::{self, ThreadId};

use tabia_board::{Board, Color, PerSide, Piece, PieceKind, Square};
use tabia_eval::{Score, Stamp};
use tabia_eval_machine::{AnalyzeKing, AnalyzePawns, AnalyzePosn, AnalyzeRace, MaterialBalance};
use tabia_eval_machine::{EvalMachine, MachineEvaluator, Oracle, Part, PawnFacts, Reads, StandardOracle};
use tabia_eval_machine::{Tapered, Weight};
use tabia_search::{Heuristics, Limits, Searcher, StopHandle};

use crate::common::{START, TOO_MANY_NODES, board};

/// So many centipawns for White, in any of the five places.
#[derive(Clone, Copy)]
struct Bonus {
    centipawns: i32,
    is_stamped: bool,
}

impl Bonus {
    fn new(centipawns: i32) -> Self {
        Self { centipawns, is_stamped: true }
    }

    fn of(&self, side: Color) -> Tapered {
        Tapered::new(self.centipawns, self.centipawns) * (side == Color::White)
    }
}

impl Part for Bonus {
    fn stamp(&self) -> Option<Stamp> {
        self.is_stamped.then(|| Stamp::default().with_number(self.centipawns as u64))
    }
}

impl MaterialBalance for Bonus {
    fn material_balance(&self, side: Color, _: &Board) -> Tapered {
        self.of(side)
    }

    fn reads(&self) -> Reads {
        Reads::MATERIAL
    }
}

impl AnalyzePawns for Bonus {
    fn analyze_pawns(&self, board: &Board) -> (PerSide<Tapered>, PawnFacts) {
        (PerSide::from_fn(|side| self.of(side)), PawnFacts::new(board))
    }

    fn reads(&self) -> Reads {
        Reads::PAWNS
    }
}

impl AnalyzeKing for Bonus {
    fn analyze_king(&self, side: Color, _: &Board, _: &PawnFacts) -> Tapered {
        self.of(side)
    }

    fn reads(&self) -> Reads {
        Reads::KINGS
    }
}

impl AnalyzeRace for Bonus {
    fn analyze_race(&self, side: Color, _: &Board, _: &PawnFacts) -> Tapered {
        self.of(side)
    }
}

impl AnalyzePosn for Bonus {
    fn analyze_posn(&self, side: Color, _: &Board, _: &PawnFacts) -> Tapered {
        self.of(side)
    }
}

/// A bonus of 150 raises the minimax score by that, give or take rounding, and the usual search's by about that.
fn assert_scores_follow<O: Oracle>(oracle: impl Fn(Bonus) -> O) {
    for (heuristics, depth, tolerance) in [(Heuristics::empty(), 2, 2), (Heuristics::all(), 6, 100)] {
        let [without, with] = [0, 150].map(|centipawns| {
            let mut searcher = Searcher::new(MachineEvaluator::new(oracle(Bonus::new(centipawns))));
            searcher.set_heuristics(heuristics);
            searcher.search(board(START), &Limits::new().depth(depth)).score()
        });
        assert!((with - without - 150).abs() <= tolerance, "{without} became {with}");
    }
}

#[test]
fn scores_follow_a_replaced_material_plugin() {
    assert_scores_follow(|bonus| StandardOracle::default().with_material(bonus));
}

#[test]
fn scores_follow_a_replaced_pawn_plugin() {
    assert_scores_follow(|bonus| StandardOracle::default().with_pawns(bonus));
}

#[test]
fn scores_follow_a_replaced_king_plugin() {
    assert_scores_follow(|bonus| StandardOracle::default().with_king(bonus));
}

#[test]
fn scores_follow_a_replaced_race_plugin() {
    assert_scores_follow(|bonus| StandardOracle::default().with_race(bonus));
}

#[test]
fn scores_follow_a_replaced_positional_plugin() {
    assert_scores_follow(|bonus| StandardOracle::default().with_posn(bonus));
}

struct FnOracle<F>(F);

impl<F: Send + Sync + 'static> Part for FnOracle<F> {}

impl<F: Fn(&Board) -> EvalMachine + Send + Sync + 'static> Oracle for FnOracle<F> {
    fn program(&self, root: &Board) -> EvalMachine {
        self.0(root)
    }
}

#[test]
fn scores_follow_a_replaced_oracle() {
    assert_scores_follow(|bonus| {
        FnOracle(move |root: &Board| {
            let (mut machine, side) = (StandardOracle::default().program(root), root.side_to_move());
            let table = Arc::make_mut(&mut machine.piece_on_square_table);
            for square in Square::ALL {
                table[(Piece::new(side, PieceKind::King), square)] += Weight::from(bonus.of(side));
            }
            machine
        })
    });
}

/// A machine that gives White the bonus five times, once from each plug-in, and nothing else.
fn constant_machine(bonus: Bonus) -> EvalMachine {
    let oracle = EvalMachine::default().with_material(bonus).with_pawns(bonus).with_king(bonus);
    let mut machine = oracle.with_race(bonus).with_posn(bonus).program(&Board::start());
    (machine.piece_on_square_table, machine.draw_scaling) = Default::default();
    machine
}

/// Scores nothing, and stops the search once a helper thread is well under way.
#[derive(Clone)]
struct AwaitHelper {
    caller: ThreadId,
    calls: Arc<AtomicI32>,
    handle: StopHandle,
}

impl Part for AwaitHelper {
    fn stamp(&self) -> Option<Stamp> {
        Some(Stamp::default())
    }
}

impl AnalyzePosn for AwaitHelper {
    fn analyze_posn(&self, _: Color, _: &Board, _: &PawnFacts) -> Tapered {
        if thread::current().id() != self.caller && self.calls.fetch_add(1, Relaxed) > 5000 {
            self.handle.stop();
        }
        Tapered::ZERO
    }
}

#[test]
fn no_score_of_an_old_machine_comes_back_from_a_cache_the_table_or_a_helper() {
    for (threads, is_stamped) in [(1, true), (1, false), (3, true), (3, false)] {
        let centipawns = Arc::new(AtomicI32::new(0));
        let setting = Arc::clone(&centipawns);
        let oracle = FnOracle(move |_: &Board| {
            constant_machine(Bonus { centipawns: setting.load(Relaxed), is_stamped })
        });
        let mut searcher = Searcher::new(MachineEvaluator::new(oracle));
        searcher.set_threads(threads).unwrap();
        searcher
            .set_heuristics(Heuristics::all() - Heuristics::CLOCK_DAMPING - Heuristics::CORRECTION_HISTORY);
        for bonus in [20, -10, 30, 20] {
            centipawns.store(bonus, Relaxed);
            // Long enough for the helpers to fill the table, which the short search then reads.
            searcher.search(board(START), &Limits::new().nodes(20_000));
            let report = searcher.search(board(START), &Limits::new().depth(2).multi_pv(20));
            assert!(
                report.lines.iter().all(|line| line.score == Score::new(5 * bonus)),
                "{threads}: {report:?}"
            );
        }
    }
}

#[test]
fn helper_threads_run_the_machine_of_the_present_search() {
    let watcher =
        || AwaitHelper { caller: thread::current().id(), calls: Arc::default(), handle: StopHandle::new() };
    let mut searcher = Searcher::default();
    searcher.set_threads(3).unwrap();
    for watcher in [watcher(), watcher()] {
        *searcher.evaluator_mut() =
            MachineEvaluator::new(StandardOracle::default().plus_posn(watcher.clone()));
        searcher
            .search(board(START), &Limits::new().nodes(TOO_MANY_NODES).stop_handle(watcher.handle.clone()));
        assert!(watcher.handle.is_stopped());
    }
}

#[test]
fn a_machine_of_the_same_family_keeps_the_results_in_the_table_but_no_static_score() {
    let searcher = |joins: bool, heuristics| {
        let centipawns = Arc::new(AtomicI32::new(20));
        let setting = Arc::clone(&centipawns);
        let mut searcher = Searcher::new(MachineEvaluator::new(FnOracle(move |root: &Board| {
            let mut machine =
                EvalMachine::default().plus_posn(Bonus::new(setting.load(Relaxed))).program(root);
            if joins {
                machine.join_family(Stamp::default());
            }
            machine
        })));
        searcher.set_heuristics(heuristics);
        move |bonus, depth| {
            centipawns.store(bonus, Relaxed);
            searcher.search(board(START), &Limits::new().depth(depth))
        }
    };
    let [apart, together] = [false, true].map(|joins| {
        // One tree's size is much a matter of chance.
        let nodes = (20..28).map(|bonus| {
            let mut search = searcher(joins, Heuristics::default());
            search(bonus, 11);
            search(bonus + 1, 8).nodes
        });
        nodes.sum::<u64>()
    });
    assert!(2 * together < apart, "{together} and {apart}");

    // With no cutoffs from the table, a score can come only from static ones.
    let (mut search, mut fresh) =
        (searcher(true, Heuristics::QUIESCENCE), searcher(true, Heuristics::QUIESCENCE));
    search(20, 3);
    assert_eq!(search(90, 2).score(), fresh(90, 2).score());
}
