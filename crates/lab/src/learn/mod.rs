//! What tuning weights and training a network have in common.

mod crew;
#[cfg(feature = "plot")]
mod plot;

use std::time::Duration;

pub(crate) use crew::Crew;
#[cfg(feature = "plot")]
pub(crate) use plot::plot;

use crate::data::{ReadError, Sample, SideResult, Skipped};

/// One pass over the data.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Epoch {
    /// Its number: 0 for the weights at the start.
    pub number: usize,
    /// The loss on the positions that are learnt from, averaged over the pass.
    pub training_loss: f64,
    /// The loss on the held-out positions, after the pass.
    pub held_out_loss: f64,
    /// How long it took, over both kinds of position.
    pub time: Duration,
}

/// What a score should predict: a blend of the game's result and what the record's own score predicts.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Target {
    pub(crate) score_share: f32,
    /// The centipawns that multiply the odds by e, in the scores that are learnt.
    pub(crate) scale: f32,
    /// The same in the records' scores, if it differs.
    pub(crate) label_scale: Option<f32>,
}

impl Default for Target {
    fn default() -> Self {
        Self { score_share: 0.7, scale: 170.0, label_scale: None }
    }
}

impl Target {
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

    /// The points that a sample's position should predict: from its score or its result alone, if it has only one.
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

    /// The sample of a record and its points, or a note in `skipped` of why it teaches nothing.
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
