//! The commands that an engine gets with the feature `cli`: arguments and printing. The chess is all in the libraries.

mod commands;
mod console;
mod evaluator;
mod files;
mod games;
mod input;
mod learning;
mod limits;
mod program;
#[cfg(feature = "syzygy")]
mod tablebases;
#[cfg(not(feature = "syzygy"))]
mod tablebases {
    #[derive(Debug, clap::Args)]
    pub(crate) struct TablebaseArgument {}

    impl TablebaseArgument {
        pub(crate) fn give(&self, _: &mut dyn tabia_uci::Engine) -> anyhow::Result<()> {
            Ok(())
        }
    }
}

use std::ffi::OsString;
use std::path::Path;
use std::process::ExitCode;
use std::{env, iter};

use anyhow::Result;
use clap::{CommandFactory, FromArgMatches, Parser};

use self::commands::{Command, uci};
use self::program::{AnyBuilder, Program};

/// A chess engine, with tools to analyse, explain, test and tune. With no command it speaks UCI.
#[derive(Debug, Parser)]
#[command(args_conflicts_with_subcommands = true, after_help = EXAMPLES)]
struct Invocation {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    uci: uci::Arguments,
}

const EXAMPLES: &str = "Examples:
  tabia analyse --depth 15 r1bqkbnr/pppp1ppp/2n5/1B2p3/4P3/5N2/PPPP1PPP/RNBQK2R b KQkq -
  tabia \"position startpos moves e2e4\" \"go depth 10\"
  tabia tunables    (lists the search's numbers, with what each means)";

/// Rewrites `--sprt -5,0` as `--sprt=-5,0`. The value is optional, so clap would take `-5,0` for a flag.
fn attach_negative_bounds(words: impl Iterator<Item = OsString>) -> impl Iterator<Item = OsString> {
    let is_negative = |word: &OsString| matches!(word.as_encoded_bytes(), [b'-', b'0'..=b'9' | b'.', ..]);
    let mut words = words.peekable();
    iter::from_fn(move || {
        let word = words.next()?;
        Some(match words.next_if(|next| word == "--sprt" && is_negative(next)) {
            Some(bounds) => format!("--sprt={}", bounds.display()).into(),
            None => word,
        })
    })
}

/// Runs the whole program: parses the arguments, and runs the command that they name.
pub(crate) fn run(mut builder: Box<dyn AnyBuilder + '_>) -> ExitCode {
    let words: Vec<String> = env::args_os().skip(1).map(|word| word.to_string_lossy().into_owned()).collect();
    console::exit(builder.take_evaluation().map_err(Into::into).and_then(|evaluation| {
        let program = Program { builder, evaluation };
        if uci::is_protocol(&words) {
            uci::run_commands(program, &Default::default(), &words)
        } else {
            run_command(program)
        }
    }))
}

fn run_command(program: Program<'_>) -> Result<()> {
    let mut parser = parser(program.builder.name());
    let matches = parser.try_get_matches_from_mut(attach_negative_bounds(env::args_os()));
    let matches = matches.unwrap_or_else(|error| error.exit());
    let chosen =
        matches.subcommand().and_then(|(name, matches)| Some((parser.find_subcommand(name)?, matches)));
    let (command, arguments) = chosen.unwrap_or((&parser, &matches));
    files::guard(command, arguments)?;
    let invocation = Invocation::from_arg_matches(&matches)?;
    invocation.command.unwrap_or(Command::Uci(invocation.uci)).run(program)
}

/// The argument parser, with this program's name in its help and the engine's name as its version.
fn parser(engine: &str) -> clap::Command {
    let path = env::args_os().next().unwrap_or_default();
    let name = Path::new(&path).file_stem().unwrap_or_default().to_string_lossy().into_owned();
    let rename = |command: clap::Command| match command.get_after_help().map(ToString::to_string) {
        Some(examples) => command.after_help(examples.replace("\n  tabia ", &format!("\n  {name} "))),
        None => command,
    };
    let version = engine.split_once(' ').filter(|(first, _)| first.eq_ignore_ascii_case(&name));
    let version = version.map_or(engine, |(_, rest)| rest).to_owned();
    rename(Invocation::command()).mut_subcommands(rename).name(&name).version(version)
}
