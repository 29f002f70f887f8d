//! The training loop.

use std::env;
use std::ops::ControlFlow;
use std::time::Instant;

use tabia_nnue::Layout;

use super::batch::{self, Batch, SEGMENT};
use super::checkpoint::{Best, Progress};
use super::example::Example;
use super::model::Model;
use super::optimiser::{STATES, Step};
use super::plan::Plan;
use super::settings::Settings;
use super::shape::Shape;
use super::store::{Examples, Order, WINDOW};
use super::tile::NEURONS;
use super::weights;
use crate::data::Skipped;
use crate::job::{At, random_for, stable_hash};
use crate::learning::{Target, ThreadPool};
use crate::{Epoch, JobError, Monitor, Output};

/// A small data set gets small batches, so that an epoch still has this many steps.
const MIN_STEPS: u64 = 32;

/// What a training run did.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Training {
    /// The bytes of the network's file, with a header. It is the network that had the lowest held-out loss.
    pub network: Vec<u8>,
    /// The epoch that gave this network, which may be an epoch that was stopped part-way. 0 is the starting network.
    pub best_epoch: usize,
    /// Whether the run finished all its epochs.
    pub is_finished: bool,
    /// The [warning](tabia_nnue::Network::warning), if any, about a starting network whose file has no header.
    pub warning: Option<String>,
    /// The losses of each finished epoch from the first on, including those restored from a checkpoint.
    pub epochs: Vec<Epoch>,
    /// The held-out loss of the network with its weights rounded, as they are in the file.
    pub quantized_loss: f64,
    /// How many records were used, the held-out ones included.
    pub positions: u64,
    /// The records that were left out.
    pub skipped: Skipped,
    /// The training speed in positions a second. The time includes shuffling and measuring the held-out loss.
    pub positions_per_second: f64,
}

impl Training {
    /// An SVG chart of the training loss and the held-out loss after each epoch.
    #[cfg(feature = "plot")]
    pub fn plot(&self) -> String {
        crate::learning::plot(&self.epochs)
    }
}

/// The largest batch size. A network with more inputs has many more weights to update in a step, so it takes larger
/// batches and fewer steps.
fn max_batch(shape: &Shape) -> usize {
    if shape.king_buckets > 1 || shape.other_inputs.is_some() { 16_384 } else { 8192 }
}

/// The memory that a run needs, with any amount of data.
pub(super) fn working_bytes(Plan { shape, threads, .. }: &Plan) -> u64 {
    /// How many copies of the weights may exist at once: the optimiser's state, the best weights, the rounded weights,
    /// and a checkpoint that is being read or written.
    const COPIES: usize = STATES + 2 + 2 * (STATES + 1) + 1;
    /// The memory for one thread's batch and its backward pass.
    const THREAD_BYTES: usize = 6 << 20;
    /// About the most features that a perspective has beside its piece-squares.
    const OTHER_FEATURES: usize = 128;
    let perspectives = 2 * max_batch(shape);
    let shares = (shape.width.div_ceil(NEURONS) + 2) * shape.next_neurons() * size_of::<f32>();
    let lists = shape.other_inputs.as_ref().map_or(0, |_| {
        perspectives * OTHER_FEATURES * size_of::<[u32; 2]>()
            + (perspectives / SEGMENT + shape.king_buckets) * shape.others().len() * size_of::<u32>()
    });
    let gradients = (shape.others().len() + shape.outputs().len()) * 2 * NEURONS * size_of::<f32>();
    let rest = perspectives * (shape.width + shares) + 3 * WINDOW * size_of::<Example>();
    (COPIES * size_of::<f32>()) as u64 * shape.len() as u64
        + (rest + threads * (THREAD_BYTES + lists + gradients)) as u64
}

pub(super) struct Run<'a> {
    settings: &'a Settings,
    plan: &'a Plan,
    examples: &'a Examples,
    progress: Progress,
    checkpoint: Option<Output>,
    batch: usize,
    steps_per_epoch: u64,
    pool: ThreadPool,
    window: Vec<Example>,
    /// One for each thread to fill.
    batches: Vec<Batch>,
    /// The positions trained on since this process started or resumed the run.
    learnt: u64,
}

impl<'a> Run<'a> {
    pub(super) fn new(
        settings: &'a Settings,
        plan: &'a Plan,
        examples: &'a Examples,
        pool: ThreadPool,
    ) -> Result<Self, JobError> {
        let Plan { shape, start, .. } = plan;
        let mut model = Model::new(shape, settings.target.scale, plan.threads);
        let first = match start {
            Some(file) => weights::read(shape, file),
            None => weights::initial(shape, &mut random_for(settings.seed, 0)),
        };
        model.set_numbers(0, &first);
        let identity = identity(settings, plan, examples);
        let mut progress = Progress { identity, model, steps: 0, loss: 0.0, epochs: Vec::new(), best: None };
        let checkpoint = settings.checkpoint.as_ref().map(|path| Output::reserve(path, &[])).transpose()?;
        checkpoint.iter().try_for_each(|output| progress.resume(output))?;

        // Either there is one window, or a whole number of batches in each.
        let (positions, is_small) = (examples.training.len, examples.training.windows() == 1);
        let batch =
            max_batch(shape).min(if is_small { positions.div_ceil(MIN_STEPS) as usize } else { WINDOW });
        let steps_per_epoch = positions.div_ceil(batch as u64);
        let batches = (0..plan.threads).map(|_| Batch::default()).collect();
        Ok(Self {
            settings,
            plan,
            examples,
            progress,
            checkpoint,
            batch,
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
        // The starting network is also a candidate for the best, as is the network of a checkpoint that stores no best
        // one.
        let has_learnt =
            self.plan.start.is_some() || (self.progress.steps > 0 && !self.progress.epochs.is_empty());
        if self.progress.best.is_none() && has_learnt {
            let loss = self.held_out_loss()?;
            self.consider(loss);
        }
        while self.progress.epochs.len() < self.settings.epochs && !monitor.is_stopped() {
            let epoch = self.epoch(monitor)?;
            self.progress.epochs.extend(epoch);
            epoch.iter().for_each(|epoch| self.consider(epoch.held_out_loss));
            self.checkpoint.iter().try_for_each(|output| self.progress.save(output))?;
            epoch.iter().for_each(&mut *report);
        }
        if self.progress.steps == 0 {
            return Ok(None);
        }
        let positions_per_second = self.learnt as f64 / clock.elapsed().as_secs_f64().max(1e-9);
        if !self.progress.steps.is_multiple_of(self.steps_per_epoch) {
            // The checkpoint has been saved, so a stop within a pass does not change what a resumed run keeps.
            let loss = self.held_out_loss()?;
            self.consider(loss);
        }
        let Some(Best { epoch, weights, .. }) = self.progress.best.take() else { return Ok(None) };
        Ok(Some(Training {
            network: self.quantise(weights)?,
            best_epoch: epoch,
            warning: self.plan.start.as_ref().and_then(|file| file.network().warning()),
            is_finished: self.progress.epochs.len() >= self.settings.epochs,
            quantized_loss: self.held_out_loss()?,
            epochs: self.progress.epochs,
            positions: self.examples.training.len + self.examples.held_out.len,
            skipped: self.examples.skipped.clone(),
            positions_per_second,
        }))
    }

    /// Keeps the current weights as the best if their held-out `loss` is the lowest so far.
    fn consider(&mut self, loss: f64) {
        let Progress { model, steps, best, .. } = &mut self.progress;
        if best.as_ref().is_none_or(|best| loss <= best.loss) {
            let epoch = steps.div_ceil(self.steps_per_epoch) as usize;
            *best = Some(Best { epoch, loss, weights: model.numbers(0) });
        }
    }

    /// Gives the model these weights, each rounded to what a file can hold, and returns that file.
    fn quantise(&mut self, weights: Vec<f32>) -> Result<Vec<u8>, JobError> {
        let shape = &self.plan.shape;
        let file = weights::write(shape, weights).map_err(|cause| JobError::Settings(cause.to_string()))?;
        self.progress.model.set_numbers(0, &weights::read(shape, &file));
        Ok(file.to_bytes())
    }

    fn planned_steps(&self) -> u64 {
        self.steps_per_epoch * self.settings.epochs as u64
    }

    /// Runs the rest of the current epoch. Returns `None` if the monitor stops it.
    fn epoch(&mut self, monitor: &Monitor) -> Result<Option<Epoch>, JobError> {
        let (clock, number, training) =
            (Instant::now(), self.progress.epochs.len() + 1, &self.examples.training);
        let order =
            Order { seed: self.settings.seed, pass: number as u64, flip_files: self.settings.flip_files };
        let (planned, done) =
            (self.planned_steps(), self.progress.steps % self.steps_per_epoch * self.batch as u64);
        let mut passed = (done % WINDOW as u64) as usize;
        for window in done / WINDOW as u64..training.windows() {
            training.read(&order, window, &mut self.window).at(&env::temp_dir())?;
            let examples = (&self.window[std::mem::take(&mut passed)..], self.batch);
            let flow = batch::for_each(&mut self.batches, examples, &self.plan.shape, &self.pool, |batch| {
                if monitor.is_stopped() {
                    return ControlFlow::Break(());
                }
                let step = Step::new(self.settings, self.progress.steps, planned, batch.examples.len());
                self.progress.loss += self.progress.model.loss(batch, Some(step), &self.pool);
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
            let examples = (&self.window[..], max_batch(&self.plan.shape));
            _ = batch::for_each(&mut self.batches, examples, &self.plan.shape, &self.pool, |batch| {
                loss += self.progress.model.loss(batch, None, &self.pool);
                ControlFlow::Continue(())
            });
        }
        Ok(loss / held_out.len as f64)
    }
}

/// A hash of the data and the settings. The starter network's shape is hashed as its width alone, which keeps released
/// checkpoints valid.
fn identity(settings: &Settings, Plan { shape, start, .. }: &Plan, examples: &Examples) -> u64 {
    let Settings { epochs, learning_rate, weight_decay, target, flip_files, seed, .. } = settings;
    let Target { score_share, scale, label_scale } = *target;
    let target = format!("{score_share} {scale} {}", label_scale.unwrap_or(scale));
    let is_starter = shape.layout == Layout::default().with_width(shape.width);
    let shape = if is_starter { shape.width.to_string() } else { shape.layout.to_string() };
    let settings = format!("{shape} {epochs} {learning_rate} {weight_decay} {target} {flip_files} {seed}");
    start
        .iter()
        .fold(stable_hash(examples.hash, settings.as_bytes()), |hash, file| stable_hash(hash, file.bare()))
}
