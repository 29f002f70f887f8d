//! Typed options, each with the function that applies it.

use std::error::Error;
use std::fmt;
use std::ops::RangeInclusive;
use std::path::Path;

use crate::text::{plain, quoted, tidy};

/// Why an option's value was rejected. The client gets it as an `info string`. Any error converts to it with `?`, and a
/// message with `.into()`.
pub type Refusal = Box<dyn Error + Send + Sync>;

/// Parses a value and applies it. It may return a remark for the client.
type Setter<E> = Box<dyn FnMut(&mut E, &str) -> Result<Option<String>, Refusal> + Send>;

/// An option that the client can set on an engine of type `E`.
///
/// Its setter is called between searches, and only with a value of the declared type and range. It is not
/// called at the start, so the default should describe the engine as it is.
///
/// ```
/// use tabia_uci::EngineOption;
///
/// struct Mine {
///     contempt: i32,
/// }
///
/// // Return this from `Engine::options`.
/// let option = EngineOption::spin("Contempt", 0, -100..=100, |mine: &mut Mine, value| {
///     mine.contempt = value;
///     Ok(())
/// });
/// ```
pub struct EngineOption<E> {
    name: String,
    kind: Kind,
    hidden: bool,
    description: String,
    setter: Setter<E>,
}

#[derive(Debug)]
enum Kind {
    Button,
    Check { default: bool },
    Spin { default: i32, range: RangeInclusive<i32>, tunable: bool },
    Combo { default: String, choices: Vec<String> },
    String { default: String },
}

/// How the protocol writes a string with nothing in it.
const EMPTY: &str = "<empty>";

impl<E> EngineOption<E> {
    /// Creates a `button` option: an action with no value.
    pub fn button(name: &str, mut press: impl FnMut(&mut E) -> Result<(), Refusal> + Send + 'static) -> Self {
        Self::new(name, Kind::Button, move |engine, _| press(engine))
    }

    /// Creates a `check` option, which is true or false.
    pub fn check(
        name: &str,
        default: bool,
        mut set: impl FnMut(&mut E, bool) -> Result<(), Refusal> + Send + 'static,
    ) -> Self {
        Self::new(name, Kind::Check { default }, move |engine, text| {
            let value = text.to_ascii_lowercase().parse();
            set(engine, value.map_err(|_| format!("{} is neither true nor false", quoted(text)))?)
        })
    }

    /// Creates a `spin` option: an integer within `range`.
    pub fn spin(
        name: &str,
        default: i32,
        range: RangeInclusive<i32>,
        mut set: impl FnMut(&mut E, i32) -> Result<(), Refusal> + Send + 'static,
    ) -> Self {
        let (min, max) = range.clone().into_inner();
        Self::new(name, Kind::Spin { default, range, tunable: false }, move |engine, text| {
            match text.parse() {
                Ok(value) if (min..=max).contains(&value) => set(engine, value),
                _ => Err(format!("{} is not a whole number from {min} to {max}", quoted(text)).into()),
            }
        })
    }

    /// Creates a [hidden](Self::hidden) integer option, which the `spsa` command lists.
    pub fn tunable(
        name: &str,
        default: i32,
        range: RangeInclusive<i32>,
        set: impl FnMut(&mut E, i32) -> Result<(), Refusal> + Send + 'static,
    ) -> Self {
        let kind = Kind::Spin { default, range: range.clone(), tunable: true };
        Self { kind, ..Self::spin(name, default, range, set) }.hidden()
    }

    /// Creates a `combo` option, whose value is one of `choices`. The setter gets the word as it is spelt in `choices`.
    pub fn combo(
        name: &str,
        default: &str,
        choices: &[&str],
        mut set: impl FnMut(&mut E, &str) -> Result<(), Refusal> + Send + 'static,
    ) -> Self {
        let choices: Vec<_> = choices.iter().map(|choice| plain(choice)).collect();
        let kind = Kind::Combo { default: plain(default), choices: choices.clone() };
        Self::new(name, kind, move |engine, text| {
            match choices.iter().find(|choice| choice.eq_ignore_ascii_case(text)) {
                Some(choice) => set(engine, choice),
                None => Err(format!("{} is not one of {}", quoted(text), choices.join(", ")).into()),
            }
        })
    }

    /// Creates a `string` option. The setter gets the protocol's `<empty>` as `""`.
    pub fn string(
        name: &str,
        default: &str,
        mut set: impl FnMut(&mut E, &str) -> Result<(), Refusal> + Send + 'static,
    ) -> Self {
        Self::new(name, Kind::String { default: plain(default) }, move |engine, text| {
            set(engine, if text == EMPTY { "" } else { text })
        })
    }

    /// Creates a `string` option for a path, which starts empty. The setter gets the path without any quotes, or `None`
    /// if it is emptied. It may return a remark for the client, such as what it has loaded.
    pub fn path(
        name: &str,
        mut load: impl FnMut(&mut E, Option<&Path>) -> Result<Option<String>, Refusal> + Send + 'static,
    ) -> Self {
        let setter = Box::new(move |engine: &mut E, text: &str| match text.trim_matches('"') {
            "" | EMPTY => load(engine, None),
            path => load(engine, Some(Path::new(path))),
        });
        Self {
            name: tidy(name),
            kind: Kind::String { default: String::new() },
            hidden: false,
            description: String::new(),
            setter,
        }
    }

    /// Leaves the option out of the reply to `uci`, so that GUIs stay tidy. It can still be set, and
    /// [can be listed](crate::Server::list_hidden_options).
    #[must_use]
    pub fn hidden(self) -> Self {
        Self { hidden: true, ..self }
    }

    /// Says what a [tunable](Self::tunable) means, for the command `tunables`.
    #[must_use]
    pub fn description(self, description: &str) -> Self {
        Self { description: tidy(&plain(description)), ..self }
    }

    /// Converts the option to one for an engine that contains an `E`, such as a wrapper around a searcher. `part`
    /// returns the `E` inside that engine.
    pub fn within<Outer>(self, part: impl Fn(&mut Outer) -> &mut E + Send + 'static) -> EngineOption<Outer>
    where
        E: 'static,
    {
        self.within_some(move |outer| Some(part(outer)))
    }

    pub(crate) fn within_some<Outer>(
        self,
        part: impl Fn(&mut Outer) -> Option<&mut E> + Send + 'static,
    ) -> EngineOption<Outer>
    where
        E: 'static,
    {
        let Self { name, kind, hidden, description, mut setter } = self;
        let setter = Box::new(move |outer: &mut Outer, text: &str| {
            setter(part(outer).ok_or("it is an option of another engine")?, text)
        });
        EngineOption { name, kind, hidden, description, setter }
    }

    /// The option's name.
    pub fn name(&self) -> &str {
        &self.name
    }

    fn new(
        name: &str,
        kind: Kind,
        mut set: impl FnMut(&mut E, &str) -> Result<(), Refusal> + Send + 'static,
    ) -> Self {
        let setter = Box::new(move |engine: &mut E, text: &str| set(engine, text).map(|()| None));
        Self { name: tidy(name), kind, hidden: false, description: String::new(), setter }
    }

    pub(crate) fn is_called(&self, name: &str) -> bool {
        self.name.eq_ignore_ascii_case(name)
    }

    /// A tunable's default and range.
    pub(crate) fn tunable_range(&self) -> Option<(i32, RangeInclusive<i32>)> {
        let Kind::Spin { default, range, tunable: true } = &self.kind else { return None };
        Some((*default, range.clone()))
    }

    pub(crate) fn set_default(&mut self, value: i32) {
        if let Kind::Spin { default, .. } = &mut self.kind {
            *default = value;
        }
    }

    pub(crate) fn is_hidden(&self) -> bool {
        self.hidden
    }

    /// Sets the option on an engine, as `setoption` does with this text as the value. It may return a remark for the
    /// client.
    ///
    /// # Errors
    /// If the text is not of the option's type and range, or its setter refuses.
    pub fn set(&mut self, engine: &mut E, text: &str) -> Result<Option<String>, Refusal> {
        (self.setter)(engine, text).map_err(|cause| format!("{} is unchanged: {cause}", self.name).into())
    }

    /// A tunable's declaration, with what it means as a comment.
    pub(crate) fn tunable_line(&self) -> Option<String> {
        let (default, range) = self.tunable_range()?;
        let declaration = format!("{} = {default} in {range:?}", self.name);
        Some(if self.description.is_empty() {
            declaration
        } else {
            format!("{declaration:<48} # {}", self.description)
        })
    }

    /// A tunable's line of input for OpenBench, with the usual final step of a twentieth of its range.
    pub fn spsa_line(&self) -> Option<String> {
        let (default, range) = self.tunable_range()?;
        let (min, max) = range.into_inner();
        // A smaller step would be rounded away.
        let step = ((f64::from(max) - f64::from(min)) / 20.0).max(0.5);
        Some(format!("{}, int, {default}, {min}, {max}, {step}, 0.002", self.name))
    }
}

/// Writes the option's line in the reply to `uci`.
impl<E> fmt::Display for EngineOption<E> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "option name {} type ", self.name)?;
        match &self.kind {
            Kind::Button => write!(formatter, "button"),
            Kind::Check { default } => write!(formatter, "check default {default}"),
            Kind::Spin { default, range, .. } => {
                write!(formatter, "spin default {default} min {} max {}", range.start(), range.end())
            }
            Kind::Combo { default, choices } => {
                write!(formatter, "combo default {default} var {}", choices.join(" var "))
            }
            Kind::String { default } => {
                write!(formatter, "string default {}", if default.is_empty() { EMPTY } else { default })
            }
        }
    }
}

impl<E> fmt::Debug for EngineOption<E> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = formatter.debug_struct("EngineOption");
        fields.field("name", &self.name).field("kind", &self.kind).finish_non_exhaustive()
    }
}
