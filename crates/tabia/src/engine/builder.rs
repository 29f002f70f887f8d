//! Putting an evaluation, a search and the protocol together.

use std::any::Any;
use std::fmt;

use tabia_board::Board;
use tabia_eval::{Evaluator, Score};
use tabia_eval_machine::{MachineEvaluator, Oracle};
use tabia_search::{Policy, Searcher, TunableValues};
use tabia_uci::{Engine, EngineOption, Server};

use super::recipe::Recipe;
use super::{BuildError, Evaluation, StockEvaluator};

/// Something, with the UCI options that change it.
type WithOptions<T> = (T, Vec<EngineOption<T>>);
type MakeEvaluator<E> = Box<dyn FnOnce(Evaluation) -> Result<WithOptions<E>, BuildError>>;
type Evaluate<S> = Box<dyn FnMut(&mut S, &Board) -> Score + Send>;
type MakeEngine<E, S> = Box<dyn FnOnce(WithOptions<E>) -> WithOptions<S>>;

/// Builds a UCI engine that evaluates with an `E` and searches with an `S`. A new builder gives Tabia's own engine, and
/// each call changes one part. The calls may come in any order, except that [`search`](Self::search) must come after
/// [`evaluator`](Self::evaluator), because the search is built for the evaluator's type.
///
/// | Your idea is | Call | It keeps these options |
/// |---|---|---|
/// | A plug-in | [`plug_in`](Self::plug_in) | all |
/// | Tuned weights | [`weights`](Self::weights) | all |
/// | An oracle | [`oracle`](Self::oracle) | all but `Oracle` |
/// | A network | `evalfile`, or [`evaluation`](Self::evaluation) to scale it too | all |
/// | Plug-ins on top of a network | `network_in_machine`, and [`plug_in`](Self::plug_in) | all but `Oracle` and `Evaluator` |
/// | An evaluator | [`evaluator`](Self::evaluator) | all but the evaluator's |
/// | A change to the search | [`policy`](Self::policy) | all |
/// | A search, with an evaluator from here | [`search`](Self::search) | all but the searcher's |
/// | A whole engine | [`engine`](Self::engine) | all but the searcher's and the evaluator's |
///
/// The searcher's options are `Threads`, `Hash`, `Clear Hash` and `SyzygyProbeDepth`. The evaluator's are `Evaluator`,
/// `EvalLayout`, `EvalFile`, `EvalScale`, `WeightsFile` and `Oracle`.
///
/// The `Syzygy` options need the feature `syzygy`, and a network's options need the feature `nnue`. Any
/// [tunables](tabia_eval::tunables) that your parts declare are listed by the `spsa` command, and become hidden options
/// that `uci all` lists.
pub struct EngineBuilder<E = StockEvaluator, S = Searcher<E>> {
    basics: Basics,
    evaluator: MakeEvaluator<E>,
    /// Boxes the evaluator. Returns `None` if the author supplied a whole engine, whose evaluator is not known.
    box_evaluator: fn(E) -> Option<Box<dyn AnyEvaluator>>,
    engine: MakeEngine<E, S>,
    /// Answers the `eval` command for an author's own search, which does not expose its evaluator.
    evaluate: Option<Evaluate<S>>,
}

/// The builder's fields that do not depend on its type parameters.
struct Basics {
    name: String,
    author: String,
    /// `None` if the evaluator is the author's own.
    recipe: Option<Recipe>,
    values: TunableValues,
}

/// An evaluator that can be downcast to its concrete type.
pub(crate) trait AnyEvaluator: Evaluator + Any {}

impl<E: Evaluator + Any> AnyEvaluator for E {}

impl EngineBuilder {
    /// Tabia's engine, under this name and author.
    pub fn new(name: &str, author: &str) -> Self {
        let (name, author) = (name.to_owned(), author.to_owned());
        Self {
            basics: Basics {
                name,
                author,
                recipe: Some(Recipe::default()),
                values: TunableValues::default(),
            },
            evaluator: Box::new(|evaluation| Ok((evaluation.build()?, evaluation.options()))),
            box_evaluator: |evaluator| Some(Box::new(evaluator)),
            engine: Box::new(|evaluator| searcher(evaluator, |searcher| searcher)),
            evaluate: None,
        }
    }

    /// Uses a whole engine of your own, which needs none of Tabia's evaluators. It may be a
    /// [`BoxedEngine`](tabia_uci::BoxedEngine).
    pub fn engine<S: Engine + 'static>(self, engine: S) -> EngineBuilder<(), S> {
        EngineBuilder {
            basics: Basics { recipe: None, ..self.basics },
            evaluator: Box::new(|_| Ok(((), Vec::new()))),
            box_evaluator: |()| None,
            engine: Box::new(|_| (engine, Vec::new())),
            evaluate: None,
        }
    }
}

impl<S> EngineBuilder<StockEvaluator, S> {
    /// Adds plug-ins to the evaluation, as [`Evaluation::plug_in`] does. They go into whichever oracle the engine ends
    /// up with.
    #[must_use]
    pub fn plug_in<O: Oracle>(self, amend: impl Fn(Box<dyn Oracle>) -> O + Send + Sync + 'static) -> Self {
        self.amend(|recipe| recipe.additions.push(Box::new(|evaluation| evaluation.plug_in(amend))))
    }

    /// Uses this oracle to program the evaluation machine, in place of the standard oracle.
    #[must_use]
    pub fn oracle(self, oracle: impl Oracle + Clone) -> Self {
        self.amend(|recipe| recipe.oracle = Some(Box::new(|evaluation| evaluation.oracle(oracle))))
    }

    /// Builds in the weights of a file that `tune` wrote, as in `.weights(include_str!("../tuned.weights"))`. Each call
    /// lays its weights over the earlier ones.
    #[must_use]
    pub fn weights(self, text: &str) -> Self {
        self.amend(|recipe| recipe.weights.push(text.to_owned()))
    }

    /// Embeds a network and evaluates with it, as [`Evaluation::evalfile`] does. Embed your own with
    /// `.evalfile(Some(include_bytes!("net.bin")))`, or the network that OpenBench names with
    /// `.evalfile(tabia::evalfile!())`. To scale its scores too, add `.evaluation(Evaluation::new().eval_scale(120))`.
    #[cfg(feature = "nnue")]
    #[must_use]
    pub fn evalfile(self, bytes: Option<&'static [u8]>) -> Self {
        let Some(bytes) = bytes else { return self };
        self.amend(|recipe| recipe.additions.push(Box::new(|evaluation| evaluation.evalfile(Some(bytes)))))
    }

    /// Makes the plug-ins add to this network's score, as [`Evaluation::network_in_machine`] does. A network that is
    /// given to [`evalfile`](Self::evalfile) takes its place.
    #[cfg(feature = "nnue")]
    #[must_use]
    pub fn network_in_machine(self, network: tabia_nnue::Network) -> Self {
        self.amend(|recipe| {
            recipe.additions.push(Box::new(|evaluation| evaluation.network_in_machine(network)))
        })
    }

    /// Starts with this evaluation, which can also have weights or a network of yours. The builder's other calls add to
    /// it.
    #[must_use]
    pub fn evaluation(self, evaluation: Evaluation) -> Self {
        self.amend(|recipe| recipe.base = evaluation)
    }

    fn amend(mut self, change: impl FnOnce(&mut Recipe)) -> Self {
        change(self.basics.recipe.get_or_insert_default());
        self
    }
}

impl<P: Policy + Clone + 'static> EngineBuilder<StockEvaluator, Searcher<StockEvaluator, P>> {
    /// Uses your own evaluator in place of the machine or a network.
    pub fn evaluator<E: Evaluator + 'static>(self, evaluator: E) -> EngineBuilder<E, Searcher<E, P>> {
        // Only the closure that makes the searcher holds the policy, so make a throwaway searcher to get it back.
        let (unused, _) = (self.engine)((StockEvaluator::Machine(MachineEvaluator::default()), Vec::new()));
        let policy = unused.policy().clone();
        EngineBuilder {
            basics: Basics { recipe: None, ..self.basics },
            evaluator: Box::new(|_| Ok((evaluator, Vec::new()))),
            box_evaluator: |evaluator| Some(Box::new(evaluator)),
            engine: Box::new(|evaluator| searcher(evaluator, |searcher| searcher.with_policy(policy))),
            evaluate: None,
        }
    }
}

impl<E: Evaluator + 'static> EngineBuilder<E> {
    /// Installs a policy, which can change the stock search's decisions.
    pub fn policy<P: Policy + Clone + Send + 'static>(self, policy: P) -> EngineBuilder<E, Searcher<E, P>> {
        let engine = Box::new(|evaluator| searcher(evaluator, |searcher| searcher.with_policy(policy)));
        self.with_search(engine, None)
    }

    /// Uses your own search: the engine that `make` builds around the evaluator. The function `evaluator` must return
    /// the evaluator inside that engine, so that UCI options and tunables can change it between searches.
    pub fn search<S: Engine + 'static>(
        self,
        make: impl FnOnce(E) -> S + 'static,
        evaluator: fn(&mut S) -> &mut E,
    ) -> EngineBuilder<E, S> {
        let engine = Box::new(move |(mut own, mut options): WithOptions<E>| {
            options.extend(tunable_options(&mut own));
            (make(own), options.into_iter().map(|option| option.within(evaluator)).collect())
        });
        let evaluate = move |engine: &mut S, board: &Board| {
            evaluator(engine).prepare(board);
            evaluator(engine).evaluate(board)
        };
        self.with_search(engine, Some(Box::new(evaluate)))
    }

    fn with_search<S>(self, engine: MakeEngine<E, S>, evaluate: Option<Evaluate<S>>) -> EngineBuilder<E, S> {
        let Self { basics, evaluator, box_evaluator, .. } = self;
        EngineBuilder { basics, evaluator, box_evaluator, engine, evaluate }
    }
}

impl<E, S: Engine + 'static> EngineBuilder<E, S> {
    /// Starts with these values for the tunables, as `tabia tune-search` writes them.
    #[must_use]
    pub fn tunable_values(mut self, values: TunableValues) -> Self {
        self.basics.values = values;
        self
    }

    /// Builds the UCI server, to which more options can be added.
    ///
    /// # Errors
    /// If the weights, the network or the tunables' values do not fit.
    pub fn build(mut self) -> Result<Server<S>, BuildError> {
        let evaluation = self.take_evaluation()?.unwrap_or_default();
        self.build_with(evaluation)
    }

    /// Takes the settings of the stock evaluator, or `None` if another evaluator is in use.
    pub(crate) fn take_evaluation(&mut self) -> Result<Option<Evaluation>, BuildError> {
        self.basics.recipe.take().map(Recipe::into_evaluation).transpose()
    }

    pub(crate) fn build_with(self, evaluation: Evaluation) -> Result<Server<S>, BuildError> {
        let Basics { name, author, values, .. } = self.basics;
        let (engine, options) = (self.engine)((self.evaluator)(evaluation)?);
        let server = Server::new(&name, &author, engine).wdl_model(tabia_eval_machine::win_draw_loss);
        let server = self.evaluate.into_iter().fold(server, Server::evaluate_through);
        #[cfg(feature = "syzygy")]
        let server = super::syzygy::add_options(server);
        Ok(options.into_iter().fold(server, Server::option).tunable_values(&values)?)
    }
}

#[cfg(feature = "cli")]
impl<E, S> EngineBuilder<E, S> {
    pub(crate) fn name(&self) -> &str {
        &self.basics.name
    }

    /// The evaluator alone, with the values of its tunables.
    pub(crate) fn build_evaluator(
        self,
        evaluation: Evaluation,
    ) -> Result<Option<Box<dyn AnyEvaluator>>, BuildError> {
        let mut evaluator = (self.box_evaluator)((self.evaluator)(evaluation)?.0);
        for lent in evaluator.iter_mut().flat_map(|evaluator| evaluator.tunables()) {
            *lent.value = self.basics.values.get(lent.name).map_or(*lent.value, |value| value as i32);
        }
        Ok(evaluator)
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

/// Makes UCI options of an evaluator's tunables, for an author's own search. The stock searcher lists them itself.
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
        .description(lent.description)
    };
    evaluator.tunables().into_iter().map(option).collect()
}

impl<E, S> fmt::Debug for EngineBuilder<E, S> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("EngineBuilder").field("name", &self.basics.name).finish_non_exhaustive()
    }
}
