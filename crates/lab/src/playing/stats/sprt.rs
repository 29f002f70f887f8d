//! The generalised sequential probability ratio test.

use std::fmt;

use super::Pentanomial;
use super::elo::score_of_elo;

/// Why a test cannot be set up.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum SprtError {
    /// The hypotheses are not in rising order, or not within 1,000 Elo of zero.
    #[error("the hypotheses {0} and {1} must be in rising order, and within 1000 Elo of zero")]
    Hypotheses(f64, f64),
    /// This error rate is not strictly between 0 and 0.5.
    #[error("the error rate {0} must be above 0 and below 0.5")]
    ErrorRate(f64),
}

/// The hypothesis that a test has accepted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Verdict {
    /// The lower hypothesis: the change gains less than the upper bound.
    H0,
    /// The upper hypothesis: the change gains more than the lower bound.
    H1,
}

/// The scale on which a test's hypotheses are stated. The same two numbers give a different test on each scale.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum EloModel {
    /// Elo that follows from the score alone.
    #[default]
    Logistic,
    /// [Normalised Elo](Pentanomial::normalized_elo), in which fastchess and fishtest state their bounds.
    Normalized,
}

impl fmt::Display for EloModel {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Logistic => "logistic",
            Self::Normalized => "normalized",
        })
    }
}

/// A sequential probability ratio test (SPRT) between two Elo differences. It may be checked after every pair, and ends
/// as soon as there is enough evidence. Printing it gives its hypotheses, as in `logistic Elo [0, 5]`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sprt {
    hypotheses: [f64; 2],
    model: EloModel,
    alpha: f64,
    beta: f64,
}

impl Sprt {
    /// A test of H0, that the difference is `elo0`, against H1, that it is `elo1`. Both error rates are 5%.
    ///
    /// # Errors
    /// Unless -1000 <= `elo0` < `elo1` <= 1000.
    pub fn new(elo0: f64, elo1: f64) -> Result<Self, SprtError> {
        let is_sound = -1000.0 <= elo0 && elo0 < elo1 && elo1 <= 1000.0;
        let test = Self { hypotheses: [elo0, elo1], model: EloModel::Logistic, alpha: 0.05, beta: 0.05 };
        is_sound.then_some(test).ok_or(SprtError::Hypotheses(elo0, elo1))
    }

    /// Sets the scale of the hypotheses. The default is logistic Elo.
    #[must_use]
    pub fn model(self, model: EloModel) -> Self {
        Self { model, ..self }
    }

    /// Sets the chance `alpha` of accepting H1 when H0 is true, and `beta` of the reverse.
    ///
    /// # Errors
    /// Unless both are above 0 and below 0.5.
    pub fn error_rates(self, alpha: f64, beta: f64) -> Result<Self, SprtError> {
        let check = |rate| (0.0 < rate && rate < 0.5).then_some(rate).ok_or(SprtError::ErrorRate(rate));
        Ok(Self { alpha: check(alpha)?, beta: check(beta)?, ..self })
    }

    /// The log-likelihood ratio of H1 to H0, which is always finite.
    pub fn llr(&self, results: &Pentanomial) -> f64 {
        let [lower, upper] = self.hypotheses.map(|elo| match self.model {
            EloModel::Normalized if results.pairs() > 0 => results.normalized_misfit(elo),
            _ => results.misfit(score_of_elo(elo)),
        });
        lower - upper
    }

    /// The log-likelihood ratios at which H0 and H1 are accepted.
    pub fn bounds(&self) -> (f64, f64) {
        ((self.beta / (1.0 - self.alpha)).ln(), ((1.0 - self.beta) / self.alpha).ln())
    }

    /// How many more pairs the test needs if the ratio keeps its trend; `None` if it has no trend yet.
    pub fn pairs_left(&self, results: &Pentanomial) -> Option<u64> {
        let ((lower, upper), llr) = (self.bounds(), self.llr(results));
        let bound = if llr < 0.0 { lower } else { upper };
        (llr != 0.0).then(|| ((bound / llr - 1.0) * results.pairs() as f64).ceil() as u64)
    }

    /// The hypothesis to accept, or `None` if more pairs are needed.
    pub fn verdict(&self, results: &Pentanomial) -> Option<Verdict> {
        let ((lower, upper), llr) = (self.bounds(), self.llr(results));
        (llr <= lower).then_some(Verdict::H0).or((llr >= upper).then_some(Verdict::H1))
    }
}

impl fmt::Display for Sprt {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { hypotheses: [elo0, elo1], model, .. } = self;
        write!(formatter, "{model} Elo [{elo0}, {elo1}]")
    }
}
