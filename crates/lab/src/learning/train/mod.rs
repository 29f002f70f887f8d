//! Training a network for `tabia-nnue` on the CPU. The shape is (768 → N) × 2 → 1 or any other
//! [layout](Trainer::layout), which may have inputs of your own. `tabia::EngineBuilder::evalfile` embeds the result in
//! an engine.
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
/// The network is fitted to a [`Target`]. One record in twenty is held out for validation. The data goes through
/// temporary files, at 32 bytes a position, so memory use does not grow with the data.
#[derive(Clone, Debug, Default)]
pub struct Trainer(Settings);

impl Trainer {
    /// The default settings, with as many threads as the machine has.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the number of hidden neurons for each side, a multiple of 16 up to 2,048. The default is 128.
    #[must_use]
    pub fn width(self, width: usize) -> Self {
        Self(Settings { width: Some(width), ..self.0 })
    }

    /// Sets the network's shape. The default is that of bullet's starter network. Any layout with a clipped activation
    /// in its hidden layer can be trained, and [`Layout::with_inputs`] adds inputs of your own.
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

    /// Starts from the shape and the weights of the network in this file, instead of random weights.
    #[must_use]
    pub fn start_from(self, path: impl Into<PathBuf>) -> Self {
        Self(Settings { start_from: Some(path.into()), ..self.0 })
    }

    /// Sets the number of epochs (passes over the data). The default is 20.
    #[must_use]
    pub fn epochs(self, epochs: usize) -> Self {
        Self(Settings { epochs, ..self.0 })
    }

    /// Sets the initial learning rate, which decays to zero along a cosine. The default is 0.004.
    #[must_use]
    pub fn learning_rate(self, learning_rate: f32) -> Self {
        Self(Settings { learning_rate, ..self.0 })
    }

    /// Sets the weight decay: each step shrinks a weight by this fraction times the learning rate. The default is 0.05.
    #[must_use]
    pub fn weight_decay(self, weight_decay: f32) -> Self {
        Self(Settings { weight_decay, ..self.0 })
    }

    /// Sets the target that the network's scores should predict.
    #[must_use]
    pub fn target(self, target: Target) -> Self {
        Self(Settings { target, ..self.0 })
    }

    /// Sets whether each position is mirrored left to right in every other epoch, which augments a small data set. It
    /// is off by default, and changes nothing for a mirrored shape.
    #[must_use]
    pub fn flip_files(self, flip_files: bool) -> Self {
        Self(Settings { flip_files, ..self.0 })
    }

    /// Sets the seed of the initial weights and of the shuffles. The default is 1.
    #[must_use]
    pub fn seed(self, seed: u64) -> Self {
        Self(Settings { seed, ..self.0 })
    }

    /// Sets the most threads to use. A run uses at most one for each 64 hidden neurons, or two if that is more. The
    /// number of threads does not change the network.
    #[must_use]
    pub fn threads(self, threads: usize) -> Self {
        Self(Settings { threads, ..self.0 })
    }

    /// Saves the run to this file after each epoch and when it is stopped, and resumes from the file if it exists.
    #[must_use]
    pub fn checkpoint(self, path: impl Into<PathBuf>) -> Self {
        Self(Settings { checkpoint: Some(path.into()), ..self.0 })
    }

    /// Trains on a file of records, calling `report` after each epoch. Returns the network that had the lowest held-out
    /// loss, even if the run is stopped, or `None` if it is stopped before the first step.
    ///
    /// # Errors
    /// If a setting is out of range, a file cannot be read or written, there is too little data, the network does not
    /// fit in memory, or the checkpoint is damaged or was made with other data or settings.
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
        let layout = &plan.shape.layout;
        let check_memory = || memory::check(run::working_bytes(&plan), || format!("training \"{layout}\""));
        // The threads take memory too, so check again with them. Checking only then is too late: if memory is short, a
        // thread may fail to start, with an error that does not say how much is needed.
        check_memory()?;
        let pool = ThreadPool::new(plan.threads).map_err(JobError::Thread)?;
        check_memory()?;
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
