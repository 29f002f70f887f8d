//! The UCI options that choose and describe a network.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};

use tabia_nnue::{Inputs, Layout, Network, NetworkFile};
use tabia_uci::{EngineOption, Refusal};

use super::options::Current;
use super::{Evaluation, StockEvaluator};

const KINDS: [&str; 2] = ["machine", "nnue"];

/// What the options were last set to. Each is kept even if it does not fit the others, as a client can change only one
/// at a time.
#[derive(Default)]
struct Request {
    /// Whether `Evaluator` is `nnue`, if it was set.
    wants_network: Option<bool>,
    file: Option<PathBuf>,
    layout: Option<Layout>,
}

#[derive(Clone)]
struct Loader {
    current: Current,
    request: Arc<Mutex<Request>>,
    /// The initial network and the initial `wants_network`, which apply when no file is named.
    first: (Option<Network>, bool),
    inputs: Option<Arc<dyn Inputs>>,
}

impl Loader {
    fn choose(&self, evaluator: &mut StockEvaluator, wants_network: bool) -> Result<(), Refusal> {
        self.request.lock().unwrap_or_else(PoisonError::into_inner).wants_network = Some(wants_network);
        self.current.amend(evaluator, |evaluation| evaluation.wants_network = wants_network)
    }

    fn load(
        &self,
        evaluator: &mut StockEvaluator,
        change: impl FnOnce(&mut Request),
    ) -> Result<Option<String>, Refusal> {
        let mut request = self.request.lock().unwrap_or_else(PoisonError::into_inner);
        change(&mut request);
        let inputs = self.inputs.clone();
        let file = request.file.as_ref().map(|path| NetworkFile::open(path, request.layout.as_ref(), inputs));
        let network = file.transpose()?.map(|file| file.network().clone());
        let wants_network = request.wants_network.unwrap_or(network.is_some() || self.first.1);
        let remark = network.as_ref().map(|network| {
            let usage =
                if wants_network { "evaluating with it" } else { "not used while Evaluator is machine" };
            let percent = network.suggested_eval_scale().filter(|percent| !(67..=150).contains(percent));
            let advice = percent
                .map(|percent| format!("; an EvalScale of {percent} would show its scores at the usual size"))
                .unwrap_or_default();
            let loaded = format!("loaded a network of width {}; {usage}{advice}", network.width());
            network.warning().map(|doubt| format!("warning: {doubt}; {loaded}")).unwrap_or(loaded)
        });
        self.current.amend(evaluator, |evaluation| {
            (evaluation.network, evaluation.wants_network) =
                (network.or(self.first.0.clone()), wants_network);
        })?;
        Ok(remark)
    }
}

impl Evaluation {
    /// The author's inputs that a network's header may name.
    pub(crate) fn own_inputs(&self) -> Option<Arc<dyn Inputs>> {
        self.inputs.clone().or_else(|| self.network.as_ref()?.layout().other_inputs())
    }

    /// Clients set options in this order, so the layout comes before the file that needs it.
    pub(super) fn network_options(&self, current: &Current) -> Vec<EngineOption<StockEvaluator>> {
        let first = (self.network.clone(), self.wants_network);
        let for_file =
            Loader { current: current.clone(), request: Arc::default(), first, inputs: self.own_inputs() };
        let (for_kind, for_layout, for_scale) = (for_file.clone(), for_file.clone(), current.clone());
        // Where terms are on top of a network there is nothing to choose, and `nnue` would drop them unnoticed.
        let kind = (!self.has_network_in_machine).then(|| {
            EngineOption::combo(
                "Evaluator",
                KINDS[usize::from(self.wants_network)],
                &KINDS,
                move |evaluator, kind| for_kind.choose(evaluator, kind == KINDS[1]),
            )
        });
        let others = [
            // `EvalLayout` is a path option because a client sees that as a plain string, and its setter can return a
            // remark.
            EngineOption::path("EvalLayout", move |evaluator, text| {
                let layout = text.map(|text| text.to_string_lossy().parse()).transpose()?;
                for_layout.load(evaluator, |request| request.layout = layout)
            }),
            EngineOption::path("EvalFile", move |evaluator, path| {
                for_file.load(evaluator, |request| request.file = path.map(PathBuf::from))
            }),
            EngineOption::spin("EvalScale", self.eval_scale.into(), 1..=1000, move |evaluator, percent| {
                for_scale.amend(evaluator, |evaluation| evaluation.eval_scale = percent as u16)
            }),
        ];
        kind.into_iter().chain(others).collect()
    }
}
