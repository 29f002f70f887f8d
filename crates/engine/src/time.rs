//! Deciding when a search ends.

use std::time::Duration;

use tabia_board::{Board, Move};
use tabia_eval::Score;

use crate::stopwatch::Stopwatch;
use crate::{Limits, MAX_DEPTH, Report, StopHandle, StopReason, TimePlan};

/// Applies [`Limits`] to an iterative search, ours or your own.
///
/// From a clock it derives two time limits: a hard limit, which interrupts an iteration, and a soft limit, after which
/// no iteration begins. The soft limit grows while the best move keeps changing or its score falls. On a clock, a mate
/// score also ends the search once the depth reaches twice the plies to mate, plus six.
///
/// `wasm32-unknown-unknown` has no clock, so there each node counts as a microsecond. With the feature `web`, the
/// browser's clock is used instead.
#[derive(Clone, Debug)]
pub struct TimeManager {
    limits: Limits,
    stopwatch: Stopwatch,
    soft: Option<Duration>,
    hard: Option<Duration>,
    /// How much of the elapsed time was spent pondering.
    pondered: Duration,
    /// The reason to stop once the soft limit has passed or a mate is certain. It does not take effect while pondering.
    satisfied: Option<StopReason>,
    stop_reason: Option<StopReason>,
    max_depth: u32,
    best: Option<Move>,
    stable_iterations: usize,
    recent_score: Option<f64>,
}

/// The number of pieces that is assumed when the board is not known.
const UNKNOWN_STAGE: i32 = 24;

impl TimeManager {
    /// Starts the clock.
    pub fn start(limits: &Limits) -> Self {
        Self::planned(limits, &TimePlan::default(), UNKNOWN_STAGE)
    }

    /// Starts the clock for a search of `board`. With fewer pieces on the board, the time is divided among fewer moves.
    pub fn start_at(board: &Board, limits: &Limits, plan: &TimePlan) -> Self {
        Self::planned(limits, plan, board.occupied().len() as i32)
    }

    fn planned(limits: &Limits, plan: &TimePlan, men: i32) -> Self {
        let shares = limits.clock.map(|clock| plan.shares(clock, men));
        Self {
            limits: limits.clone(),
            stopwatch: Stopwatch::start(),
            soft: shares.map(|(soft, _)| soft),
            hard: shares.map(|(_, hard)| hard).into_iter().chain(limits.time).min(),
            pondered: Duration::ZERO,
            satisfied: None,
            stop_reason: None,
            max_depth: MAX_DEPTH,
            best: None,
            stable_iterations: 0,
            recent_score: None,
        }
    }

    /// The time since the start.
    pub fn elapsed(&self) -> Duration {
        self.stopwatch.elapsed()
    }

    /// Adapts the manager to a search that has no depth, such as a Monte Carlo search. There is then no maximum depth,
    /// unless the limits set one. Reports are assumed to come in small steps, so the search may use the move's whole
    /// share of the clock.
    #[doc(alias("MCTS", "Monte Carlo"))]
    #[must_use]
    pub fn without_depth(mut self) -> Self {
        self.max_depth = u32::MAX;
        self.soft = self.soft.zip(self.hard).map(|(soft, hard)| soft.saturating_add(soft / 4).min(hard));
        self
    }

    /// Whether the search must end at once. This reads the clock, so call it only every few hundred nodes. It can
    /// return true before the first iteration has ended, so have a move ready.
    pub fn must_stop(&mut self, nodes: u64) -> bool {
        self.stop_reason = self.reason_to_stop(nodes);
        self.stop_reason.is_some()
    }

    /// Whether to begin another iteration after the one in `report`. Call it once per iteration.
    ///
    /// ```
    /// use tabia_engine::{Limits, Line, Report, Score, StopReason, TimeManager};
    ///
    /// let mut time = TimeManager::start(&Limits::new().depth(3));
    /// let mut search = |depth| Report::new(depth, vec![Line::new(Score::DRAW, Vec::new())]); // Yours.
    /// let last = (1..).map(&mut search).find(|report| !time.should_deepen(report)).unwrap();
    /// assert_eq!((last.depth, time.stop_reason()), (3, Some(StopReason::Depth)));
    /// ```
    pub fn should_deepen(&mut self, report: &Report) -> bool {
        self.should_deepen_with(report, |soft_limit| soft_limit)
    }

    /// Like [`should_deepen`](Self::should_deepen), with a rule of your own for the soft limit. On a clock, `amend` is
    /// given the time after which no iteration would begin, and returns the one to use. The hard limit still holds.
    pub fn should_deepen_with(&mut self, report: &Report, amend: impl FnOnce(Duration) -> Duration) -> bool {
        // A search that tells `must_stop` its count need not repeat it in the report.
        let nodes = report.nodes.max(self.stopwatch.nodes);
        self.stopwatch.nodes = nodes;
        let urgency = self.urgency(report);
        let mate_is_sure =
            report.score().mate_plies().is_some_and(|plies| report.depth as usize >= 2 * plies + 6);
        self.satisfied = self.soft.and_then(|soft| {
            let soft = Duration::try_from_secs_f64(soft.as_secs_f64() * urgency).unwrap_or(Duration::MAX);
            let is_late = amend(soft) <= self.elapsed();
            if mate_is_sure { Some(StopReason::Mate) } else { is_late.then_some(StopReason::Time) }
        });
        self.stop_reason = self.limit_reached_by(report, nodes).or_else(|| self.reason_to_stop(nodes));
        self.stop_reason.is_none()
    }

    /// Why the manager last said to stop, for [`Report::stop_reason`]; `None` if it last said to continue.
    pub fn stop_reason(&self) -> Option<StopReason> {
        self.stop_reason
    }

    fn reason_to_stop(&mut self, nodes: u64) -> Option<StopReason> {
        self.stopwatch.nodes = nodes;
        if self.handle_is(StopHandle::is_stopped) {
            return Some(StopReason::Stopped);
        } else if self.limits.nodes.is_some_and(|limit| nodes >= limit) {
            return Some(StopReason::Nodes);
        }
        let hard = self.hard?;
        if self.handle_is(StopHandle::is_pondering) {
            self.pondered = self.elapsed();
            return None;
        }
        self.satisfied
            .or_else(|| (self.elapsed().saturating_sub(self.pondered) >= hard).then_some(StopReason::Time))
    }

    fn limit_reached_by(&self, report: &Report, nodes: u64) -> Option<StopReason> {
        let Limits { mate, depth, soft_nodes, .. } = self.limits;
        let found = report.score().mate_moves().filter(|&moves| moves > 0).map(i32::unsigned_abs);
        if found.zip(mate).is_some_and(|(found, wanted)| found <= wanted) {
            Some(StopReason::Mate)
        } else if mate.is_some_and(|wanted| report.depth >= wanted.saturating_mul(4).saturating_add(12)) {
            // Reductions can hide a mate until well past its own depth.
            Some(StopReason::NoMate)
        } else if report.depth >= depth.unwrap_or(u32::MAX).min(self.max_depth) {
            Some(StopReason::Depth)
        } else {
            soft_nodes.filter(|&limit| nodes >= limit).map(|_| StopReason::Nodes)
        }
    }

    /// Spends only a sixteenth of the usual share of a clock. Call it when there is just one move to choose from.
    pub fn hurry(&mut self) {
        self.soft = self.soft.map(|soft| soft / 16);
    }

    /// The factor by which the soft limit is scaled, from the stability of the best move, its share of the nodes and
    /// the trend of its score.
    fn urgency(&mut self, report: &Report) -> f64 {
        const BY_STABLE_ITERATIONS: [f64; 6] = [1.5, 1.25, 1.1, 1.0, 0.92, 0.85];
        self.stable_iterations = if report.best_move() == self.best { self.stable_iterations + 1 } else { 0 };
        self.best = report.best_move();
        let by_stability = BY_STABLE_ITERATIONS[self.stable_iterations.min(BY_STABLE_ITERATIONS.len() - 1)];

        // When the other moves were cheap to refute, more time is unlikely to change the choice.
        let by_effort =
            report.best_move_effort.map_or(1.0, |effort| 2.1 - 1.5 * f64::from(effort.min(1000)) / 1000.0);

        let score = f64::from(report.score().clamp(Score::new(-2000), Score::new(2000)).centipawns());
        let recent = self.recent_score.unwrap_or(score);
        self.recent_score = Some((2.0 * recent + score) / 3.0);
        let by_trend = (1.0 + (recent - score) / 80.0).clamp(0.85, 1.5);

        by_stability * by_effort * by_trend
    }

    fn handle_is(&self, state: fn(&StopHandle) -> bool) -> bool {
        self.limits.stop_handle.as_ref().is_some_and(state)
    }
}
