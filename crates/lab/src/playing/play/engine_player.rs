//! An author's engine as a player, with no process and no protocol between.

use std::fmt;

use tabia_search::TunableValues;
use tabia_uci::{Engine, EngineOption, Reporter};

use super::player::beyond_stock;
use super::{Choice, Fault, GameSetup, Player, Turn};
use crate::play::parameter::Parameter;

/// Makes any [`Engine`] a [`Player`]. Its [tunable](EngineOption::tunable) options are its parameters.
pub(super) struct EnginePlayer<E> {
    engine: E,
    options: Vec<EngineOption<E>>,
}

impl<E: Engine> EnginePlayer<E> {
    /// Wraps the engine without setting any option.
    pub(super) fn new(engine: E) -> Self {
        Self { options: engine.options(), engine }
    }
}

impl<E: Engine + Send> Player for EnginePlayer<E> {
    fn new_game(&mut self, _: &GameSetup) -> Result<(), Fault> {
        self.engine.new_game();
        Ok(())
    }

    fn choose(&mut self, turn: &Turn<'_>) -> Result<Choice, Fault> {
        Choice::of(&self.engine.search(turn.game(), &turn.limits(), &mut Reporter::default()))
    }

    fn parameters(&mut self) -> Vec<Parameter> {
        self.options.iter().filter_map(|option| option.spsa_line()?.parse().ok()).collect()
    }

    fn preset(&mut self) -> TunableValues {
        beyond_stock(self.parameters())
    }

    fn set_parameter(&mut self, name: &str, value: f64) -> Result<(), Fault> {
        let option = self.options.iter_mut().find(|option| option.name().eq_ignore_ascii_case(name));
        let option = option.ok_or_else(|| Fault::Parameter(format!("it has no option {name:?}")))?;
        let set = option.set(&mut self.engine, &value.to_string());
        set.map(drop).map_err(|refusal| Fault::Parameter(refusal.to_string()))
    }
}

impl<E> fmt::Debug for EnginePlayer<E> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("EnginePlayer").finish_non_exhaustive()
    }
}
