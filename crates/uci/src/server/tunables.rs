//! An engine's tunables, taken together: listed for SPSA, and set from a file.

use std::mem;

use tabia_engine::{TunableValues, TunableValuesError};

use super::Server;
use crate::{Engine, EngineOption, Refusal};

impl<E: Engine> Server<E> {
    /// Starts the engine with these values, which become the defaults of its [tunables](EngineOption::tunable).
    ///
    /// # Errors
    /// If a line names no tunable, or its value is rejected. The error gives the first such line.
    pub fn tunable_values(mut self, values: &TunableValues) -> Result<Self, TunableValuesError> {
        self.set_tunables(values)?;
        for option in &mut self.engine_options {
            if let Some(value) = values.get(option.name()) {
                option.set_default(value as i32);
            }
        }
        Ok(self)
    }

    /// Sets the tunables that `TunablesFile` names, and leaves the others as they are. When the option is cleared, the
    /// tunables whose values came from a file go back to their defaults.
    pub(crate) fn follow_tunables_file(&mut self, values: Option<TunableValues>) -> Result<(), Refusal> {
        let Some(values) = values else {
            let names = mem::take(&mut self.tunables_from_file);
            let options =
                self.engine_options.iter().filter(|option| names.iter().any(|name| option.is_called(name)));
            let defaults =
                options.filter_map(|option| Some((option.name(), option.tunable_range()?.0))).collect();
            return Ok(self.set_tunables(&defaults)?);
        };
        self.set_tunables(&values).map_err(|cause| format!("TunablesFile is unchanged: {cause}"))?;
        self.tunables_from_file.extend(values.iter().map(|(name, _)| name.to_ascii_lowercase()));
        Ok(())
    }

    /// The lines of `spsa`, with no line end after the last.
    pub(crate) fn spsa_lines(&self) -> String {
        Vec::from_iter(self.engine_options.iter().filter_map(EngineOption::spsa_line)).join("\n")
    }

    fn set_tunables(&mut self, values: &TunableValues) -> Result<(), TunableValuesError> {
        self.check_tunables(values)?;
        values.apply(|name, value| {
            let mut named = self.engine_options.iter_mut().filter(|option| option.is_called(name));
            named.try_for_each(|option| option.set(&mut self.engine, &value.to_string()).map(drop))
        })
    }

    fn check_tunables(&self, values: &TunableValues) -> Result<(), TunableValuesError> {
        values.apply(|name, value| {
            let option = self.engine_options.iter().find(|option| option.is_called(name));
            match option.and_then(EngineOption::tunable_range) {
                Some((_, range)) if range.contains(&value) => Ok(()),
                Some((_, range)) => {
                    Err(format!("{name} takes {} to {}, not {value}", range.start(), range.end()))
                }
                None => Err(format!("the engine has no tunable called {name}")),
            }
        })
    }
}
