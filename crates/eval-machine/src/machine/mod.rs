//! The machine: the whole programmable state of the evaluation.

mod bounds;
mod family;
mod network;
mod tracing;

use std::any::Any;
use std::borrow::Cow;
use std::sync::Arc;
use std::{fmt, iter};

use tabia_board::{Board, Color, MaterialKey, PerSide};
use tabia_eval::{Score, Stamp};

use crate::{AnalyzeKing, AnalyzePawns, AnalyzePosn, AnalyzeRace, MaterialBalance};
use crate::{DrawScaling, Part, PieceSquareTable, Recognizer};
pub use bounds::Bounds;
use bounds::Fitted;
use family::Family;
pub(crate) use network::AnyEvaluator;
use network::Network;

/// The whole programmable state of the evaluation. An [`Oracle`](crate::Oracle) makes a machine for each search,
/// usually by changing some fields of another. After that the machine is shared between threads and never changes.
///
/// With each plug-in's score taken as the mover's less the opponent's, and tapered, a position is worth
///
/// ```text
/// posn  = analyze_posn + extra_posn                                     within max_posn_score
/// rest  = piece squares + analyze_pawns + analyze_king + analyze_race + posn   within max_eval_score
/// score = (material_balance + any network + rest) x the leader's draw scaling
/// ```
///
/// unless a recogniser gives the score. The sums are clamped to the [bounds](Self::bounds), which is what makes the
/// bounds true: raise them if a plug-in of yours gives larger scores.
#[derive(Clone)]
#[non_exhaustive]
pub struct EvalMachine {
    /// The plug-in for material.
    pub material_balance: Arc<dyn MaterialBalance>,
    /// The plug-in for the pawn structure.
    pub analyze_pawns: Arc<dyn AnalyzePawns>,
    /// The plug-in for the king's standing among the pawns.
    pub analyze_king: Arc<dyn AnalyzeKing>,
    /// The plug-in for pawn races.
    pub analyze_race: Arc<dyn AnalyzeRace>,
    /// The plug-in for everything else positional.
    pub analyze_posn: Arc<dyn AnalyzePosn>,
    /// More positional plug-ins, whose scores are added to `analyze_posn`'s.
    pub extra_posn: Vec<Arc<dyn AnalyzePosn>>,
    /// What each piece is worth on each square.
    pub piece_on_square_table: Arc<PieceSquareTable>,
    /// The upper bound, in centipawns, on each side's lead from everything except material.
    pub max_eval_score: PerSide<i32>,
    /// The upper bound, in centipawns, on each side's lead from the positional plug-ins alone.
    pub max_posn_score: PerSide<i32>,
    /// How much of a lead counts in drawish endings.
    pub draw_scaling: DrawScaling,
    /// The recognisers of known endings. The first that returns a score decides.
    pub recognizers: Vec<Arc<dyn Recognizer>>,
    /// What the oracle chose and why, for people to read.
    pub reasons: Vec<Cow<'static, str>>,
    pub(crate) network: Option<Arc<Network>>,
    /// The standard plug-ins that the oracle chose for the root. A wrapped standard plug-in inherits its weights from
    /// them.
    pub(crate) standard: Arc<dyn Any + Send + Sync>,
    pub(crate) fitted: Option<Arc<Fitted>>,
    pub(crate) family: Option<Arc<Family>>,
}

impl EvalMachine {
    /// The first recogniser that gives `board` a score, if any does, and that score from White's view.
    pub fn recognize(&self, board: &Board) -> Option<(&dyn Recognizer, Score)> {
        self.recognizers.iter().find_map(|recognizer| {
            let mut covered =
                Color::ALL.into_iter().filter(|&strong| recognizer.covers(strong, board.material_key()));
            let score = covered
                .find_map(|strong| Some(recognizer.recognize(strong, board)?.centipawns() * strong.sign()))?;
            Some((&**recognizer, Score::new(score)))
        })
    }

    /// Whether any recogniser covers this material.
    pub(crate) fn covers(&self, material: MaterialKey) -> bool {
        let covers = |strong| self.recognizers.iter().any(|recognizer| recognizer.covers(strong, material));
        Color::ALL.into_iter().any(covers)
    }

    #[inline(always)]
    pub(crate) fn posn_plugins(&self) -> impl Iterator<Item = &Arc<dyn AnalyzePosn>> {
        iter::once(&self.analyze_posn).chain(&self.extra_posn)
    }

    /// Two stamps that combine, in order, those of the parts that have one: the first for the parts whose results are
    /// cached, and the second for the whole machine.
    pub(crate) fn partial_stamps(&self) -> (Stamp, Stamp) {
        // A missing stamp must not count as zero: that is the empty stamp, which a part with no settings may well
        // return.
        let bits = |part: &dyn Part| part.stamp().map_or(u64::MAX, Stamp::bits);
        let cached = self.cached_parts().map(bits).fold(Stamp::default(), Stamp::with_number);
        let numbers = self.bounds().values().map(|bound| bound as u64).chain([self.extra_posn.len() as u64]);
        (cached, self.uncached_parts().map(bits).chain(numbers).fold(cached, Stamp::with_number))
    }

    /// Whether each part that has no stamp is the very same instance in `other`. Both machines are alive, so no address
    /// can have been freed and reused.
    pub(crate) fn shares_unstamped_parts_with(&self, other: &Self) -> bool {
        let mut others = other.shared_parts();
        self.shared_parts().all(|part| {
            others.next().is_some_and(|other| std::ptr::addr_eq(part, other)) || part.stamp().is_some()
        })
    }

    pub(crate) fn plugins(&self) -> impl Iterator<Item = &dyn Part> {
        let fixed: [&dyn Part; 4] =
            [&*self.material_balance, &*self.analyze_pawns, &*self.analyze_king, &*self.analyze_race];
        fixed.into_iter().chain(self.posn_plugins().map(|plugin| &**plugin as &dyn Part))
    }

    /// The parts that are trait objects.
    pub(crate) fn shared_parts(&self) -> impl Iterator<Item = &dyn Part> {
        self.plugins().chain(self.recognizer_parts()).chain(self.network_part())
    }

    fn network_part(&self) -> Option<&dyn Part> {
        self.network.as_deref().map(|network| network as &dyn Part)
    }

    fn recognizer_parts(&self) -> impl Iterator<Item = &dyn Part> {
        self.recognizers.iter().map(|recognizer| &**recognizer as &dyn Part)
    }

    fn cached_parts(&self) -> impl Iterator<Item = &dyn Part> {
        self.plugins()
            .take(CACHED_PLUGINS)
            .chain([&self.draw_scaling as &dyn Part])
            .chain(self.recognizer_parts())
    }

    fn uncached_parts(&self) -> impl Iterator<Item = &dyn Part> {
        self.plugins()
            .skip(CACHED_PLUGINS)
            .chain([&*self.piece_on_square_table as &dyn Part])
            .chain(self.network_part())
    }
}

/// How many plug-ins have their results cached: the first three, for material, pawns and the king.
const CACHED_PLUGINS: usize = 3;

impl Part for EvalMachine {}

impl fmt::Debug for EvalMachine {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("EvalMachine")
            .field("parts", &self.shared_parts().map(Part::name).collect::<Vec<_>>())
            .field("bounds", &self.bounds())
            .field("reasons", &self.reasons)
            .finish_non_exhaustive()
    }
}
