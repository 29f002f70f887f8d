//! Deciding when a search ends.

use std::time::Duration;

use tabia_board::{Board, Move};
use tabia_eval::Score;

use crate::stopwatch::Stopwatch;
use crate::{Clock, Limits, MAX_DEPTH, Report, StopHandle, StopReason, Tunables};

/// Applies [`Limits`] to an iterative search, ours or your own.
///
/// From a clock it takes a hard limit, which interrupts an iteration, and a soft one, after which no
/// iteration begins. The soft limit grows while the best move keeps changing or its score falls. A mate ends
/// the search once the depth is twice its distance and six plies more.
///
/// `wasm32-unknown-unknown` has no clock, so there each node counts as a microsecond, unless the feature `web` takes
/// the browser's.
#[derive(Clone, Debug)]
pub struct TimeManager {
    limits: Limits,
    stopwatch: Stopwatch,
    soft: Option<Duration>,
    hard: Option<Duration>,
    /// How much of the time so far was the opponent's.
    pondered: Duration,
    /// Why the clock needs no more iterations, though pondering may keep the search going.
    satisfied: Option<StopReason>,
    stop_reason: Option<StopReason>,
    max_depth: u32,
    best: Option<Move>,
    stable_iterations: usize,
    recent_score: Option<f64>,
}

/// The men that are taken to be on a board that is not known.
const UNKNOWN_STAGE: i32 = 24;

impl TimeManager {
    /// Starts the clock.
    pub fn start(limits: &Limits) -> Self {
        Self::planned(limits, &Tunables::default(), UNKNOWN_STAGE)
    }

    /// Starts the clock for a search of `board`, whose stage of the game tells how many moves to plan for.
    pub(crate) fn start_at(board: &Board, limits: &Limits, tunables: &Tunables) -> Self {
        Self::planned(limits, tunables, board.occupied().len() as i32)
    }

    fn planned(limits: &Limits, tunables: &Tunables, men: i32) -> Self {
        let shares = limits.clock.map(|clock| shares(clock, tunables, men));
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

    /// For a search that has no depth, as a Monte Carlo search has none. No report is then too deep, unless the
    /// limits name a depth; and its reports are taken to be small steps, which may use the whole share of a clock.
    #[doc(alias("MCTS", "Monte Carlo"))]
    #[must_use]
    pub fn without_depth(mut self) -> Self {
        self.max_depth = u32::MAX;
        self.soft = self.soft.zip(self.hard).map(|(soft, hard)| soft.saturating_add(soft / 4).min(hard));
        self
    }

    /// Whether the search must end at once. It reads the clock, so ask every few hundred nodes. That may be
    /// before the first iteration has ended, so have some move ready.
    pub fn must_stop(&mut self, nodes: u64) -> bool {
        self.stop_reason = self.reason_to_stop(nodes);
        self.stop_reason.is_some()
    }

    /// Whether to begin another iteration after the one in `report`. Ask once for each.
    ///
    /// ```
    /// use tabia_eval::Score;
    /// use tabia_search::{Limits, Line, Report, StopReason, TimeManager};
    ///
    /// let mut time = TimeManager::start(&Limits::new().depth(3));
    /// let mut search = |depth| Report::new(depth, vec![Line::new(Score::DRAW, Vec::new())]); // Yours.
    /// let last = (1..).map(&mut search).find(|report| !time.should_deepen(report)).unwrap();
    /// assert_eq!((last.depth, time.stop_reason()), (3, Some(StopReason::Depth)));
    /// ```
    pub fn should_deepen(&mut self, report: &Report) -> bool {
        self.stopwatch.nodes = report.nodes;
        let urgency = self.urgency(report);
        let mate_is_sure =
            report.score().mate_plies().is_some_and(|plies| report.depth as usize >= 2 * plies + 6);
        self.satisfied = self.soft.and_then(|soft| {
            let is_late = self.elapsed().as_secs_f64() >= soft.as_secs_f64() * urgency;
            if mate_is_sure { Some(StopReason::Mate) } else { is_late.then_some(StopReason::Time) }
        });
        self.stop_reason = self.limit_reached_by(report).or_else(|| self.reason_to_stop(report.nodes));
        self.stop_reason.is_none()
    }

    /// Why the last answer was to stop, for [`Report::stop_reason`]; none if it was to go on.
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

    fn limit_reached_by(&self, report: &Report) -> Option<StopReason> {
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
            soft_nodes.filter(|&limit| report.nodes >= limit).map(|_| StopReason::Nodes)
        }
    }

    /// There is only one move, so a clock is better saved.
    pub(crate) fn hurry(&mut self) {
        self.soft = self.soft.map(|soft| soft / 16);
    }

    /// The factor on the soft limit.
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

/// The soft and the hard limit for one move, with so many men on the board.
fn shares(clock: Clock, tunables: &Tunables, men: i32) -> (Duration, Duration) {
    let percent = |time: Duration, percent: i32| (time / 100).saturating_mul(percent as u32);
    let expected = (tunables.time_opening_moves * men + tunables.time_ending_moves * (32 - men)) / 32;
    let moves =
        clock.moves_to_go.map_or(expected as u32, |moves| moves.clamp(1, tunables.time_planned_moves as u32));
    let increments = percent(clock.increment, tunables.time_increment_percent).saturating_mul(moves - 1);
    // Later overheads need saving for only as far as the increment does not pay for them.
    let later_overheads = clock.overhead.saturating_sub(clock.increment).saturating_mul(moves - 1);
    let reserve = later_overheads.saturating_add(clock.overhead.saturating_mul(2));
    let even_share = clock.remaining.saturating_add(increments).saturating_sub(reserve) / moves;
    // With no increment the overheads swallow the budget while there is still time to think a little.
    let scraps = clock.remaining.saturating_sub(clock.overhead.saturating_mul(16)) / 64;
    let share = even_share.max(scraps);
    let hard = percent(share, tunables.time_hard_percent)
        .min(clock.remaining.saturating_sub(clock.overhead) / 5 * 3);
    // An iteration begun just before the soft limit runs on for about half as long again.
    (percent(share, tunables.time_soft_percent).min(hard), hard)
}

#[cfg(test)]
mod tests {
    use super::*;

    const SECOND: Duration = Duration::from_secs(1);

    /// Plays 600 moves, each to its hard limit and then losing `lag`. A clock with moves to go is refilled.
    fn assert_lasts(start: Clock, lag: Duration) {
        let mut clock = start;
        for number in 1..=600 {
            let (soft, hard) = shares(clock, &Tunables::default(), (32 - number / 2).max(3));
            assert!(soft <= hard && hard + lag < clock.remaining, "move {number} with {clock:?}");
            assert!(number > 20 || !soft.is_zero(), "no time to think on move {number} with {clock:?}");
            clock.remaining = clock.remaining - hard - lag + clock.increment;
            clock.moves_to_go = clock.moves_to_go.map(|moves| moves - 1);
            if clock.moves_to_go == Some(0) {
                clock = Clock { remaining: clock.remaining + start.remaining, ..start };
            }
        }
    }

    #[test]
    fn a_second_with_an_increment_lasts_even_if_each_move_loses_nearly_the_whole_overhead() {
        assert_lasts(Clock::new(SECOND).increment(SECOND / 100), Clock::DEFAULT_OVERHEAD * 9 / 10);
    }

    #[test]
    fn a_second_with_no_increment_lasts_600_moves() {
        assert_lasts(Clock::new(SECOND), Duration::from_micros(200));
    }

    #[test]
    fn a_clock_that_is_refilled_lasts_until_then() {
        for moves in [1, 2, 40] {
            assert_lasts(Clock::new(10 * SECOND).moves_to_go(moves), Clock::DEFAULT_OVERHEAD / 2);
        }
    }
}
