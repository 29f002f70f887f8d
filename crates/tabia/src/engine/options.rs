//! The UCI options that change the stock evaluator.

use std::sync::{Arc, Mutex, PoisonError};

use tabia_eval_machine::Weights;
use tabia_uci::{EngineOption, Refusal};

use super::{Evaluation, StockEvaluator};

/// The evaluation as the options have left it.
#[derive(Clone)]
pub(super) struct Current(Arc<Mutex<Evaluation>>);

impl Current {
    /// Changes the evaluation and the evaluator together, or neither.
    pub(super) fn amend(
        &self,
        evaluator: &mut StockEvaluator,
        change: impl FnOnce(&mut Evaluation),
    ) -> Result<(), Refusal> {
        let mut evaluation = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let mut amended = evaluation.clone();
        change(&mut amended);
        *evaluator = amended.build()?;
        *evaluation = amended;
        Ok(())
    }
}

impl Evaluation {
    /// Lays these weights over those that it has.
    pub(crate) fn add_weights(self, weights: &Weights) -> Self {
        let weights = self.weights.clone().with(weights);
        self.weights(weights)
    }

    #[cfg(feature = "cli")]
    pub(crate) fn can_be_frozen(&self) -> bool {
        self.is_standard
    }

    /// The UCI options of this evaluation. Setting a file option to the empty string restores this evaluation's own
    /// network or weights.
    pub(super) fn options(self) -> Vec<EngineOption<StockEvaluator>> {
        let current = Current(Arc::new(Mutex::new(self.clone())));
        let mut options = Vec::new();
        #[cfg(feature = "nnue")]
        options.extend(self.network_options(&current));
        options.push(self.clone().weights_option(current.clone()));
        if self.is_standard {
            options.push(EngineOption::check("Oracle", !self.is_frozen, move |evaluator, on| {
                current.amend(evaluator, |evaluation| evaluation.is_frozen = !on)
            }));
        }
        options
    }

    fn weights_option(self, current: Current) -> EngineOption<StockEvaluator> {
        EngineOption::path("WeightsFile", move |evaluator, path| {
            let (mut weights, mut remark) = (self.weights.clone(), None);
            if let Some(path) = path {
                weights = weights.with(&Weights::load(path)?);
                // Validate the weights now, since `amend` does not apply them while the evaluator is a network.
                let tried = self.clone().weights(weights.clone()).build_oracle();
                let unknown = tried.map_err(|cause| format!("{}: {cause}", path.display()))?.1.unknown;
                remark = (!unknown.is_empty())
                    .then(|| format!("{}: unknown weights: {}", path.display(), unknown.join(", ")));
            }
            current.amend(evaluator, |evaluation| evaluation.weights = weights)?;
            Ok(remark)
        })
    }
}
