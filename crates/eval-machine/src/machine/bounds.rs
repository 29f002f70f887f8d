//! The bounds that are in force, which may be narrower than those that a machine states.

use std::sync::Arc;

use tabia_board::PerSide;

use crate::EvalMachine;

/// Upper bounds, in centipawns, on each side's lead in parts of the score: see [`EvalMachine::bounds`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Bounds {
    /// The bound on a side's lead from everything except material.
    pub max_eval_score: PerSide<i32>,
    /// The bound on a side's lead from the positional plug-ins alone.
    pub max_posn_score: PerSide<i32>,
}

impl Bounds {
    pub(crate) fn values(self) -> impl Iterator<Item = i32> {
        self.max_eval_score.0.into_iter().chain(self.max_posn_score.0)
    }
}

/// Narrowed bounds, with the machine that they were fitted to. They are not valid for any other machine.
pub(crate) struct Fitted {
    bounds: Bounds,
    machine: EvalMachine,
}

impl EvalMachine {
    /// The bounds that this machine's sums are clamped to.
    ///
    /// They are the fields `max_eval_score` and `max_posn_score`, unless the standard oracle's `narrowing.*` weights
    /// are set. That oracle then fits narrower bounds to its own terms, which apply until a plug-in, the piece-square
    /// table or a bound is changed.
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
