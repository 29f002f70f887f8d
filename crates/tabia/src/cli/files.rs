//! The guard that runs before every command, and checks that no output would overwrite another of its files.
//!
//! A command does not list its files. The guard finds them among the parsed arguments by their types: an [`Output`] or
//! a [`JobOutput`] is written, and any other path is read. An `Output` cannot be written until the guard has reserved
//! it, a job reserves its own outputs, and the crate's `clippy.toml` forbids every other way to write a file.

use std::any::Any;
use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use anyhow::{Context, Result, ensure};
use clap::ArgMatches;
use clap::builder::{PathBufValueParser, TypedValueParser};
use tabia_lab::is_same_file;
use tabia_lab::play::EngineCommand;

use crate::cli::console;

const STANDARD_INPUT: &str = "/dev/stdin";
const STANDARD_OUTPUT: &str = "/dev/stdout";
const STANDARD_ERROR: &str = "/dev/stderr";

/// The parser for an input path that a library opens. It maps `-` to standard input.
pub(crate) fn input() -> impl TypedValueParser<Value = PathBuf> {
    dash_for(STANDARD_INPUT)
}

fn dash_for(device: &'static str) -> impl TypedValueParser<Value = PathBuf> {
    PathBufValueParser::new().try_map(move |path| match path.as_os_str() == "-" {
        true if cfg!(unix) => Ok(device.into()),
        true => Err("on this system it must be a file"),
        false => Ok(path),
    })
}

/// A path that is to be written.
#[derive(Clone, Debug)]
struct Target {
    path: PathBuf,
    /// The name of the input argument whose files this output updates, and so may overwrite.
    original: Option<&'static str>,
}

impl Target {
    fn parser(original: Option<&'static str>) -> impl TypedValueParser<Value = Self> {
        dash_for(STANDARD_OUTPUT).map(move |path| Self { path, original })
    }
}

/// The argument for a file that the command itself writes. It stays reserved until the command ends.
#[derive(Clone, Debug)]
pub(crate) struct Output {
    target: Target,
    reserved: Arc<OnceLock<tabia_lab::Output>>,
}

impl Output {
    pub(crate) fn parser() -> impl TypedValueParser<Value = Self> {
        Target::parser(None).map(Self::new)
    }

    /// The parser for an output that may overwrite the file of the argument `original`.
    pub(crate) fn updating(original: &'static str) -> impl TypedValueParser<Value = Self> {
        Target::parser(Some(original)).map(Self::new)
    }

    fn new(target: Target) -> Self {
        Self { target, reserved: Arc::default() }
    }

    pub(crate) fn write(&self, contents: impl AsRef<[u8]>) -> Result<()> {
        let reserved = self.reserved.get().with_context(|| format!("{self} has not been reserved"))?;
        Ok(reserved.write(contents)?)
    }

    /// Writes the partial result of a stopped run, and returns the path used. A partial result may be worse than an
    /// existing file, so if there is one it goes to the first free name beside that file.
    pub(crate) fn write_unfinished(&self, contents: impl AsRef<[u8]>) -> Result<PathBuf> {
        let path = &self.target.path;
        if !self.is_file() || !path.metadata().is_ok_and(|file| file.len() > 0) {
            return self.write(contents).map(|()| path.clone());
        }
        let endings =
            std::iter::once("stopped".to_owned()).chain((2_u32..).map(|count| format!("stopped-{count}")));
        let mut names = endings.map(|ending| path.with_added_extension(ending));
        let free = names.find(|name| name.symlink_metadata().is_err()).context("no name is free")?;
        #[expect(
            clippy::disallowed_methods,
            reason = "a file that is not there is no other file of the command"
        )]
        tabia_lab::Output::reserve(&free, &[])?.write(contents)?;
        Ok(free)
    }

    /// Whether the output is a plain file, which a second write replaces. A pipe would receive both writes.
    pub(crate) fn is_file(&self) -> bool {
        self.reserved.get().is_some_and(tabia_lab::Output::is_file)
    }
}

impl fmt::Display for Output {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.target.path.display().fmt(formatter)
    }
}

/// The argument for a file that is handed to a job of the lab, which reserves it again before it changes anything.
#[derive(Clone, Debug)]
pub(crate) struct JobOutput {
    target: Target,
    /// The files that the job keeps beside it.
    companions: Vec<PathBuf>,
}

impl JobOutput {
    /// The parser for an output that the job replaces. It may overwrite the files of the argument `original`.
    pub(crate) fn replaced(original: Option<&'static str>) -> impl TypedValueParser<Value = Self> {
        Target::parser(original).map(|target| Self { target, companions: Vec::new() })
    }

    /// The parser for an output that the job appends to, and keeps a resume file for.
    pub(crate) fn resumed() -> impl TypedValueParser<Value = Self> {
        Target::parser(None).map(|target| Self {
            companions: Vec::from_iter(tabia_lab::Output::resume_file_of(&target.path)),
            target,
        })
    }

    /// The parser for SPSA's file of values, which is resumed from a CSV table beside it.
    pub(crate) fn with_table() -> impl TypedValueParser<Value = Self> {
        Target::parser(None).map(|target| {
            let table = target.path.with_added_extension("csv");
            let log = tabia_lab::Output::resume_file_of(&table);
            Self { target, companions: [table].into_iter().chain(log).collect() }
        })
    }

    pub(crate) fn path(&self) -> &Path {
        &self.target.path
    }
}

impl AsRef<Path> for JobOutput {
    fn as_ref(&self) -> &Path {
        self.path()
    }
}

/// Rejects an output that cannot be written, is in use, or is another of the command's files under any name. If an
/// output is standard output, the command's messages go to standard error from now on.
pub(crate) fn guard(command: &clap::Command, matches: &ArgMatches) -> Result<()> {
    let (inputs, outputs) = (inputs(command, matches), outputs(command, matches));
    let is_stream = |path: &Path, stream| is_same_file(path, Path::new(stream));
    for (_, path) in &inputs {
        // One socket may well be both standard input and standard output.
        let is_written = path.is_file() && is_stream(path, STANDARD_OUTPUT);
        ensure!(
            !is_written,
            "{}: this input is also standard output, and would be written to",
            path.display()
        );
    }
    for (index, (Target { path, original }, keeper)) in outputs.iter().enumerate() {
        let is_mixed = is_stream(path, STANDARD_ERROR);
        ensure!(
            !is_mixed,
            "{}: this output is also standard error, and messages would be mixed into it",
            path.display()
        );
        if is_stream(path, STANDARD_OUTPUT) {
            console::say_on_standard_error();
        }
        let read = inputs.iter().filter(|(name, _)| Some(*name) != *original).map(|(_, path)| &**path);
        let later = outputs[index + 1..].iter().map(|(target, _)| &*target.path);
        #[expect(clippy::disallowed_methods, reason = "this is the guard")]
        let reserved = tabia_lab::Output::reserve(path, &Vec::from_iter(read.chain(later)))?;
        let is_added_to_input =
            !reserved.is_file() && inputs.iter().any(|(_, input)| is_same_file(path, input));
        ensure!(!is_added_to_input, tabia_lab::JobError::NamedTwice(path.clone(), path.clone()));
        if let Some(keeper) = keeper {
            keeper.reserved.get_or_init(|| reserved);
        }
    }
    Ok(())
}

/// The values of an argument, if they are of this type.
fn values<'a, T: Any + Clone + Send + Sync>(
    matches: &'a ArgMatches,
    argument: &clap::Arg,
) -> impl Iterator<Item = &'a T> + use<'a, T> {
    matches.try_get_many(argument.get_id().as_str()).into_iter().flatten().flatten()
}

/// Each file that is read, with the name of its argument.
fn inputs<'a>(command: &'a clap::Command, matches: &ArgMatches) -> Vec<(&'a str, PathBuf)> {
    let of_argument = |argument: &'a clap::Arg| {
        // A positional string is a FEN or a path, so count it as an input if it is `-` or such a file exists.
        let words = values::<String>(matches, argument).map(PathBuf::from);
        let files =
            words.filter(|word| argument.is_positional() && (word.exists() || word == Path::new("-")));
        let paths = files.chain(values::<PathBuf>(matches, argument).cloned());
        let paths = paths.map(|path| if path == Path::new("-") { STANDARD_INPUT.into() } else { path });
        let of_engines = values::<EngineCommand>(matches, argument).flat_map(EngineCommand::files);
        paths.chain(of_engines).map(|path| (argument.get_id().as_str(), path))
    };
    command.get_arguments().flat_map(of_argument).collect()
}

/// Each file that is written, with the argument that keeps it reserved if there is one.
fn outputs<'a>(command: &clap::Command, matches: &'a ArgMatches) -> Vec<(Target, Option<&'a Output>)> {
    let mut outputs = Vec::new();
    for argument in command.get_arguments() {
        outputs
            .extend(values::<Output>(matches, argument).map(|output| (output.target.clone(), Some(output))));
        for JobOutput { target, companions } in values(matches, argument) {
            outputs.push((target.clone(), None));
            outputs
                .extend(companions.iter().map(|path| (Target { path: path.clone(), original: None }, None)));
        }
    }
    outputs
}
