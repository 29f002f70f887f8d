//! The engine that the commands work with. Its types are hidden behind trait objects here, so that the commands are
//! compiled once in this crate, and the search once in the engine author's crate.

use std::io;

use anyhow::{Result, anyhow, ensure};
use tabia_search::{TunableValues, TunableValuesError};
use tabia_uci::{Engine, RunError, Server};

use crate::cli::console::At;
use crate::engine::{AnyEvaluator, BuildError, EngineBuilder, Evaluation};

/// The engine author's builder, and its settings for the stock evaluator.
pub(crate) struct Program<'a> {
    pub(crate) builder: Box<dyn AnyBuilder + 'a>,
    /// `None` if the evaluator is the author's own.
    pub(crate) evaluation: Option<Evaluation>,
}

pub(crate) trait AnyBuilder {
    fn name(&self) -> &str;

    fn take_evaluation(&mut self) -> Result<Option<Evaluation>, BuildError>;

    fn server(self: Box<Self>, evaluation: Evaluation) -> Result<Box<dyn AnyServer>, BuildError>;

    fn evaluator(
        self: Box<Self>,
        evaluation: Evaluation,
    ) -> Result<Option<Box<dyn AnyEvaluator>>, BuildError>;
}

impl<E, S: Engine + 'static> AnyBuilder for EngineBuilder<E, S> {
    fn name(&self) -> &str {
        Self::name(self)
    }

    fn take_evaluation(&mut self) -> Result<Option<Evaluation>, BuildError> {
        Self::take_evaluation(self)
    }

    fn server(self: Box<Self>, evaluation: Evaluation) -> Result<Box<dyn AnyServer>, BuildError> {
        Ok(Box::new(self.build_with(evaluation)?))
    }

    fn evaluator(
        self: Box<Self>,
        evaluation: Evaluation,
    ) -> Result<Option<Box<dyn AnyEvaluator>>, BuildError> {
        self.build_evaluator(evaluation)
    }
}

pub(crate) trait AnyServer {
    fn with_values(self: Box<Self>, values: &TunableValues)
    -> Result<Box<dyn AnyServer>, TunableValuesError>;

    /// Speaks UCI on the standard streams.
    fn serve(self: Box<Self>, lists_all_options: bool) -> Result<()>;

    fn run_commands(&mut self, commands: &[String]) -> Result<()>;

    fn engine(self: Box<Self>, resources: Resources) -> Result<Box<dyn Engine>>;
}

impl<S: Engine + 'static> AnyServer for Server<S> {
    fn with_values(
        self: Box<Self>,
        values: &TunableValues,
    ) -> Result<Box<dyn AnyServer>, TunableValuesError> {
        Ok(Box::new(self.tunable_values(values)?))
    }

    fn serve(self: Box<Self>, lists_all_options: bool) -> Result<()> {
        let mut server = if lists_all_options { self.list_hidden_options() } else { *self };
        conclude(server.run(io::stdin(), io::stdout()))
    }

    fn run_commands(&mut self, commands: &[String]) -> Result<()> {
        conclude(self.run_arguments(commands, io::stdout()))
    }

    fn engine(self: Box<Self>, resources: Resources) -> Result<Box<dyn Engine>> {
        Ok(Box::new(resources.give(self.into_engine())?))
    }
}

/// Unwraps an output error to its `io::Error`, so that `console::exit` can recognise a closed pipe.
fn conclude(result: Result<io::Stdout, RunError>) -> Result<()> {
    match result {
        Ok(_) => Ok(()),
        Err(RunError::Output(error)) => Err(error.into()),
        Err(error) => Err(error.into()),
    }
}

/// What one search may use.
#[derive(Clone, Copy)]
pub(crate) struct Resources {
    pub(crate) threads: usize,
    pub(crate) hash_mebibytes: usize,
}

impl Resources {
    pub(crate) const USUAL: Self = Self { threads: 1, hash_mebibytes: 16 };

    /// Sets the options `Threads` and `Hash`. An engine that lacks one may be asked only for the usual value.
    pub(crate) fn give<S: Engine>(self, mut engine: S) -> Result<S> {
        let mut options = engine.options();
        let wanted = [
            ("Threads", self.threads, Self::USUAL.threads),
            ("Hash", self.hash_mebibytes, Self::USUAL.hash_mebibytes),
        ];
        for (name, value, usual) in wanted {
            let flag = format!("--{}", name.to_lowercase());
            match options.iter_mut().find(|option| option.name().eq_ignore_ascii_case(name)) {
                Some(option) => drop(option.set(&mut engine, &value.to_string()).at(&flag)?),
                None => ensure!(value == usual, "{flag}: this engine has no option {name}"),
            }
        }
        Ok(engine)
    }
}

/// Makes a copy of the engine, for one thread of a job.
pub(crate) fn duplicate(engine: &dyn Engine) -> Result<tabia_uci::BoxedEngine> {
    engine
        .duplicate()
        .ok_or_else(|| anyhow!("this command needs a search that implements `Engine::duplicate`"))
}
