//! The searcher: all that lasts from one search to the next.

use std::fmt;
use std::sync::Arc;

use tabia_board::Game;
use tabia_eval::{Evaluator, Stamp};
use tabia_tt::{SizeError, Table};

use crate::root::Root;
use crate::threads::{Helpers, Shared, ThreadCountError, Worker};
use crate::{Heuristics, Limits, Report, Tablebase, TimeManager, Tunables};

/// Searches positions with one evaluator, and remembers what it has learnt until it is
/// [cleared](Self::clear). Two searchers do not affect each other.
///
/// If an evaluator or a progress callback panics, every thread is stopped and joined, and the panic then
/// goes on in the caller. The searcher can be used again afterwards.
pub struct Searcher<E> {
    table: Table,
    main: Worker<E>,
    helpers: Helpers<E>,
    heuristics: Heuristics,
    tunables: Tunables,
    tablebase: Option<Arc<dyn Tablebase>>,
    /// Counts the changes that the evaluator's stamp may not show.
    revision: u64,
}

impl<E: Evaluator> Searcher<E> {
    /// A searcher with one thread and a table of 16 MiB. The system supplies the table's pages as they are first
    /// used, which can take tens of milliseconds: [`clear`](Self::clear) it before a search that is short of time.
    ///
    /// # Panics
    /// If the system has not even that much memory to give.
    pub fn new(evaluator: E) -> Self {
        Self {
            table: Table::default(),
            main: Worker::new(evaluator),
            helpers: Helpers::none(),
            heuristics: Heuristics::default(),
            tunables: Tunables::default(),
            tablebase: None,
            revision: 0,
        }
    }

    /// Searches a [`Board`](tabia_board::Board), or the last position of a [`Game`], whose earlier
    /// positions then count for repetition.
    pub fn search(&mut self, game: impl Into<Game>, limits: &Limits) -> Report {
        self.search_with_progress(game, limits, |_| {})
    }

    /// Like [`search`](Self::search), and calls `progress` on the caller's thread after each iteration. Its
    /// last call has the same lines as the result.
    pub fn search_with_progress(
        &mut self,
        game: impl Into<Game>,
        limits: &Limits,
        mut progress: impl FnMut(&Report),
    ) -> Report {
        self.run(&game.into(), limits, &mut progress)
    }

    fn run(&mut self, game: &Game, limits: &Limits, progress: &mut dyn FnMut(&Report)) -> Report {
        let time = TimeManager::start(limits);
        let stamp: Stamp = self.main.evaluator.prepare(game.board()).with_number(self.revision);
        self.table.next_age();
        let root = Root::new(game, limits, self.tablebase.as_deref());
        let shared = Shared::new(&self.table, stamp, &root, self.heuristics, &self.tunables);
        let mut report =
            self.helpers.assist(&mut self.main, &shared, |main| main.lead(&shared, time, progress));
        report.nodes = shared.nodes();
        report
    }

    /// Forgets everything, as before a new game. The table keeps its size, and is wiped by all threads.
    pub fn clear(&mut self) {
        self.table.clear(self.threads());
        self.main.forget();
        self.helpers.forget();
        self.revision = 0;
    }

    /// Replaces the transposition table by an empty one of this size.
    ///
    /// # Errors
    /// If the size is zero or the memory cannot be had. The old table then stays, with its contents.
    pub fn set_table_size(&mut self, mebibytes: usize) -> Result<(), SizeError> {
        self.table.resize(mebibytes)?;
        // Touching the pages now keeps their faults off the clock.
        self.table.clear(self.threads());
        Ok(())
    }

    /// The size of the transposition table, in MiB.
    pub fn table_size(&self) -> usize {
        self.table.mebibytes()
    }

    /// Searches with this many threads, the caller's included, each with a clone of the evaluator.
    ///
    /// # Errors
    /// If the number is zero or above [`MAX_THREADS`](crate::MAX_THREADS).
    pub fn set_threads(&mut self, threads: usize) -> Result<(), ThreadCountError>
    where
        E: Clone + Send,
    {
        self.helpers.resize(threads, &self.main.evaluator)
    }

    /// The number of threads.
    pub fn threads(&self) -> usize {
        1 + self.helpers.len()
    }

    /// The evaluator.
    pub fn evaluator(&self) -> &E {
        &self.main.evaluator
    }

    /// The evaluator, to change or replace. No score that was found with it is used again; the move
    /// ordering keeps what it has learnt.
    pub fn evaluator_mut(&mut self) -> &mut E {
        self.revision += 1;
        &mut self.main.evaluator
    }

    /// Uses a tablebase from now on, or none. Scores found with the old one are not used again.
    pub fn set_tablebase(&mut self, tablebase: Option<Arc<dyn Tablebase>>) {
        self.revision += 1;
        self.tablebase = tablebase;
    }

    /// The techniques in use.
    pub fn heuristics(&self) -> Heuristics {
        self.heuristics
    }

    /// Uses these techniques and no others. Scores found with the old ones are not used again.
    pub fn set_heuristics(&mut self, heuristics: Heuristics) {
        self.revision += u64::from(heuristics != self.heuristics);
        self.heuristics = heuristics;
    }

    /// The numbers of the search.
    pub fn tunables(&self) -> &Tunables {
        &self.tunables
    }

    /// The numbers of the search, to change.
    pub fn tunables_mut(&mut self) -> &mut Tunables {
        &mut self.tunables
    }
}

/// A searcher with the standard evaluation machine.
#[cfg(feature = "machine")]
impl Default for Searcher<tabia_eval_machine::MachineEvaluator> {
    fn default() -> Self {
        Self::new(Default::default())
    }
}

impl<E: Evaluator> fmt::Debug for Searcher<E> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Searcher")
            .field("threads", &self.threads())
            .field("table_size", &self.table_size())
            .finish_non_exhaustive()
    }
}
