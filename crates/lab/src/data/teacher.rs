//! A UCI engine that scores positions. Occasional failures are tolerated.

use std::time::Duration;

use tabia_board::{Board, Game, Move};
use tabia_eval::Score;

use crate::play::{EngineCommand, Fault, GameSetup, Pace, Player, Turn, UciEngine};
use crate::{JobError, Monitor};

/// The job fails after this many faults in a row, which point to a broken teacher and not to one awkward position.
const FAILURES: u32 = 3;

/// A running teacher. Its methods return `Ok(None)` if the engine failed on that position.
pub(super) struct Teacher {
    name: String,
    engine: UciEngine,
    pace: Pace,
    patience: Duration,
    /// Whether the engine's current game is Chess960, or `None` if it needs a new game.
    ready_for: Option<bool>,
    failures: u32,
}

impl Teacher {
    pub(super) fn start(
        command: EngineCommand,
        pace: Pace,
        patience: Duration,
        monitor: &Monitor,
    ) -> Result<Self, JobError> {
        let name = command.to_string();
        let engine = UciEngine::start(command, patience, monitor)
            .map_err(|fault| JobError::Engine(name.clone(), fault))?;
        let pace = engine.own_pace().unwrap_or(pace);
        Ok(Self { name, engine, pace, patience, ready_for: None, failures: 0 })
    }

    /// Makes the engine start a new game before the next position.
    pub(super) fn forget(&mut self) {
        self.ready_for = None;
    }

    /// The best move and the score.
    pub(super) fn assess(
        &mut self,
        board: &Board,
        halt: &Monitor,
    ) -> Result<Option<(Move, Score)>, JobError> {
        self.consult(board, halt, |engine, turn| {
            let choice = engine.choose(turn)?;
            Ok((choice.mv, choice.score.ok_or(Fault::NoScore)?))
        })
    }

    /// The position at the end of each variation, with its score.
    pub(super) fn explore(
        &mut self,
        board: &Board,
        halt: &Monitor,
    ) -> Result<Option<Vec<(Board, Score)>>, JobError> {
        self.consult(board, halt, UciEngine::variation_ends)
    }

    fn consult<T>(
        &mut self,
        board: &Board,
        monitor: &Monitor,
        ask: impl FnOnce(&mut UciEngine, &Turn<'_>) -> Result<T, Fault>,
    ) -> Result<Option<T>, JobError> {
        let (game, chess960) = (Game::new(*board), board.needs_chess960());
        let turn = Turn::new(&game, self.pace, self.patience, monitor);
        let ready = if self.ready_for == Some(chess960) {
            Ok(())
        } else {
            self.engine.new_game(&GameSetup { chess960 })
        };
        let answer = ready.and_then(|()| ask(&mut self.engine, &turn));
        self.ready_for = answer.is_ok().then_some(chess960);
        self.failures = if answer.is_ok() { 0 } else { self.failures + 1 };
        match answer {
            Err(fault) if self.failures >= FAILURES || matches!(fault, Fault::Start(_)) => {
                Err(JobError::Engine(self.name.clone(), fault))
            }
            answer => Ok(answer.ok()),
        }
    }
}
