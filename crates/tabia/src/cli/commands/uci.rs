//! `tabia uci`, which is also what `tabia` alone does.

use anyhow::Result;

use crate::cli::evaluator::EvaluatorArguments;
use crate::cli::limits::TunablesArgument;
use crate::cli::program::{AnyServer, Program};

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

pub(crate) fn run(arguments: Arguments, program: Program<'_>) -> Result<()> {
    arguments.engine.server(program)?.serve(arguments.all_options)
}

/// Whether the arguments are UCI commands, as opposed to a subcommand with its flags.
pub(crate) fn is_protocol(arguments: &[String]) -> bool {
    const COMMANDS: [&str; 15] = [
        "d",
        "debug",
        "eval",
        "genfens",
        "go",
        "isready",
        "ponderhit",
        "position",
        "quit",
        "register",
        "setoption",
        "spsa",
        "stop",
        "tunables",
        "ucinewgame",
    ];
    let Some((first, rest)) = arguments.split_first() else { return false };
    match first.split_once(' ').map_or(first.as_str(), |(word, _)| word) {
        // These two are both UCI commands and subcommands.
        "bench" | "uci" => {
            let has_flag = rest.iter().any(|word| word.starts_with('-'));
            first.contains(' ') || (!has_flag && rest.iter().any(|word| word.parse::<u32>().is_err()))
        }
        word => COMMANDS.iter().any(|command| command.eq_ignore_ascii_case(word)),
    }
}

pub(crate) fn run_commands(
    program: Program<'_>,
    engine: &EngineArguments,
    commands: &[String],
) -> Result<()> {
    engine.server(program)?.run_commands(commands)
}

#[derive(Debug, Default, clap::Args)]
pub(crate) struct EngineArguments {
    #[command(flatten)]
    tunables: TunablesArgument,
    #[command(flatten)]
    evaluator: EvaluatorArguments,
}

impl EngineArguments {
    fn server(&self, program: Program<'_>) -> Result<Box<dyn AnyServer>> {
        let evaluation = self.evaluator.evaluation(&program)?;
        self.tunables.apply(program.builder.server(evaluation)?)
    }
}
