//! Where a job gets its players from.

use std::fmt;
use std::path::PathBuf;
use std::time::Duration;

use super::{EngineCommand, EnginePlayer, Fault, Pace, Player, UciEngine};
use crate::play::parameter::Parameter;
use crate::{JobError, Monitor};

/// Makes a player. The duration is how long an engine may take to answer.
type Factory<'a> = Box<dyn FnMut(Duration, &Monitor) -> Result<Seat<'a>, Fault> + Send + 'a>;

/// One side of a match: a name, and a way to make a player for each game that runs at a time.
pub struct Entrant<'a> {
    pub(crate) name: String,
    /// Identifies the entrant in a resume file. A job is resumed only if this is the same.
    pub(crate) identity: String,
    /// The entrant's files, which no output may overwrite.
    pub(crate) files: Vec<PathBuf>,
    pace: Option<Pace>,
    make: Factory<'a>,
}

/// A player that is ready for its games.
pub(crate) struct Seat<'a> {
    pub(crate) player: Box<dyn Player + 'a>,
    /// The player's own limit, which overrides the job's.
    pub(crate) pace: Option<Pace>,
    /// The spin options that SPSA can tune if the user names them, besides the parameters that the player lists.
    pub(crate) spin_options: Vec<Parameter>,
}

impl<'a> Entrant<'a> {
    /// An entrant whose players are made by `make` and run in this process. A resumed match identifies the entrant by
    /// its name alone.
    pub fn new<P: Player + 'a>(name: impl Into<String>, mut make: impl FnMut() -> P + Send + 'a) -> Self {
        let name = name.into();
        let seat =
            move |_, _: &_| Ok(Seat { player: Box::new(make()), pace: None, spin_options: Vec::new() });
        Self { identity: name.clone(), name, files: Vec::new(), pace: None, make: Box::new(seat) }
    }

    /// An [`Engine`](tabia_uci::Engine) of your own, in this process.
    pub fn engine<E>(name: impl Into<String>, mut make: impl FnMut() -> E + Send + 'a) -> Self
    where
        E: tabia_uci::Engine + Send + 'a,
    {
        Self::new(name, move || EnginePlayer::new(make()))
    }

    /// A UCI engine. After a fault its process is killed, and another is started for the next game.
    pub fn uci(command: EngineCommand) -> Self {
        let (name, identity, files) = (command.to_string(), command.identity(), command.files());
        let seat = move |timeout, monitor: &_| {
            let engine = UciEngine::start(command.clone(), timeout, monitor)?;
            Ok(Seat {
                pace: engine.own_pace(),
                spin_options: engine.spin_options(),
                player: Box::new(engine),
            })
        };
        Self { name, identity, files, pace: None, make: Box::new(seat) }
    }

    /// Gives the entrant a clock or a limit of its own, in place of the match's, for time odds.
    #[must_use]
    pub fn pace(self, pace: Pace) -> Self {
        Self { identity: format!("{} at {pace}", self.identity), pace: Some(pace), ..self }
    }

    /// Makes one more player. An engine that may take `timeout` over a move may take as long to start.
    pub(crate) fn seat(&mut self, timeout: Duration, monitor: &Monitor) -> Result<Seat<'a>, JobError> {
        let seat =
            (self.make)(timeout, monitor).map_err(|fault| JobError::Engine(self.name.clone(), fault))?;
        Ok(Seat { pace: self.pace.or(seat.pace), ..seat })
    }
}

impl fmt::Debug for Entrant<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Entrant").field("name", &self.name).finish_non_exhaustive()
    }
}
