//! `tabia inspect`.

use std::io::{self, BufWriter, Write};
use std::ops::RangeInclusive;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use tabia_lab::data::{Inspect, Inspection, SideResult, Skipped, Survey};

use crate::cli::console::{self, say};
use crate::cli::files::{self, JobOutput, Output};

/// Count and plot what training data holds, print it as text, or keep a part of it
///
/// A range is MIN..MAX, with both ends included. Either end can be left out, and one number is just that value.
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  tabia inspect games.vf --plot games.svg
  tabia inspect games.bin --men ..6 --score -50..50 --print positions")]
pub(crate) struct Arguments {
    /// Files of records, viriformat, PGN or lines of text, or - for standard input
    #[arg(required = true, value_parser = files::input())]
    inputs: Vec<PathBuf>,
    /// Only positions with such a score, in centipawns for the side to move
    #[arg(long, value_name = "RANGE", value_parser = parse_range, allow_hyphen_values = true)]
    score: Option<RangeInclusive<i64>>,
    /// Only positions whose ply, by their move number, is in this range. Records have no move number
    #[arg(long, value_name = "RANGE", value_parser = parse_range)]
    ply: Option<RangeInclusive<i64>>,
    /// Only positions whose number of pieces, kings and pawns included, is in this range
    #[arg(long, value_name = "RANGE", value_parser = parse_range)]
    men: Option<RangeInclusive<i64>>,
    /// Print the data in place of its figures
    #[arg(long, value_name = "WHAT", ignore_case = true, conflicts_with_all = ["plot", "output"])]
    print: Option<Text>,
    /// Draw the scores, results, phases and king squares, as SVG
    #[arg(long, value_name = "FILE", value_parser = Output::parser())]
    plot: Option<Output>,
    /// Write the positions that pass the filters, as records
    #[arg(short, long, value_name = "FILE", value_parser = JobOutput::replaced(None))]
    output: Option<JobOutput>,
}

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
enum Text {
    /// A line of `FEN | score | result` for each, from White's view
    #[value(alias = "records")]
    Positions,
    /// As PGN, the games of viriformat in which some position passes the filters
    Games,
}

fn parse_range(text: &str) -> Result<RangeInclusive<i64>> {
    let (min, max) = text.split_once("..").unwrap_or((text, text));
    let end = |text: &str, open| if text.is_empty() { Ok(open) } else { text.parse() };
    let ends = end(min.trim(), i64::MIN)
        .and_then(|min| Ok(min..=end(max.trim_start_matches('=').trim(), i64::MAX)?));
    let range = ends.ok().context("expected whole numbers as MIN..MAX, such as 16..40, 16.. or ..40")?;
    ensure!(!range.is_empty(), "its lower end is above its upper end");
    Ok(range)
}

pub(crate) fn run(Arguments { inputs, score, ply, men, print, plot, output }: Arguments) -> Result<()> {
    let mut job = score.into_iter().fold(Inspect::new(), Inspect::score);
    job = men.into_iter().fold(ply.into_iter().fold(job, Inspect::ply), Inspect::men);
    if let Some(output) = &output {
        super::datagen::warn_if_named_viriformat(output.path());
        job = job.output(output.path());
    }
    if let Some(text) = print {
        return print_text(&job, &inputs, text);
    }
    let bar = console::progress_bar();
    let found = job.run(&inputs, &console::monitor(&bar)?, |_| anyhow::Ok(()))?;
    let found = found.context("stopped, with no file changed")?;
    bar.finish_and_clear();
    warn_of(&found.skipped);
    plot.iter().try_for_each(|plot| plot.write(found.survey.plot()))?;
    figures(&found).iter().try_for_each(|(name, value)| Ok(say!("{name:<12}{value}")?))
}

fn print_text(job: &Inspect, inputs: &[PathBuf], text: Text) -> Result<()> {
    let mut output = BufWriter::new(io::stdout().lock());
    let skipped = match text {
        Text::Positions => {
            let found =
                job.run(inputs, &Default::default(), |sample| anyhow::Ok(writeln!(output, "{sample}")?))?;
            found.map(|found| found.skipped).unwrap_or_default()
        }
        Text::Games => {
            let print = |input: &PathBuf| {
                Ok((
                    input.clone(),
                    job.games(input, |game| anyhow::Ok(game.to_pgn().write_to(&mut output)?))?,
                ))
            };
            inputs.iter().map(print).collect::<Result<_>>()?
        }
    };
    output.flush()?;
    warn_of(&skipped);
    Ok(())
}

fn warn_of(skipped: &[(PathBuf, Skipped)]) {
    for (path, skipped) in skipped.iter().filter(|(_, skipped)| *skipped != Skipped::default()) {
        console::warn(format_args!("{}: {skipped}", path.display()));
    }
}

/// Each line of the summary, with its heading. Lines that do not apply to the data are left out.
fn figures(Inspection { read, games, survey, .. }: &Inspection) -> Vec<(&'static str, String)> {
    let (positions, duplicates) = (survey.positions(), survey.duplicates());
    let share = |count: u64| format!("{:.1}%", 100.0 * count as f64 / positions.max(1) as f64);
    let [losses, draws, wins] =
        [SideResult::Loss, SideResult::Draw, SideResult::Win].map(|each| survey.with_result(each));
    let results = [wins, draws, losses, positions - wins - draws - losses].map(share);
    let [wins, draws, losses, none] = &results;
    let lines = [
        ("positions", Some(if positions < *read { format!("{positions} of {read}") } else { read.to_string() })),
        ("games", (*games > 0).then(|| games.to_string())),
        ("duplicates", Some(match duplicates.error {
            0 => format!("{} ({})", duplicates.count, share(duplicates.count)),
            error => format!("about {}, give or take {}", share(duplicates.count), share(error)),
        })),
        ("results", Some(format!("the mover wins {wins}, draws {draws} and loses {losses}; {none} have none"))),
        ("scores", Some(format!("{}{} have none", spread(survey).unwrap_or_default(), share(positions - survey.scored())))),
        ("phase", survey.mean_phase().map(|phase| format!("{phase:.1} of 24 on average"))),
        ("prediction", survey.fit().map(|fit| {
            let (scale, error, of_mean) = (fit.scale, fit.error, fit.error_of_mean);
            format!("squared error {error:.4} at the best scale, {scale:.0}, against {of_mean:.4} without the scores")
        })),
    ];
    lines.into_iter().filter_map(|(name, value)| Some((name, value?))).collect()
}

fn spread(survey: &Survey) -> Option<String> {
    let [low, median, high] = [0.05, 0.5, 0.95].map(|share| survey.score_quantile(share));
    Some(format!("median {}, with nine in ten from {} to {}; ", median?, low?, high?))
}
