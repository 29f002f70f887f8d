//! What the search promises to an evaluator.

use std::cell::Cell;
use std::rc::Rc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicI32, AtomicUsize};
use std::sync::{Arc, Mutex};
use std::thread;

use tabia_board::{Board, Move};
use tabia_eval::{Estimate, Evaluator, Score, Stamp, Step, TunableMut, from_fn};
use tabia_eval_machine::MachineEvaluator;
use tabia_search::{Heuristics, Limits, Searcher};

use crate::common::{MIDDLEGAME, START, assert_sound, board, material, noisy_material, search};

#[test]
fn one_thread_runs_on_the_callers_with_an_evaluator_that_cannot_be_sent() {
    let (caller, calls) = (thread::current().id(), Rc::new(Cell::new(0)));
    let counter = Rc::clone(&calls);
    let evaluator = from_fn(move |board: &Board| {
        assert_eq!(thread::current().id(), caller);
        counter.set(counter.get() + 1);
        material(board)
    });
    Searcher::new(evaluator).search_with_progress(board(START), &Limits::new().depth(4), |_| {
        assert_eq!(thread::current().id(), caller);
    });
    assert!(calls.get() > 0);
}

#[test]
fn a_boxed_evaluator_searches_the_same_tree() {
    let (boxed, limits): (Box<dyn Evaluator>, _) =
        (Box::new(MachineEvaluator::default()), Limits::new().depth(7));
    let (found, expected) =
        (Searcher::new(boxed).search(board(MIDDLEGAME), &limits), search(board(MIDDLEGAME), &limits));
    assert_eq!((found.lines, found.nodes), (expected.lines, expected.nodes));
}

/// Checks that each board is the one that the pushes and pops have led to.
#[derive(Clone, Default)]
struct Follower {
    line: Vec<Board>,
    /// Over all threads.
    open_pushes: Arc<AtomicI32>,
    preparations: Arc<AtomicUsize>,
}

impl Evaluator for Follower {
    fn evaluate(&mut self, board: &Board) -> Score {
        assert_eq!(self.line.last(), Some(board));
        noisy_material(board)
    }

    fn prepare(&mut self, root: &Board) -> Stamp {
        self.preparations.fetch_add(1, Relaxed);
        self.line = vec![*root];
        Stamp::default()
    }

    fn push(&mut self, step: &Step<'_>) {
        let before = step.before();
        assert_eq!(self.line.last(), Some(before));
        assert_eq!(step.played().map_or(before.play_null(), |mv| before.play(mv).ok()), Some(*step.after()));
        self.line.push(*step.after());
        self.open_pushes.fetch_add(1, Relaxed);
    }

    fn pop(&mut self) {
        self.line.pop();
        self.open_pushes.fetch_sub(1, Relaxed);
    }

    fn ceiling_after(&mut self, board: &Board, mv: Move) -> Score {
        assert_eq!(self.line.last(), Some(board));
        -noisy_material(&board.play(mv).unwrap())
    }
}

#[test]
fn pushes_and_pops_follow_the_tree_and_balance_wherever_a_search_stops() {
    for threads in [1, 3] {
        let mut searcher = Searcher::new(Follower::default());
        searcher.set_threads(threads).unwrap();
        for (index, nodes) in (0..20).chain([100, 777, 5000, 60_000]).enumerate() {
            searcher.search(board([MIDDLEGAME, START][index % 2]), &Limits::new().nodes(nodes));
            let follower = searcher.evaluator();
            assert_eq!((follower.open_pushes.load(Relaxed), follower.line.len()), (0, 1), "{nodes} nodes");
            assert_eq!(follower.preparations.load(Relaxed), index + 1);
        }
    }
}

/// Answers every question with an extreme.
struct Wild(fastrand::Rng);

impl Evaluator for Wild {
    fn evaluate(&mut self, _: &Board) -> Score {
        let extremes = [Score::INFINITY, Score::mate_in(1), Score::tablebase_win_in(2), Score::MAX_STATIC];
        let score = self.0.choice(extremes).unwrap();
        if self.0.bool() { score } else { -score }
    }

    fn estimate(&mut self, board: &Board, _: Score, _: Score) -> Estimate {
        let kinds = [Estimate::Exact, Estimate::AtMost, Estimate::AtLeast];
        self.0.choice(kinds).unwrap()(self.evaluate(board))
    }

    fn ceiling_after(&mut self, board: &Board, _: Move) -> Score {
        self.evaluate(board)
    }
}

#[test]
fn an_evaluators_wildest_scores_are_never_taken_for_proofs() {
    let root = board("4k3/pppppppp/1n6/8/8/1N6/PPPPPPPP/4K3 w - - 0 1");
    for seed in 0..8 {
        let mut searcher = Searcher::new(Wild(fastrand::Rng::with_seed(seed)));
        searcher.set_heuristics([Heuristics::all(), Heuristics::empty()][usize::from(seed == 0)]);
        for limits in [Limits::new().nodes(0), Limits::new().depth(8).nodes(30_000)] {
            searcher.search_with_progress(root, &limits, |report| {
                assert_sound(&root, report);
                assert!(!report.score().is_decisive(), "{report:?}");
            });
        }
    }
}

#[test]
fn a_real_mate_outranks_the_wildest_score() {
    let mut searcher = Searcher::new(from_fn(|board: &Board| {
        [Score::INFINITY, -Score::INFINITY][board.side_to_move().index()]
    }));
    assert_eq!(
        searcher.search(board("7k/8/6K1/8/8/8/8/R7 w - - 0 1"), &Limits::new().depth(4)).score(),
        Score::mate_in(1)
    );
    assert_eq!(searcher.search(board(START), &Limits::new().nodes(0)).score(), Score::MAX_STATIC);
}

#[test]
fn neither_the_table_nor_the_corrections_outlive_a_replaced_evaluator() {
    let mut searcher = Searcher::new(from_fn(noisy_material as fn(&Board) -> Score));
    searcher.search(board(START), &Limits::new().nodes(50_000));
    *searcher.evaluator_mut() = from_fn(|_| Score::DRAW);
    let report = searcher.search(board(START), &Limits::new().depth(2).multi_pv(20));
    assert!(report.lines.iter().all(|line| line.score == Score::DRAW), "{report:?}");
}

/// Notes what each copy of it is told.
#[derive(Clone, Default)]
struct Listener {
    keeps_copies: bool,
    weight: i32,
    /// The searches that this copy was prepared for, on whichever thread.
    searches: usize,
    /// For each preparation on a helper's thread, that count and the weight.
    heard_by_helpers: Arc<Mutex<Vec<(usize, i32)>>>,
    caller: Option<thread::ThreadId>,
    new_games: Arc<AtomicUsize>,
}

impl Evaluator for Listener {
    fn evaluate(&mut self, board: &Board) -> Score {
        material(board)
    }

    fn prepare(&mut self, _: &Board) -> Stamp {
        if self.caller != Some(thread::current().id()) {
            self.searches += 1;
            self.heard_by_helpers.lock().unwrap().push((self.searches, self.weight));
        }
        Stamp::default()
    }

    fn new_game(&mut self) {
        self.new_games.fetch_add(1, Relaxed);
    }

    fn keeps_copies(&self) -> bool {
        self.keeps_copies
    }

    fn tunables(&mut self) -> Vec<TunableMut<'_>> {
        vec![TunableMut::new("weight", &mut self.weight, 0..=9)]
    }
}

#[test]
fn each_thread_hears_of_a_new_game_and_keeps_its_copy_if_asked_until_a_tunable_changes() {
    for keeps_copies in [false, true] {
        let listener = Listener { keeps_copies, caller: Some(thread::current().id()), ..Listener::default() };
        let mut searcher = Searcher::new(listener.clone());
        searcher.set_threads(2).unwrap();
        for search in 0..5 {
            if search == 3 {
                searcher.set_tunable("weight", 7).unwrap();
            }
            searcher.search(board(START), &Limits::new().depth(1));
        }
        let expected: &[_] = if keeps_copies { &[(1, 0), (2, 0), (3, 0), (1, 7)] } else { &[] };
        assert_eq!(*listener.heard_by_helpers.lock().unwrap(), expected);
        searcher.clear();
        assert_eq!(listener.new_games.load(Relaxed), 2);
    }
}

/// Scores in units of which `times` make a centipawn.
struct Magnified {
    times: i32,
}

impl Evaluator for Magnified {
    fn evaluate(&mut self, board: &Board) -> Score {
        Score::new(noisy_material(board).centipawns() * self.times)
    }

    fn search_scale(&mut self) -> u16 {
        100 / self.times as u16
    }
}

#[test]
fn an_evaluator_in_other_units_gets_the_same_tree_and_scores_in_its_own_units() {
    for heuristics in [Heuristics::default(), Heuristics::all()] {
        let [plain, magnified] = [1, 4].map(|times| {
            let mut searcher = Searcher::new(Magnified { times });
            searcher.set_heuristics(heuristics);
            searcher.search(board(MIDDLEGAME), &Limits::new().depth(7))
        });
        assert_eq!((plain.nodes, &plain.lines[0].moves), (magnified.nodes, &magnified.lines[0].moves));
        assert_ne!(plain.score(), Score::DRAW);
        assert_eq!(magnified.score().centipawns(), 4 * plain.score().centipawns());
    }
}
