//! The one place that builds the evaluator, from arguments or from UCI options.

use std::cell::RefCell;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use anyhow::{Context, Result};
use tabia_eval_machine::{MachineEvaluator, StandardOracle, Weights};
use tabia_search::Searcher;
use tabia_uci::EngineOption;

use crate::console;

/// The evaluator that commands search with.
pub(crate) type Chosen = MachineEvaluator;

#[derive(Debug, Default, clap::Args)]
pub(crate) struct EvaluatorArguments {
    /// Take the evaluation's weights from this file; those that it lacks keep their defaults
    #[arg(long, value_name = "FILE", help_heading = "Evaluation")]
    weights: Option<PathBuf>,
    /// Use one machine for every root, and not the oracle's choice
    #[arg(long, help_heading = "Evaluation")]
    frozen: bool,
}

impl EvaluatorArguments {
    pub(crate) fn build(&self) -> Result<Chosen> {
        self.recipe()?.evaluator()
    }

    /// The oracle alone, for commands that work on the machine itself.
    pub(crate) fn oracle(&self) -> Result<StandardOracle> {
        self.recipe()?.oracle()
    }

    /// The evaluator, and the UCI options that change it.
    pub(crate) fn build_with_options(&self) -> Result<(Chosen, Vec<EngineOption<Searcher<Chosen>>>)> {
        let first = self.recipe()?;
        let evaluator = first.evaluator()?;
        let recipe = Rc::new(RefCell::new(first.clone()));
        let [for_weights, for_oracle] = [(); 2].map(|()| Rc::clone(&recipe));
        let options = vec![
            EngineOption::path("WeightsFile", move |searcher, path| {
                let (weights, remark) = path
                    .map_or_else(|| Ok((first.weights.clone(), None)), load_weights)
                    .map_err(|error| format!("{error:#}"))?;
                amend(&for_weights, searcher, |recipe| recipe.weights = weights)?;
                Ok(remark.unwrap_or_default())
            }),
            EngineOption::check("Oracle", !self.frozen, move |searcher, on| {
                Ok(amend(&for_oracle, searcher, |recipe| recipe.frozen = !on)?)
            }),
        ];
        Ok((evaluator, options))
    }

    fn recipe(&self) -> Result<Recipe> {
        let (weights, remark) = self.weights.as_deref().map(load_weights).transpose()?.unwrap_or_default();
        remark.into_iter().for_each(console::warn);
        Ok(Recipe { weights, frozen: self.frozen })
    }
}

/// All that an evaluator is made from, with its files read.
#[derive(Clone)]
struct Recipe {
    weights: Weights,
    frozen: bool,
}

impl Recipe {
    fn oracle(&self) -> Result<StandardOracle> {
        let mut oracle = if self.frozen { StandardOracle::frozen() } else { StandardOracle::default() };
        self.weights.apply(&mut oracle)?;
        Ok(oracle)
    }

    fn evaluator(&self) -> Result<Chosen> {
        Ok(MachineEvaluator::new(self.oracle()?))
    }
}

/// Changes the recipe and the searcher's evaluator together, or neither.
fn amend(
    recipe: &RefCell<Recipe>,
    searcher: &mut Searcher<Chosen>,
    change: impl FnOnce(&mut Recipe),
) -> Result<()> {
    let mut amended = recipe.borrow().clone();
    change(&mut amended);
    *searcher.evaluator_mut() = amended.evaluator()?;
    recipe.replace(amended);
    Ok(())
}

/// Reads and checks a file, with a remark if it has names that no weight has.
fn load_weights(path: &Path) -> Result<(Weights, Option<String>)> {
    let name = || path.display().to_string();
    let weights = Weights::load(path).with_context(name)?;
    let unknown = weights.apply(&mut StandardOracle::default()).with_context(name)?;
    let remark =
        (!unknown.is_empty()).then(|| format!("{}: unknown weights: {}", name(), unknown.join(", ")));
    Ok((weights, remark))
}
