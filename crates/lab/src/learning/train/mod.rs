//! Training a network on the processor, for `tabia-nnue` to play with: (768 → N) × 2 → 1, with king buckets and output
//! buckets if its [layout](Trainer::layout) has them. `tabia::EngineBuilder::evalfile` embeds the result in an engine.
//!
//! ```no_run
//! use tabia_lab::Monitor;
//! use tabia_lab::train::Trainer;
//!
//! let trainer = Trainer::new().width(64).epochs(10).checkpoint("net.checkpoint");
//! let training = trainer.run("games.bin", &Monitor::new(), |epoch| println!("{epoch:?}"))?;
//! std::fs::write("net.bin", training.ok_or("stopped")?.network)?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod batch;
mod checkpoint;
mod example;
mod model;
mod optimiser;
mod plan;
mod rows;
mod run;
mod store;
mod tile;
mod weights;

use std::path::{Path, PathBuf};
use std::thread;

use tabia_nnue::Layout;

use crate::data::Skipped;
use crate::job::{check_threads, memory};
use crate::learning::{Epoch, Target, ThreadPool};
use crate::{JobError, Monitor};
use plan::Plan;
use run::Run;
use store::Examples;

/// The settings of a training run.
///
/// It learns towards a [`Target`]. One record in twenty is held out.
/// The data goes through temporary files, at 32 bytes a position, so the memory does not grow with it.
#[derive(Clone, Debug)]
pub struct Trainer {
    width: Option<usize>,
    layout: Option<Layout>,
    start_from: Option<PathBuf>,
    epochs: usize,
    learning_rate: f32,
    weight_decay: f32,
    target: Target,
    flip_files: bool,
    seed: u64,
    threads: usize,
    checkpoint: Option<PathBuf>,
}

/// What a training run did.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Training {
    /// The bytes of the network's file: a bare `quantised.bin` for the starter shape, and with a header for any other.
    pub network: Vec<u8>,
    /// The losses of each whole pass from the first on, with those from before a checkpoint.
    pub epochs: Vec<Epoch>,
    /// The held-out loss of the network with its weights rounded, as they are in the file.
    pub quantized_loss: f64,
    /// How many records were used, the held-out ones included.
    pub positions: u64,
    /// The records that were left out.
    pub skipped: Skipped,
    /// The positions learnt from in a second, with the time for shuffling and for the held-out loss.
    pub positions_per_second: f64,
}

impl Training {
    /// An SVG chart of the training and the held-out loss after each pass.
    #[cfg(feature = "plot")]
    pub fn plot(&self) -> String {
        crate::learning::plot(&self.epochs)
    }
}

impl Default for Trainer {
    fn default() -> Self {
        Self::new()
    }
}

impl Trainer {
    /// The default settings, with as many threads as the machine has.
    pub fn new() -> Self {
        Self {
            width: None,
            layout: None,
            start_from: None,
            epochs: 20,
            learning_rate: 0.004,
            weight_decay: 0.05,
            target: Target::default(),
            flip_files: false,
            seed: 1,
            threads: thread::available_parallelism().map_or(1, usize::from),
            checkpoint: None,
        }
    }

    /// The hidden neurons for each side, a multiple of 16 up to 2,048: 128.
    #[must_use]
    pub fn width(self, width: usize) -> Self {
        Self { width: Some(width), ..self }
    }

    /// The shape: its width, king buckets, mirroring and output buckets. Those are all that may differ from the starter
    /// network, which is the default.
    ///
    /// ```
    /// # use tabia_lab::train::Trainer;
    /// let layout = "width=32 output-buckets=4 mirrored king-buckets=0 0 1 1 2...".parse()?;
    /// let trainer = Trainer::new().layout(layout);
    /// # Ok::<(), tabia_nnue::ParseLayoutError>(())
    /// ```
    #[must_use]
    pub fn layout(self, layout: Layout) -> Self {
        Self { layout: Some(layout), ..self }
    }

    /// Begins with the shape and the weights of the network in this file, and not with random ones.
    #[must_use]
    pub fn start_from(self, path: impl Into<PathBuf>) -> Self {
        Self { start_from: Some(path.into()), ..self }
    }

    /// The passes over the data: 20.
    #[must_use]
    pub fn epochs(self, epochs: usize) -> Self {
        Self { epochs, ..self }
    }

    /// The size of the first steps, which then shrink to nothing: 0.004.
    #[must_use]
    pub fn learning_rate(self, learning_rate: f32) -> Self {
        Self { learning_rate, ..self }
    }

    /// The share of itself that a weight loses in a step of size 1: 0.05.
    #[must_use]
    pub fn weight_decay(self, weight_decay: f32) -> Self {
        Self { weight_decay, ..self }
    }

    /// What the scores should predict.
    #[must_use]
    pub fn target(self, target: Target) -> Self {
        Self { target, ..self }
    }

    /// Whether each position has left and right exchanged in every other pass, to stretch small data: no.
    /// It changes nothing for a mirrored shape.
    #[must_use]
    pub fn flip_files(self, flip_files: bool) -> Self {
        Self { flip_files, ..self }
    }

    /// The seed of the first weights and of the shuffles: 1.
    #[must_use]
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// The threads to use, of which one for each 64 neurons gets work. Their number does not change the network.
    #[must_use]
    pub fn threads(self, threads: usize) -> Self {
        Self { threads, ..self }
    }

    /// Saves the run to this file after each pass and when it is stopped, and goes on from the file if it is
    /// there.
    #[must_use]
    pub fn checkpoint(self, path: impl Into<PathBuf>) -> Self {
        Self { checkpoint: Some(path.into()), ..self }
    }

    /// Trains on a file of records, calling `report` after each pass. If it is stopped, it returns the
    /// network so far, or none before the first step.
    ///
    /// # Errors
    /// If a setting is out of range, a file cannot be read or written, the data is too little, the network is too
    /// large for the memory, or the checkpoint is damaged or is of other data or settings.
    pub fn run(
        &self,
        data: impl AsRef<Path>,
        monitor: &Monitor,
        mut report: impl FnMut(&Epoch),
    ) -> Result<Option<Training>, JobError> {
        check_threads(self.threads).map_err(JobError::Settings)?;
        self.check().map_err(|rule| JobError::Settings(rule.to_owned()))?;
        let plan = Plan::new(self).map_err(JobError::Settings)?;
        let pool = ThreadPool::new(plan.threads).map_err(JobError::Thread)?;
        memory::check(run::working_bytes(&plan), || format!("training \"{}\"", plan.layout))?;
        match Examples::load(data.as_ref(), self, &pool, monitor)? {
            Some(examples) => Run::new(self, &plan, &examples, pool)?.finish(monitor, &mut report),
            None => Ok(None),
        }
    }

    fn check(&self) -> Result<(), &'static str> {
        self.target.check()?;
        let rules = [
            ((1..=100_000).contains(&self.epochs), "the epochs must be from 1 to 100,000"),
            ((0.0..=1.0).contains(&self.learning_rate), "the learning rate must be from 0 to 1"),
            ((0.0..=1.0).contains(&self.weight_decay), "the weight decay must be from 0 to 1"),
        ];
        rules.into_iter().find(|(holds, _)| !holds).map_or(Ok(()), |(_, rule)| Err(rule))
    }
}
