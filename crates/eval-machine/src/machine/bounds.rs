//! The bounds that are in force, which may be narrower than those that a machine states.

use std::sync::Arc;

use tabia_board::PerSide;

use crate::EvalMachine;

/// The most centipawns that each side can be ahead by: see [`EvalMachine::bounds`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Bounds {
    /// Beyond material.
    pub max_eval_score: PerSide<i32>,
    /// From the positional plug-ins alone.
    pub max_posn_score: PerSide<i32>,
}

impl Bounds {
    pub(crate) fn values(self) -> impl Iterator<Item = i32> {
        self.max_eval_score.0.into_iter().chain(self.max_posn_score.0)
    }
}

/// Bounds that were fitted to some parts, and say nothing of any others.
pub(crate) struct Fitted {
    bounds: Bounds,
    machine: EvalMachine,
}

impl EvalMachine {
    /// The bounds that its sums are clamped to.
    ///
    /// The standard oracle fits narrow ones to its own terms. Those hold only while the machine is as it made it:
    /// with any other plug-in, square table or bound, they are the fields `max_eval_score` and `max_posn_score`.
    pub fn bounds(&self) -> Bounds {
        match &self.fitted {
            Some(fitted) if self.is_unchanged_from(&fitted.machine) => fitted.bounds,
            _ => self.stated_bounds(),
        }
    }

    pub(crate) fn stated_bounds(&self) -> Bounds {
        Bounds { max_eval_score: self.max_eval_score, max_posn_score: self.max_posn_score }
    }

    pub(crate) fn fit_bounds(&mut self, bounds: Bounds) {
        self.fitted = Some(Arc::new(Fitted { bounds, machine: self.clone() }));
    }

    fn is_unchanged_from(&self, original: &Self) -> bool {
        let address = |part: &dyn crate::Part| std::ptr::from_ref(part).addr();
        self.stated_bounds() == original.stated_bounds()
            && Arc::ptr_eq(&self.piece_on_square_table, &original.piece_on_square_table)
            && self.plugins().map(address).eq(original.plugins().map(address))
    }
}
