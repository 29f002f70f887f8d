//! Tuning the weights of an oracle and its plug-ins by gradient descent.
//!
//! Each record is traced once, through the evaluation machine that the oracle's real code builds for the record's root.
//! The trace says how the score depends on the parameters, so the tuner needs no second copy of the evaluation.
//!
//! ```no_run
//! use tabia_eval_machine::StandardOracle;
//! use tabia_lab::Monitor;
//! use tabia_lab::tune::Tuner;
//!
//! let mut oracle = StandardOracle::default();
//! let data = std::fs::File::open("games.bin")?;
//! let tuning = Tuner::new().epochs(20).run(&mut oracle, data, &Monitor::new(), |_| {})?;
//! std::fs::write("tuned.weights", tuning.ok_or("stopped")?.weights.to_string())?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod dataset;
mod load;
mod model;
mod optimiser;
mod parameters;
mod roots;
mod shard;
mod store;
mod tokens;
mod tracer;

use std::io::{self, Read};
use std::thread;
use std::time::Instant;

use tabia_eval_machine::{Oracle, Weights};

use crate::data::{ReadError, Skipped};
use crate::job::check_threads;
use crate::learning::{Epoch, MIN_POSITIONS, Target};
use crate::{MemoryError, Monitor};
use dataset::Dataset;
use optimiser::Optimiser;
use parameters::Pair;

/// The settings of a tuning run.
///
/// The weights are fitted to a [`Target`]. One record in twenty is held out for validation.
#[derive(Clone, Debug)]
pub struct Tuner {
    epochs: usize,
    learning_rate: f32,
    target: Target,
    regularization: f32,
    only: Vec<String>,
    threads: usize,
    data_bytes: u64,
    reach: usize,
    shared_error: f32,
    memory_bytes: Option<u64>,
}

/// What a tuning run did.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Tuning {
    /// The losses before tuning, and then after each epoch.
    pub epochs: Vec<Epoch>,
    /// The epoch with the lowest held-out loss, whose weights the oracle now has.
    pub best_epoch: usize,
    /// The tables that were tuned, and no others.
    pub weights: Weights,
    /// How many weights were tuned.
    pub parameters: usize,
    /// How many records were used, the held-out ones included.
    pub positions: u64,
    /// The records that were left out as damaged, as having no label, or for their mate scores.
    pub skipped: Skipped,
    /// How many more were left out because a recogniser decides them.
    pub recognized: u64,
    /// The bytes of memory that the traced positions took.
    pub memory_bytes: usize,
    /// The bytes of traced positions that were kept in a temporary file instead of memory.
    pub disk_bytes: u64,
}

impl Tuning {
    /// An SVG chart of the training loss and the held-out loss after each epoch.
    #[cfg(feature = "plot")]
    pub fn plot(&self) -> String {
        crate::learning::plot(&self.epochs)
    }
}

/// Why tuning did not happen. The oracle's weights are then unchanged.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum TuneError {
    /// The data could not be read, or is not whole records.
    #[error(transparent)]
    Read(#[from] ReadError),
    /// There are not enough usable records.
    #[error(
        "{usable} of {records} records can be tuned on, and at least {MIN_POSITIONS} are needed{}",
        if *.skipped == Skipped::default() { String::new() } else { format!(": {}", .skipped) }
    )]
    #[non_exhaustive]
    TooLittleData {
        /// How many records there were.
        records: u64,
        /// How many records were valid, and were neither mates nor recognised endings.
        usable: u64,
        /// Why the other records were left out. Recognised endings are not counted here.
        skipped: Skipped,
    },
    /// No weight's name begins with this.
    #[error("no weight's name begins with {0:?}; a plug-in's weights are named as in Struct.field")]
    NoSuchWeight(String),
    /// This number of weights is more than one run can tune.
    #[error("{0} weights are above the limit of {limit} for one run", limit = parameters::MAX_COUNT)]
    TooManyWeights(usize),
    /// The term with this name cannot be traced back to its parameters.
    #[error(
        "the term {0:?} is over 8,191 times a parameter, or is a sum of more than four that the oracle kept from \
         an earlier root"
    )]
    Untraceable(String),
    /// The evaluation has more than 250 curved (non-linear) terms.
    #[error("the evaluation is above the limit of 250 curved terms")]
    TooManyCurves,
    /// A setting is out of range.
    #[error("{0}")]
    Settings(String),
    /// The system would not start another thread.
    #[error("cannot start a thread: {0}")]
    Thread(#[source] io::Error),
    /// There is not enough memory to trace the positions.
    #[error(transparent)]
    Memory(#[from] MemoryError),
    /// The temporary file for positions that do not fit in memory could not be written or read.
    #[error("cannot keep positions in a temporary file in {}: {}", std::env::temp_dir().display(), .0)]
    TemporaryFile(#[source] io::Error),
}

impl Default for Tuner {
    fn default() -> Self {
        Self::new()
    }
}

impl Tuner {
    /// The default settings, with as many threads as the machine has.
    pub fn new() -> Self {
        Self {
            epochs: 30,
            learning_rate: 2.0,
            target: Target::default(),
            regularization: 1.0,
            only: Vec::new(),
            threads: thread::available_parallelism().map_or(1, usize::from),
            data_bytes: 0,
            reach: 0,
            shared_error: 0.0,
            memory_bytes: None,
        }
    }

    /// Sets the number of epochs (passes over the data). The default is 30.
    #[must_use]
    pub fn epochs(self, epochs: usize) -> Self {
        Self { epochs, ..self }
    }

    /// Sets the initial learning rate in centipawns, which decays to zero along a cosine. The default is 2.
    #[must_use]
    pub fn learning_rate(self, learning_rate: f32) -> Self {
        Self { learning_rate, ..self }
    }

    /// Sets the target that the evaluation's scores should predict.
    #[must_use]
    pub fn target(self, target: Target) -> Self {
        Self { target, ..self }
    }

    /// Sets the strength of the L2 penalty that pulls each weight back to its starting value. It matters for the
    /// weights that few records depend on. The default is 1, and 0 turns it off.
    #[must_use]
    pub fn regularization(self, regularization: f32) -> Self {
        Self { regularization, ..self }
    }

    /// Tunes only the weights whose names begin with `prefix`. Call this again to add more prefixes.
    #[must_use]
    pub fn only(mut self, prefix: impl Into<String>) -> Self {
        self.only.push(prefix.into());
        self
    }

    /// Sets the number of threads.
    #[must_use]
    pub fn threads(self, threads: usize) -> Self {
        Self { threads, ..self }
    }

    /// Sets how many plies a record may be from its *root*: an earlier record whose machine evaluates it, as a search
    /// evaluates its leaves with the machine built for the root. The default is 0.
    ///
    /// The records after a root are its leaves until one is more than `reach` plies away, as estimated from the pieces
    /// that have moved. So the data has to be in game order. At 0 each record is its own root, which makes whatever an
    /// oracle reads from the root seem more lasting than it is.
    #[must_use]
    pub fn reach(self, reach: usize) -> Self {
        Self { reach, ..self }
    }

    /// Sets the fraction, from 0 to 1, of an error shared by all the leaves of a root that is left out of the loss. The
    /// default is 0.
    ///
    /// A search only compares those leaves with each other, so a shared error does no harm. Leaving it out also keeps
    /// an oracle's many weights from overfitting each game's error.
    #[must_use]
    pub fn shared_error(self, shared_error: f32) -> Self {
        Self { shared_error, ..self }
    }

    /// Sets the most memory to use for traced positions. The default is half of the free memory. The other positions go
    /// to a temporary file and are read back in each epoch, which gives the same result.
    #[must_use]
    pub fn memory_bytes(self, memory_bytes: u64) -> Self {
        Self { memory_bytes: Some(memory_bytes), ..self }
    }

    /// Gives the size of the data in bytes, if it is known, so that the monitor can show progress.
    #[must_use]
    pub fn data_bytes(self, data_bytes: u64) -> Self {
        Self { data_bytes, ..self }
    }

    /// Tunes `oracle` on a file of training records, calling `report` after each epoch. The oracle gets the weights of
    /// the best epoch, even if the run is stopped. Returns `None` if it is stopped before the first report.
    ///
    /// # Errors
    /// If the data cannot be read or has too few records, the temporary file fails, or the settings or the oracle's
    /// weights are out of range.
    pub fn run(
        &self,
        oracle: &mut dyn Oracle,
        data: impl Read,
        monitor: &Monitor,
        mut report: impl FnMut(&Epoch),
    ) -> Result<Option<Tuning>, TuneError> {
        self.check()?;
        let mut tuning = Tuning::default();
        let start = parameters::tag(oracle, &self.only)?;
        let Some(dataset) = load::dataset(self, oracle, &start, data, monitor, &mut tuning)? else {
            return Ok(None);
        };
        let mut best = start.clone();
        self.descend(&dataset, start, monitor, &mut |epoch, values| {
            report(&epoch);
            tuning.epochs.push(epoch);
            if epoch.held_out_loss <= tuning.epochs[tuning.best_epoch].held_out_loss {
                (tuning.best_epoch, best) = (epoch.number, values.to_vec());
            }
        })?;
        parameters::store(oracle, &self.only, &best);
        tuning.weights = Weights::of(oracle).filter(|name| parameters::is_chosen(name, &self.only));
        Ok(Some(tuning).filter(|tuning| !tuning.epochs.is_empty()))
    }

    fn descend(
        &self,
        dataset: &Dataset,
        start: Vec<Pair>,
        monitor: &Monitor,
        report: &mut dyn FnMut(Epoch, &[Pair]),
    ) -> Result<(), TuneError> {
        /// The coefficient of the L2 penalty, relative to the summed loss of all positions.
        const PULL: f32 = 1e-4;
        let mut optimiser =
            Optimiser::new(start, self.regularization * PULL / dataset.training_positions() as f32);
        let mut random = fastrand::Rng::with_seed(0);
        let steps = dataset.batches_per_epoch().saturating_mul(self.epochs);
        monitor.set(0, steps as u64, "steps");
        for number in 0..=self.epochs {
            let (clock, mut loss) = (Instant::now(), 0.0);
            for batch in dataset.batches(&mut random) {
                if monitor.is_stopped() {
                    return Ok(());
                }
                let (batch_loss, gradient) = dataset.gradient(&batch, optimiser.values())?;
                loss += batch_loss;
                if number > 0 {
                    optimiser.step(&gradient, self.learning_rate, steps);
                    monitor.advance(1);
                }
            }
            let (training_loss, held_out_loss) =
                (loss / dataset.training_positions() as f64, dataset.held_out_loss(optimiser.values())?);
            report(Epoch { number, training_loss, held_out_loss, time: clock.elapsed() }, optimiser.values());
        }
        Ok(())
    }

    fn check(&self) -> Result<(), TuneError> {
        let broken = |rule: &str| TuneError::Settings(rule.to_owned());
        check_threads(self.threads).map_err(TuneError::Settings)?;
        self.target.check().map_err(broken)?;
        let rules = [
            ((0.0..=1000.0).contains(&self.learning_rate), "the learning rate must be from 0 to 1,000"),
            ((0.0..=1.0).contains(&self.shared_error), "the shared error must be from 0 to 1"),
            ((0.0..=1e9).contains(&self.regularization), "the regularization must be from 0 to 1e9"),
        ];
        rules.into_iter().find(|(holds, _)| !holds).map_or(Ok(()), |(_, rule)| Err(broken(rule)))
    }
}
