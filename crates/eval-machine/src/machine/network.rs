//! A network in place of the standard terms.

use std::any::Any;
use std::sync::{Arc, Mutex, PoisonError};

use tabia_board::{Board, Color, PerSide};
use tabia_eval::{Evaluator, Stamp};

use crate::standard::{MAX_EVAL_SCORE, MAX_POSN_SCORE, recognizers};
use crate::{AnalyzeKing, AnalyzePawns, AnalyzePosn, AnalyzeRace, MaterialBalance};
use crate::{DrawScaling, EvalMachine, Part, PawnFacts, PieceSquareTable, Reads, Tapered};

impl EvalMachine {
    /// A machine that takes its score from a network, or from any other evaluator, in place of the standard terms.
    ///
    /// Its plug-ins score zero, its piece-square table is all zeros, and it has no draw scaling. Any plug-in or table
    /// that you install is added to the network's score. It has the standard recognisers, which override the network in
    /// the endings that they know. The bounds do not limit the network's score, and tuning does not change the network.
    ///
    /// ```
    /// use tabia_board::Board;
    /// use tabia_eval::{Score, from_fn};
    /// use tabia_eval_machine::{EvalMachine, MachineEvaluator};
    ///
    /// // With `tabia-nnue`, this would be a `NetworkEvaluator`.
    /// let network = from_fn(|board: &Board| Score::new(board.count_moves() as i32));
    /// let explanation = MachineEvaluator::new(EvalMachine::with_network(network)).explain(&Board::start());
    /// assert!(explanation.terms.iter().any(|term| term.name == "network" && term.net() == 20));
    /// ```
    pub fn with_network(network: impl Evaluator + Clone + Send + Sync + 'static) -> Self {
        let no_terms = Arc::new(NoTerms);
        Self {
            material_balance: no_terms.clone(),
            analyze_pawns: no_terms.clone(),
            analyze_king: no_terms.clone(),
            analyze_race: no_terms.clone(),
            analyze_posn: no_terms,
            extra_posn: Vec::new(),
            piece_on_square_table: Arc::default(),
            max_eval_score: PerSide([MAX_EVAL_SCORE; 2]),
            max_posn_score: PerSide([MAX_POSN_SCORE; 2]),
            draw_scaling: DrawScaling::default(),
            recognizers: recognizers(),
            reasons: vec!["A network stands in for the standard terms.".into()],
            network: Some(Arc::new(Network { original: Box::new(network), spare: Mutex::default() })),
            standard: Arc::new(()),
            fitted: None,
            family: None,
        }
    }

    /// Whether anything but a network and the recognisers affects the score.
    pub(crate) fn has_terms(&self) -> bool {
        self.network.is_none()
            || self.plugins().any(|plugin| plugin.stamp() != NoTerms.stamp())
            || *self.piece_on_square_table != PieceSquareTable::default()
            || self.draw_scaling != DrawScaling::default()
    }
}

/// A machine's network. A machine is shared and immutable, but a network updates its accumulators, so each thread runs
/// a copy.
pub(crate) struct Network {
    original: Box<dyn AnyEvaluator>,
    /// A pool of copies for traces to reuse. A tuner traces on many threads at once.
    spare: Mutex<Vec<Box<dyn AnyEvaluator>>>,
}

impl Network {
    pub(crate) fn copy(&self) -> Box<dyn AnyEvaluator> {
        self.original.copy()
    }

    /// The centipawns for the side to move.
    pub(crate) fn score(&self, board: &Board) -> i32 {
        let spare = || self.spare.lock().unwrap_or_else(PoisonError::into_inner);
        let kept = spare().pop();
        let mut copy = kept.unwrap_or_else(|| self.copy());
        copy.prepare(board);
        let score = copy.evaluate(board);
        spare().push(copy);
        score.centipawns()
    }
}

/// A network has no stamp as a part, because two evaluators of different types may return the same stamp.
impl Part for Network {
    fn name(&self) -> &str {
        "network"
    }
}

/// An evaluator that can be cloned without its type being known.
pub(crate) trait AnyEvaluator: Evaluator + Any + Send + Sync {
    fn copy(&self) -> Box<dyn AnyEvaluator>;

    /// Calls `clone_from` if `source` has the same type, and returns whether it has.
    fn copy_from(&mut self, source: &dyn Any) -> bool;
}

impl<E: Evaluator + Clone + Send + Sync + 'static> AnyEvaluator for E {
    fn copy(&self) -> Box<dyn AnyEvaluator> {
        Box::new(self.clone())
    }

    fn copy_from(&mut self, source: &dyn Any) -> bool {
        source.downcast_ref().map(|source| self.clone_from(source)).is_some()
    }
}

/// The plug-in that scores nothing.
struct NoTerms;

impl Part for NoTerms {
    fn stamp(&self) -> Option<Stamp> {
        Some(Stamp::default().with_name(std::any::type_name::<Self>()))
    }
}

impl MaterialBalance for NoTerms {
    fn material_balance(&self, _: Color, _: &Board) -> Tapered {
        Tapered::ZERO
    }

    fn reads(&self) -> Reads {
        Reads::MATERIAL
    }
}

impl AnalyzePawns for NoTerms {
    fn analyze_pawns(&self, board: &Board) -> (PerSide<Tapered>, PawnFacts) {
        (PerSide::default(), PawnFacts::new(board))
    }

    fn reads(&self) -> Reads {
        Reads::PAWNS
    }
}

impl AnalyzeKing for NoTerms {
    fn analyze_king(&self, _: Color, _: &Board, _: &PawnFacts) -> Tapered {
        Tapered::ZERO
    }

    fn reads(&self) -> Reads {
        Reads::PAWNS
    }
}

impl AnalyzeRace for NoTerms {
    fn analyze_race(&self, _: Color, _: &Board, _: &PawnFacts) -> Tapered {
        Tapered::ZERO
    }
}

impl AnalyzePosn for NoTerms {
    fn analyze_posn(&self, _: Color, _: &Board, _: &PawnFacts) -> Tapered {
        Tapered::ZERO
    }
}
