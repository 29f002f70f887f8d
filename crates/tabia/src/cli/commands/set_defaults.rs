//! `tabia set-defaults`.

use std::path::PathBuf;

use anyhow::Result;
use tabia_lab::spsa;
use tabia_search::TunableValues;

use crate::cli::console::say;
use crate::cli::files::JobOutput;

/// Make tuned values the built-in defaults, by rewriting the source that declares them
///
/// It changes the number in each line `name = 70 in 20..=200;` of a `tunables!`, and nothing else.
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  tabia set-defaults tuned.tunables src/main.rs")]
pub(crate) struct Arguments {
    /// The file of values, as `tabia tune-search` writes it
    values: PathBuf,
    /// The Rust files that declare them
    #[arg(required = true, value_parser = JobOutput::replaced(None))]
    sources: Vec<JobOutput>,
}

pub(crate) fn run(Arguments { values, sources }: Arguments) -> Result<()> {
    let values = TunableValues::load(values)?;
    let changed = spsa::set_defaults(&values, &sources)?;
    Ok(say!("changed {changed} of {} defaults", values.iter().len())?)
}
