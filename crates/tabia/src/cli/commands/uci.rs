//! `tabia uci`, which is also what `tabia` alone does.

use std::io;

use crate::engine::{EngineBuilder, StockEvaluator};
use anyhow::Result;
use tabia_search::Searcher;
use tabia_uci::{RunError, Server};

use crate::cli::evaluator::EvaluatorArguments;
use crate::cli::limits::TunablesArgument;

/// Speak UCI on standard input and output
#[derive(Debug, Default, clap::Args)]
#[command(after_help = "Example:\n  tabia uci --weights tuned.txt")]
pub(crate) struct Arguments {
    /// List the search's tunables and switches among the options
    #[arg(long)]
    all_options: bool,
    #[command(flatten)]
    engine: EngineArguments,
}

pub(crate) fn run(arguments: Arguments) -> Result<()> {
    let server = arguments.engine.server()?;
    let mut server = if arguments.all_options { server.list_hidden_options() } else { server };
    conclude(server.run(io::stdin(), io::stdout()))
}

/// Whether the arguments are commands of the protocol, and not one of ours with its flags.
pub(crate) fn is_protocol(arguments: &[String]) -> bool {
    const COMMANDS: [&str; 11] = [
        "d",
        "genfens",
        "go",
        "isready",
        "ponderhit",
        "position",
        "quit",
        "setoption",
        "spsa",
        "stop",
        "ucinewgame",
    ];
    let Some((first, rest)) = arguments.split_first() else { return false };
    match first.split_once(' ').map_or(first.as_str(), |(word, _)| word) {
        // These two are commands of ours as well.
        "bench" | "uci" => {
            let has_flag = rest.iter().any(|word| word.starts_with('-'));
            first.contains(' ') || (!has_flag && rest.iter().any(|word| word.parse::<u32>().is_err()))
        }
        word => COMMANDS.contains(&word),
    }
}

pub(crate) fn run_commands(engine: &EngineArguments, commands: &[String]) -> Result<()> {
    conclude(engine.server()?.run_arguments(commands, io::stdout()))
}

#[derive(Debug, Default, clap::Args)]
pub(crate) struct EngineArguments {
    #[command(flatten)]
    tunables: TunablesArgument,
    #[command(flatten)]
    evaluator: EvaluatorArguments,
}

impl EngineArguments {
    fn server(&self) -> Result<Server<Searcher<StockEvaluator>>> {
        let builder = EngineBuilder::new(concat!("Tabia ", env!("CARGO_PKG_VERSION")), "the Tabia project");
        self.tunables.apply(builder.evaluation(self.evaluator.evaluation()?).build()?, Server::tunable_values)
    }
}

/// Lays bare a failed write, so that a closed pipe is known for one.
fn conclude(result: Result<io::Stdout, RunError>) -> Result<()> {
    match result {
        Ok(_) => Ok(()),
        Err(RunError::Output(error)) => Err(error.into()),
        Err(error) => Err(error.into()),
    }
}
