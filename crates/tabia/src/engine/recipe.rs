//! The settings that a builder collects for the stock evaluator. They are combined only at the end, so that the order
//! of the calls does not matter.

use tabia_eval_machine::Oracle;

use super::{BuildError, Evaluation};

type Change = Box<dyn FnOnce(Evaluation) -> Evaluation>;

/// The fields are applied in this order.
#[derive(Default)]
pub(super) struct Recipe {
    pub(super) base: Evaluation,
    pub(super) oracle: Option<Change>,
    /// Plug-ins and networks.
    pub(super) additions: Vec<Change>,
    /// The contents of weights files.
    pub(super) weights: Vec<String>,
}

impl Recipe {
    pub(super) fn into_evaluation(self) -> Result<Evaluation, BuildError> {
        let changes = self.oracle.into_iter().chain(self.additions);
        let mut evaluation = changes.fold(self.base, |evaluation, change| change(evaluation));
        #[cfg(feature = "nnue")]
        {
            evaluation = evaluation.with_evalfile_in_machine()?;
        }
        for text in self.weights {
            // Weights that are built in are meant for this oracle, so a name that it lacks is an error.
            evaluation.build_oracle()?.0.with_weights(&text)?;
            evaluation = evaluation.add_weights(&text.parse()?);
        }
        Ok(evaluation)
    }
}
