//! `tabia label`.

use std::num::{NonZeroU8, NonZeroU32};
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, ensure};
use tabia_lab::data::{Label, LabelSummary, Skipped};
use tabia_lab::play::{EngineCommand, Pace};

use crate::cli::console::{self, say};
use crate::cli::files::{self, JobOutput};
use crate::cli::games;

/// Turn positions into training records, with a UCI teacher's scores or with their own
///
/// The input is PGN, records, or lines such as `FEN [1.0]`, `FEN | score | result` (both from White's view) and
/// EPD with c9. With a teacher, bare FEN or EPD will do. The same command resumes the job.
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  tabia label games.pgn --output games.bin --teacher stockfish --depth 8 --threads 2
  tabia label positions.txt --output positions.bin")]
pub(crate) struct Arguments {
    /// The positions, or - for standard input
    #[arg(value_parser = files::input())]
    input: PathBuf,
    /// The file of records, or - for standard output; FILE.resume is kept beside a file
    #[arg(short, long, value_name = "FILE", value_parser = JobOutput::resumed())]
    output: JobOutput,
    /// Leave out positions in check, and those where the teacher would capture or promote
    #[arg(long)]
    quiet_only: bool,
    /// Take only the first of every N positions
    #[arg(long, value_name = "N", default_value = "1")]
    every: NonZeroU32,
    /// The engine that scores each position: COMMAND[,Option=value...]
    #[arg(long, value_name = "ENGINE", value_parser = games::engine, help_heading = "Teacher")]
    teacher: Option<EngineCommand>,
    /// Its depth for each position
    #[arg(
        short,
        long,
        value_name = "PLIES",
        default_value_t = 8,
        requires = "teacher",
        help_heading = "Teacher"
    )]
    depth: u32,
    /// Its nodes for each position, in place of a depth
    #[arg(
        short,
        long,
        value_name = "N",
        requires = "teacher",
        conflicts_with = "depth",
        help_heading = "Teacher"
    )]
    nodes: Option<u64>,
    /// Keep the quiet end of each of its N best variations, with no result, in place of the position itself
    #[arg(long, value_name = "N", requires = "teacher", help_heading = "Teacher")]
    variations: Option<NonZeroU8>,
    /// How many teachers to run at once
    #[arg(short, long, value_name = "N", default_value_t = 1, help_heading = "Teacher")]
    threads: usize,
    /// How long it may take over a position
    #[arg(long, value_name = "SECONDS", default_value_t = 60, help_heading = "Teacher")]
    timeout: u64,
}

pub(crate) fn run(arguments: Arguments) -> Result<()> {
    let Arguments { input, output, quiet_only, every, teacher, depth, nodes, variations, threads, timeout } =
        arguments;
    super::datagen::warn_if_named_viriformat(output.path());
    let pace = nodes.map_or(Pace::Depth(depth), Pace::Nodes);
    let job = teacher.map_or_else(Label::import, |teacher| Label::with_teacher(teacher, pace));
    let job =
        job.threads(threads).quiet_only(quiet_only).every(every).move_timeout(Duration::from_secs(timeout));
    let job = variations.into_iter().fold(job, Label::variations);
    let bar = console::progress_bar();
    let monitor = console::monitor(&bar)?;
    let summary = job.run(&input, &output, &monitor)?;
    bar.finish_and_clear();

    let LabelSummary {
        positions, resumed_positions, without_result, not_quiet, teacher_faults, skipped, ..
    } = summary;
    if skipped != Skipped::default() {
        console::warn(format_args!("{}: {skipped}", input.display()));
    }
    if teacher_faults > 0 {
        console::warn(format_args!("left out {teacher_faults} positions on which the teacher failed"));
    }
    if without_result > 0 {
        console::warn(format_args!(
            "{without_result} positions have no result, and will teach by their scores alone"
        ));
    }
    if resumed_positions > 0 {
        say!("resumed after {resumed_positions} positions")?;
    }
    if not_quiet > 0 {
        say!("left out {not_quiet} positions that are not quiet")?;
    }
    say!("{positions} positions in {}", output.path().display())?;
    ensure!(!monitor.is_stopped(), "stopped before the end; the same command goes on from here");
    Ok(())
}
