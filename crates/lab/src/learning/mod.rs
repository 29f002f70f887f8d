//! Tuning weights and training a network, and what the two have in common.

mod adam;
#[cfg(feature = "plot")]
mod plot;
mod target;
mod thread_pool;
pub mod train;
pub mod tune;

use std::time::Duration;

pub(crate) use adam::{Adam, Stride};
#[cfg(feature = "plot")]
pub(crate) use plot::plot;
pub use target::Target;
pub(crate) use target::sigmoid;
pub(crate) use thread_pool::ThreadPool;

/// The losses and the duration of one epoch, which is one pass over the training data.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Epoch {
    /// The epoch's number. Epoch 0 measures the initial weights.
    pub number: usize,
    /// The loss on the training positions, averaged over the epoch.
    pub training_loss: f64,
    /// The loss on the held-out (validation) positions, after the epoch.
    pub held_out_loss: f64,
    /// How long the epoch took, including the held-out positions.
    pub time: Duration,
}

/// The fewest usable records that a run needs.
pub(crate) const MIN_POSITIONS: usize = 100;
pub(crate) const HELD_OUT_ONE_IN: usize = 20;
