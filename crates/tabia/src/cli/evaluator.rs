//! The arguments that choose the evaluator.

use std::path::PathBuf;

use crate::engine::{Evaluation, StockEvaluator};
use anyhow::{Result, ensure};
use tabia_eval_machine::{Oracle, Weights};
use tabia_nnue::{Layout, Network};

use crate::cli::console::{self, At};

/// The values of `--evaluator`, the machine first.
const KINDS: [&str; 2] = ["machine", "nnue"];

#[derive(Debug, Default, clap::Args)]
pub(crate) struct EvaluatorArguments {
    /// Judge positions with the evaluation machine or with a network [default: machine]
    #[arg(long, value_name = "KIND", value_parser = KINDS, ignore_case = true, help_heading = "Evaluation")]
    evaluator: Option<String>,
    /// Use the network in this file, and not the built-in one; it implies --evaluator nnue
    #[arg(long, value_name = "FILE", help_heading = "Evaluation")]
    eval_file: Option<PathBuf>,
    /// How that file differs from bullet's starter network, if it has no header, such as "crelu output-buckets=8"
    #[arg(long, value_name = "TEXT", requires = "eval_file", help_heading = "Evaluation")]
    eval_layout: Option<Layout>,
    /// Take so many percent of a network's scores; `tabia network` suggests a value [default: 100]
    #[arg(long, value_name = "PERCENT", value_parser = clap::value_parser!(u16).range(1..=1000), help_heading = "Evaluation")]
    eval_scale: Option<u16>,
    /// Take the evaluation's weights from this file; those that it lacks keep their defaults
    #[arg(long, value_name = "FILE", help_heading = "Evaluation")]
    weights: Option<PathBuf>,
    /// Make every default weight zero, to tune or play with a weights file alone
    #[arg(long, help_heading = "Evaluation")]
    zero_defaults: bool,
    /// Use one machine for every root, and not the oracle's choice
    #[arg(long, help_heading = "Evaluation")]
    frozen: bool,
}

impl EvaluatorArguments {
    pub(crate) fn build(&self) -> Result<StockEvaluator> {
        // Under UCI the evaluator can still be changed, so only here is one of the two sure to be ignored.
        let sets_machine = self.weights.is_some() || self.frozen || self.zero_defaults;
        match self.wants_network() {
            Some(true) => ensure!(
                !sets_machine,
                "--weights, --frozen and --zero-defaults are for the machine, not a network"
            ),
            _ => ensure!(self.eval_file.is_none(), "--eval-file is for a network, not the machine"),
        }
        let evaluator = self.evaluation()?.build()?;
        let is_machine = matches!(evaluator, StockEvaluator::Machine(_));
        ensure!(!is_machine || self.eval_scale.is_none(), "--eval-scale is for a network, not the machine");
        Ok(evaluator)
    }

    /// The oracle alone, for commands that work on the machine itself.
    pub(crate) fn oracle(&self) -> Result<Box<dyn Oracle>> {
        ensure!(
            self.wants_network() != Some(true) && self.eval_scale.is_none(),
            "this command works on the machine, not on a network"
        );
        Ok(self.evaluation()?.build_oracle()?.0)
    }

    /// What the arguments ask for, with its files read.
    pub(crate) fn evaluation(&self) -> Result<Evaluation> {
        let mut evaluation = Evaluation::new().evalfile(super::EVALFILE.get().copied());
        evaluation = evaluation.frozen(self.frozen).zero_defaults(self.zero_defaults);
        if let Some(path) = &self.weights {
            evaluation = evaluation.weights(Weights::load(path)?);
            let unknown = evaluation.build_oracle().at(path.display())?.1.unknown;
            if !unknown.is_empty() {
                console::warn(format_args!("{}: unknown weights: {}", path.display(), unknown.join(", ")));
            }
        }
        if let Some(path) = &self.eval_file {
            let network = match &self.eval_layout {
                Some(layout) => Network::load_as(path, layout)?,
                None => Network::load(path)?,
            };
            network
                .warning()
                .into_iter()
                .for_each(|doubt| console::warn(format_args!("{}: {doubt}", path.display())));
            evaluation = evaluation.network(network);
        }
        evaluation = self.eval_scale.into_iter().fold(evaluation, Evaluation::eval_scale);
        Ok(self.wants_network().into_iter().fold(evaluation, Evaluation::use_network))
    }

    /// Whether the arguments choose the network, if they choose at all.
    fn wants_network(&self) -> Option<bool> {
        let is_network = |kind: &str| kind.eq_ignore_ascii_case(KINDS[1]);
        self.evaluator.as_deref().map(is_network).or(self.eval_file.is_some().then_some(true))
    }
}
