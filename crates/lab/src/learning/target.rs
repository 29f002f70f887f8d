//! The target values of tuning and training.

use crate::data::{ReadError, Sample, SideResult, Skipped};

/// The target of tuning and training: a blend of the game's result and the points that the record's score predicts. If
/// a record has only a score or only a result, that alone is the target.
///
/// A score `s` predicts `1 / (1 + exp(-s / scale))` points. The loss is the mean squared difference from the target.
#[derive(Clone, Copy, Debug)]
pub struct Target {
    pub(crate) score_share: f32,
    pub(crate) scale: f32,
    pub(crate) label_scale: Option<f32>,
}

impl Default for Target {
    fn default() -> Self {
        Self::new()
    }
}

impl Target {
    /// The default target.
    pub const fn new() -> Self {
        Self { score_share: 0.7, scale: 170.0, label_scale: None }
    }

    /// Sets the weight of the record's score in the blend, from 0 to 1. The result has the rest. The default is 0.7.
    #[must_use]
    pub const fn score_share(self, score_share: f32) -> Self {
        Self { score_share, ..self }
    }

    /// Sets the sigmoid's scale: the centipawns that multiply the odds by e. This fixes the unit of the scores that are
    /// learnt. The default is 170.
    #[must_use]
    pub const fn scale(self, scale: f32) -> Self {
        Self { scale, ..self }
    }

    /// Sets the sigmoid's scale for the records' scores, if they come from an engine with another unit. The default is
    /// the value of `scale`.
    #[must_use]
    pub const fn label_scale(self, label_scale: f32) -> Self {
        Self { label_scale: Some(label_scale), ..self }
    }

    pub(crate) fn check(&self) -> Result<(), &'static str> {
        let is_scale = |scale| (1.0..=10_000.0).contains(&scale);
        if !(0.0..=1.0).contains(&self.score_share) {
            Err("the score's share must be from 0 to 1")
        } else if !is_scale(self.scale) || !self.label_scale.is_none_or(is_scale) {
            Err("a scale must be from 1 to 10,000")
        } else {
            Ok(())
        }
    }

    /// The target for a sample, in points, or `None` if it has neither a score nor a result.
    pub(crate) fn points(&self, sample: &Sample) -> Option<f32> {
        let scale = self.label_scale.unwrap_or(self.scale);
        match (
            sample.score.map(|score| sigmoid(f32::from(score) / scale)),
            sample.result.map(SideResult::points),
        ) {
            (Some(predicted), Some(result)) => Some(result + self.score_share * (predicted - result)),
            (predicted, result) => predicted.or(result),
        }
    }

    /// Returns a usable sample with its target. For an unusable record, notes the reason in `skipped` and returns
    /// `None`.
    pub(crate) fn admit(
        &self,
        read: Result<Sample, ReadError>,
        skipped: &mut Skipped,
    ) -> Option<(Sample, f32)> {
        match read.map(|sample| (sample, self.points(&sample))) {
            Err(damage) => skipped.note_bad(damage),
            Ok((sample, _)) if sample.has_mate_score() => skipped.mate_scores += 1,
            Ok((sample, None)) => {
                skipped.note_bad(format_args!("{} has no score and no result", sample.board))
            }
            Ok((sample, Some(points))) => return Some((sample, points)),
        }
        None
    }
}

#[inline]
pub(crate) fn sigmoid(logit: f32) -> f32 {
    1.0 / (1.0 + (-logit).exp())
}
