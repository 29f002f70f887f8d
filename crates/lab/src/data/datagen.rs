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

/// What a [`Datagen`] writes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// A [`Record`](super::Record) of 32 bytes for each quiet position.
    #[default]
    Bulletformat,
    /// [Whole games](super::viriformat), in four bytes a move.
    Viriformat,
}

/// What a new searcher takes, most of it for its table.
const SEARCHER_BYTES: u64 = 20 << 20;

/// Plays a searcher, or any other player, against itself, and keeps the quiet positions with their scores and
/// results.
///
/// The output depends on the seed and the player, but not on the threads or on interruptions.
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
    /// How many of those an earlier run wrote.
    pub resumed_positions: u64,
    /// The nodes that this run's games took. An entrant's are not counted.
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
    /// A job that ends with the game that brings the output to `positions`: at 5,000 nodes a move, with
    /// seed 0, on one thread, with the default [`Adjudication`].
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

    /// Begins no iteration of a search after this many nodes.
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

    /// Plays so many games at a time.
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
    /// Once all have been played, each gets two or more random plies, so that games do not repeat. Under any seed but
    /// 0, the first games begin with two or three as well, so that jobs that share a book play different games.
    #[must_use]
    pub fn book(self, book: Book) -> Self {
        Self { book: Some(book), ..self }
    }

    /// Adds at least so many random plies to each of the book's openings, from the first game on.
    #[must_use]
    pub fn book_plies(self, book_plies: u8) -> Self {
        Self { book_plies, ..self }
    }

    /// Sets what is written, which is otherwise bulletformat. The positions that are counted are the same.
    #[must_use]
    pub fn format(self, format: Format) -> Self {
        Self { format, ..self }
    }

    /// Sets how long a UCI engine may take over a move, which is otherwise 60 s.
    #[must_use]
    pub fn move_timeout(self, move_timeout: Duration) -> Self {
        Self { move_timeout, ..self }
    }

    /// Writes data to `output`, with a searcher from `make` on each thread. The monitor counts positions.
    ///
    /// Running the same job again goes on after the last whole game, by `OUTPUT.resume`. If the searcher plays
    /// differently by then, the monitor gets a [warning](Monitor::on_warning).
    ///
    /// # Errors
    /// If the output cannot be written or holds other work, or the searchers do not fit in memory.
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

    /// The same with whatever can play a match: a UCI engine, an [`Engine`](tabia_uci::Engine) or a
    /// [`Player`](crate::play::Player) of your own. Its searches end at the node limit.
    ///
    /// A game in which it fails is left out, with a warning. The job goes on only with the same entrant.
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
    /// If the output cannot be written or holds other work, or the player cannot be started or fails in three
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
