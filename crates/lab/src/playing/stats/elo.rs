//! The Elo difference and its interval.

use std::fmt;

use super::Pentanomial;

/// Half the 95th percentile of chi-squared with one degree of freedom (Wilks's theorem).
const MISFIT_AT_95_PERCENT: f64 = 1.920_729;

/// An Elo difference with its 95% interval. After nothing but wins, or nothing but losses, the estimate
/// and one end of the interval are infinite.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Elo {
    /// The difference that fits the results best.
    pub estimate: f64,
    /// The lower end of the interval.
    pub low: f64,
    /// The upper end of the interval.
    pub high: f64,
}

impl Pentanomial {
    /// How much stronger the first player is; `None` before the first pair.
    ///
    /// The interval comes from the likelihood ratio, so it has a meaningful width even if every game was drawn.
    pub fn elo(&self) -> Option<Elo> {
        let score = self.score()?;
        let [estimate, low, high] = [score, self.edge(score, 0.0), self.edge(score, 1.0)].map(elo_of_score);
        Some(Elo { estimate, low, high })
    }

    /// Finds one end of the 95% interval by bisection, between a score inside the interval and a score outside it.
    fn edge(&self, mut plausible: f64, mut implausible: f64) -> f64 {
        while (plausible - implausible).abs() > 1e-9 {
            let middle = plausible.midpoint(implausible);
            *(if self.misfit(middle) < MISFIT_AT_95_PERCENT { &mut plausible } else { &mut implausible }) =
                middle;
        }
        plausible
    }
}

pub(super) fn score_of_elo(elo: f64) -> f64 {
    1.0 / (1.0 + 10_f64.powf(-elo / 400.0))
}

fn elo_of_score(score: f64) -> f64 {
    400.0 * (score / (1.0 - score)).log10()
}

impl fmt::Display for Elo {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { estimate, low, high } = *self;
        match estimate {
            f64::INFINITY => write!(formatter, "above {low:+.1}"),
            f64::NEG_INFINITY => write!(formatter, "below {high:+.1}"),
            _ => write!(formatter, "{estimate:+.1} [{low:+.1}, {high:+.1}]"),
        }
    }
}
