//! A match: pairs of games, several at a time, scored in order.

use std::mem;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::time::Duration;

use tabia_board::Color;

use super::book::line_hash;
use super::referee::Referee;
use super::standing::{Pair, Scorer};
use super::{Adjudication, Book, Entrant, GameFault, Pace, Plan, Seat, Standing, Table};
use crate::job::{self, Existing, History, Journal, Output};
use crate::stats::Sprt;
use crate::stats::side_result::SideResult;
use crate::{JobError, Monitor};

/// An SPRT ends without a verdict after this many repeated pairs in a row, or a whole book's worth if that is more,
/// since repeats add no evidence.
const STALE_PAIRS: usize = 20;

/// The length of a match with no test and no other limit.
const DEFAULT_PAIRS: u64 = 100;

/// A match between two entrants. Each opening is played twice, with the colours reversed.
#[derive(Clone, Debug)]
pub struct Match {
    referee: Referee,
    pub(crate) pairs: Option<u64>,
    pub(crate) sprt: Option<Sprt>,
    book: Option<Book>,
    pub(crate) seed: u64,
    pub(crate) concurrency: usize,
    pub(crate) pgn: Option<PathBuf>,
}

impl Match {
    /// A match from random balanced openings, one game at a time, with no adjudication.
    pub fn new(pace: Pace) -> Self {
        let (time_margin, move_timeout) = (Duration::from_millis(100), Duration::from_secs(60));
        let referee = Referee { pace, chess960: false, adjudication: None, time_margin, move_timeout };
        Self { referee, pairs: None, sprt: None, book: None, seed: 0, concurrency: 1, pgn: None }
    }

    /// Sets the most pairs to play.
    #[must_use]
    pub fn pairs(self, pairs: u64) -> Self {
        Self { pairs: Some(pairs), ..self }
    }

    /// Plays until this test ends, with no limit on pairs unless [`pairs`](Self::pairs) sets one. It ends
    /// with no verdict if the players only repeat their games.
    #[must_use]
    pub fn sprt(self, sprt: Sprt) -> Self {
        Self { sprt: Some(sprt), ..self }
    }

    /// Takes the openings from a book, in random order. A book of Chess960 positions turns Chess960 on.
    #[must_use]
    pub fn book(self, book: Book) -> Self {
        Self { book: Some(book), ..self }
    }

    /// Sets the seed for the choice of openings. The default is 0.
    #[must_use]
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Sets how many games are played in parallel.
    #[must_use]
    pub fn concurrency(self, games: usize) -> Self {
        Self { concurrency: games, ..self }
    }

    /// Appends the games to this file, and keeps the score in `FILE.resume`. Running the same match again resumes it
    /// after the last complete pair.
    #[must_use]
    pub fn pgn(self, path: impl Into<PathBuf>) -> Self {
        Self { pgn: Some(path.into()), ..self }
    }

    /// Plays Chess960. Random openings then start from double Fischer random positions.
    #[must_use]
    pub fn chess960(mut self, chess960: bool) -> Self {
        self.referee.chess960 = chess960;
        self
    }

    /// Ends games early by these rules.
    #[must_use]
    pub fn adjudication(mut self, adjudication: Adjudication) -> Self {
        self.referee.adjudication = Some(adjudication);
        self
    }

    /// Sets how far a player may overstep its clock. The default is 100 ms.
    #[must_use]
    pub fn time_margin(mut self, margin: Duration) -> Self {
        self.referee.time_margin = margin;
        self
    }

    /// Sets how long a UCI engine may take over a move when there is no clock. The default is 60 s. The engine gets the
    /// same time, but at least 30 s, to start and to get ready for a game.
    #[must_use]
    pub fn move_timeout(mut self, timeout: Duration) -> Self {
        self.referee.move_timeout = timeout;
        self
    }

    /// The most pairs that the match will play. Unless it was set, this is 100 without an SPRT, and `None` (no limit)
    /// with one.
    pub fn pair_limit(&self) -> Option<u64> {
        self.pairs.or(self.sprt.is_none().then_some(DEFAULT_PAIRS))
    }

    /// Plays the match, and calls `on_pair` on this thread after each pair. The monitor counts pairs, and its total is
    /// 0 if there is no limit.
    ///
    /// # Errors
    /// If an engine cannot be started, or the PGN file cannot be written or belongs to another match. A fault during
    /// play is not an error: the player at fault loses that game.
    ///
    /// # Panics
    /// If a player in this process panics, once every thread and engine has ended.
    pub fn run(
        &self,
        mut entrants: [Entrant<'_>; 2],
        monitor: &Monitor,
        mut on_pair: impl FnMut(&Standing),
    ) -> Result<Standing, JobError> {
        let plan = self.plan(entrants.each_ref().map(|entrant| entrant.name.clone()));
        let [first, second] = &mut entrants;
        let table = || Ok(Table::new([self.seat(first, monitor)?, self.seat(second, monitor)?]));
        let tables = job::workers(self.concurrency, table)?;
        let players =
            [format!("first player {}", first.identity), format!("second player {}", second.identity)];
        let settings = [&players[..], &plan.settings()].concat();
        let mut scorer = Scorer::default();
        let open = |path| {
            let output = Output::reserve(path, &self.inputs(&[first, second]))?;
            let mut history = History::open(output, &settings, Existing::Append)?;
            history.replay(|note| Pair::from_note(note).map(|pair| scorer.record(&pair)))?;
            history.go_on(monitor)
        };
        let mut journal = self.pgn.as_deref().map(open).transpose()?;
        let mut gap =
            missing_blank_line(&journal.as_ref().map(Journal::tail).transpose()?.unwrap_or_default());
        let done = scorer.standing.pairs;
        (scorer.standing.resumed_pairs, scorer.standing.sprt) = (done, self.sprt);
        let limit = self.pair_limit();
        monitor.set(done, limit.unwrap_or(0), "pairs");
        let end = if self.is_settled(&scorer) { done } else { limit.unwrap_or(u64::MAX) };
        let play = |table: &mut Table<'_>, index, halt: &Monitor| self.play_pair(&plan, table, index, halt);
        job::in_order(tables, done..end, monitor, play, |PlayedPair { pair, pgn, faults }| {
            if let Some(journal) = &mut journal {
                journal.commit([mem::take(&mut gap), &pgn].concat().as_bytes(), &pair.note())?;
            }
            scorer.record(&pair);
            scorer.standing.latest_faults = faults;
            monitor.advance(1);
            on_pair(&scorer.standing);
            Ok(if self.is_settled(&scorer) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
        })?;
        Ok(scorer.standing)
    }

    pub(crate) fn plan(&self, names: [String; 2]) -> Plan<'_> {
        Plan::new(self.referee.clone(), self.book.as_ref(), self.seed, names)
    }

    /// The match's input files: those of the entrants, and the book.
    pub(crate) fn inputs<'a>(&'a self, entrants: &[&'a Entrant<'_>]) -> Vec<&'a Path> {
        let of_entrants = entrants.iter().flat_map(|entrant| &entrant.files).map(PathBuf::as_path);
        of_entrants.chain(self.book.as_ref().and_then(Book::file)).collect()
    }

    fn is_settled(&self, scorer: &Scorer) -> bool {
        let is_stale = scorer.stale_pairs >= self.book.as_ref().map_or(0, Book::len).max(STALE_PAIRS);
        scorer.standing.verdict().is_some() || (self.sprt.is_some() && is_stale)
    }

    pub(crate) fn seat<'a>(
        &self,
        entrant: &mut Entrant<'a>,
        monitor: &Monitor,
    ) -> Result<Seat<'a>, JobError> {
        entrant.seat(self.referee.move_timeout, monitor)
    }

    fn play_pair(
        &self,
        plan: &Plan<'_>,
        table: &mut Table<'_>,
        index: u64,
        halt: &Monitor,
    ) -> Result<PlayedPair, JobError> {
        let opening = plan.opening(table, index);
        let opening_key = opening.board().key();
        let mut pair = Pair { results: [SideResult::Draw; 2], faults: [0; 2], opening_key, moves_hash: 0 };
        let (mut pgn, mut faults) = (String::new(), Vec::new());
        for (result, first_side) in pair.results.iter_mut().zip(Color::ALL) {
            let finished = plan.play(table, (index, first_side), &opening, halt)?;
            *result = finished.result;
            pair.moves_hash = line_hash(pair.moves_hash, opening.start(), finished.played.game.moves());
            if self.pgn.is_some() {
                pgn += &plan.pgn(&finished, first_side);
            }
            if let Some((entrant, fault)) = finished.fault {
                pair.faults[entrant] += 1;
                faults.push(fault);
            }
        }
        Ok(PlayedPair { pair, pgn, faults })
    }
}

struct PlayedPair {
    pair: Pair,
    pgn: String,
    faults: Vec<GameFault>,
}

/// The newlines to append to a PGN file that ends in `tail`, so that a blank line precedes the next game.
fn missing_blank_line(tail: &[u8]) -> &'static str {
    match tail {
        [] | [.., b'\n', b'\n'] | [.., b'\n', b'\r', b'\n'] => "",
        [.., b'\n'] => "\n",
        _ => "\n\n",
    }
}
