//! The `tabia` command: arguments and printing. The chess is all in the libraries.

mod commands;
mod console;
mod evaluator;
mod files;
mod games;
mod input;
mod learning;
mod limits;

use std::ffi::OsString;
use std::process::ExitCode;
use std::sync::OnceLock;
use std::{env, iter};

use anyhow::Result;
use clap::{CommandFactory, FromArgMatches, Parser};

use crate::cli::commands::{Command, uci};

/// A chess engine, with tools to analyse, explain, test and tune. With no command it speaks UCI.
#[derive(Debug, Parser)]
#[command(name = "tabia", version, args_conflicts_with_subcommands = true, after_help = EXAMPLES)]
struct Invocation {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    uci: uci::Arguments,
}

const EXAMPLES: &str = "Examples:
  tabia analyse --depth 15 r1bqkbnr/pppp1ppp/2n5/1B2p3/4P3/5N2/PPPP1PPP/RNBQK2R b KQkq -
  tabia \"position startpos moves e2e4\" \"go depth 10\"";

/// Makes `--sprt -5,0` into `--sprt=-5,0`. That value is optional, so it would be taken for a flag.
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

static EVALFILE: OnceLock<&[u8]> = OnceLock::new();

/// Is the whole of the program, with `evalfile` as its built-in network if there is one.
pub fn run(evalfile: Option<&'static [u8]>) -> ExitCode {
    evalfile.into_iter().for_each(|bytes| _ = EVALFILE.set(bytes));
    let words: Vec<String> = env::args_os().skip(1).map(|word| word.to_string_lossy().into_owned()).collect();
    console::exit(if uci::is_protocol(&words) {
        uci::run_commands(&Default::default(), &words)
    } else {
        run_command()
    })
}

fn run_command() -> Result<()> {
    let mut parser = Invocation::command();
    let matches = parser.try_get_matches_from_mut(attach_negative_bounds(env::args_os()));
    let matches = matches.unwrap_or_else(|error| error.exit());
    let chosen =
        matches.subcommand().and_then(|(name, matches)| Some((parser.find_subcommand(name)?, matches)));
    let (command, arguments) = chosen.unwrap_or((&parser, &matches));
    files::guard(command, arguments)?;
    let invocation = Invocation::from_arg_matches(&matches)?;
    invocation.command.unwrap_or(Command::Uci(invocation.uci)).run()
}
