//! Normalised Elo: the lead in score, counted in standard deviations of a game.
//!
//! A test between two normalised bounds takes as many games whatever the share of draws. The definitions are
//! those of Michel Van den Bergh, which fishtest and fastchess use.

use std::f64::consts::{LN_10, SQRT_2};

use super::pentanomial::{SCORES, multiplier};
use super::{Elo, Pentanomial};

/// The normalised Elo of a lead of one standard deviation of a pair's mean score. With no draws, small
/// differences are then the same as on the logistic scale.
const ELO_PER_DEVIATION: f64 = 800.0 / LN_10 / SQRT_2;

/// The 97.5th percentile of the normal distribution.
const DEVIATIONS_AT_95_PERCENT: f64 = 1.959_964;

/// The pseudo-count for a kind of pair that has not occurred, so that the variance is never zero.
const UNSEEN: f64 = 1e-3;

impl Pentanomial {
    /// How much stronger the first player is, in normalised Elo (nElo); `None` while all pairs are alike.
    ///
    /// The interval is by the normal approximation, so its width depends only on the number of pairs.
    pub fn normalized_elo(&self) -> Option<Elo> {
        if self.counts().into_iter().filter(|&count| count > 0).count() < 2 {
            return None;
        }
        let (mean, deviation) = mean_and_deviation(self.counts().map(|count| count as f64));
        let estimate = ELO_PER_DEVIATION * (mean - 0.5) / deviation;
        let margin = ELO_PER_DEVIATION * DEVIATIONS_AT_95_PERCENT / (self.pairs() as f64).sqrt();
        Some(Elo { estimate, low: estimate - margin, high: estimate + margin })
    }

    /// Like [`misfit`](Self::misfit), for a true normalised Elo.
    pub(super) fn normalized_misfit(&self, elo: f64) -> f64 {
        let (lead, counts) = (elo / ELO_PER_DEVIATION, self.counts().map(|count| (count as f64).max(UNSEEN)));
        // The constraint, that the mean is `lead` deviations above a half, is not linear in the distribution. So we
        // linearise it, fit, and linearise again at the fitted distribution. The starting point is chosen so that the
        // first linear constraint is feasible.
        let mut deviation = (0.25 / lead.abs()).min(0.25);
        let (mut mean, mut misfit) = (0.5 + lead * deviation, f64::INFINITY);
        for _ in 0..30 {
            let excess = SCORES
                .map(|score| score - 0.5 - lead * (deviation + (score - mean).powi(2) / deviation) / 2.0);
            let Some(multiplier) = multiplier(counts, excess) else { break };
            let ratios = excess.map(|excess| 1.0 + multiplier * excess);
            let earlier = misfit;
            misfit = counts.into_iter().zip(ratios).map(|(count, ratio)| count * ratio.ln()).sum();
            if (misfit - earlier).abs() < 1e-5 {
                break;
            }
            (mean, deviation) = mean_and_deviation(std::array::from_fn(|kind| counts[kind] / ratios[kind]));
        }
        misfit
    }
}

fn mean_and_deviation(weights: [f64; 5]) -> (f64, f64) {
    let average = |values: [f64; 5]| {
        weights.into_iter().zip(values).map(|(weight, value)| weight * value).sum::<f64>()
            / weights.iter().sum::<f64>()
    };
    let mean = average(SCORES);
    (mean, average(SCORES.map(|score| (score - mean).powi(2))).sqrt())
}
