//! Pairs of games, counted by the points that they gave.

use super::side_result::SideResult;

/// The mean score of a game in each kind of pair.
pub(super) const SCORES: [f64; 5] = [0.0, 0.25, 0.5, 0.75, 1.0];

/// How many pairs gave the first player 0, ½, 1, 1½ and 2 points.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Pentanomial([u64; 5]);

impl Pentanomial {
    /// The results with these counts, from two losses to two wins.
    pub const fn from_counts(counts: [u64; 5]) -> Self {
        Self(counts)
    }

    /// The counts, from two losses to two wins.
    pub const fn counts(&self) -> [u64; 5] {
        self.0
    }

    /// Adds a pair, given the first player's two results.
    pub fn record(&mut self, [first, second]: [SideResult; 2]) {
        self.0[first as usize + second as usize] += 1;
    }

    /// The number of pairs.
    pub fn pairs(&self) -> u64 {
        self.0.into_iter().fold(0, u64::saturating_add)
    }

    /// The first player's share of the points; `None` before the first pair.
    pub fn score(&self) -> Option<f64> {
        let pairs: f64 = self.seen().map(|(count, _)| count).sum();
        (pairs > 0.0).then(|| self.seen().map(|(count, score)| count * score).sum::<f64>() / pairs)
    }

    /// The count and the score of each kind of pair that has occurred.
    fn seen(&self) -> impl Iterator<Item = (f64, f64)> {
        self.0
            .into_iter()
            .zip(SCORES)
            .filter(|&(count, _)| count > 0)
            .map(|(count, score)| (count as f64, score))
    }

    /// How badly a true score of `mean`, strictly between 0 and 1, explains the results: their maximum log-likelihood
    /// over all distributions, minus their maximum over the distributions with this mean.
    ///
    /// Nothing here divides by a variance, so results that are all alike need no special case.
    pub(super) fn misfit(&self, mean: f64) -> f64 {
        let multiplier = multiplier(self.0.map(|count| count as f64), SCORES.map(|score| score - mean));
        let multiplier = multiplier.expect("some score lies on either side of the mean");
        self.seen().map(|(count, score)| count * (multiplier * (score - mean)).ln_1p()).sum()
    }
}

/// Returns the Lagrange multiplier of the maximum-likelihood distribution under which `excess` has a mean of zero, if
/// there is one. That distribution weights each kind of pair by `count / (1 + multiplier * excess)`.
pub(super) fn multiplier(counts: [f64; 5], excess: [f64; 5]) -> Option<f64> {
    // By Lagrange duality the multiplier maximises a concave function. Its limits stand for distributions that
    // put weight on kinds of pair that were never seen.
    let [most, least] = [f64::max, f64::min].map(|pick| excess.into_iter().fold(0.0, pick));
    if most == 0.0 || least == 0.0 {
        return None;
    }
    let (mut low, mut high, mut multiplier) = (-1.0 / most, -1.0 / least, 0.0);
    for _ in 0..40 {
        let (mut slope, mut curvature) = (0.0, 0.0);
        for (count, excess) in counts.into_iter().zip(excess).filter(|&(count, _)| count > 0.0) {
            let term = excess / (1.0 + multiplier * excess);
            slope += count * term;
            curvature += count * term * term;
        }
        if slope * slope <= 1e-12 * curvature {
            break;
        }
        *(if slope > 0.0 { &mut low } else { &mut high }) = multiplier;
        let newton = multiplier + slope / curvature;
        multiplier = if low < newton && newton < high { newton } else { low.midpoint(high) };
    }
    Some(multiplier)
}
