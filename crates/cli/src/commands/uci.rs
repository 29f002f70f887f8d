//! `tabia uci`, which is also what `tabia` alone does.

use std::io;

use anyhow::Result;
use tabia_search::Searcher;
use tabia_uci::{RunError, Server};

use crate::evaluator::{Chosen, EvaluatorArguments};

/// Speak UCI on standard input and output
#[derive(Debug, Default, clap::Args)]
#[command(after_help = "Example:\n  tabia uci --weights tuned.txt")]
pub(crate) struct Arguments {
    /// List the search's tunables and switches among the options
    #[arg(long)]
    all_options: bool,
    #[command(flatten)]
    evaluator: EvaluatorArguments,
}

pub(crate) fn run(arguments: Arguments) -> Result<()> {
    let server = server(&arguments.evaluator)?;
    let mut server = if arguments.all_options { server.list_hidden_options() } else { server };
    conclude(server.run(io::stdin(), io::stdout()))
}

/// Whether a first argument is a command of the protocol and not one of ours.
pub(crate) fn is_protocol(argument: &str) -> bool {
    match argument.split_once(' ') {
        Some(("bench" | "uci", _)) => true,
        split => {
            let word = split.map_or(argument, |(word, _)| word);
            ["genfens", "go", "isready", "position", "setoption", "spsa", "ucinewgame"].contains(&word)
        }
    }
}

pub(crate) fn run_commands(evaluator: &EvaluatorArguments, commands: &[String]) -> Result<()> {
    conclude(server(evaluator)?.run_arguments(commands, io::stdout()))
}

fn server(evaluator: &EvaluatorArguments) -> Result<Server<Searcher<Chosen>>> {
    let name = concat!("Tabia ", env!("CARGO_PKG_VERSION"));
    let (evaluator, options) = evaluator.build_with_options()?;
    let server = Server::new(name, "the Tabia project", Searcher::new(evaluator))
        .wdl_model(tabia_eval_machine::win_draw_loss);
    #[cfg(feature = "syzygy")]
    let server = server.option(crate::syzygy::option());
    Ok(options.into_iter().fold(server, Server::option))
}

/// Lays bare a failed write, so that a closed pipe is known for one.
fn conclude(result: Result<io::Stdout, RunError>) -> Result<()> {
    match result {
        Ok(_) => Ok(()),
        Err(RunError::Output(error)) => Err(error.into()),
        Err(error) => Err(error.into()),
    }
}
