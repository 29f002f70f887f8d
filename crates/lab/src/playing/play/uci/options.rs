//! What a command's options mean to the engine that it has started.

use tabia_search::TunableValues;

use super::command::EngineCommand;
use super::declared::Declared;
use crate::play::parameter::Parameter;
use crate::play::{Fault, Pace};
use crate::playing::misspelling::alternatives;

/// The options that make a match fair. Each is set if the engine has it, unless the user sets it.
const DEFAULTS: [(&str, &str); 4] =
    [("Threads", "1"), ("Hash", "16"), ("OwnBook", "false"), ("Ponder", "false")];

/// The name under which any engine takes a file of values.
pub(super) const VALUES_KEY: &str = "TunablesFile";

fn is_among(keys: &[&str], name: &str) -> bool {
    keys.iter().any(|key| key.eq_ignore_ascii_case(name))
}

/// The options that an engine has declared.
#[derive(Default)]
pub(super) struct Options(pub(super) Vec<Declared>);

/// A command's options, split into those for the engine and those for the match.
#[derive(Default)]
pub(super) struct Setup {
    /// The `setoption` lines.
    pub(super) lines: String,
    pub(super) pace: Option<Pace>,
    /// The numeric options, in the order in which they were first set.
    numbers: Vec<Number>,
}

/// The final value that a command gives a numeric option.
struct Number {
    name: String,
    value: f64,
    is_from_file: bool,
}

impl Setup {
    fn note(&mut self, name: &str, value: f64, is_from_file: bool) {
        match self.numbers.iter_mut().find(|number| number.name.eq_ignore_ascii_case(name)) {
            Some(number) => {
                (number.value, number.is_from_file) = (value, number.is_from_file || is_from_file)
            }
            None => self.numbers.push(Number { name: name.to_owned(), value, is_from_file }),
        }
    }

    /// The values that came from a file, and those that were set directly and are among `tunables`. With no such list,
    /// all are kept except `Threads` and `Hash`, which each match sets for itself.
    pub(super) fn preset(&self, tunables: Option<&[Parameter]>) -> TunableValues {
        let is_tunable = |name: &str| match tunables {
            Some(tunables) => tunables.iter().any(|tunable| tunable.name.eq_ignore_ascii_case(name)),
            None => !is_among(&DEFAULTS.map(|(name, _)| name), name),
        };
        let kept = self.numbers.iter().filter(|number| number.is_from_file || is_tunable(&number.name));
        kept.map(|number| (&number.name, number.value)).collect()
    }

    /// Replaces a parameter's declared default by the value that the command sets, if there is one.
    pub(super) fn as_set(&self, mut parameter: Parameter) -> Parameter {
        let set = self.numbers.iter().find(|number| number.name.eq_ignore_ascii_case(&parameter.name));
        parameter.value = set.map_or(parameter.value, |number| number.value);
        parameter
    }
}

impl Options {
    pub(super) fn has(&self, name: &str) -> bool {
        self.find(name).is_some()
    }

    fn find(&self, name: &str) -> Option<&Declared> {
        self.0.iter().find(|declared| declared.name.eq_ignore_ascii_case(name))
    }

    /// The line that sets an option.
    pub(super) fn set(&self, name: &str, value: &str) -> Result<String, Fault> {
        let unknown = || {
            let names = self.0.iter().map(|declared| declared.name.as_str());
            format!("it has no option {name:?}, {}", alternatives(name, names))
        };
        self.find(name).ok_or_else(unknown).and_then(|declared| declared.set(value)).map_err(Fault::Start)
    }

    /// Turns a command's options into `setoption` lines and a pace. An option that the engine declares goes to the
    /// engine, even if its name is `depth` or another pace keyword.
    pub(super) fn setup(&self, command: &EngineCommand) -> Result<Setup, Fault> {
        let given = &command.options;
        let is_given = |name: &str| given.iter().any(|(other, _)| other.eq_ignore_ascii_case(name));
        let defaults = DEFAULTS.into_iter().filter(|(name, _)| !is_given(name));
        let lines = defaults.filter_map(|(name, value)| self.set(name, value).ok()).collect();
        let mut setup = Setup { lines, ..Setup::default() };
        // An engine that was started with this flag has set the values itself.
        let flagged = command.flags().filter(|&(flag, _)| flag == "--tunables");
        for values in flagged.filter_map(|(_, path)| TunableValues::load(path).ok()) {
            values.iter().for_each(|(name, value)| setup.note(name, value, true));
        }
        for (name, value) in given {
            if name.eq_ignore_ascii_case(VALUES_KEY) {
                self.add_values(&mut setup, value)?;
            } else if is_among(&Pace::KEYS, name) && !self.has(name) {
                add_pace(&mut setup, name, value)?;
            } else {
                setup.lines += &self.set(name, value)?;
                let number = value.parse().ok().filter(|number: &f64| number.is_finite());
                number.into_iter().for_each(|number| setup.note(name, number, false));
            }
        }
        let is_endless = |(name, value): &(String, String)| !self.has(name) && is_no_clock(name, value);
        if given.iter().any(is_endless) && setup.pace.is_none_or(Pace::is_timed) {
            return Err(Fault::Start("tc=inf needs nodes=N or depth=N beside it".into()));
        }
        Ok(setup)
    }

    /// Sets each option that the file lists, as any of them may have been tuned. If the file names anything else or is
    /// in another format, an engine that has its own `TunablesFile` option is given the path instead.
    fn add_values(&self, setup: &mut Setup, path: &str) -> Result<(), Fault> {
        let values = TunableValues::load(path).map_err(|error| Fault::Start(error.to_string()));
        values.iter().flat_map(TunableValues::iter).for_each(|(name, value)| setup.note(name, value, true));
        let lines = values.and_then(|values| {
            values
                .iter()
                .map(|(name, value)| self.set(name, &value.to_string()))
                .collect::<Result<String, _>>()
        });
        setup.lines += &match lines {
            Err(_) if self.has(VALUES_KEY) => self.set(VALUES_KEY, path),
            lines => lines,
        }?;
        Ok(())
    }

    pub(super) fn spins(&self) -> impl Iterator<Item = Parameter> {
        self.0.iter().filter_map(|declared| {
            declared.spin().map(|(default, range)| Parameter::new(&declared.name, default, range))
        })
    }
}

fn is_no_clock(key: &str, value: &str) -> bool {
    key.eq_ignore_ascii_case("tc") && Pace::is_infinite(value)
}

fn add_pace(setup: &mut Setup, key: &str, value: &str) -> Result<(), Fault> {
    if is_no_clock(key, value) {
        return Ok(());
    }
    let text = format!("{key}={value}");
    let pace = text.parse().map_err(|error| Fault::Start(format!("{text}: {error}")))?;
    match setup.pace.replace(pace) {
        Some(first) => Err(Fault::Start(format!("it can have one limit, not both {first} and {pace}"))),
        None => Ok(()),
    }
}
