//! The games of a job, played on its threads and written in order.

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::time::Instant;

use tabia_board::Game;
use tabia_eval::Score;

use super::game::{Mover, Played};
use super::openings::Openings;
use super::{Datagen, DatagenSummary, Format};
use crate::job::{self, Existing, History, Journal, Output};
use crate::play::{Book, Entrant, Fault, GameSetup};
use crate::{JobError, Monitor};

/// The job fails after this many games in a row with no position to keep, since more games are unlikely to give any.
const BARREN_GAMES: u32 = 200;

/// The job fails after this many faults in a row, which point to a broken player and not to one awkward position.
const FAILED_GAMES: u32 = 3;

/// The encoded data of one game, with its counts.
#[derive(Default)]
struct Harvest {
    bytes: Vec<u8>,
    positions: u64,
    nodes: u64,
    lacks_scores: bool,
}

/// The output, and what has gone into it.
struct Run<'a> {
    journal: Journal,
    name: &'a str,
    monitor: &'a Monitor,
    summary: DatagenSummary,
    barren_games: u32,
    failed_games: u32,
    has_lacked_scores: bool,
}

impl Datagen {
    fn writes_games(&self) -> bool {
        self.format == Format::Viriformat
    }

    /// Runs the job. `movers` are the players of `entrant` or, without an entrant, the job's own searchers.
    pub(super) fn generate<M: Mover>(
        &self,
        movers: Vec<M>,
        entrant: Option<&Entrant<'_>>,
        output: &Path,
        monitor: &Monitor,
    ) -> Result<DatagenSummary, JobError> {
        let (start, openings) = (Instant::now(), Openings::new(self));
        let inputs = entrant.iter().flat_map(|entrant| &entrant.files).map(PathBuf::as_path);
        let inputs = Vec::from_iter(inputs.chain(self.book.as_ref().and_then(Book::file)));
        let (journal, summary, last_game) =
            resume(Output::reserve(output, &inputs)?, &self.settings(entrant), monitor)?;
        monitor.set(summary.positions, self.positions, "positions");
        // The settings cannot identify a searcher, so a resumed job replays the last game to check that it is the same.
        let mut replayed = last_game.filter(|_| entrant.is_none());
        let first = summary.games - u64::from(replayed.is_some());
        let games = first..if summary.positions < self.positions { u64::MAX } else { 0 };
        let name = entrant.map_or("the searcher", |entrant| &entrant.name);
        let mut run = Run {
            journal,
            name,
            monitor,
            summary,
            barren_games: 0,
            failed_games: 0,
            has_lacked_scores: false,
        };
        let play = |mover: &mut M, index, halt: &Monitor| Ok(self.play(mover, &openings, index, halt));
        job::in_order(movers, games, monitor, play, |game| {
            match replayed.take() {
                Some(bytes) => run.compare(&bytes, &game.unwrap_or_default(), output),
                None => run.add(game)?,
            }
            let is_done = run.summary.positions >= self.positions;
            Ok(if is_done { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
        })?;
        Ok(DatagenSummary { time: start.elapsed(), ..run.summary })
    }

    /// The settings that must match when the job is resumed. A version 1 resume file has only the first four.
    fn settings(&self, entrant: Option<&Entrant<'_>>) -> Vec<String> {
        let limit = self.depth.map_or(format!("{} nodes", self.nodes), |depth| format!("depth {depth}"));
        let mut settings = vec![
            format!("self-play at {limit}"),
            format!("seed {}", self.seed),
            format!("chess960 {}", self.chess960),
            self.adjudication.identity(),
        ];
        settings.extend(entrant.map(|entrant| format!("player {}", entrant.identity)));
        settings.extend(
            self.book.iter().map(|book| format!("{}, then {} plies", book.identity(), self.book_plies)),
        );
        settings.extend(self.writes_games().then(|| "viriformat".to_owned()));
        settings
    }

    fn play(
        &self,
        mover: &mut impl Mover,
        openings: &Openings<'_>,
        index: u64,
        halt: &Monitor,
    ) -> Result<Harvest, Fault> {
        mover.new_game(&GameSetup { chess960: openings.need_chess960 })?;
        let mut judged = Ok(());
        // If the player fails or gives no score, treat the opening as level, so that it is accepted.
        let (opening, first_moves) = openings.opening(index, |game: &Game| {
            let choice = judged.clone().and_then(|()| mover.choose(game, halt));
            choice
                .map_err(|fault| judged = Err(fault))
                .ok()
                .and_then(|choice| choice.score)
                .unwrap_or(Score::DRAW)
        });
        judged?;
        let played = Played::out(opening, &first_moves, mover, &self.adjudication, halt)?;
        if self.writes_games() && !played.has_scores {
            return Err(Fault::NoScore);
        }
        let (bytes, positions) =
            if self.writes_games() { played.to_viriformat() } else { played.to_records() };
        Ok(Harvest { bytes, positions, nodes: mover.nodes(), lacks_scores: !played.has_scores })
    }
}

/// Opens the output for appending. Also returns the totals of earlier runs and the bytes of their last game.
fn resume(
    output: Output,
    settings: &[String],
    monitor: &Monitor,
) -> Result<(Journal, DatagenSummary, Option<Vec<u8>>), JobError> {
    let mut history = History::open(output, settings, Existing::Refuse)?;
    let (mut summary, mut last_game) = (DatagenSummary::default(), None);
    while let Some(step) = history.next_step()? {
        summary.positions += u64::from(step.note.parse::<u32>().map_err(|_| history.damaged())?);
        summary.games += 1;
        last_game = Some(step.bytes);
    }
    summary.resumed_positions = summary.positions;
    Ok((history.go_on(monitor)?, summary, last_game))
}

impl Run<'_> {
    fn compare(&mut self, earlier: &[u8], again: &Harvest, output: &Path) {
        self.summary.nodes += again.nodes;
        if again.bytes != earlier {
            self.monitor.warn(&format!(
                "{}: its last game was played by another version or evaluation; the job goes on with this one",
                output.display()
            ));
        }
    }

    fn add(&mut self, game: Result<Harvest, Fault>) -> Result<(), JobError> {
        self.failed_games = if game.is_ok() { 0 } else { self.failed_games + 1 };
        let Harvest { bytes, positions, nodes, lacks_scores } = game.or_else(|fault| self.forgive(fault))?;
        self.barren_games = if positions == 0 { self.barren_games + 1 } else { 0 };
        if self.barren_games == BARREN_GAMES {
            return Err(JobError::Settings(format!(
                "{BARREN_GAMES} games in a row gave no position to keep"
            )));
        }
        if lacks_scores && !std::mem::replace(&mut self.has_lacked_scores, true) {
            self.monitor.warn(&format!(
                "{} gives no scores, so its positions will teach by their results alone",
                self.name
            ));
        }
        self.journal.commit(&bytes, &positions.to_string())?;
        self.summary.games += 1;
        self.summary.positions += positions;
        self.summary.nodes += nodes;
        self.monitor.advance(positions);
        Ok(())
    }

    /// Drops a game that ended in a fault, since its result means nothing. Fails if the player is broken.
    fn forgive(&mut self, fault: Fault) -> Result<Harvest, JobError> {
        if self.failed_games == FAILED_GAMES || matches!(fault, Fault::Start(_)) {
            return Err(JobError::Engine(self.name.to_owned(), fault));
        }
        self.monitor.warn(&format!("game {} is left out: {} {fault}", self.summary.games + 1, self.name));
        self.summary.faults += 1;
        Ok(Harvest::default())
    }
}
