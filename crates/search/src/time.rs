//! Deciding when a search ends.

use std::time::Duration;

use tabia_board::Move;
use tabia_eval::Score;

use crate::stopwatch::Stopwatch;
use crate::{Clock, Limits, MAX_DEPTH, Report, StopHandle};

/// Applies [`Limits`] to an iterative search, ours or your own.
///
/// From a clock it takes a hard limit, which interrupts an iteration, and a soft one, after which no
/// iteration begins. The soft limit grows while the best move is unsettled or its score falls. A mate ends
/// the search once the depth is twice its distance and six plies more.
///
/// `wasm32-unknown-unknown` has no clock, so there each node counts as a microsecond.
#[derive(Clone, Debug)]
pub struct TimeManager {
    limits: Limits,
    stopwatch: Stopwatch,
    soft: Option<Duration>,
    hard: Option<Duration>,
    /// How much of the time so far was the opponent's.
    pondered: Duration,
    /// Whether the soft limit has passed, though pondering may keep the search going.
    satisfied: bool,
    best: Option<Move>,
    settled_iterations: usize,
    recent_score: Option<f64>,
}

/// A game is planned as if it had this many moves left, however long it has run.
const HORIZON: u32 = 22;

impl TimeManager {
    /// Starts the clock.
    pub fn start(limits: &Limits) -> Self {
        let shares = limits.clock.map(shares);
        Self {
            limits: limits.clone(),
            stopwatch: Stopwatch::start(),
            soft: shares.map(|(soft, _)| soft),
            hard: shares.map(|(_, hard)| hard).into_iter().chain(limits.time).min(),
            pondered: Duration::ZERO,
            satisfied: false,
            best: None,
            settled_iterations: 0,
            recent_score: None,
        }
    }

    /// The time since the start.
    pub fn elapsed(&self) -> Duration {
        self.stopwatch.elapsed()
    }

    /// Whether the search must end at once. It reads the clock, so ask every few hundred nodes. That may be
    /// before the first iteration has ended, so have some move ready.
    pub fn must_stop(&mut self, nodes: u64) -> bool {
        self.stopwatch.nodes = nodes;
        if self.handle_is(StopHandle::is_stopped) || self.limits.nodes.is_some_and(|limit| nodes >= limit) {
            return true;
        }
        let Some(hard) = self.hard else { return false };
        if self.handle_is(StopHandle::is_pondering) {
            self.pondered = self.elapsed();
            return false;
        }
        self.satisfied || self.elapsed().saturating_sub(self.pondered) >= hard
    }

    /// Whether to begin another iteration after the one in `report`. Ask once for each.
    pub fn should_deepen(&mut self, report: &Report) -> bool {
        self.stopwatch.nodes = report.nodes;
        let urgency = self.urgency(report);
        let mate_is_sure =
            report.score().mate_plies().is_some_and(|plies| report.depth as usize >= 2 * plies + 6);
        self.satisfied = self
            .soft
            .is_some_and(|soft| mate_is_sure || self.elapsed().as_secs_f64() >= soft.as_secs_f64() * urgency);
        let mate_is_settled = self.limits.mate.is_some_and(|wanted| {
            let found =
                report.score().mate_moves().is_some_and(|moves| moves > 0 && moves.unsigned_abs() <= wanted);
            // Reductions can hide a mate until well past its own depth.
            found || report.depth >= wanted.saturating_mul(4).saturating_add(12)
        });
        !(mate_is_settled
            || report.depth >= self.limits.depth.unwrap_or(MAX_DEPTH).min(MAX_DEPTH)
            || self.limits.soft_nodes.is_some_and(|limit| report.nodes >= limit)
            || self.must_stop(report.nodes))
    }

    /// There is only one move, so a clock is better saved.
    pub(crate) fn hurry(&mut self) {
        self.soft = self.soft.map(|soft| soft / 16);
    }

    /// The factor on the soft limit.
    fn urgency(&mut self, report: &Report) -> f64 {
        const BY_SETTLED_ITERATIONS: [f64; 6] = [1.5, 1.25, 1.1, 1.0, 0.92, 0.85];
        self.settled_iterations =
            if report.best_move() == self.best { self.settled_iterations + 1 } else { 0 };
        self.best = report.best_move();
        let by_stability =
            BY_SETTLED_ITERATIONS[self.settled_iterations.min(BY_SETTLED_ITERATIONS.len() - 1)];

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

/// The soft and the hard limit for one move.
fn shares(clock: Clock) -> (Duration, Duration) {
    let moves = clock.moves_to_go.map_or(HORIZON, |moves| moves.clamp(1, HORIZON));
    let income = clock.remaining.saturating_add(clock.increment.saturating_mul(moves - 1));
    let even_share = income.saturating_sub(clock.overhead.saturating_mul(moves + 1)) / moves;
    // With no increment the overheads swallow the budget while there is still time to think a little.
    let scraps = clock.remaining.saturating_sub(clock.overhead.saturating_mul(16)) / 64;
    let share = even_share.max(scraps);
    let hard = share.saturating_mul(4).min(clock.remaining.saturating_sub(clock.overhead) / 5 * 3);
    // An iteration begun just before the soft limit runs on for about half as long again.
    ((share / 10 * 8).min(hard), hard)
}

#[cfg(test)]
mod tests {
    use super::*;

    const SECOND: Duration = Duration::from_secs(1);

    /// Plays 600 moves, each to its hard limit and then losing `lag`. A clock with moves to go is refilled.
    fn assert_lasts(start: Clock, lag: Duration) {
        let mut clock = start;
        for number in 1..=600 {
            let (soft, hard) = shares(clock);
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
