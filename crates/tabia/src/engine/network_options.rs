//! The UCI options that choose and describe a network.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};

use tabia_nnue::{Layout, Network};
use tabia_uci::{EngineOption, Refusal};

use super::options::Current;
use super::{Evaluation, StockEvaluator};

const KINDS: [&str; 2] = ["machine", "nnue"];

/// The last file and layout that were asked for. Each is kept even if it does not fit the other, as a client can
/// change only one at a time.
#[derive(Default)]
struct Request {
    file: Option<PathBuf>,
    layout: Option<Layout>,
}

#[derive(Clone)]
struct Loader {
    current: Current,
    request: Arc<Mutex<Request>>,
    /// For when no file is named.
    first: Option<Network>,
}

impl Loader {
    fn load(
        &self,
        evaluator: &mut StockEvaluator,
        change: impl FnOnce(&mut Request),
    ) -> Result<Option<String>, Refusal> {
        let mut request = self.request.lock().unwrap_or_else(PoisonError::into_inner);
        change(&mut request);
        let opened = request.file.as_ref().map(|path| Network::open(path, request.layout.as_ref()));
        let network = opened.transpose()?.map(|(network, _)| network);
        let remark = network.as_ref().map(|network| {
            let loaded = format!("loaded a network of width {}, for when Evaluator is nnue", network.width());
            network.warning().map(|doubt| format!("warning: {doubt}; {loaded}")).unwrap_or(loaded)
        });
        self.current.amend(evaluator, |evaluation| evaluation.network = network.or(self.first.clone()))?;
        Ok(remark)
    }
}

impl Evaluation {
    /// Clients set options in this order, so the layout comes before the file that needs it.
    pub(super) fn network_options(&self, current: &Current) -> [EngineOption<StockEvaluator>; 4] {
        let for_file =
            Loader { current: current.clone(), request: Arc::default(), first: self.network.clone() };
        let (for_kind, for_layout, for_scale) = (current.clone(), for_file.clone(), current.clone());
        [
            EngineOption::combo(
                "Evaluator",
                KINDS[usize::from(self.uses_network)],
                &KINDS,
                move |evaluator, kind| {
                    for_kind.amend(evaluator, |evaluation| evaluation.uses_network = kind == KINDS[1])
                },
            ),
            // To a client a path is any text, and its setter can give a remark.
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
        ]
    }
}
