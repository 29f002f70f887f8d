//! `tabia tune-search`.

use std::path::PathBuf;
use std::time::Instant;

use anyhow::{Result, ensure};
use tabia_lab::play::{EngineCommand, Entrant, Match};
use tabia_lab::spsa::{Parameter, Spsa, SpsaSummary};

use crate::cli::console::{self, say};
use crate::cli::files::{self, JobOutput, Output};
use crate::cli::games::{self, GameArguments, LOG_INTERVAL};
use crate::cli::learning::given;

/// How many parameters a line of progress shows.
const SHOWN: usize = 3;

/// Tune a UCI engine's numbers by playing it against itself (SPSA)
///
/// It tunes what the engine lists in reply to `spsa`, on OpenBench's schedule. The same command resumes the run.
/// An engine takes the result as ENGINE,TunablesFile=FILE, and `tabia set-defaults` builds it in.
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  tabia tune-search ./engine --nodes 4000 --concurrency 2 --output tuned.tunables --plot summary.svg
  tabia tune-search --only my_margin,my_bonus --nodes 4000
  tabia tune-search glaurung --only Aggressiveness --depth 4 --iterations 100 --c-end 0.15 --r-end 0.02")]
pub(crate) struct Arguments {
    /// The engine: COMMAND[,Option=value...]. The command `self` is this program
    #[arg(value_parser = games::engine, default_value = games::THIS_PROGRAM)]
    engine: EngineCommand,
    /// The file of values; their paths are kept in FILE.csv
    #[arg(short, long, value_name = "FILE", default_value = "tuned.tunables", value_parser = JobOutput::with_table())]
    output: JobOutput,
    /// Draw each parameter's path, as SVG
    #[arg(long, value_name = "FILE", value_parser = Output::parser())]
    plot: Option<Output>,
    /// What to tune, as OpenBench's lines: name, int, value, min, max, c_end, r_end; or fishtest's, which have no int
    #[arg(long, value_name = "FILE", value_parser = files::input())]
    parameters: Option<PathBuf>,
    /// Tune only these parameters or spin options
    #[arg(long, value_name = "NAME,...", value_delimiter = ',')]
    only: Vec<String>,
    /// The length of the run
    #[arg(short, long, value_name = "N", default_value_t = 1000, help_heading = "Schedule")]
    iterations: u64,
    /// The pairs of games in each iteration [default: 8]
    #[arg(long, value_name = "N", help_heading = "Schedule")]
    pairs_per: Option<u64>,
    /// Set every c_end to this share of its parameter's range; 0.05 is usual
    #[arg(long, value_name = "SHARE", help_heading = "Schedule")]
    c_end: Option<f64>,
    /// Set every r_end; the usual 0.002 needs tens of thousands of pairs
    #[arg(long, value_name = "RATE", help_heading = "Schedule")]
    r_end: Option<f64>,
    /// The exponent by which the steps shrink [default: 0.602]
    #[arg(long, help_heading = "Schedule")]
    alpha: Option<f64>,
    /// The exponent by which the perturbations shrink [default: 0.101]
    #[arg(long, help_heading = "Schedule")]
    gamma: Option<f64>,
    /// The share of the run over which the first steps are damped [default: 0.1]
    #[arg(long, value_name = "SHARE", help_heading = "Schedule")]
    a_ratio: Option<f64>,
    #[command(flatten)]
    games: GameArguments,
}

impl Arguments {
    fn spsa(&self) -> Result<Spsa> {
        let games = given(self.games.contest()?, self.pairs_per, Match::pairs);
        let spsa = Spsa::new(games).iterations(self.iterations).output(self.output.path());
        let spsa =
            given(spsa, self.parameters.as_ref().map(Parameter::load_all).transpose()?, Spsa::parameters);
        let spsa = given(spsa, self.c_end, Spsa::c_end_share);
        let spsa = given(spsa, self.r_end, Spsa::r_end);
        let spsa = given(spsa, self.alpha, Spsa::alpha);
        let spsa = given(spsa, self.gamma, Spsa::gamma);
        let spsa = given(spsa, self.a_ratio, Spsa::a_ratio);
        Ok(self.only.iter().fold(spsa, Spsa::only))
    }

    fn draw(&self, summary: &SpsaSummary) -> Result<()> {
        self.plot.as_ref().map_or(Ok(()), |plot| plot.write(summary.plot()))
    }
}

pub(crate) fn run(arguments: Arguments) -> Result<()> {
    let spsa = arguments.spsa()?;
    let bar = console::progress_bar();
    let monitor = console::monitor(&bar)?;
    let mut logged = Instant::now();
    let summary = spsa.run(Entrant::uci(arguments.engine.clone()), &monitor, |summary| {
        summary.latest_faults.iter().for_each(|fault| bar.suspend(|| console::warn(fault)));
        bar.set_message(furthest_moved(summary));
        if logged.elapsed() >= LOG_INTERVAL {
            logged = Instant::now();
            // Redraw only a plain file, as a pipe should get just the final picture. A failed write must not end the
            // run.
            if arguments.plot.as_ref().is_some_and(Output::is_file) {
                let _ = arguments.draw(summary);
            }
            if bar.is_hidden() {
                console::note(format_args!(
                    "iteration {} of {}: {}",
                    summary.iterations,
                    arguments.iterations,
                    bar.message()
                ));
            }
        }
    })?;
    bar.finish_and_clear();
    arguments.draw(&summary)?;
    print(&arguments, &summary)?;
    ensure!(!monitor.is_stopped(), "stopped before the end; the same command goes on from here");
    Ok(())
}

fn furthest_moved(summary: &SpsaSummary) -> String {
    let mut latest: Vec<_> =
        summary.paths().filter_map(|(parameter, path)| Some((parameter, *path.last()?))).collect();
    latest.retain(|(parameter, _)| !parameter.is_held());
    let distance = |(parameter, value): &(&Parameter, f64)| (value - parameter.value).abs() / parameter.c_end;
    latest.sort_by(|one, other| distance(other).total_cmp(&distance(one)));
    let show = |(parameter, value): &(&Parameter, f64)| {
        format!("{} {value:.*}", parameter.name, if parameter.is_integer { 1 } else { 4 })
    };
    latest.iter().take(SHOWN).map(show).collect::<Vec<_>>().join(", ")
}

fn print(arguments: &Arguments, summary: &SpsaSummary) -> Result<()> {
    if summary.faults > 0 {
        console::warn(format_args!("{} games were ended by a fault of the engine", summary.faults));
    }
    if summary.resumed_iterations > 0 {
        say!("resumed after {} iterations", summary.resumed_iterations)?;
    }
    for (parameter, (name, value)) in summary.parameters.iter().zip(summary.values().iter()) {
        say!("{name}: from {} to {value}", parameter.value)?;
    }
    Ok(say!(
        "the values after {} iterations are in {}",
        summary.iterations,
        arguments.output.path().display()
    )?)
}
