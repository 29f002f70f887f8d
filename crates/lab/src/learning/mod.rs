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

/// The fewest usable records that a run takes.
pub(crate) const MIN_POSITIONS: usize = 100;
pub(crate) const HELD_OUT_ONE_IN: usize = 20;
