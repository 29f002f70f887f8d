//! How to start an engine.

use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::{env, fmt, fs, process};

use crate::job::stable_hash;

/// A UCI engine's program, arguments and options, written `COMMAND[,Option=value...]`.
///
/// Where the engine has them and they are not given here, `Threads` is set to 1, `Hash` to 16, and
/// `OwnBook` and `Ponder` to false. A value that begins with a quote is read as a shell reads it, so it may hold
/// commas.
///
/// The options `tc`, `st`, `nodes` and `depth` give the engine a [`Pace`](crate::play::Pace) of its own, unless it
/// declares an option of that name. `TunablesFile` sets each option that is listed in a
/// [file of values](tabia_search::TunableValues).
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct EngineCommand {
    program: PathBuf,
    arguments: Vec<String>,
    pub(super) options: Vec<(String, String)>,
}

/// Why a text is not an [`EngineCommand`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ParseCommandError {
    /// No program is named, or a quote is left open.
    #[error("expected COMMAND[,Option=value...], with every quote closed")]
    Command,
    /// This text was found where `Option=value` was expected.
    #[error("expected Option=value after the comma, not {0:?}")]
    Option(String),
}

impl EngineCommand {
    /// A program, by its path or by a name on the `PATH`.
    pub fn new(program: impl Into<PathBuf>) -> Self {
        Self { program: program.into(), arguments: Vec::new(), options: Vec::new() }
    }

    /// The program, as it was given.
    pub fn program(&self) -> &Path {
        &self.program
    }

    /// Gives the same arguments and options to another program.
    #[must_use]
    pub fn with_program(self, program: impl Into<PathBuf>) -> Self {
        Self { program: program.into(), ..self }
    }

    /// Adds an argument.
    #[must_use]
    pub fn argument(mut self, argument: impl Into<String>) -> Self {
        self.arguments.push(argument.into());
        self
    }

    /// Sets a UCI option. The engine must declare it, in any letter case, and offer that value.
    #[must_use]
    pub fn option(mut self, name: impl Into<String>, value: impl fmt::Display) -> Self {
        self.options.push((name.into(), value.to_string()));
        self
    }

    pub(super) fn process(&self) -> process::Command {
        let mut command = process::Command::new(&self.program);
        command.args(&self.arguments);
        command
    }

    /// The command with a hash of its program and of its evaluation's files, so that an engine that has been
    /// rebuilt, or given other weights, does not inherit old results.
    pub(crate) fn identity(&self) -> String {
        let files = self.program_file().into_iter().chain(self.evaluation_files());
        let contents = files.filter_map(|path| fs::read(path).ok());
        format!("{self} (build {:016x})", contents.fold(0, |hash, bytes| stable_hash(hash, &bytes)))
    }

    /// The program, and each file that an argument or an option names. No job writes to any of them.
    pub fn files(&self) -> Vec<PathBuf> {
        let joined = self.arguments.iter().filter_map(|argument| Some(argument.split_once('=')?.1));
        let whole = self.arguments.iter().chain(self.options.iter().map(|(_, value)| value));
        let named = whole.map(String::as_str).chain(joined).map(PathBuf::from).filter(|path| path.is_file());
        self.program_file().into_iter().chain(named).collect()
    }

    fn program_file(&self) -> Option<PathBuf> {
        let folders = env::var_os("PATH").filter(|_| self.program.parent() == Some(Path::new("")));
        let on_path = folders.iter().flat_map(env::split_paths).map(|folder| folder.join(&self.program));
        on_path.chain([self.program.clone()]).find(|path| path.is_file())
    }

    /// The arguments that may be a flag and its value, as `--flag value` or `--flag=value`.
    pub(super) fn flags(&self) -> impl Iterator<Item = (&str, &str)> {
        let pairs = self.arguments.windows(2).map(|pair| (&*pair[0], &*pair[1]));
        let joined = self.arguments.iter().filter_map(|argument| argument.split_once('='));
        pairs.filter(|(flag, _)| flag.starts_with('-')).chain(joined)
    }

    /// The files given for flags and options such as `--weights`, `EvalFile` and `TunablesFile`. Others may be
    /// logs, which change with every run.
    fn evaluation_files(&self) -> impl Iterator<Item = PathBuf> {
        let options = self.options.iter().map(|(name, value)| (&**name, &**value));
        let is_evaluation = |name: &str| {
            ["weight", "eval", "net", "tunables"].iter().any(|word| name.to_lowercase().contains(word))
        };
        let named = self.flags().chain(options).filter(move |(name, _)| is_evaluation(name));
        named.map(|(_, value)| PathBuf::from(value)).filter(|path| path.is_file())
    }
}

/// The command is split into words as a shell would, unless the whole of it names a file.
impl FromStr for EngineCommand {
    type Err = ParseCommandError;

    fn from_str(text: &str) -> Result<Self, ParseCommandError> {
        let (line, rest) = text.split_once(',').unwrap_or((text, ""));
        let (words, mut rest) = match Path::new(line.trim()).is_file() {
            true => (vec![line.trim().to_owned()], rest),
            false => shell_words(text, &[',']).map(|(words, _, rest)| (words, rest))?,
        };
        let (program, arguments) = words.split_first().ok_or(ParseCommandError::Command)?;
        let mut command = arguments.iter().fold(Self::new(program), Self::argument);
        while !rest.is_empty() {
            let (name, end, after) = field(rest, &['=', ','])?;
            rest = after;
            if end == Some('=') {
                let (value, _, after) = field(rest, &[','])?;
                (command, rest) = (command.option(name, value), after);
            } else if let Some((name, value)) = name.split_once('=') {
                command = command.option(name.trim(), value.trim());
            } else if !name.is_empty() {
                return Err(ParseCommandError::Option(name));
            }
        }
        Ok(command)
    }
}

/// What stands before a separator, that separator if there was one, and the text after it.
type Split<'a, T> = Result<(T, Option<char>, &'a str), ParseCommandError>;

/// Reads a name or a value. Shell quoting applies only if it begins with a quote, so `C:\nets` and `O'Kelly` need no
/// escaping.
fn field<'a>(text: &'a str, separators: &[char]) -> Split<'a, String> {
    if text.trim_start().starts_with(['"', '\'']) {
        return shell_words(text, separators).map(|(words, end, rest)| (words.join(" "), end, rest));
    }
    let (field, rest) = text.split_at(text.find(separators).unwrap_or(text.len()));
    Ok((field.trim().to_owned(), rest.chars().next(), rest.get(1..).unwrap_or_default()))
}

/// The words up to the first separator that is neither quoted nor escaped.
fn shell_words<'a>(text: &'a str, separators: &[char]) -> Split<'a, Vec<String>> {
    let mut ends = text.match_indices(separators).map(|(end, _)| end).chain([text.len()]);
    let (words, rest) = ends
        .find_map(|end| Some((shlex::split(&text[..end])?, &text[end..])))
        .ok_or(ParseCommandError::Command)?;
    Ok((words, rest.chars().next(), rest.get(1..).unwrap_or_default()))
}

impl fmt::Display for EngineCommand {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}", self.program.display())?;
        self.arguments.iter().try_for_each(|argument| write!(formatter, " {argument}"))?;
        self.options.iter().try_for_each(|(name, value)| write!(formatter, ",{name}={value}"))
    }
}
