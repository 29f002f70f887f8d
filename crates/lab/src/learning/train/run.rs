//! The passes over the data.

use std::env;
use std::ops::ControlFlow;
use std::time::Instant;

use tabia_nnue::{Layout, Network};

use super::batch::{self, Batch};
use super::checkpoint::Progress;
use super::example::Example;
use super::model::Model;
use super::optimiser::{STATES, Step};
use super::rows::Rows;
use super::store::{Examples, Order, WINDOW};
use super::{Plan, Trainer, Training, weights};
use crate::job::{At, random_for, stable_hash};
use crate::learning::{Target, ThreadPool};
use crate::{Epoch, JobError, Monitor, Output};

/// Small data gets small batches, so that a pass still takes this many steps.
const MIN_STEPS: u64 = 32;
/// Smaller batches are learnt from without rounding, where that is quick enough.
const MIN_ROUNDED_BATCH: usize = 64;

/// King buckets have many more weights to move in a step, so they take fewer steps.
fn max_batch(layout: &Layout) -> usize {
    if layout.king_buckets() > 1 { 16_384 } else { 8192 }
}

/// The memory that a run needs, with any amount of data.
pub(super) fn working_bytes(plan: &Plan) -> u64 {
    /// The optimiser's, the rounded weights, and those of a checkpoint as it is read or put together.
    const COPIES: usize = STATES + 1 + 2 * STATES + 1;
    /// A batch, and what a backward pass needs.
    const THREAD_BYTES: usize = 6 << 20;
    let weights = COPIES * Rows::of(&plan.layout).count() * plan.width * size_of::<f32>();
    let activations = 2 * max_batch(&plan.layout) * plan.width;
    (weights + activations + 3 * WINDOW * size_of::<Example>() + plan.threads * THREAD_BYTES) as u64
}

pub(super) struct Run<'a> {
    trainer: &'a Trainer,
    plan: &'a Plan,
    examples: &'a Examples,
    progress: Progress,
    checkpoint: Option<Output>,
    batch: usize,
    is_exact: bool,
    steps_per_epoch: u64,
    pool: ThreadPool,
    window: Vec<Example>,
    /// One for each thread to fill.
    batches: Vec<Batch>,
    /// The positions learnt from since this process took the run up.
    learnt: u64,
}

impl<'a> Run<'a> {
    pub(super) fn new(
        trainer: &'a Trainer,
        plan: &'a Plan,
        examples: &'a Examples,
        pool: ThreadPool,
    ) -> Result<Self, JobError> {
        let Plan { layout, width, start, .. } = plan;
        let mut model = Model::new(layout, *width, trainer.target.scale, plan.threads);
        let first = match start {
            Some(file) => weights::read(Rows::of(layout), *width, file),
            None => weights::initial(Rows::of(layout), *width, &mut random_for(trainer.seed, 0)),
        };
        model.set_numbers(0, &first);
        let identity = identity(trainer, plan, examples);
        let mut progress = Progress { identity, model, steps: 0, loss: 0.0, epochs: Vec::new() };
        let checkpoint = trainer.checkpoint.as_ref().map(|path| Output::reserve(path, &[])).transpose()?;
        checkpoint.iter().try_for_each(|output| progress.resume(output))?;

        // Either there is one window, or a whole number of batches in each.
        let (positions, is_small) = (examples.training.len, examples.training.windows() == 1);
        let batch =
            max_batch(layout).min(if is_small { positions.div_ceil(MIN_STEPS) as usize } else { WINDOW });
        let steps_per_epoch = positions.div_ceil(batch as u64);
        let batches = (0..plan.threads).map(|_| Batch::default()).collect();
        Ok(Self {
            trainer,
            plan,
            examples,
            progress,
            checkpoint,
            batch,
            is_exact: batch < MIN_ROUNDED_BATCH && layout.king_buckets() == 1,
            steps_per_epoch,
            pool,
            window: Vec::new(),
            batches,
            learnt: 0,
        })
    }

    pub(super) fn finish(
        mut self,
        monitor: &Monitor,
        report: &mut dyn FnMut(&Epoch),
    ) -> Result<Option<Training>, JobError> {
        let clock = Instant::now();
        monitor.set(self.progress.steps, self.planned_steps(), "steps");
        while self.progress.epochs.len() < self.trainer.epochs && !monitor.is_stopped() {
            let epoch = self.epoch(monitor)?;
            self.progress.epochs.extend(epoch);
            self.checkpoint.iter().try_for_each(|output| self.progress.save(output))?;
            epoch.iter().for_each(&mut *report);
        }
        if self.progress.steps == 0 {
            return Ok(None);
        }
        Ok(Some(Training {
            positions_per_second: self.learnt as f64 / clock.elapsed().as_secs_f64().max(1e-9),
            network: self.quantise()?,
            quantized_loss: self.held_out_loss()?,
            epochs: self.progress.epochs,
            positions: self.examples.training.len + self.examples.held_out.len,
            skipped: self.examples.skipped.clone(),
        }))
    }

    /// Rounds each weight to what a file can hold, and returns that file.
    fn quantise(&mut self) -> Result<Vec<u8>, JobError> {
        let (Plan { layout, width, .. }, model) = (self.plan, &mut self.progress.model);
        let file = weights::write(Rows::of(layout), *width, model.numbers(0));
        model.set_numbers(0, &weights::read(Rows::of(layout), *width, &file));
        if layout.is_starter() {
            return Ok(file);
        }
        Network::add_header(&file, layout).map_err(|cause| JobError::Settings(cause.to_string()))
    }

    fn planned_steps(&self) -> u64 {
        self.steps_per_epoch * self.trainer.epochs as u64
    }

    /// Takes the steps that are left of the pass in hand. None if the monitor stops it.
    fn epoch(&mut self, monitor: &Monitor) -> Result<Option<Epoch>, JobError> {
        let (clock, number, training) =
            (Instant::now(), self.progress.epochs.len() + 1, &self.examples.training);
        let order =
            Order { seed: self.trainer.seed, pass: number as u64, flip_files: self.trainer.flip_files };
        let (planned, done) =
            (self.planned_steps(), self.progress.steps % self.steps_per_epoch * self.batch as u64);
        let mut passed = (done % WINDOW as u64) as usize;
        for window in done / WINDOW as u64..training.windows() {
            training.read(&order, window, &mut self.window).at(&env::temp_dir())?;
            let examples = (&self.window[std::mem::take(&mut passed)..], self.batch);
            let flow = batch::for_each(&mut self.batches, examples, &self.plan.layout, &self.pool, |batch| {
                if monitor.is_stopped() {
                    return ControlFlow::Break(());
                }
                let step = Step::new(self.trainer, self.progress.steps, planned, batch.examples.len());
                let model = &mut self.progress.model;
                self.progress.loss += if self.is_exact {
                    model.exact_loss(batch, Some(step))
                } else {
                    model.loss(batch, Some(step), &self.pool)
                };
                self.progress.steps += 1;
                self.learnt += batch.examples.len() as u64;
                monitor.advance(1);
                ControlFlow::Continue(())
            });
            if flow.is_break() {
                return Ok(None);
            }
        }
        let training_loss = std::mem::take(&mut self.progress.loss) / training.len as f64;
        Ok(Some(Epoch { number, training_loss, held_out_loss: self.held_out_loss()?, time: clock.elapsed() }))
    }

    fn held_out_loss(&mut self) -> Result<f64, JobError> {
        let (held_out, order, mut loss) =
            (&self.examples.held_out, Order { seed: 0, pass: 0, flip_files: false }, 0.0);
        for window in 0..held_out.windows() {
            held_out.read(&order, window, &mut self.window).at(&env::temp_dir())?;
            let examples = (&self.window[..], max_batch(&self.plan.layout));
            _ = batch::for_each(&mut self.batches, examples, &self.plan.layout, &self.pool, |batch| {
                loss += self.progress.model.loss(batch, None, &self.pool);
                ControlFlow::Continue(())
            });
        }
        Ok(loss / held_out.len as f64)
    }
}

/// A hash of the data and the settings. That of the starter network is what released checkpoints have.
fn identity(trainer: &Trainer, Plan { layout, width, start, .. }: &Plan, examples: &Examples) -> u64 {
    let Trainer { epochs, learning_rate, weight_decay, target, flip_files, seed, .. } = trainer;
    let Target { score_share, scale, label_scale } = *target;
    let target = format!("{score_share} {scale} {}", label_scale.unwrap_or(scale));
    let shape = if layout.is_starter() { width.to_string() } else { layout.to_string() };
    let settings = format!("{shape} {epochs} {learning_rate} {weight_decay} {target} {flip_files} {seed}");
    start.iter().fold(stable_hash(examples.hash, settings.as_bytes()), |hash, file| stable_hash(hash, file))
}
