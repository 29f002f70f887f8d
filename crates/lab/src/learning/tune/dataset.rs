//! All the positions of a run, and the work on them that threads share.

use super::model::{Curve, Model};
use super::parameters::Pair;
use super::store::{Kept, Store};
use super::{TuneError, Tuner};
use crate::learning::ThreadPool;

pub(super) const MIN_SHARDS_PER_BATCH: usize = 32;
/// Large data gets larger batches, because threads wait for each other at every step.
const MAX_SHARDS_PER_BATCH: usize = 96;
const MIN_BATCHES: usize = 128;

pub(super) struct Dataset {
    training: Vec<Kept>,
    held_out: Vec<Kept>,
    store: Store,
    curves: Vec<Curve>,
    /// The largest number of long sums in any shard.
    long_sums: usize,
    scale: f32,
    shared_error: f32,
    pool: ThreadPool,
}

impl Dataset {
    pub(super) fn new(
        tuner: &Tuner,
        [training, held_out]: [Vec<Kept>; 2],
        store: Store,
        curves: Vec<Curve>,
        pool: ThreadPool,
    ) -> Self {
        let long_sums = training.iter().chain(&held_out).map(|shard| shard.long_sums).max().unwrap_or(0);
        let (scale, shared_error) = (tuner.target.scale, tuner.shared_error);
        Self { training, held_out, store, curves, long_sums, scale, shared_error, pool }
    }

    pub(super) fn training_positions(&self) -> usize {
        count(&self.training)
    }

    pub(super) fn batches_per_epoch(&self) -> usize {
        self.training.len().div_ceil(self.shards_per_batch())
    }

    fn shards_per_batch(&self) -> usize {
        self.training.len().div_ceil(MIN_BATCHES).clamp(MIN_SHARDS_PER_BATCH, MAX_SHARDS_PER_BATCH)
    }

    /// Shuffles the training shards into new batches.
    pub(super) fn batches(&self, random: &mut fastrand::Rng) -> Vec<Vec<&Kept>> {
        let mut shards: Vec<&Kept> = self.training.iter().collect();
        random.shuffle(&mut shards);
        shards.chunks(self.shards_per_batch()).map(<[_]>::to_vec).collect()
    }

    /// The summed loss of a batch, and the gradient of its mean loss with respect to each parameter.
    pub(super) fn gradient(
        &self,
        batch: &[&Kept],
        parameters: &[Pair],
    ) -> Result<(f64, Vec<Pair>), TuneError> {
        let (mut loss, mut gradient) = (0.0, vec![[0.0; 2]; parameters.len()]);
        let share = 1.0 / count(batch.iter().copied()) as f32;
        for (own_loss, model) in self.judge(batch.to_vec(), parameters, true)? {
            loss += own_loss;
            let own = model.gradient().as_flattened();
            gradient.as_flattened_mut().iter_mut().zip(own).for_each(|(sum, slope)| *sum += share * slope);
        }
        Ok((loss, gradient))
    }

    pub(super) fn held_out_loss(&self, parameters: &[Pair]) -> Result<f64, TuneError> {
        let losses = self.judge(self.held_out.iter().collect(), parameters, false)?;
        Ok(losses.iter().map(|(loss, _)| loss).sum::<f64>() / count(&self.held_out) as f64)
    }

    /// Splits the shards among the threads. Returns each thread's loss and its model, which holds the gradient if
    /// `learns` is set.
    fn judge(
        &self,
        mut shards: Vec<&Kept>,
        parameters: &[Pair],
        learns: bool,
    ) -> Result<Vec<(f64, Model<'_>)>, TuneError> {
        let shares = self.pool.share(&mut shards, |shards| {
            let mut model =
                Model::new(parameters, self.long_sums, &self.curves, self.scale, self.shared_error);
            let losses =
                shards.iter().map(|shard| self.store.fetch(shard).map(|shard| model.loss(&shard, learns)));
            Ok((losses.sum::<Result<f64, _>>().map_err(TuneError::TemporaryFile)?, model))
        });
        shares.into_iter().collect()
    }
}

pub(super) fn count<'a>(shards: impl IntoIterator<Item = &'a Kept>) -> usize {
    shards.into_iter().map(|shard| shard.positions).sum()
}

#[cfg(test)]
mod tests;
