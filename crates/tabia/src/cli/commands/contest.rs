//! `tabia match`.

use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use indicatif::{HumanDuration, ProgressBar, ProgressStyle};
use tabia_lab::play::{EngineCommand, Entrant, Match, Standing};
use tabia_lab::stats::{EloModel, Sprt, Verdict};

use crate::cli::console::{self, say};
use crate::cli::files::JobOutput;
use crate::cli::games::{self, GameArguments, LOG_INTERVAL};
use crate::cli::learning::given;

/// Play two UCI engines against each other, and give the Elo difference
///
/// Each opening is played with both colours. Where an engine has them and they are not given, Threads is set
/// to 1, Hash to 16, and OwnBook and Ponder to false. With --pgn, the same command resumes the match.
///
/// Among its options, an engine can have tc=, st=, nodes= or depth= for a limit of its own, and TunablesFile= for
/// values from tune-search. Quote a value that holds a comma.
#[derive(Debug, clap::Args)]
#[command(
    allow_missing_positional = true,
    after_help = "Examples:
  tabia match target/release/tabia glaurung --pairs 100 --tc 1+0.01 --pgn games.pgn
  tabia match \"self --weights tuned.weights\" self --sprt 0,10 --nodes 10000
  tabia match ./new,Hash=8 ./old,Hash=8 --sprt 0,5 --nodes 20000 --concurrency 2
  tabia match ./new,tc=40/20 ./old --tc 40/10 --sprt 0,5 --sprt-model normalized"
)]
pub(crate) struct Arguments {
    /// The engine whose results are given: COMMAND[,Option=value...]. The command `self` is this program
    #[arg(value_parser = games::engine, default_value = games::THIS_PROGRAM)]
    first: EngineCommand,
    /// Its opponent
    #[arg(value_parser = games::engine)]
    second: EngineCommand,
    /// The most pairs of games [default: 100, or no limit with --sprt]
    #[arg(short, long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    pairs: Option<u64>,
    /// Add the games to this file, and keep the score in FILE.resume
    #[arg(long, value_name = "FILE", value_parser = JobOutput::resumed())]
    pgn: Option<JobOutput>,
    /// Play until one of two Elo differences is accepted [default: 0,5]
    #[arg(long, value_name = "ELO0,ELO1")]
    #[arg(value_parser = parse_sprt, num_args = 0..=1, default_missing_value = "0,5", help_heading = "Sequential test")]
    sprt: Option<Sprt>,
    /// The scale of ELO0 and ELO1: logistic, or normalized as in fastchess and fishtest
    #[arg(long, value_name = "MODEL", value_parser = parse_model, default_value_t, requires = "sprt")]
    #[arg(help_heading = "Sequential test")]
    sprt_model: EloModel,
    /// The chance of accepting ELO1 when ELO0 is true
    #[arg(long, default_value_t = 0.05, requires = "sprt", help_heading = "Sequential test")]
    alpha: f64,
    /// The chance of accepting ELO0 when ELO1 is true
    #[arg(long, default_value_t = 0.05, requires = "sprt", help_heading = "Sequential test")]
    beta: f64,
    #[command(flatten)]
    games: GameArguments,
}

fn parse_sprt(text: &str) -> Result<Sprt> {
    let bounds = text.trim_matches(['[', ']']).split_once(',');
    let (elo0, elo1) = bounds.context("expected two Elo differences, such as 0,5")?;
    Ok(Sprt::new(elo0.trim().parse()?, elo1.trim().parse()?)?)
}

fn parse_model(text: &str) -> Result<EloModel> {
    match text.to_ascii_lowercase().as_str() {
        "logistic" => Ok(EloModel::Logistic),
        "normalized" | "normalised" => Ok(EloModel::Normalized),
        _ => bail!("expected logistic or normalized"),
    }
}

impl Arguments {
    fn contest(&self) -> Result<Match> {
        let sprt = self.sprt.map(|sprt| sprt.model(self.sprt_model).error_rates(self.alpha, self.beta));
        let contest = given(self.games.contest()?, self.pairs, Match::pairs);
        let contest = given(contest, sprt.transpose()?, Match::sprt);
        Ok(given(contest, self.pgn.as_ref().map(JobOutput::path), Match::pgn))
    }
}

pub(crate) fn run(arguments: Arguments) -> Result<()> {
    let contest = arguments.contest()?;
    let bar = ProgressBar::new(0).with_finish(indicatif::ProgressFinish::AndClear);
    bar.set_style(ProgressStyle::with_template("{spinner} {wide_msg}")?);
    let monitor = console::monitor(&bar)?;
    let entrants = [&arguments.first, &arguments.second].map(|command| Entrant::uci(command.clone()));
    let limit = contest.pair_limit();
    let (start, mut logged, mut has_warned) = (Instant::now(), Instant::now(), false);
    let standing = contest.run(entrants, &monitor, |standing| {
        standing.latest_faults.iter().for_each(|fault| bar.suspend(|| console::warn(fault)));
        if standing.repeated_openings > 0 && !std::mem::replace(&mut has_warned, true) {
            bar.suspend(|| console::warn("the openings have run out, and are being repeated"));
        }
        let line = format!("{standing}{}", time_left(standing, limit, start.elapsed()));
        if bar.is_hidden() && logged.elapsed() >= LOG_INTERVAL {
            logged = Instant::now();
            console::note(&line);
        }
        bar.set_message(line);
    })?;
    bar.finish_and_clear();
    print(&arguments, &standing)?;
    ensure!(!monitor.is_stopped(), "stopped before the end of the match");
    Ok(())
}

fn time_left(standing: &Standing, limit: Option<u64>, elapsed: Duration) -> String {
    let by_test = standing.sprt.and_then(|sprt| sprt.pairs_left(&standing.pentanomial));
    let by_limit = limit.map(|limit| limit.saturating_sub(standing.pairs));
    let each = elapsed.as_secs_f64() / (standing.pairs - standing.resumed_pairs) as f64;
    let pairs = by_test.into_iter().chain(by_limit).min();
    let left = pairs.and_then(|pairs| Duration::try_from_secs_f64(each * pairs as f64).ok());
    left.map_or_else(String::new, |left| format!(", about {:#} left", HumanDuration(left)))
}

fn print(arguments: &Arguments, standing: &Standing) -> Result<()> {
    let Standing { resumed_pairs, repeated_openings, repeated_pairs, faults: [ours, theirs], .. } = standing;
    if *repeated_openings > 0 {
        console::warn(format_args!(
            "{repeated_openings} pairs repeated an opening; {repeated_pairs} of them repeated every move too, and \
             do not count towards Elo or LLR"
        ));
    }
    say!("{} against {}", arguments.first, arguments.second)?;
    if *resumed_pairs > 0 {
        say!("resumed after {resumed_pairs} pairs")?;
    }
    say!("pairs by points, from 0 to 2: {:?}", standing.pentanomial.counts())?;
    say!("faults: {ours} by the first engine, {theirs} by the second")?;
    let verdict = match standing.verdict() {
        Some(Verdict::H0) => ", H0 accepted",
        Some(Verdict::H1) => ", H1 accepted",
        None if standing.sprt.is_some() => ", no verdict",
        None => "",
    };
    Ok(say!("{standing}{verdict}")?)
}
