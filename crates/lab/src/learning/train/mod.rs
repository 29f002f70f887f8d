//! Training a network on the processor, for `tabia-nnue` to play with: (768 → N) × 2 → 1, or any other
//! [layout](Trainer::layout), with inputs of your own too. `tabia::EngineBuilder::evalfile` embeds the result in an engine.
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
mod head;
mod model;
mod optimiser;
mod plan;
mod run;
mod settings;
mod shape;
mod store;
mod tile;
mod weights;

use std::path::{Path, PathBuf};

use tabia_nnue::Layout;

use crate::job::{check_threads, memory};
use crate::learning::{Epoch, Target, ThreadPool};
use crate::{JobError, Monitor};
use plan::Plan;
use run::Run;
pub use run::Training;
use settings::Settings;
use store::Examples;

/// The settings of a training run.
///
/// It learns towards a [`Target`]. One record in twenty is held out.
/// The data goes through temporary files, at 32 bytes a position, so the memory does not grow with it.
#[derive(Clone, Debug, Default)]
pub struct Trainer(Settings);

impl Trainer {
    /// The default settings, with as many threads as the machine has.
    pub fn new() -> Self {
        Self::default()
    }

    /// The hidden neurons for each side, a multiple of 16 up to 2,048: 128.
    #[must_use]
    pub fn width(self, width: usize) -> Self {
        Self(Settings { width: Some(width), ..self.0 })
    }

    /// The shape, which is otherwise the starter network's. It may be any whose hidden layer is clipped, and
    /// [`Layout::with_inputs`] gives it inputs of your own.
    ///
    /// ```
    /// # use tabia_lab::train::Trainer;
    /// let layout = "width=32 output-buckets=4 mirrored king-buckets=0 0 1 1 2...".parse()?;
    /// let trainer = Trainer::new().layout(layout);
    /// # Ok::<(), tabia_nnue::ParseLayoutError>(())
    /// ```
    #[must_use]
    pub fn layout(self, layout: Layout) -> Self {
        Self(Settings { layout: Some(layout), ..self.0 })
    }

    /// Begins with the shape and the weights of the network in this file, and not with random ones.
    #[must_use]
    pub fn start_from(self, path: impl Into<PathBuf>) -> Self {
        Self(Settings { start_from: Some(path.into()), ..self.0 })
    }

    /// The passes over the data: 20.
    #[must_use]
    pub fn epochs(self, epochs: usize) -> Self {
        Self(Settings { epochs, ..self.0 })
    }

    /// The size of the first steps, which then shrink to nothing: 0.004.
    #[must_use]
    pub fn learning_rate(self, learning_rate: f32) -> Self {
        Self(Settings { learning_rate, ..self.0 })
    }

    /// The share of itself that a weight loses in a step of size 1: 0.05.
    #[must_use]
    pub fn weight_decay(self, weight_decay: f32) -> Self {
        Self(Settings { weight_decay, ..self.0 })
    }

    /// What the scores should predict.
    #[must_use]
    pub fn target(self, target: Target) -> Self {
        Self(Settings { target, ..self.0 })
    }

    /// Whether each position has left and right exchanged in every other pass, to stretch small data: no.
    /// It changes nothing for a mirrored shape.
    #[must_use]
    pub fn flip_files(self, flip_files: bool) -> Self {
        Self(Settings { flip_files, ..self.0 })
    }

    /// The seed of the first weights and of the shuffles: 1.
    #[must_use]
    pub fn seed(self, seed: u64) -> Self {
        Self(Settings { seed, ..self.0 })
    }

    /// The threads to use, of which one for each 64 neurons gets work. Their number does not change the network.
    #[must_use]
    pub fn threads(self, threads: usize) -> Self {
        Self(Settings { threads, ..self.0 })
    }

    /// Saves the run to this file after each pass and when it is stopped, and goes on from the file if it is
    /// there.
    #[must_use]
    pub fn checkpoint(self, path: impl Into<PathBuf>) -> Self {
        Self(Settings { checkpoint: Some(path.into()), ..self.0 })
    }

    /// Trains on a file of records, calling `report` after each pass. It returns the network that had the lowest
    /// held-out loss, even if it is stopped. If that is before the first step, there is none.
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
        let settings = &self.0;
        check_threads(settings.threads).map_err(JobError::Settings)?;
        settings.check().map_err(|rule| JobError::Settings(rule.to_owned()))?;
        let plan = Plan::new(settings).map_err(JobError::Settings)?;
        let (layout, pool) = (&plan.shape.layout, ThreadPool::new(plan.threads).map_err(JobError::Thread)?);
        memory::check(run::working_bytes(&plan), || format!("training \"{layout}\""))?;
        weights::check_room(&plan.shape).map_err(|cause| {
            JobError::Settings(format!(
                "\"{layout}\" cannot hold the weights that training may give: {cause}"
            ))
        })?;
        match Examples::load(data.as_ref(), settings, &pool, monitor)? {
            Some(examples) => Run::new(settings, &plan, &examples, pool)?.finish(monitor, &mut report),
            None => Ok(None),
        }
    }
}
