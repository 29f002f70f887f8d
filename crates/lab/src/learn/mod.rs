//! What tuning weights and training a network have in common.

#[cfg(feature = "plot")]
mod plot;

use std::sync::{Mutex, PoisonError};
use std::time::Duration;
use std::{panic, thread};

#[cfg(feature = "plot")]
pub(crate) use plot::plot;

use crate::data::Sample;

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

    /// The points that a sample's position should predict.
    pub(crate) fn points(&self, sample: &Sample) -> f32 {
        let (result, scale) = (sample.result.points(), self.label_scale.unwrap_or(self.scale));
        let predicted = sample.score.map(|score| sigmoid(f32::from(score) / scale));
        predicted.map_or(result, |predicted| result + self.score_share * (predicted - result))
    }
}

#[inline]
pub(crate) fn sigmoid(logit: f32) -> f32 {
    1.0 / (1.0 + (-logit).exp())
}

/// Gives each thread, this one included, an equal run of the items, and returns their results in order.
pub(crate) fn in_parallel<T: Send, R: Send>(
    items: &mut [T],
    threads: usize,
    work: impl Fn(&mut [T]) -> R + Sync,
) -> Vec<R> {
    let runs: Vec<_> = items.chunks_mut(items.len().div_ceil(threads).max(1)).map(Mutex::new).collect();
    let work = |run: &Mutex<&mut [T]>| work(&mut run.lock().unwrap_or_else(PoisonError::into_inner));
    thread::scope(|scope| {
        let start = |run| (run, thread::Builder::new().spawn_scoped(scope, move || work(run)));
        let others: Vec<_> = runs.iter().skip(1).map(start).collect();
        let joined = others.into_iter().map(|(run, thread)| match thread {
            Ok(thread) => thread.join().unwrap_or_else(|cause| panic::resume_unwind(cause)),
            // The system has no more threads to give.
            Err(_) => work(run),
        });
        runs.first().map(work).into_iter().chain(joined).collect()
    })
}
