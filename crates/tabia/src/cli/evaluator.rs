//! The arguments that choose the evaluator.

use std::path::PathBuf;

use crate::engine::Evaluation;
use anyhow::{Result, ensure};
use tabia_eval_machine::{Oracle, Weights};
use tabia_nnue::{Layout, NetworkFile};

use crate::cli::console::{self, At};
use crate::cli::program::Program;

/// The values of `--evaluator`, the machine first.
const KINDS: [&str; 2] = ["machine", "nnue"];

#[derive(Debug, Default, PartialEq, clap::Args)]
pub(crate) struct EvaluatorArguments {
    /// Judge positions with the evaluation machine or with a network [default: machine, unless the engine is built for
    /// a network]
    #[arg(long, value_name = "KIND", value_parser = KINDS, ignore_case = true, help_heading = "Evaluation")]
    evaluator: Option<String>,
    /// Use the network in this file, in place of the machine or of the engine's own network
    #[arg(long, value_name = "FILE", help_heading = "Evaluation")]
    eval_file: Option<PathBuf>,
    /// How that file differs from bullet's starter network, if it has no header, such as "crelu output-buckets=8"
    #[arg(long, value_name = "TEXT", requires = "eval_file", help_heading = "Evaluation")]
    eval_layout: Option<Layout>,
    /// Scale a network's scores by this percentage; `tabia network` suggests a value [default: 100]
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
    /// The evaluation for a command that cannot switch evaluators later, as UCI can. A flag for the kind of evaluator
    /// that is not in use would have no effect, so it is an error.
    pub(crate) fn fixed(&self, program: &Program<'_>) -> Result<Evaluation> {
        let sets_machine = self.weights.is_some() || self.frozen || self.zero_defaults;
        let own_choice = program.evaluation.as_ref().is_some_and(Evaluation::uses_network);
        if self.wants_network(program).unwrap_or(own_choice) {
            ensure!(
                !sets_machine,
                "--weights, --frozen and --zero-defaults are for the machine, not a network"
            );
        } else if !has_network_in_machine(program) {
            ensure!(self.eval_file.is_none(), "--eval-file is for a network, not the machine");
            ensure!(self.eval_scale.is_none(), "--eval-scale is for a network, not the machine");
        }
        self.evaluation(program)
    }

    /// Makes the network the default, unless a flag is about the machine or the engine has an evaluator of its own.
    pub(crate) fn prefer_network(&mut self, program: &Program<'_>) {
        let sets_machine = self.weights.is_some() || self.frozen || self.zero_defaults;
        let is_stock = program.evaluation.is_some() && !has_network_in_machine(program);
        if self.evaluator.is_none() && !sets_machine && is_stock {
            self.evaluator = Some(KINDS[1].to_owned());
        }
    }

    /// The oracle alone, for commands that work on the machine itself.
    pub(crate) fn oracle(&self, program: &Program<'_>) -> Result<Box<dyn Oracle>> {
        ensure!(
            program.evaluation.is_some(),
            "this command works on the machine, and this engine has an evaluator of its own"
        );
        ensure!(
            self.wants_network(program) != Some(true)
                && (self.eval_scale.is_none() || has_network_in_machine(program)),
            "this command works on the machine, not on a network"
        );
        Ok(self.evaluation(program)?.build_oracle()?.0)
    }

    /// The program's evaluation, as the arguments change it, with their files read.
    pub(crate) fn evaluation(&self, program: &Program<'_>) -> Result<Evaluation> {
        let Some(mut evaluation) = program.evaluation.clone() else {
            ensure!(
                *self == Self::default(),
                "this engine has an evaluator of its own, so the flags for evaluation do not apply"
            );
            return Ok(Evaluation::new());
        };
        ensure!(
            !has_network_in_machine(program) || self.wants_network(program) != Some(true),
            "this engine already plays with a network, and --evaluator nnue would drop the terms on top of it"
        );
        if self.frozen {
            ensure!(
                evaluation.can_be_frozen(),
                "--frozen is for the standard oracle, which this engine does not use"
            );
            evaluation = evaluation.frozen(true);
        }
        if self.zero_defaults {
            evaluation = evaluation.zero_defaults(true).weights(Weights::default());
        }
        if let Some(path) = &self.weights {
            evaluation = evaluation.add_weights(&Weights::load(path)?);
            let unknown = evaluation.build_oracle().at(path.display())?.1.unknown;
            if !unknown.is_empty() {
                console::warn(format_args!("{}: unknown weights: {}", path.display(), unknown.join(", ")));
            }
        }
        if let Some(path) = &self.eval_file {
            let file = NetworkFile::open(path, self.eval_layout.as_ref(), evaluation.own_inputs())?;
            let network = file.network().clone();
            network
                .warning()
                .into_iter()
                .for_each(|doubt| console::warn(format_args!("{}: {doubt}", path.display())));
            evaluation = evaluation.network(network);
        }
        evaluation = self.eval_scale.into_iter().fold(evaluation, Evaluation::eval_scale);
        Ok(self.wants_network(program).into_iter().fold(evaluation, Evaluation::use_network))
    }

    /// Whether the arguments choose the network, if they choose at all.
    fn wants_network(&self, program: &Program<'_>) -> Option<bool> {
        let is_network = |kind: &str| kind.eq_ignore_ascii_case(KINDS[1]);
        let is_implied = self.eval_file.is_some() && !has_network_in_machine(program);
        self.evaluator.as_deref().map(is_network).or(is_implied.then_some(true))
    }
}

fn has_network_in_machine(program: &Program<'_>) -> bool {
    program.evaluation.as_ref().is_some_and(|evaluation| evaluation.has_network_in_machine)
}
