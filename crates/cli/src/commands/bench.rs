//! `tabia bench`.

use anyhow::Result;

use super::uci;
use crate::evaluator::EvaluatorArguments;

/// Search fixed positions, and end with the node count and the speed
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  tabia bench | tail -1")]
pub(crate) struct Arguments {
    /// The depth of each search, if not the usual one
    depth: Option<u32>,
    #[command(flatten)]
    evaluator: EvaluatorArguments,
}

pub(crate) fn run(Arguments { depth, evaluator }: Arguments) -> Result<()> {
    uci::run_commands(&evaluator, &[depth.map_or("bench".to_owned(), |depth| format!("bench {depth}"))])
}
