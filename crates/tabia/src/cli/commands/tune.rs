//! `tabia tune`.

use std::collections::BTreeSet;
use std::path::PathBuf;

use anyhow::{Context, Result, anyhow, ensure};
use tabia_eval_machine::{Oracle, Weights};
use tabia_lab::Epoch;
use tabia_lab::data::{ReadError, Skipped};
use tabia_lab::tune::{TuneError, Tuner, Tuning};

use crate::cli::console::{self, say};
use crate::cli::evaluator::EvaluatorArguments;
use crate::cli::files::Output;
use crate::cli::input;
use crate::cli::learning::{TargetArguments, given, print_epoch, write};
use crate::cli::program::Program;

const OF_ROOT: [&str; 3] = ["root", "choice", "narrowing"];

/// Tune the evaluation's weights on training records
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  tabia tune games.bin --output tuned.weights --plot loss.svg")]
pub(crate) struct Arguments {
    /// Records from `datagen` or `label`, or - for standard input
    data: PathBuf,
    /// Write the tuned weights to this file, with any others that are not the defaults; it may be that of --weights
    #[arg(long, short, value_name = "FILE", value_parser = Output::updating("weights"))]
    output: Output,
    /// Write every weight, including those that are at their defaults
    #[arg(long)]
    write_all: bool,
    /// Draw the losses into this SVG file
    #[arg(long, value_name = "FILE", value_parser = Output::parser())]
    plot: Option<Output>,
    /// Tune only the weights whose names begin with this; may be given several times [default: all, but
    /// `root.` only with --reach]
    #[arg(long, value_name = "PREFIX")]
    only: Vec<String>,
    /// Passes over the data [default: 30]
    #[arg(long, value_name = "N")]
    epochs: Option<usize>,
    /// The size of the first steps, in centipawns [default: 2]
    #[arg(long, value_name = "CP")]
    learning_rate: Option<f32>,
    #[command(flatten)]
    target: TargetArguments,
    /// How firmly weights are pulled back to where they started [default: 1]
    #[arg(long, value_name = "FACTOR")]
    regularization: Option<f32>,
    /// Evaluate each record with the machine built for an earlier one (its root), at most this many plies away; the
    /// data must be in game order
    #[arg(long, value_name = "PLIES", default_value_t = 0)]
    reach: usize,
    /// How much of an error that all the positions under one root share is left out of the loss, from 0 to 1 [default:
    /// 0]
    #[arg(long, value_name = "SHARE")]
    shared_error: Option<f32>,
    /// Keep at most this much of the traced positions in memory, and the rest in a temporary file [default: half of
    /// what is free]
    #[arg(long, value_name = "MIB")]
    memory: Option<u32>,
    /// Threads to use [default: all]
    #[arg(long, value_name = "N")]
    threads: Option<usize>,
    #[command(flatten)]
    evaluator: EvaluatorArguments,
}

impl Arguments {
    fn tuner(&self, oracle: &dyn Oracle) -> Tuner {
        let is_default = self.only.is_empty() && self.reach == 0;
        let only = if is_default { lasting_groups(oracle) } else { self.only.iter().cloned().collect() };
        let tuner = only.into_iter().fold(Tuner::new().target(self.target.target()), Tuner::only);
        let size = self.data.metadata().ok().filter(|_| self.data != *"-").map(|metadata| metadata.len());
        let tuner = given(tuner, size, Tuner::data_bytes);
        let tuner = given(tuner, self.epochs, Tuner::epochs);
        let tuner = given(tuner, self.learning_rate, Tuner::learning_rate);
        let tuner = given(tuner, self.regularization, Tuner::regularization);
        let tuner = given(tuner.reach(self.reach), self.shared_error, Tuner::shared_error);
        let tuner =
            given(tuner, self.memory.map(|mebibytes| u64::from(mebibytes) << 20), Tuner::memory_bytes);
        given(tuner, self.threads, Tuner::threads)
    }
}

/// The name prefixes of all weights except those for what the standard oracle reads from the root. If those were fitted
/// on the roots themselves, they would be trusted far too much deeper in the tree.
fn lasting_groups(oracle: &dyn Oracle) -> BTreeSet<String> {
    let is_of_root = |name: &str| name.split('.').rev().skip(1).any(|group| OF_ROOT.contains(&group));
    let names = oracle.tables().into_iter().map(|(name, _)| name).filter(|name| !is_of_root(name));
    // An oracle that wraps the standard one puts its field's name first, so a prefix needs two parts of the name.
    names.map(|name| name.split_inclusive('.').take(2).collect()).collect()
}

pub(crate) fn run(arguments: Arguments, program: Program<'_>) -> Result<()> {
    let mut oracle = arguments.evaluator.oracle(&program)?;
    let data = input::open(&arguments.data)?;

    let bar = console::progress_bar();
    let report = |epoch: &Epoch| print_epoch(&bar, epoch);
    let monitor = console::monitor(&bar)?;
    let path = arguments.data.display();
    let tuning =
        arguments.tuner(&*oracle).run(&mut oracle, data, &monitor, report).map_err(|error| match error {
            TuneError::Read(ReadError::Truncated(_))
            | TuneError::TooLittleData { records: 1.., usable: 0, .. } => {
                anyhow!("{path}: {error}. If this is text or PGN, `tabia label` makes records of it")
            }
            TuneError::Read(_) | TuneError::TooLittleData { .. } => anyhow!("{path}: {error}"),
            _ => anyhow!("{error}"),
        })?;
    bar.finish_and_clear();
    let tuning = tuning.context("stopped before tuning began; nothing was written")?;

    let is_finished = !monitor.is_stopped();
    let mut weights = Weights::of(&oracle);
    if !arguments.write_all {
        let defaults = Weights::of(&EvaluatorArguments::default().oracle(&program)?);
        weights = weights.without(&defaults).with(&tuning.weights);
    }
    write(&arguments.output, weights.to_string(), is_finished)?;
    arguments.plot.iter().try_for_each(|plot| write(plot, tuning.plot(), is_finished))?;
    summarise(&tuning)?;
    ensure!(is_finished, "stopped before the end; the best weights so far were written");
    Ok(())
}

fn summarise(tuning: &Tuning) -> Result<()> {
    let Tuning { parameters, positions, skipped, recognized, memory_bytes, epochs, best_epoch, .. } = tuning;
    if *skipped != Skipped::default() {
        console::warn(skipped);
    }
    if *best_epoch == 0 && epochs.len() > 1 {
        console::warn(
            "no epoch lowered the held-out loss, so the weights are as they were; try more positions",
        );
    }
    say!("kept the weights of epoch {best_epoch}")?;
    let seconds: f64 = epochs.iter().map(|epoch| epoch.time.as_secs_f64()).sum();
    let (bytes, millions) = (
        (*memory_bytes as u64 + tuning.disk_bytes) / positions,
        *positions as f64 * epochs.len() as f64 / seconds / 1e6,
    );
    if tuning.disk_bytes > 0 {
        say!("{} MiB went through a temporary file", tuning.disk_bytes.div_ceil(1 << 20))?;
    }
    say!("{parameters} weights, {positions} positions ({recognized} recognised endings left out)")?;
    Ok(say!("{bytes} bytes a position, {millions:.1} million positions a second")?)
}
