//! What a match asks of those who play in it.

use std::fmt;
use std::time::Duration;

use tabia_board::{Game, Move, PerSide};
use tabia_eval::{Evaluator, Score};
use tabia_search::{Clock, Limits, Searcher};

use super::{EngineCommand, Pace, UciEngine};
use crate::Monitor;

/// Something that plays games. Every [`Searcher`] is one; implement it to enter a search of your own.
pub trait Player: Send {
    /// Forgets the last game, and recovers from any fault in it.
    ///
    /// # Errors
    /// [`Fault::Start`] ends the match, and any other fault loses the game.
    fn new_game(&mut self, setup: &GameSetup) -> Result<(), Fault> {
        let _ = setup;
        Ok(())
    }

    /// Picks a move. There is always a legal one.
    ///
    /// # Errors
    /// A fault loses the game.
    fn choose(&mut self, turn: &Turn<'_>) -> Result<Choice, Fault>;
}

/// What a player is told before a game.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct GameSetup {
    /// Whether castling follows the rules of Chess960.
    pub chess960: bool,
}

/// How a player failed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Fault {
    /// It cannot be made ready to play, for this reason.
    #[error("cannot be started: {0}")]
    Start(String),
    /// It died, in this way.
    #[error("crashed ({0})")]
    Crash(String),
    /// It took longer than this.
    #[error("gave no answer within {:.2} s", .0.as_secs_f64())]
    Timeout(Duration),
    /// It gave this text for its move.
    #[error("played the illegal move {0:?}")]
    IllegalMove(String),
    /// It was asked for a score, and gave none.
    #[error("gave no score")]
    NoScore,
}

/// A request for a move.
#[derive(Clone, Copy, Debug)]
pub struct Turn<'a> {
    pub(crate) game: &'a Game,
    pub(crate) pace: Pace,
    /// Meaningless unless the pace is a clock.
    pub(crate) clocks: PerSide<Duration>,
    /// How long to wait for the move.
    pub(crate) patience: Duration,
    pub(crate) monitor: &'a Monitor,
}

impl Turn<'_> {
    /// The game so far.
    pub fn game(&self) -> &Game {
        self.game
    }

    /// The limits on the search for this move.
    pub fn limits(&self) -> Limits {
        match self.pace {
            Pace::Clock { increment, .. } => {
                let remaining = self.clocks[self.game.board().side_to_move()];
                Limits::new().clock(Clock::new(remaining).increment(increment))
            }
            Pace::Nodes(nodes) => Limits::new().nodes(nodes),
            Pace::Depth(depth) => Limits::new().depth(depth),
        }
    }
}

/// A player's move, with what it thought of it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Choice {
    /// The move.
    pub mv: Move,
    /// The score for the player, which adjudication needs.
    pub score: Option<Score>,
    /// The depth of its search.
    pub depth: Option<u32>,
}

impl Choice {
    /// A move with no score or depth.
    pub const fn new(mv: Move) -> Self {
        Self { mv, score: None, depth: None }
    }
}

impl<E: Evaluator + Send> Player for Searcher<E> {
    fn new_game(&mut self, _: &GameSetup) -> Result<(), Fault> {
        self.clear();
        Ok(())
    }

    fn choose(&mut self, turn: &Turn<'_>) -> Result<Choice, Fault> {
        let report = self.search(turn.game(), &turn.limits());
        let mv = report.best_move().ok_or_else(|| Fault::IllegalMove("0000".into()))?;
        Ok(Choice { mv, score: Some(report.score()), depth: Some(report.depth) })
    }
}

impl<P: Player + ?Sized> Player for Box<P> {
    fn new_game(&mut self, setup: &GameSetup) -> Result<(), Fault> {
        (**self).new_game(setup)
    }

    fn choose(&mut self, turn: &Turn<'_>) -> Result<Choice, Fault> {
        (**self).choose(turn)
    }
}

type Factory<'a> = Box<dyn FnMut(&Monitor) -> Result<Box<dyn Player + 'a>, Fault> + Send + 'a>;

/// One side of a match: a name, and a way to make a player for each game that runs at a time.
pub struct Entrant<'a> {
    pub(super) name: String,
    /// What must be the same for a match to be resumed.
    pub(super) identity: String,
    pub(super) make: Factory<'a>,
}

impl<'a> Entrant<'a> {
    /// Players in this process. A resumed match knows them by the name alone.
    pub fn new<P: Player + 'a>(name: impl Into<String>, mut make: impl FnMut() -> P + Send + 'a) -> Self {
        let name = name.into();
        Self { identity: name.clone(), name, make: Box::new(move |_| Ok(Box::new(make()))) }
    }

    /// A UCI engine. After a fault its process is killed, and another is started for the next game.
    pub fn uci(command: EngineCommand) -> Self {
        let (name, identity) = (command.to_string(), command.identity());
        Self {
            name,
            identity,
            make: Box::new(move |monitor| Ok(Box::new(UciEngine::start(command.clone(), monitor)?))),
        }
    }
}

impl fmt::Debug for Entrant<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Entrant").field("name", &self.name).finish_non_exhaustive()
    }
}
