//! The searcher, which holds the settings and tables that last from one search to the next.

use std::fmt;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};

use tabia_board::Game;
use tabia_eval::{Evaluator, Stamp, TunableMut};
use tabia_tt::{SizeError, Table};

use crate::event::Listener;
use crate::root::Root;
use crate::scale::Scale;
use crate::threads::{Helpers, ThreadCountError};
use crate::tree::Tree;
use crate::tunables::{assign, describe};
use crate::voting::outvoting;
use crate::worker::{Counters, Shared, Worker};
use crate::{Event, Heuristics, Limits, Policy, Report, StandardPolicy, Tablebase, TimeManager};
use crate::{Tunable, TunableError, Tunables};

/// Searches positions with one evaluator, and remembers what it has learnt until it is
/// [cleared](Self::clear). Two searchers do not affect each other, unless they
/// [share a table](Self::set_table).
///
/// It is a principal variation search (PVS), whose decisions a [`Policy`] can amend.
///
/// If an evaluator, a policy or a progress callback panics, every thread is stopped and joined, and the panic then
/// resumes on the calling thread. The searcher can be used again afterwards.
#[doc(alias("PVS", "negamax", "alpha-beta", "Lazy SMP"))]
pub struct Searcher<E, P = StandardPolicy> {
    table: Arc<Table>,
    main: Worker<E, P>,
    helpers: Helpers<E, P>,
    heuristics: Heuristics,
    tunables: Tunables,
    tablebase: Option<Arc<dyn Tablebase>>,
    tablebase_depth: i32,
    /// Counts changes to the settings that make stored scores invalid but may not change the evaluator's stamp.
    revision: u64,
    /// The stamp of the last search's evaluation, and a bit for each TT age at which that evaluation was in use.
    last_stamp: (Stamp, u32),
}

impl<E: Evaluator> Searcher<E> {
    /// A searcher with one thread and a transposition table of 16 MiB. The operating system maps the table's pages on
    /// first use, which can take tens of milliseconds. To pay that cost before a search that is short of time, call
    /// [`clear`](Self::clear).
    ///
    /// ```
    /// use tabia_board::Board;
    /// use tabia_eval::{Score, from_fn};
    /// use tabia_search::{Limits, Searcher};
    ///
    /// let mobility = from_fn(|board: &Board| Score::new(board.count_moves() as i32));
    /// let report = Searcher::new(mobility).search(Board::start(), &Limits::new().depth(3));
    /// assert_eq!(report.depth, 3);
    /// ```
    ///
    /// # Panics
    /// If the table cannot be allocated.
    pub fn new(evaluator: E) -> Self {
        Self {
            table: Arc::default(),
            main: Worker::new(evaluator, StandardPolicy),
            helpers: Helpers::none(),
            heuristics: Heuristics::default(),
            tunables: Tunables::default(),
            tablebase: None,
            tablebase_depth: 1,
            revision: 0,
            last_stamp: Default::default(),
        }
    }

    /// This searcher, with a policy that amends its decisions. It keeps its settings but goes back to one thread,
    /// so call [`set_threads`](Self::set_threads) afterwards.
    pub fn with_policy<P: Policy>(self, policy: P) -> Searcher<E, P> {
        let Self { table, main, heuristics, tunables, tablebase, tablebase_depth, revision, .. } = self;
        let (main, helpers) = (Worker::new(main.evaluator, policy), Helpers::none());
        Searcher {
            table,
            main,
            helpers,
            heuristics,
            tunables,
            tablebase,
            tablebase_depth,
            revision: revision + 1,
            last_stamp: Default::default(),
        }
    }
}

impl<E: Evaluator, P: Policy> Searcher<E, P> {
    /// Searches a [`Board`](tabia_board::Board), or the last position of a [`Game`], whose earlier
    /// positions then count for repetition.
    ///
    /// ```
    /// use tabia_board::{Board, Game};
    /// use tabia_search::{Limits, Searcher};
    ///
    /// let mut game = Game::new(Board::start());
    /// game.play(game.board().parse_san("e4")?)?;
    /// let report = Searcher::default().search(&game, &Limits::new().depth(4).multi_pv(3));
    /// assert_eq!(report.lines.len(), 3);
    /// game.play(report.best_move().unwrap())?;
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn search(&mut self, game: impl Into<Game>, limits: &Limits) -> Report {
        self.search_with_progress(game, limits, |_| {})
    }

    /// Like [`search`](Self::search), but calls `progress` on the caller's thread after each iteration. The last call
    /// has the same lines as the returned report.
    ///
    /// ```
    /// use tabia_board::Board;
    /// use tabia_search::{Limits, Searcher};
    ///
    /// let (limits, mut depths) = (Limits::new().depth(3), Vec::new());
    /// Searcher::default().search_with_progress(Board::start(), &limits, |report| depths.push(report.depth));
    /// assert_eq!(depths, [1, 2, 3]);
    /// ```
    pub fn search_with_progress(
        &mut self,
        game: impl Into<Game>,
        limits: &Limits,
        mut progress: impl FnMut(&Report),
    ) -> Report {
        self.search_with_events(game, limits, |event| {
            if let Event::Report(report) = event {
                progress(report);
            }
        })
    }

    /// Like [`search_with_progress`](Self::search_with_progress), but reports other events too, such as which root move
    /// is being searched.
    ///
    /// ```
    /// use tabia_board::Board;
    /// use tabia_search::{Event, Limits, Searcher};
    ///
    /// let mut moves = 0;
    /// Searcher::default().search_with_events(Board::start(), &Limits::new().depth(1), |event| {
    ///     if let Event::RootMove { number, .. } = event {
    ///         moves = number;
    ///     }
    /// });
    /// assert_eq!(moves, 20);
    /// ```
    pub fn search_with_events(
        &mut self,
        game: impl Into<Game>,
        limits: &Limits,
        mut listener: impl FnMut(Event<'_>),
    ) -> Report {
        self.run(&game.into(), limits, &mut listener)
    }

    fn run(&mut self, game: &Game, limits: &Limits, listener: &mut Listener<'_>) -> Report {
        let time = TimeManager::start_at(game.board(), limits, &self.tunables.time);
        let mut stamp: Stamp = self.main.evaluator.prepare(game.board()).with_number(self.revision);
        if limits.ignores_tablebase {
            // The table may hold a tablebase's results from earlier searches.
            stamp = stamp.with_name("no tablebase");
        }
        self.table.next_age();
        let earlier_ages = if self.last_stamp.0 == stamp { self.last_stamp.1 } else { 0 };
        // In a shared table an entry's age does not tell whose static score it holds.
        let is_shared = Arc::strong_count(&self.table) > 1;
        self.last_stamp = (stamp, if is_shared { 0 } else { earlier_ages | 1 << self.table.age() });
        let shared = Shared {
            table: &self.table,
            family: stamp.family(),
            static_ages: self.last_stamp.1,
            scale: Scale::new(self.main.evaluator.search_scale()),
            root: &Root::new(game, limits, self.tablebase.as_deref()),
            heuristics: self.heuristics,
            tunables: &self.tunables.tree,
            tablebase_depth: self.tablebase_depth,
            counters: Counters::default(),
            votes: Mutex::default(),
        };
        let helpers = self.helpers.len();
        let mut report = self.helpers.assist(&mut self.main, &shared, |main, started| {
            if started < helpers {
                listener(Event::FewerThreads { threads: 1 + started });
            }
            Tree::new(main, &shared, Some(time), listener).lead()
        });
        report.nodes = shared.counters.nodes.load(Relaxed);
        if let Some(line) = outvoting(&report, shared.votes.into_inner().unwrap_or_default()) {
            report.lines = vec![line];
            listener(Event::Report(&report));
        }
        report
    }

    /// Forgets everything that earlier searches have learnt, as before a new game. The transposition table keeps its
    /// size, and all threads share the work of clearing it.
    pub fn clear(&mut self) {
        self.table.clear(self.threads());
        self.main.forget();
        self.helpers.forget();
        self.revision = 0;
    }

    /// Replaces the transposition table by an empty one of this size.
    ///
    /// # Errors
    /// If the size is zero or the memory cannot be allocated. The old table is then kept, with its contents.
    pub fn set_table_size(&mut self, mebibytes: usize) -> Result<(), SizeError> {
        self.table = Arc::new(Table::new(mebibytes)?);
        // Touch the pages now, so that their page faults do not take time from a search.
        self.table.clear(self.threads());
        Ok(())
    }

    /// Uses this transposition table from now on. Other searchers may be using it at the same time: each then finds
    /// what the others have stored, and [`clear`](Self::clear) empties it for all of them.
    ///
    /// The evaluator's [`Stamp`] is mixed into each entry's key. So searchers that share a table must either evaluate
    /// alike or have evaluators with different stamps. Change a searcher's settings before you give it the table,
    /// because after a later change it no longer finds the earlier entries.
    ///
    /// ```
    /// use std::sync::Arc;
    /// use tabia_board::Board;
    /// use tabia_search::{Limits, Searcher, Table};
    ///
    /// let table = Arc::new(Table::new(16)?);
    /// let [first, second] = [(); 2].map(|()| {
    ///     let mut searcher = Searcher::default();
    ///     searcher.set_table(table.clone());
    ///     searcher.search(Board::start(), &Limits::new().depth(8)).nodes
    /// });
    /// assert!(second < first);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn set_table(&mut self, table: Arc<Table>) {
        // The new table has no entries from before this searcher's settings changed, so the revision can start again.
        if !Arc::ptr_eq(&self.table, &table) {
            (self.table, self.revision, self.last_stamp) = (table, 0, Default::default());
            self.main.corrections.clear();
            self.helpers.forget_corrections();
        }
    }

    /// The size of the transposition table, in MiB.
    pub fn table_size(&self) -> usize {
        self.table.mebibytes()
    }

    /// Searches with this many threads, the caller's included, each with a clone of the evaluator and the policy.
    ///
    /// ```
    /// use tabia_board::Board;
    /// use tabia_search::{Limits, Searcher};
    ///
    /// let mut searcher = Searcher::default();
    /// searcher.set_threads(2)?;
    /// assert!(searcher.search(Board::start(), &Limits::new().nodes(5_000)).best_move().is_some());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If the number is zero or above [`MAX_THREADS`](crate::MAX_THREADS), or there is not enough memory for that many
    /// threads. The number of threads is then unchanged.
    pub fn set_threads(&mut self, threads: usize) -> Result<(), ThreadCountError>
    where
        E: Clone + Send,
        P: Clone + Send,
    {
        self.helpers.resize(threads, &self.main)
    }

    /// The number of threads.
    pub fn threads(&self) -> usize {
        1 + self.helpers.len()
    }

    /// The evaluator.
    pub fn evaluator(&self) -> &E {
        &self.main.evaluator
    }

    /// The evaluator, to change or replace. After this call the search reuses none of its earlier scores, but the move
    /// ordering keeps what it has learnt.
    pub fn evaluator_mut(&mut self) -> &mut E {
        self.revision += 1;
        self.helpers.is_evaluator_stale = true;
        &mut self.main.evaluator
    }

    /// The first thread's policy.
    pub fn policy(&self) -> &P {
        &self.main.policy
    }

    /// The first thread's policy, to change or replace. The other threads get new clones of it.
    pub fn policy_mut(&mut self) -> &mut P {
        self.helpers.is_policy_stale = true;
        &mut self.main.policy
    }

    /// Uses a tablebase from now on, or none. Scores found with the old one are not used again.
    pub fn set_tablebase(&mut self, tablebase: Option<Arc<dyn Tablebase>>) {
        self.revision += 1;
        self.tablebase = tablebase;
    }

    /// Probes the tablebase's largest tables only at this depth or more, which saves reads from a slow disk. The
    /// default is 1, which probes everywhere except in quiescence.
    #[doc(alias = "SyzygyProbeDepth")]
    pub fn set_tablebase_depth(&mut self, depth: u32) {
        self.tablebase_depth = depth.try_into().unwrap_or(i32::MAX);
    }

    /// The search techniques that are switched on.
    pub fn heuristics(&self) -> Heuristics {
        self.heuristics
    }

    /// Switches these techniques on and all others off. If that is a change, earlier scores are not used again.
    ///
    /// ```
    /// use tabia_search::{Heuristics, Searcher};
    ///
    /// let mut searcher = Searcher::default();
    /// searcher.set_heuristics(Heuristics::all() - Heuristics::NULL_MOVE);
    /// assert!(!searcher.heuristics().contains(Heuristics::NULL_MOVE));
    /// ```
    pub fn set_heuristics(&mut self, heuristics: Heuristics) {
        self.revision += u64::from(heuristics != self.heuristics);
        self.heuristics = heuristics;
    }

    /// The search's tunable parameters.
    pub fn tunables(&self) -> &Tunables {
        &self.tunables
    }

    /// The search's tunable parameters, to change.
    pub fn tunables_mut(&mut self) -> &mut Tunables {
        &mut self.tunables
    }

    /// The tunable parameters of the policy, the evaluator and the search, in that order. If two have the same name,
    /// only the first is listed.
    pub fn all_tunables(&mut self) -> Vec<Tunable> {
        let Worker { policy, evaluator, .. } = &mut self.main;
        describe([policy.tunables(), evaluator.tunables(), self.tunables.lend()].into_iter().flatten())
    }

    /// Sets [any tunable parameter](Self::all_tunables) by its name, in any letter case.
    ///
    /// ```
    /// use tabia_search::Searcher;
    ///
    /// let mut searcher = Searcher::default();
    /// searcher.set_tunable("razoring_margin", 300)?;
    /// assert!(searcher.all_tunables().iter().any(|it| (it.name, it.value) == ("razoring_margin", 300)));
    /// assert!(searcher.set_tunable("razoring_margin", -1).is_err());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If there is no such name, or the value is outside its range.
    pub fn set_tunable(&mut self, name: &str, value: i32) -> Result<(), TunableError> {
        let is_among =
            |lent: Vec<TunableMut<'_>>| lent.iter().any(|lent| lent.name.eq_ignore_ascii_case(name));
        if is_among(self.main.policy.tunables()) {
            assign(self.policy_mut().tunables(), name, value)
        } else if is_among(self.main.evaluator.tunables()) {
            assign(self.evaluator_mut().tunables(), name, value)
        } else {
            self.tunables.set(name, value)
        }
    }
}

/// A searcher with the standard evaluation machine.
#[cfg(feature = "machine")]
impl Default for Searcher<tabia_eval_machine::MachineEvaluator> {
    fn default() -> Self {
        Self::new(Default::default())
    }
}

impl<E: Evaluator, P: Policy> crate::Analyser for Searcher<E, P> {
    fn analyse(&mut self, game: &Game, limits: &Limits) -> Report {
        self.search(game, limits)
    }

    fn clear(&mut self) {
        Searcher::clear(self);
    }
}

/// Forces the standard search to be compiled in this crate. In a debug build, dependent crates then share this copy,
/// instead of each spending seconds compiling its own.
#[cfg(all(feature = "machine", debug_assertions))]
#[used]
static STANDARD_SEARCH: fn(&Game, &Limits) -> Report = |game, limits| {
    let mut searcher = Searcher::default();
    let _ = searcher.set_threads(2);
    searcher.search(game, limits)
};

impl<E: Evaluator, P: Policy> fmt::Debug for Searcher<E, P> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Searcher")
            .field("threads", &self.threads())
            .field("table_size", &self.table_size())
            .finish_non_exhaustive()
    }
}
