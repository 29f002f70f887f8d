//! Tuning a search's numbers by playing games: simultaneous perturbation stochastic approximation (SPSA).
//!
//! Each iteration moves every parameter a little up or down at random, and plays a short match against the opposite
//! choice. The values then step towards the winner's. The input format and the schedule are OpenBench's.
//!
//! ```
//! use tabia_lab::Monitor;
//! use tabia_lab::play::{Entrant, Match, Pace};
//! use tabia_lab::spsa::Spsa;
//! use tabia_search::Searcher;
//!
//! // A real run takes thousands of pairs.
//! let spsa = Spsa::new(Match::new(Pace::Nodes(100)).pairs(1)).iterations(2).only("razoring_margin");
//! let summary = spsa.run(Entrant::new("standard", Searcher::default), &Monitor::new(), |_| {})?;
//!
//! let mut searcher = Searcher::default();
//! summary.values().apply(|name, value| searcher.tunables_mut().set(name, value))?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod defaults;
mod output;
#[cfg(feature = "plot")]
mod plot;
mod run;
mod schedule;
mod summary;

use std::collections::HashSet;
use std::path::PathBuf;

pub use self::defaults::set_defaults;
use self::schedule::Schedule;
pub use self::summary::SpsaSummary;
pub use crate::play::parameter::{Parameter, ParseParameterError};
use crate::play::{Match, Seat};
use crate::playing::misspelling::alternatives;

/// The pairs in an iteration whose match sets no number.
const DEFAULT_PAIRS: u64 = 8;
const MAX_PAIRS: u64 = 1_000_000;

/// A run of SPSA on one entrant.
#[derive(Clone, Debug)]
pub struct Spsa {
    games: Match,
    schedule: Schedule,
    parameters: Option<Vec<Parameter>>,
    only: Vec<String>,
    c_end_share: Option<f64>,
    r_end: Option<f64>,
    output: Option<PathBuf>,
}

impl Spsa {
    /// Creates a run of 1,000 iterations that tunes the [parameters](crate::play::Player::parameters) that the entrant
    /// lists. Each iteration is a match with the settings of `games`, from new openings. It has 8 pairs unless `games`
    /// sets another number.
    pub fn new(games: Match) -> Self {
        let schedule = Schedule { iterations: 1000, alpha: 0.602, gamma: 0.101, a_ratio: 0.1 };
        Self {
            games,
            schedule,
            parameters: None,
            only: Vec::new(),
            c_end_share: None,
            r_end: None,
            output: None,
        }
    }

    /// Tunes these parameters in place of those that the entrant lists.
    #[must_use]
    pub fn parameters(self, parameters: impl IntoIterator<Item = Parameter>) -> Self {
        Self { parameters: Some(Vec::from_iter(parameters)), ..self }
    }

    /// Tunes only this parameter, which may be any spin option of a UCI engine. Call this again to add more.
    #[must_use]
    pub fn only(mut self, name: impl Into<String>) -> Self {
        self.only.push(name.into());
        self
    }

    /// Sets the length of the run, to which the whole schedule is fitted.
    #[must_use]
    pub fn iterations(mut self, iterations: u64) -> Self {
        self.schedule.iterations = iterations;
        self
    }

    /// Sets the exponent by which the steps shrink. The default is 0.602.
    #[must_use]
    pub fn alpha(mut self, alpha: f64) -> Self {
        self.schedule.alpha = alpha;
        self
    }

    /// Sets the exponent by which the perturbations shrink. The default is 0.101.
    #[must_use]
    pub fn gamma(mut self, gamma: f64) -> Self {
        self.schedule.gamma = gamma;
        self
    }

    /// Sets Spall's stability constant A, which damps the first steps, as a fraction of the iterations. The default is
    /// 0.1.
    #[must_use]
    pub fn a_ratio(mut self, ratio: f64) -> Self {
        self.schedule.a_ratio = ratio;
        self
    }

    /// Sets every parameter's [`c_end`](Parameter::c_end) to this share of its range, unless it is held still.
    #[must_use]
    pub fn c_end_share(self, share: f64) -> Self {
        Self { c_end_share: Some(share), ..self }
    }

    /// Sets every parameter's [`r_end`](Parameter::r_end). A short run needs more than the usual 0.002.
    #[must_use]
    pub fn r_end(self, r_end: f64) -> Self {
        Self { r_end: Some(r_end), ..self }
    }

    /// Writes the latest values to this file, and the values after every iteration to `FILE.csv`. Starting the same run
    /// again resumes it after the last complete iteration.
    #[must_use]
    pub fn output(self, path: impl Into<PathBuf>) -> Self {
        Self { output: Some(path.into()), ..self }
    }

    fn pairs(&self) -> u64 {
        self.games.pairs.unwrap_or(DEFAULT_PAIRS)
    }

    fn check(&self) -> Result<(), String> {
        if self.games.sprt.is_some() || self.games.pgn.is_some() {
            return Err("the match of an iteration takes no test and no PGN file".into());
        }
        if !(1..=MAX_PAIRS).contains(&self.pairs()) {
            return Err(format!("an iteration has 1 to {MAX_PAIRS} pairs, not {}", self.pairs()));
        }
        if let Some(share) = self.c_end_share.filter(|share| !(f64::MIN_POSITIVE..=1.0).contains(share)) {
            return Err(format!("a share of the range is above 0 and at most 1, not {share}"));
        }
        self.schedule.check()
    }

    /// What is to be tuned in this player.
    fn select(&self, seat: &mut Seat<'_>) -> Result<Vec<Parameter>, String> {
        let listed = self.parameters.clone().unwrap_or_else(|| seat.player.parameters());
        let offered = || listed.iter().chain(&seat.spin_options);
        let names = || offered().map(|parameter| parameter.name.as_str());
        let find = |name: &String| {
            let found = offered().find(|parameter| parameter.name.eq_ignore_ascii_case(name.trim()));
            found
                .cloned()
                .ok_or_else(|| format!("there is no parameter {name:?}, {}", alternatives(name, names())))
        };
        let mut chosen = match self.only.is_empty() {
            true => listed.clone(),
            false => self.only.iter().map(find).collect::<Result<_, _>>()?,
        };
        if chosen.is_empty() {
            return Err(format!(
                "the engine lists no parameters, so name those to tune; it has [{}]",
                Vec::from_iter(names()).join(", ")
            ));
        }
        let mut seen = HashSet::new();
        for parameter in &mut chosen {
            if let Some(share) =
                self.c_end_share.filter(|_| parameter.min < parameter.max && !parameter.is_held())
            {
                parameter.c_end = share * (parameter.max - parameter.min);
            }
            parameter.r_end = self.r_end.unwrap_or(parameter.r_end);
            parameter.check()?;
            if !seen.insert(parameter.name.to_ascii_lowercase()) {
                return Err(format!("{} is named twice", parameter.name));
            }
        }
        Ok(chosen)
    }
}
