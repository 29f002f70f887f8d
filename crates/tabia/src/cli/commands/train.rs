//! `tabia train`.

use std::path::PathBuf;

use anyhow::{Context, Result};
use tabia_lab::train::{Trainer, Training};
use tabia_nnue::Layout;

use crate::cli::console::{self, say};
use crate::cli::files::{self, JobOutput, Output};
use crate::cli::learning::{TargetArguments, given, print_epoch, write};

/// Train a network on training records
///
/// The network of the epoch with the lowest held-out loss is written. Ctrl-C writes the best so far, to OUTPUT.stopped
/// if the output exists.
#[derive(Debug, clap::Args)]
#[command(
    after_help = "Example:\n  tabia train games.bin --output net.bin --flip-files --checkpoint net.checkpoint"
)]
pub(crate) struct Arguments {
    /// Records from `datagen` or `label`, best in game order, or - for standard input
    #[arg(value_parser = files::input())]
    data: PathBuf,
    /// Write the network to this file, with a header that gives its layout
    #[arg(long, short, value_name = "FILE", value_parser = Output::parser())]
    output: Output,
    /// Save the run here after each epoch and on Ctrl-C, and go on from here if the file exists
    #[arg(long, value_name = "FILE", value_parser = JobOutput::replaced(None))]
    checkpoint: Option<JobOutput>,
    /// Draw the losses into this SVG file
    #[arg(long, value_name = "FILE", value_parser = Output::parser())]
    plot: Option<Output>,
    /// Hidden neurons for each side, a multiple of 16 [default: 128]
    #[arg(long, value_name = "N")]
    width: Option<usize>,
    /// The shape, such as "width=512 output-buckets=8 mirrored king-buckets=0 0 1 1 2..."
    #[arg(long, value_name = "TEXT")]
    layout: Option<Layout>,
    /// Begin with the shape and the weights of this network
    #[arg(long, value_name = "FILE")]
    start_from: Option<PathBuf>,
    /// Passes over the data [default: 20]
    #[arg(long, value_name = "N")]
    epochs: Option<usize>,
    /// The size of the first steps [default: 0.004]
    #[arg(long, value_name = "RATE")]
    learning_rate: Option<f32>,
    /// How firmly weights are pulled towards zero [default: 0.05]
    #[arg(long, value_name = "SHARE")]
    weight_decay: Option<f32>,
    #[command(flatten)]
    target: TargetArguments,
    /// Mirror each position left to right in every other epoch, to augment small data. No effect on a mirrored shape
    #[arg(long)]
    flip_files: bool,
    /// The seed of the first weights and of the shuffles [default: 1]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Threads to use [default: all]
    #[arg(long, value_name = "N")]
    threads: Option<usize>,
}

impl Arguments {
    fn trainer(&self) -> Trainer {
        let trainer = given(
            Trainer::new().target(self.target.target()).flip_files(self.flip_files),
            self.checkpoint.as_ref().map(JobOutput::path),
            Trainer::checkpoint,
        );
        let trainer = given(trainer, self.width, Trainer::width);
        let trainer = given(trainer, self.layout.clone(), Trainer::layout);
        let trainer = given(trainer, self.start_from.as_ref(), Trainer::start_from);
        let trainer = given(trainer, self.epochs, Trainer::epochs);
        let trainer = given(trainer, self.learning_rate, Trainer::learning_rate);
        let trainer = given(trainer, self.weight_decay, Trainer::weight_decay);
        let trainer = given(trainer, self.seed, Trainer::seed);
        given(trainer, self.threads, Trainer::threads)
    }
}

pub(crate) fn run(arguments: Arguments) -> Result<()> {
    let bar = console::progress_bar();
    let monitor = console::monitor(&bar)?;
    let training = arguments.trainer().run(&arguments.data, &monitor, |epoch| print_epoch(&bar, epoch))?;
    bar.finish_and_clear();
    let training = training.context("stopped before training began; no network was written")?;
    let Training { network, positions, skipped, quantized_loss, positions_per_second, best_epoch, .. } =
        &training;

    write(&arguments.output, network, training.is_finished)?;
    arguments.plot.iter().try_for_each(|plot| write(plot, training.plot(), training.is_finished))?;
    if skipped.bad + skipped.mate_scores > 0 {
        console::warn(skipped);
    }
    for (path, warning) in arguments.start_from.iter().zip(&training.warning) {
        console::warn(format_args!("{}: {warning}", path.display()));
    }
    match best_epoch {
        0 => console::warn("no epoch lowered the held-out loss, so the network is as it was"),
        _ if *best_epoch < training.epochs.len() => say!("kept the network of epoch {best_epoch}")?,
        _ => {}
    }
    say!("{positions} positions; held out {quantized_loss:.6} once quantised")?;
    Ok(say!("{:.2} million positions a second", positions_per_second / 1e6)?)
}
