//! One line of the table.

use std::fmt;
use std::time::Duration;

use tabia_benches::{Contestant, Lap, on_one_core, race};

pub(crate) const HEADING: &str = "\
| Measure | Tabia, millions a second | Beside, fastest first | Speed ratio |
|---|--:|---|--:|";

/// Tabia against the fastest of its rivals on one workload.
pub(crate) struct Comparison {
    measure: &'static str,
    /// Tabia first.
    contestants: Vec<Contestant>,
    patience: u32,
    is_parallel: bool,
}

impl Comparison {
    pub(crate) fn new(measure: &'static str, ours: Contestant, mut rivals: Vec<Contestant>) -> Self {
        rivals.insert(0, ours);
        Self { measure, contestants: rivals, patience: 1, is_parallel: false }
    }

    /// Gives it eight times as long, because its laps are long.
    pub(crate) fn slow(self) -> Self {
        Self { patience: 8, ..self }
    }

    /// Lets it have every core.
    pub(crate) fn parallel(self) -> Self {
        Self { is_parallel: true, ..self }
    }

    pub(crate) fn run(mut self, duration: Duration) -> Outcome {
        let mut run = || race(&mut self.contestants, duration * self.patience);
        let rates = if self.is_parallel { run() } else { on_one_core(run) }.into_iter().map(Lap::rate);
        let mut rivals: Vec<_> = self.contestants.iter().map(|each| each.name).zip(rates).collect();
        let (_, ours) = rivals.remove(0);
        rivals.sort_by(|a, b| b.1.total_cmp(&a.1));
        Outcome { measure: self.measure, ours, rivals }
    }
}

/// The rates of a race. It prints as a line of Markdown.
pub(crate) struct Outcome {
    pub(crate) measure: &'static str,
    ours: f64,
    /// The fastest first.
    rivals: Vec<(&'static str, f64)>,
}

impl Outcome {
    pub(crate) fn ratio(&self) -> f64 {
        self.ours / self.rivals[0].1
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let beside: Vec<_> =
            self.rivals.iter().map(|&(name, rate)| format!("{name} {}", millions(rate))).collect();
        let (ours, beside, ratio) = (millions(self.ours), beside.join("; "), self.ratio());
        write!(formatter, "| {} | {ours} | {beside} | {ratio:.2} |", self.measure)
    }
}

/// To three figures or so.
fn millions(rate: f64) -> String {
    let decimals = [1e8, 1e7, 1e5].into_iter().filter(|&limit| rate < limit).count();
    format!("{:.decimals$}", rate / 1e6)
}
