//! `tabia bench`.

use anyhow::Result;

use super::uci::{self, EngineArguments};
use crate::cli::program::Program;

/// Search fixed positions, and end with the node count and the speed
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  tabia bench | tail -1")]
pub(crate) struct Arguments {
    /// The depth of each search, if not the usual one
    depth: Option<u32>,
    #[command(flatten)]
    engine: EngineArguments,
}

pub(crate) fn run(Arguments { depth, engine }: Arguments, program: Program<'_>) -> Result<()> {
    uci::run_commands(program, &engine, &[depth.map_or("bench".to_owned(), |depth| format!("bench {depth}"))])
}
