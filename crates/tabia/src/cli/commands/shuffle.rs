//! `tabia shuffle`.

use std::path::PathBuf;

use anyhow::{Context, Result, anyhow};
use indicatif::ProgressStyle;
use tabia_lab::JobError;
use tabia_lab::data::{Labels, Shuffle};

use crate::cli::console::{self, say};
use crate::cli::files::{self, JobOutput};

/// Shuffle files of training records into one, and remove duplicates
///
/// The first record of each position is kept. What does not fit in memory goes through temporary files beside
/// the output.
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  tabia shuffle first.bin second.bin --output training.bin")]
pub(crate) struct Arguments {
    /// Files of bulletformat records or of viriformat, or - for standard input
    #[arg(required = true, value_parser = files::input())]
    inputs: Vec<PathBuf>,
    /// The file to write, which may be an input that holds records, or - for standard output
    #[arg(short, long, value_name = "FILE", value_parser = JobOutput::replaced(Some("inputs")))]
    output: JobOutput,
    /// About how much memory to use
    #[arg(long, value_name = "MIB", default_value_t = 512, value_parser = clap::value_parser!(u32).range(1..))]
    memory: u32,
    /// The seed for the order
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Make the output safe for bullet: keep only the records that have these labels, and fill in any other label
    #[arg(long, value_name = "LABELS", num_args = 0..=1, require_equals = true, default_missing_value = "both")]
    for_bullet: Option<Wanted>,
}

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
enum Wanted {
    /// A score and a result
    Both,
    /// A score; set bullet's wdl to 0
    Scores,
    /// A result; set bullet's wdl to 1
    Results,
}

pub(crate) fn run(Arguments { inputs, output, memory, seed, for_bullet }: Arguments) -> Result<()> {
    super::datagen::warn_if_named_viriformat(output.path());
    let bar =
        console::progress_bar().with_style(ProgressStyle::with_template("{bar:30} {percent}%, {eta} left")?);
    let job = Shuffle::new().seed(seed).memory_bytes((memory as usize).saturating_mul(1 << 20));
    let job = match for_bullet {
        None => job,
        Some(Wanted::Both) => job.for_bullet(Labels::Both),
        Some(Wanted::Scores) => job.for_bullet(Labels::Scores),
        Some(Wanted::Results) => job.for_bullet(Labels::Results),
    };
    let summary = job.run(&inputs, &output, &console::monitor(&bar)?).map_err(|error| match error {
        JobError::Memory(_) => {
            anyhow!("{error}. With a lower --memory, the rest goes through temporary files")
        }
        _ => error.into(),
    });
    let summary = summary?.context("stopped, with no file changed")?;
    bar.finish_and_clear();
    match (for_bullet, summary.incomplete) {
        (_, 0) => {}
        (None, count) => console::warn(format_args!(
            "{count} records lack a score or a result. Our own commands allow for that, but for bullet give --for-bullet"
        )),
        (Some(_), count) => {
            console::warn(format_args!("{count} records lack a label that is needed, and were left out"))
        }
    }
    Ok(say!(
        "{} positions in {}; {} duplicates removed",
        summary.written,
        output.path().display(),
        summary.duplicates
    )?)
}
