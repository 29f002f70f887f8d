//! The statistics of a set of positions.

use std::fmt;
use std::sync::{Mutex, PoisonError};

use tabia_board::Square;
use tabia_eval_machine::Phase;

use super::distinct::Distinct;
use crate::data::{Record, Sample, SideResult};
use crate::job::stable_hash;

pub(super) const FULL_PHASE: usize = Phase::MIDDLEGAME.get() as usize;
const SCORES: usize = 2 * Sample::MAX_SCORE as usize + 1;

/// Counts of positions by their scores, results, phases and king squares. All are for the side to move.
pub struct Survey {
    positions: u64,
    /// For each score: the counts of losses, draws, wins and positions with no result.
    by_score: Vec<[u64; 4]>,
    /// The counts of losses, draws and wins, including positions with no score.
    results: [u64; 3],
    pub(super) phases: [u64; FULL_PHASE + 1],
    /// The counts by the square of the mover's king, as the mover sees the board.
    pub(super) king_squares: [u64; Square::COUNT],
    /// In a mutex because `duplicates` takes `&self` and sorts the hashes in place.
    distinct: Mutex<Distinct>,
}

/// The positions that repeat an earlier one, as [`Shuffle`](crate::data::Shuffle) would remove them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Duplicates {
    /// The number of duplicates. Beyond half a million distinct positions it may be an estimate.
    pub count: u64,
    /// The margin of error of `count` at 95% confidence. It is 0 if the count is exact, and otherwise under 0.4% of the
    /// positions.
    pub error: u64,
}

/// How well scores predict results, where a score `s` predicts `1 / (1 + exp(-s / scale))` points.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Fit {
    /// The scale that predicts best, from 1 to 10,000. It is the data's `label_scale` for tuning and training.
    pub scale: f64,
    /// The mean squared error of the predictions at that scale, in points.
    pub error: f64,
    /// The mean squared error of always predicting the mean result, as a baseline.
    pub error_of_mean: f64,
}

impl Default for Survey {
    fn default() -> Self {
        Self {
            positions: 0,
            by_score: vec![[0; 4]; SCORES],
            results: [0; 3],
            phases: [0; _],
            king_squares: [0; _],
            distinct: Mutex::default(),
        }
    }
}

impl Survey {
    /// Counts a sample, whose score must not be a mate score. `record` is the same sample, packed.
    pub(super) fn add(&mut self, Sample { board, score, result }: &Sample, record: &Record) {
        self.positions += 1;
        if let Some(counts) =
            score.and_then(|score| self.by_score.get_mut((score + Sample::MAX_SCORE) as usize))
        {
            counts[result.map_or(3, |result| result as usize)] += 1;
        }
        result.iter().for_each(|&result| self.results[result as usize] += 1);
        self.phases[usize::from(Phase::of(board.material_key()).get())] += 1;
        let mover = board.side_to_move();
        self.king_squares[board.king(mover).relative_to(mover).index()] += 1;
        self.distinct
            .get_mut()
            .unwrap_or_else(PoisonError::into_inner)
            .add(stable_hash(0, record.position()));
    }

    /// How many positions there are.
    pub fn positions(&self) -> u64 {
        self.positions
    }

    /// How many positions have a score.
    pub fn scored(&self) -> u64 {
        self.by_score.as_flattened().iter().sum()
    }

    /// How many positions have this result.
    pub fn with_result(&self, result: SideResult) -> u64 {
        self.results[result as usize]
    }

    /// The quantile of the scores at `share`, from 0 to 1: the lowest score that this fraction of the scores does not
    /// exceed. 0.5 gives the median.
    pub fn score_quantile(&self, share: f64) -> Option<i16> {
        let (wanted, mut seen) = ((share * self.scored() as f64).max(1.0), 0);
        let found = self.scores().find(|(_, counts)| {
            seen += counts.iter().sum::<u64>();
            seen as f64 >= wanted
        });
        found.map(|(score, _)| score)
    }

    /// The mean phase: 24 with all the pieces, and 0 with only kings and pawns. `None` if there are no positions.
    pub fn mean_phase(&self) -> Option<f64> {
        let sum: u64 = self.phases.iter().zip(0..).map(|(count, phase)| count * phase).sum();
        (self.positions > 0).then(|| sum as f64 / self.positions as f64)
    }

    /// The positions that repeat an earlier one.
    pub fn duplicates(&self) -> Duplicates {
        let (distinct, error) = self.distinct.lock().unwrap_or_else(PoisonError::into_inner).count();
        Duplicates { count: self.positions.saturating_sub(distinct), error }
    }

    /// How well the scores predict the results, if any position has both.
    pub fn fit(&self) -> Option<Fit> {
        let labelled = Vec::from_iter(self.scores().filter(|(_, counts)| counts[..3] != [0; 3]));
        let mean_of = |value: &dyn Fn(i16, f64) -> f64| {
            let (mut sum, mut total) = (0.0, 0.0);
            for (score, counts) in &labelled {
                for result in SideResult::ALL {
                    sum += counts[result as usize] as f64 * value(*score, result.points().into());
                    total += counts[result as usize] as f64;
                }
            }
            sum / total
        };
        let error_at = |scale| mean_of(&|score, points| (predicted(score.into(), scale) - points).powi(2));
        // Each scale that is tried is 1% above the last.
        let scales =
            std::iter::successors(Some(1.0), |scale| Some(scale * 1.01)).take_while(|&scale| scale <= 1e4);
        let (scale, error) =
            scales.map(|scale| (scale, error_at(scale))).min_by(|one, other| one.1.total_cmp(&other.1))?;
        let mean = mean_of(&|_, points| points);
        (!labelled.is_empty()).then(|| Fit {
            scale,
            error,
            error_of_mean: mean_of(&|_, points| (points - mean).powi(2)),
        })
    }

    /// Each score, lowest first, with its losses, draws and wins and then its positions that have no result.
    pub(super) fn scores(&self) -> impl Iterator<Item = (i16, [u64; 4])> {
        (-Sample::MAX_SCORE..).zip(self.by_score.iter().copied())
    }
}

impl fmt::Debug for Survey {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Survey").field("positions", &self.positions).finish_non_exhaustive()
    }
}

/// The points that a score predicts.
pub(super) fn predicted(score: f64, scale: f64) -> f64 {
    1.0 / (1.0 + (-score / scale).exp())
}
