//! The settings from which the stock evaluator is built.

use std::fmt;
use std::sync::Arc;
#[cfg(feature = "nnue")]
use std::sync::OnceLock;

use tabia_eval_machine::{
    Applied, MachineEvaluator, Name, Oracle, Part, StandardOracle, Weight, Weights, WeightsError,
};
#[cfg(feature = "nnue")]
use tabia_nnue::{Inputs, Network, NetworkEvaluator, NetworkFile};

use super::{BuildError, StockEvaluator};

/// Makes the oracle to use from the base one.
type MakeOracle = dyn Fn(Box<dyn Oracle>) -> Box<dyn Oracle> + Send + Sync;

/// The settings of the stock evaluator: whether it is the evaluation machine or a network, and what each is built from.
/// They give the initial values of the UCI options `Evaluator`, `EvalFile`, `EvalScale`, `WeightsFile` and `Oracle`.
///
/// ```
/// use tabia::engine::Evaluation;
/// use tabia::{Board, Evaluator, Score};
///
/// let mut blank = Evaluation::new().zero_defaults(true).build()?;
/// assert_eq!(blank.evaluate(&Board::start()), Score::DRAW);
/// # Ok::<(), tabia::engine::BuildError>(())
/// ```
#[derive(Clone)]
pub struct Evaluation {
    make_oracle: Arc<MakeOracle>,
    /// Whether the oracle is made from the standard one, and so can be frozen.
    pub(super) is_standard: bool,
    pub(super) is_frozen: bool,
    zero_defaults: bool,
    pub(super) weights: Weights,
    #[cfg(feature = "nnue")]
    pub(super) wants_network: bool,
    /// Whether the machine has the network in place of the standard terms.
    #[cfg(feature = "nnue")]
    pub(crate) has_network_in_machine: bool,
    /// The network that was given, or `None` to use the built-in one.
    #[cfg(feature = "nnue")]
    pub(super) network: Option<Network>,
    #[cfg(feature = "nnue")]
    pub(super) eval_scale: u16,
    #[cfg(feature = "nnue")]
    pub(super) inputs: Option<Arc<dyn Inputs>>,
    #[cfg(feature = "nnue")]
    evalfile: Option<&'static [u8]>,
    /// Caches the built-in network, so that changing an option does not parse it again.
    #[cfg(feature = "nnue")]
    built_in: Arc<OnceLock<Network>>,
}

impl Evaluation {
    /// The machine, with the standard oracle and weights.
    pub fn new() -> Self {
        Self {
            make_oracle: Arc::new(|standard| standard),
            is_standard: true,
            is_frozen: false,
            zero_defaults: false,
            weights: Weights::default(),
            #[cfg(feature = "nnue")]
            wants_network: false,
            #[cfg(feature = "nnue")]
            has_network_in_machine: false,
            #[cfg(feature = "nnue")]
            network: None,
            #[cfg(feature = "nnue")]
            eval_scale: 100,
            #[cfg(feature = "nnue")]
            inputs: None,
            #[cfg(feature = "nnue")]
            evalfile: None,
            #[cfg(feature = "nnue")]
            built_in: Arc::default(),
        }
    }

    /// Puts plug-ins into the oracle's machines, as in `|oracle| oracle.with_king(Mine)`. Each call adds to the earlier
    /// ones.
    #[must_use]
    pub fn plug_in<O: Oracle>(self, amend: impl Fn(Box<dyn Oracle>) -> O + Send + Sync + 'static) -> Self {
        let so_far = self.make_oracle;
        Self { make_oracle: Arc::new(move |standard| Box::new(amend(so_far(standard)))), ..self }
    }

    /// Uses this oracle to program the machine. It replaces the standard oracle and any plug-ins added so far.
    #[must_use]
    pub fn oracle(self, oracle: impl Oracle + Clone) -> Self {
        Self { make_oracle: Arc::new(move |_| Box::new(oracle.clone())), is_standard: false, ..self }
    }

    /// Sets whether the standard oracle gives the same machine for every root, instead of adapting it to the position.
    #[must_use]
    pub fn frozen(self, is_frozen: bool) -> Self {
        Self { is_frozen, ..self }
    }

    /// Gives the oracle these weights. Any weight that is not among them keeps its default.
    #[must_use]
    pub fn weights(self, weights: Weights) -> Self {
        Self { weights, ..self }
    }

    /// Sets whether every weight defaults to zero, so that only the weights given to `weights` count.
    #[must_use]
    pub fn zero_defaults(self, zero_defaults: bool) -> Self {
        Self { zero_defaults, ..self }
    }

    /// Evaluates with this network.
    #[cfg(feature = "nnue")]
    #[must_use]
    pub fn network(self, network: Network) -> Self {
        Self { network: Some(network), wants_network: true, ..self }
    }

    /// Evaluates with a machine that has this network in place of the standard terms, so that
    /// [plug-ins](Self::plug_in) add to its score. `EvalFile` and `EvalScale` then change the machine's network.
    #[cfg(feature = "nnue")]
    #[must_use]
    pub fn network_in_machine(self, network: Network) -> Self {
        Self { has_network_in_machine: true, is_standard: false, ..self }.network(network)
    }

    /// Sets whether to evaluate with a network: the one that was given, or else the built-in network of the feature
    /// `nnue-embedded`. It has no effect after [`network_in_machine`](Self::network_in_machine), whose machine always
    /// has both the network and the plug-ins.
    #[cfg(feature = "nnue")]
    #[must_use]
    pub fn use_network(self, uses_network: bool) -> Self {
        Self { wants_network: uses_network, ..self }
    }

    /// Whether the evaluator is a bare network. A machine that has the network stays, or its plug-ins would be lost.
    #[cfg(feature = "nnue")]
    pub(crate) fn uses_network(&self) -> bool {
        self.wants_network && !self.has_network_in_machine
    }

    /// Lets `EvalFile` and [`evalfile`](Self::evalfile) take networks whose headers name these inputs of your own.
    #[cfg(feature = "nnue")]
    #[must_use]
    pub fn inputs(self, inputs: impl Inputs) -> Self {
        Self { inputs: Some(Arc::new(inputs)), ..self }
    }

    /// Scales a network's scores by this percentage, from 1 to 1,000. The default is 100. See
    /// [`Network::suggested_eval_scale`].
    #[cfg(feature = "nnue")]
    #[must_use]
    pub fn eval_scale(self, percent: u16) -> Self {
        Self { eval_scale: percent.clamp(1, 1000), ..self }
    }

    /// Makes `bytes` the built-in network and switches to evaluating with a network, unless `bytes` is `None`. The
    /// macro [`evalfile!`](crate::evalfile) gives such bytes. A network given to `network` takes precedence over them.
    #[cfg(feature = "nnue")]
    #[must_use]
    pub fn evalfile(self, bytes: Option<&'static [u8]>) -> Self {
        Self {
            evalfile: bytes,
            built_in: Arc::default(),
            wants_network: self.wants_network || bytes.is_some(),
            ..self
        }
    }

    /// Makes the network of [`evalfile`](Self::evalfile) the machine's, if the machine has one.
    #[cfg(feature = "nnue")]
    pub(super) fn with_evalfile_in_machine(mut self) -> Result<Self, BuildError> {
        if self.has_network_in_machine && self.evalfile.is_some() {
            self.network = Some(self.built_in_network()?);
        }
        Ok(self)
    }

    /// Builds the evaluator. Weights whose names the oracle lacks are left out: [`build_oracle`](Self::build_oracle)
    /// lists them.
    ///
    /// # Errors
    /// If the weights do not fit the oracle, or the network is missing or damaged.
    pub fn build(&self) -> Result<StockEvaluator, BuildError> {
        #[cfg(feature = "nnue")]
        if self.uses_network() {
            let network = self.network.clone().map_or_else(|| self.built_in_network(), Ok)?;
            return Ok(StockEvaluator::Network(NetworkEvaluator::new(network).eval_scale(self.eval_scale)));
        }
        Ok(StockEvaluator::Machine(MachineEvaluator::new(self.build_oracle()?.0)))
    }

    /// Builds the oracle with its weights, for example to tune it. Also returns the names among the weights that the
    /// oracle does not have.
    ///
    /// # Errors
    /// If the weights do not fit the oracle.
    pub fn build_oracle(&self) -> Result<(Box<dyn Oracle>, Applied), WeightsError> {
        let mut oracle = (self.make_oracle)(self.first_oracle());
        if self.zero_defaults {
            oracle.visit_mut(&Name::ROOT, &mut |_, weights| weights.fill(Weight::default()));
        }
        let applied = self.weights.apply(&mut oracle)?;
        Ok((oracle, applied))
    }

    /// The base oracle, which the plug-ins are added to.
    fn first_oracle(&self) -> Box<dyn Oracle> {
        #[cfg(feature = "nnue")]
        if let Some(network) = self.network.clone().filter(|_| self.has_network_in_machine) {
            let network = NetworkEvaluator::new(network).eval_scale(self.eval_scale);
            return Box::new(tabia_eval_machine::EvalMachine::with_network(network));
        }
        Box::new(if self.is_frozen { StandardOracle::frozen() } else { StandardOracle::default() })
    }

    #[cfg(feature = "nnue")]
    fn built_in_network(&self) -> Result<Network, BuildError> {
        let network = self.built_in.get().cloned().map_or_else(|| self.read_built_in_network(), Ok)?;
        Ok(self.built_in.get_or_init(|| network).clone())
    }

    #[cfg(feature = "nnue")]
    fn read_built_in_network(&self) -> Result<Network, BuildError> {
        match self.evalfile {
            Some(bytes) => {
                Ok(NetworkFile::from_bytes(bytes.to_vec(), None, self.inputs.clone())?.network().clone())
            }
            #[cfg(feature = "nnue-embedded")]
            None => Ok(Network::embedded()),
            #[cfg(not(feature = "nnue-embedded"))]
            None => Err(BuildError::NoNetwork),
        }
    }
}

impl Default for Evaluation {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for Evaluation {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Evaluation").field("is_frozen", &self.is_frozen).finish_non_exhaustive()
    }
}
