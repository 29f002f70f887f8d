//! Training data from self-play.

mod game;
mod openings;
mod run;

use std::path::Path;
use std::time::Duration;

use tabia_search::Analyser;

use self::game::{Guest, OwnSearcher};
use crate::job::{self, memory};
use crate::play::{Adjudication, Book, Entrant, Pace};
use crate::{JobError, Monitor};

/// The file format that a [`Datagen`] writes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// A [`Record`](super::Record) of 32 bytes for each quiet position.
    #[default]
    Bulletformat,
    /// [Whole games](super::viriformat), in four bytes a move.
    Viriformat,
}

/// The memory that a new searcher needs, mostly for its transposition table.
const SEARCHER_BYTES: u64 = 20 << 20;

/// Generates training data by self-play. A searcher, or any other player, plays against itself, and the quiet positions
/// are kept with their scores and results.
///
/// The output depends on the seed and the player, but not on the number of threads or on interruptions.
#[derive(Clone, Debug)]
pub struct Datagen {
    positions: u64,
    nodes: u64,
    seed: u64,
    threads: usize,
    chess960: bool,
    adjudication: Adjudication,
    depth: Option<u32>,
    book: Option<Book>,
    book_plies: u8,
    format: Format,
    move_timeout: Duration,
}

/// What a [`Datagen`] did.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct DatagenSummary {
    /// The games in the output.
    pub games: u64,
    /// The positions in the output.
    pub positions: u64,
    /// How many of the output's positions were written by earlier runs.
    pub resumed_positions: u64,
    /// The nodes searched in this run's games. The nodes of a player given to `run_with` are not counted.
    pub nodes: u64,
    /// The time that this run took.
    pub time: Duration,
    /// The games of this run that were left out because the player failed.
    pub faults: u64,
}

impl DatagenSummary {
    /// The speed of all threads together, with every overhead counted.
    pub fn nodes_per_second(&self) -> u64 {
        (self.nodes as f64 / self.time.as_secs_f64().max(1e-9)) as u64
    }
}

impl Datagen {
    /// Creates a job that plays whole games until the output holds at least `positions` positions. The defaults are
    /// 5,000 nodes a move, seed 0, one thread and the default [`Adjudication`].
    pub fn new(positions: u64) -> Self {
        Self {
            positions,
            nodes: 5000,
            seed: 0,
            threads: 1,
            chess960: false,
            adjudication: Adjudication::new(),
            depth: None,
            book: None,
            book_plies: 0,
            format: Format::default(),
            move_timeout: Duration::from_secs(60),
        }
    }

    /// Sets the soft node limit for each move: a search begins no new iteration after this many nodes.
    #[must_use]
    pub fn nodes(self, nodes: u64) -> Self {
        Self { nodes, depth: None, ..self }
    }

    /// Searches each position to this depth, in place of a node limit.
    #[must_use]
    pub fn depth(self, depth: u32) -> Self {
        Self { depth: Some(depth), ..self }
    }

    /// Sets the seed. Different seeds give different games.
    #[must_use]
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Sets how many games are played in parallel.
    #[must_use]
    pub fn threads(self, threads: usize) -> Self {
        Self { threads, ..self }
    }

    /// Starts from double Fischer random positions.
    #[must_use]
    pub fn chess960(self, chess960: bool) -> Self {
        Self { chess960, ..self }
    }

    /// Ends games early by these rules.
    #[must_use]
    pub fn adjudication(self, adjudication: Adjudication) -> Self {
        Self { adjudication, ..self }
    }

    /// Starts from a book's openings, in random order. A book of Chess960 positions turns Chess960 on.
    ///
    /// Once every opening has been played, two or more random plies are added to each, so that games do not repeat.
    /// With any seed but 0, the games of the first round also begin with two or three random plies, so that jobs that
    /// share a book play different games.
    #[must_use]
    pub fn book(self, book: Book) -> Self {
        Self { book: Some(book), ..self }
    }

    /// Adds at least this many random plies to each of the book's openings, from the first game on.
    #[must_use]
    pub fn book_plies(self, book_plies: u8) -> Self {
        Self { book_plies, ..self }
    }

    /// Sets the output format. The default is bulletformat. Both formats count the same positions.
    #[must_use]
    pub fn format(self, format: Format) -> Self {
        Self { format, ..self }
    }

    /// Sets how long a UCI engine may take over a move. The default is 60 s.
    #[must_use]
    pub fn move_timeout(self, move_timeout: Duration) -> Self {
        Self { move_timeout, ..self }
    }

    /// Writes data to `output`, with a searcher from `make` on each thread. The monitor counts positions.
    ///
    /// Running the same job again resumes it after the last complete game, using the file `OUTPUT.resume`. If the
    /// searcher now plays that game differently, the monitor gets a [warning](Monitor::on_warning).
    ///
    /// # Errors
    /// If the output cannot be written or was not made by this job, or the searchers do not fit in memory.
    ///
    /// # Panics
    /// If an evaluator panics, once every thread has ended.
    pub fn run<S: Analyser + Send>(
        &self,
        mut make: impl FnMut() -> S,
        output: impl AsRef<Path>,
        monitor: &Monitor,
    ) -> Result<DatagenSummary, JobError> {
        job::check_threads(self.threads).map_err(JobError::Settings)?;
        memory::check(self.threads as u64 * SEARCHER_BYTES, || format!("a job on {} threads", self.threads))?;
        let searchers = job::workers(self.threads, || Ok(OwnSearcher::new(make(), self.nodes, self.depth)))?;
        self.generate(searchers, None, output.as_ref(), monitor)
    }

    /// Writes data to `output` with any player that can enter a match: a UCI engine, an [`Engine`](tabia_uci::Engine)
    /// or a [`Player`](crate::play::Player) of your own. Unlike in `run`, the node limit is a hard limit.
    ///
    /// A game in which the player fails is left out, with a warning. The job can be resumed only with the same entrant.
    ///
    /// ```no_run
    /// use tabia_lab::Monitor;
    /// use tabia_lab::data::{Datagen, Format};
    /// use tabia_lab::play::{Book, Entrant};
    ///
    /// let job = Datagen::new(1_000_000).book(Book::load("openings.epd")?).format(Format::Viriformat).threads(2);
    /// job.run_with(Entrant::uci("./my-engine,Hash=8".parse()?), "games.vf", &Monitor::new())?;
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If the output cannot be written or was not made by this job, or the player cannot be started or fails in three
    /// games in a row.
    ///
    /// # Panics
    /// If a player in this process panics, once every thread has ended.
    pub fn run_with(
        &self,
        mut entrant: Entrant<'_>,
        output: impl AsRef<Path>,
        monitor: &Monitor,
    ) -> Result<DatagenSummary, JobError> {
        let (pace, patience) = (self.depth.map_or(Pace::Nodes(self.nodes), Pace::Depth), self.move_timeout);
        let guests = job::workers(self.threads, || {
            let seat = entrant.seat(patience, monitor)?;
            Ok(Guest { player: seat.player, pace: seat.pace.unwrap_or(pace), patience })
        })?;
        self.generate(guests, Some(&entrant), output.as_ref(), monitor)
    }
}
