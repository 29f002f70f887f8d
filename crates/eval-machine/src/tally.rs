//! The trait that collects a plug-in's terms.

use crate::{Tapered, Weight};
pub(crate) use sealed::Sealed;

/// Collects the terms of a score. It has two implementations, and is sealed: in play a [`Tapered`] only adds the terms
/// up, and for explaining and tuning a [`Trace`](crate::trace::Trace) records them.
pub trait Tally: Sealed {
    /// Adds a weight, or a multiple of one. An explanation sums the terms that have the same name.
    fn term(&mut self, name: &'static str, weight: Weight);

    /// Adds a non-linear term: `curve` of the sum of the inputs, in each phase. The curve must be continuous, as the
    /// tuner uses its gradient.
    fn curve(&mut self, name: &'static str, curve: fn(f32) -> f32, inputs: &[Weight]);
}

mod sealed {
    pub trait Sealed {}
}

impl Sealed for Tapered {}

impl Tally for Tapered {
    #[inline(always)]
    fn term(&mut self, _: &'static str, weight: Weight) {
        *self += weight.value();
    }

    #[inline(always)]
    fn curve(&mut self, _: &'static str, curve: fn(f32) -> f32, inputs: &[Weight]) {
        let mut sum = Self::ZERO;
        for input in inputs {
            sum += input.value();
        }
        *self += Self::new(curve(sum.middlegame() as f32) as i32, curve(sum.endgame() as f32) as i32);
    }
}
