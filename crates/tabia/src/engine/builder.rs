//! Putting an evaluation, a search and the protocol together.

use std::fmt;
use std::io::{self, Write};
use std::process::ExitCode;

use tabia_eval::Evaluator;
use tabia_eval_machine::Oracle;
use tabia_search::{Policy, Searcher, TunableValues};
use tabia_uci::{Engine, EngineOption, Server};

use super::{BuildError, Evaluation, StockEvaluator};

/// Something, with the UCI options that change it.
type WithOptions<T> = (T, Vec<EngineOption<T>>);
type MakeEvaluator<E> = Box<dyn FnOnce(Evaluation) -> Result<WithOptions<E>, BuildError>>;
type MakeEngine<E, S> = Box<dyn FnOnce(WithOptions<E>) -> WithOptions<S>>;

/// Builds a UCI engine that evaluates with an `E` and searches with an `S`. It starts as Tabia's own; change the
/// evaluation first, if at all, and then the search.
///
/// | Your idea is | Call | It keeps these options |
/// |---|---|---|
/// | A plug-in | [`plug_in`](Self::plug_in) | all |
/// | An oracle | [`oracle`](Self::oracle) | all but `Oracle` |
/// | A network | `evalfile`, or [`evaluation`](Self::evaluation) to scale it too | all |
/// | An evaluator | [`evaluator`](Self::evaluator) | all but `Evaluator`, `EvalFile`, `WeightsFile` and `Oracle` |
/// | A change to the search | [`policy`](Self::policy) | all |
/// | A search, with an evaluator from here | [`search`](Self::search) | all but the searcher's: `Threads`, `Hash`, `Clear Hash`, `SyzygyProbeDepth` |
/// | A whole engine | [`engine`](Self::engine) | all but the searcher's and the evaluator's |
///
/// The `Syzygy` options need the feature `syzygy`, and those of a network the feature `nnue`. Whatever
/// [tunables](tabia_eval::tunables) your parts declare are lines of `spsa`, and hidden options that `uci all` lists.
pub struct EngineBuilder<E = StockEvaluator, S = Searcher<E>> {
    basics: Basics,
    evaluator: MakeEvaluator<E>,
    engine: MakeEngine<E, S>,
}

/// What does not depend on the types.
struct Basics {
    name: String,
    author: String,
    evaluation: Evaluation,
    values: TunableValues,
}

impl EngineBuilder {
    /// Tabia's engine, under this name and author.
    pub fn new(name: &str, author: &str) -> Self {
        let (name, author) = (name.to_owned(), author.to_owned());
        Self {
            basics: Basics { name, author, evaluation: Evaluation::new(), values: TunableValues::default() },
            evaluator: Box::new(|evaluation| Ok((evaluation.build()?, evaluation.options()))),
            engine: Box::new(|evaluator| searcher(evaluator, |searcher| searcher)),
        }
    }

    /// As [`Evaluation::plug_in`].
    #[must_use]
    pub fn plug_in<O: Oracle>(self, amend: impl Fn(Box<dyn Oracle>) -> O + Send + Sync + 'static) -> Self {
        self.amend(|evaluation| evaluation.plug_in(amend))
    }

    /// As [`Evaluation::oracle`].
    #[must_use]
    pub fn oracle(self, oracle: impl Oracle + Clone) -> Self {
        self.amend(|evaluation| evaluation.oracle(oracle))
    }

    /// As [`Evaluation::evalfile`]. Embed your network by `.evalfile(Some(include_bytes!("net.bin")))`, or the one that
    /// OpenBench names by `.evalfile(tabia::evalfile!())`. To scale it too, write
    /// `.evaluation(Evaluation::new().evalfile(…).eval_scale(120))`.
    #[cfg(feature = "nnue")]
    #[must_use]
    pub fn evalfile(self, bytes: Option<&'static [u8]>) -> Self {
        self.amend(|evaluation| evaluation.evalfile(bytes))
    }

    /// Starts with this evaluation, which can also have weights or a network of yours. It replaces the plug-ins
    /// and the oracle so far.
    #[must_use]
    pub fn evaluation(self, evaluation: Evaluation) -> Self {
        self.amend(|_| evaluation)
    }

    /// Evaluates with this, and not with the machine or a network.
    pub fn evaluator<E: Evaluator + 'static>(self, evaluator: E) -> EngineBuilder<E> {
        EngineBuilder {
            basics: self.basics,
            evaluator: Box::new(|_| Ok((evaluator, Vec::new()))),
            engine: Box::new(|evaluator| searcher(evaluator, |searcher| searcher)),
        }
    }

    /// Serves this engine, which needs none of our evaluators. It may be a [`BoxedEngine`](tabia_uci::BoxedEngine).
    pub fn engine<S: Engine + 'static>(self, engine: S) -> EngineBuilder<(), S> {
        let evaluator = Box::new(|_| Ok(((), Vec::new())));
        EngineBuilder { basics: self.basics, evaluator, engine: Box::new(|_| (engine, Vec::new())) }
    }

    fn amend(mut self, change: impl FnOnce(Evaluation) -> Evaluation) -> Self {
        self.basics.evaluation = change(self.basics.evaluation);
        self
    }
}

impl<E: Evaluator + 'static> EngineBuilder<E> {
    /// Amends the stock search's decisions by this policy.
    pub fn policy<P: Policy + Clone + Send + 'static>(self, policy: P) -> EngineBuilder<E, Searcher<E, P>> {
        let engine = Box::new(|evaluator| searcher(evaluator, |searcher| searcher.with_policy(policy)));
        EngineBuilder { basics: self.basics, evaluator: self.evaluator, engine }
    }

    /// Searches with the engine that `make` builds around the evaluator. `evaluator` finds that in the engine
    /// again, so that its options and tunables can change it between searches.
    pub fn search<S: Engine + 'static>(
        self,
        make: impl FnOnce(E) -> S + 'static,
        evaluator: fn(&mut S) -> &mut E,
    ) -> EngineBuilder<E, S> {
        let engine = Box::new(move |(mut own, mut options): WithOptions<E>| {
            options.extend(tunable_options(&mut own));
            (make(own), options.into_iter().map(|option| option.within(evaluator)).collect())
        });
        EngineBuilder { basics: self.basics, evaluator: self.evaluator, engine }
    }
}

impl<E, S: Engine + 'static> EngineBuilder<E, S> {
    /// Starts with these values for the tunables, as `tabia tune-search` writes them.
    #[must_use]
    pub fn tunable_values(mut self, values: TunableValues) -> Self {
        self.basics.values = values;
        self
    }

    /// The server, to which more options can be added.
    ///
    /// # Errors
    /// If the weights, the network or the tunables' values do not fit.
    pub fn build(self) -> Result<Server<S>, BuildError> {
        let Basics { name, author, evaluation, values } = self.basics;
        let (engine, options) = (self.engine)((self.evaluator)(evaluation)?);
        let server = Server::new(&name, &author, engine).wdl_model(tabia_eval_machine::win_draw_loss);
        #[cfg(feature = "syzygy")]
        let server = super::syzygy::add_options(server);
        Ok(options.into_iter().fold(server, Server::option).tunable_values(&values)?)
    }

    /// Is the whole of an engine's `main`: builds it, and [runs](Server::run_process) it on the process's
    /// arguments or standard streams. An error is written to standard error, as nobody else is left to.
    #[must_use = "return it from `main`"]
    pub fn run(self) -> ExitCode {
        let serve = |mut server: Server<S>| server.run_process().map_err(|error| error.to_string());
        self.build().map_err(|error| error.to_string()).and_then(serve).map_or_else(
            |error| {
                let _ = writeln!(io::stderr(), "error: {error}");
                ExitCode::FAILURE
            },
            |()| ExitCode::SUCCESS,
        )
    }
}

fn searcher<E: Evaluator + 'static, P: Policy + 'static>(
    (evaluator, options): WithOptions<E>,
    add_policy: impl FnOnce(Searcher<E>) -> Searcher<E, P>,
) -> WithOptions<Searcher<E, P>> {
    let options = options.into_iter().map(|option| option.within(Searcher::evaluator_mut));
    #[cfg(feature = "syzygy")]
    let options = std::iter::once(super::syzygy::probe_depth_option()).chain(options);
    (add_policy(Searcher::new(evaluator)), options.collect())
}

/// A searcher lists its evaluator's tunables itself; another search does not know of them.
fn tunable_options<E: Evaluator>(evaluator: &mut E) -> Vec<EngineOption<E>> {
    let option = |lent: tabia_eval::TunableMut<'_>| {
        let name = lent.name;
        EngineOption::tunable(name, *lent.value, lent.range, move |evaluator: &mut E, value| {
            evaluator
                .tunables()
                .into_iter()
                .filter(|lent| lent.name == name)
                .for_each(|lent| *lent.value = value);
            Ok(())
        })
    };
    evaluator.tunables().into_iter().map(option).collect()
}

impl<E, S> fmt::Debug for EngineBuilder<E, S> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("EngineBuilder").field("name", &self.basics.name).finish_non_exhaustive()
    }
}
