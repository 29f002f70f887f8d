//! What a match asks of those who play in it.

use std::time::Duration;

use tabia_board::{Game, Move, PerSide};
use tabia_eval::{Evaluator, Score};
use tabia_search::{Limits, Policy, Report, Searcher, TunableValues};

use super::Pace;
use super::clocks::Clocks;
use crate::Monitor;
use crate::error::Fault;
use crate::play::parameter::Parameter;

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

    /// The numbers that [SPSA](crate::spsa) tunes if it is not given others.
    fn parameters(&mut self) -> Vec<Parameter> {
        Vec::new()
    }

    /// The parameter values that the player was given in place of its defaults. SPSA copies those that it does not tune
    /// into its result, so that the result alone is enough to recreate this player.
    fn preset(&mut self) -> TunableValues {
        TunableValues::default()
    }

    /// Sets a parameter for the next game. SPSA sets all the parameters that it tunes before each game.
    ///
    /// # Errors
    /// If the player has no such parameter, or rejects the value. The error ends the job.
    fn set_parameter(&mut self, name: &str, value: f64) -> Result<(), Fault> {
        Err(Fault::Parameter(format!("it has no parameter {name:?} to set to {value}")))
    }
}

/// What a player is told before a game.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct GameSetup {
    /// Whether castling follows the rules of Chess960.
    pub chess960: bool,
}

/// A request for a move.
#[derive(Clone, Copy, Debug)]
pub struct Turn<'a> {
    pub(crate) game: &'a Game,
    pub(super) clocks: Clocks,
    /// How long to wait for the move.
    pub(crate) patience: Duration,
    pub(crate) monitor: &'a Monitor,
}

impl<'a> Turn<'a> {
    /// A turn outside a match, with any clock at its start.
    pub(crate) fn new(game: &'a Game, pace: Pace, patience: Duration, monitor: &'a Monitor) -> Self {
        Self { game, clocks: Clocks::new(PerSide([pace; 2])), patience, monitor }
    }

    /// The game so far.
    pub fn game(&self) -> &Game {
        self.game
    }

    /// The limits on the search for this move.
    pub fn limits(&self) -> Limits {
        let side = self.game.board().side_to_move();
        let mut limits = Limits::new();
        match self.clocks.paces[side] {
            Pace::Clock { .. } | Pace::Hourglass(_) => limits.clock = self.clocks.clock(side),
            Pace::MoveTime(time) => limits.time = Some(time),
            Pace::Nodes(nodes) => limits.nodes = Some(nodes),
            Pace::Depth(depth) => limits.depth = Some(depth),
        }
        limits
    }
}

/// A player's move, with the score and the depth of its search if it reports them.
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

    pub(crate) fn of(report: &Report) -> Result<Self, Fault> {
        let mv = report.best_move().ok_or_else(|| Fault::IllegalMove("0000".into()))?;
        Ok(Self { mv, score: Some(report.score()), depth: Some(report.depth) })
    }
}

impl<E: Evaluator + Send, P: Policy + Send> Player for Searcher<E, P> {
    fn new_game(&mut self, _: &GameSetup) -> Result<(), Fault> {
        self.clear();
        Ok(())
    }

    fn choose(&mut self, turn: &Turn<'_>) -> Result<Choice, Fault> {
        Choice::of(&self.search(turn.game(), &turn.limits()))
    }

    fn parameters(&mut self) -> Vec<Parameter> {
        self.all_tunables().into_iter().map(Parameter::from).collect()
    }

    fn preset(&mut self) -> TunableValues {
        beyond_stock(self.parameters())
    }

    fn set_parameter(&mut self, name: &str, value: f64) -> Result<(), Fault> {
        if value.fract() != 0.0 {
            return Err(Fault::Parameter(format!("{name} takes whole numbers, not {value}")));
        }
        self.set_tunable(name, value as i32).map_err(|error| Fault::Parameter(error.to_string()))
    }
}

/// The parameters' values, except for the stock search's tunables that are at their defaults. Any other parameter is
/// always included, since its default is not known.
pub(super) fn beyond_stock(parameters: Vec<Parameter>) -> TunableValues {
    let stock = Searcher::new(tabia_eval::from_fn(|_| tabia_eval::Score::DRAW)).all_tunables();
    let stock: TunableValues = stock.into_iter().map(|tunable| (tunable.name, tunable.value)).collect();
    let changed =
        parameters.into_iter().filter(|parameter| stock.get(&parameter.name) != Some(parameter.value));
    changed.map(|parameter| (parameter.name, parameter.value)).collect()
}

impl<P: Player + ?Sized> Player for Box<P> {
    fn new_game(&mut self, setup: &GameSetup) -> Result<(), Fault> {
        (**self).new_game(setup)
    }

    fn choose(&mut self, turn: &Turn<'_>) -> Result<Choice, Fault> {
        (**self).choose(turn)
    }

    fn parameters(&mut self) -> Vec<Parameter> {
        (**self).parameters()
    }

    fn preset(&mut self) -> TunableValues {
        (**self).preset()
    }

    fn set_parameter(&mut self, name: &str, value: f64) -> Result<(), Fault> {
        (**self).set_parameter(name, value)
    }
}
