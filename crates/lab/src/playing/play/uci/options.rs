//! What a command's options mean to the engine that it has started.

use tabia_search::TunableValues;

use super::declared::Declared;
use crate::play::parameter::Parameter;
use crate::play::{Fault, Pace};

/// What makes a match fair. Each is set if the engine has it, unless the user sets it.
const DEFAULTS: [(&str, &str); 4] =
    [("Threads", "1"), ("Hash", "16"), ("OwnBook", "false"), ("Ponder", "false")];

/// The names under which any engine takes a file of values.
const VALUES_KEYS: [&str; 2] = ["TunablesFile", "tunables"];

fn is_among(keys: &[&str], name: &str) -> bool {
    keys.iter().any(|key| key.eq_ignore_ascii_case(name))
}

/// The options that an engine has declared.
#[derive(Default)]
pub(super) struct Options(pub(super) Vec<Declared>);

/// A command's options, sorted by whom they are for.
#[derive(Default)]
pub(super) struct Setup {
    /// The `setoption` lines.
    pub(super) lines: String,
    pub(super) pace: Option<Pace>,
    /// Each number that is set, directly or through a file. The last for a name holds.
    numbers: Vec<(String, f64)>,
}

impl Setup {
    /// The parameter at the value that the command gives it, of which the engine's declaration knows nothing.
    pub(super) fn as_set(&self, mut parameter: Parameter) -> Parameter {
        let set = self.numbers.iter().rfind(|(name, _)| name.eq_ignore_ascii_case(&parameter.name));
        parameter.value = set.map_or(parameter.value, |&(_, value)| value);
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
            let names: Vec<_> = self.0.iter().map(|declared| declared.name.as_str()).collect();
            format!("it has no option {name:?}, only [{}]", names.join(", "))
        };
        self.find(name).ok_or_else(unknown).and_then(|declared| declared.set(value)).map_err(Fault::Start)
    }

    /// A name that the engine declares is the engine's, even if it is `depth` or another word of ours.
    pub(super) fn setup(&self, given: &[(String, String)]) -> Result<Setup, Fault> {
        let is_given = |name: &str| given.iter().any(|(other, _)| other.eq_ignore_ascii_case(name));
        let defaults = DEFAULTS.into_iter().filter(|(name, _)| !is_given(name));
        let lines = defaults.filter_map(|(name, value)| self.set(name, value).ok()).collect();
        let mut setup = Setup { lines, ..Setup::default() };
        for (name, value) in given {
            if is_among(&VALUES_KEYS, name) {
                self.add_values(&mut setup, name, value)?;
            } else if is_among(&Pace::KEYS, name) && !self.has(name) {
                add_pace(&mut setup, name, value)?;
            } else {
                setup.lines += &self.set(name, value)?;
                setup.numbers.extend(value.parse().map(|number| (name.clone(), number)));
            }
        }
        let is_endless = |(name, value): &(String, String)| !self.has(name) && is_no_clock(name, value);
        if given.iter().any(is_endless) && setup.pace.is_none_or(Pace::is_timed) {
            return Err(Fault::Start("tc=inf needs nodes=N or depth=N beside it".into()));
        }
        Ok(setup)
    }

    fn add_values(&self, setup: &mut Setup, key: &str, path: &str) -> Result<(), Fault> {
        let values = TunableValues::load(path);
        let numbers = values.iter().flat_map(TunableValues::iter);
        setup.numbers.extend(numbers.map(|(name, value)| (name.to_owned(), value)));
        if self.has(key) {
            setup.lines += &self.set(key, path)?;
            return Ok(());
        }
        for (name, value) in values.map_err(|error| Fault::Start(error.to_string()))?.iter() {
            setup.lines += &self.set(name, &value.to_string())?;
        }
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
