//! Sharing a clock out among the moves of a game.

use std::time::Duration;

use tabia_eval::{TunableMut, tunables};

use crate::Clock;

tunables! {
    /// How a [`TimeManager`](crate::TimeManager) shares a clock out among the moves that are still to be played.
    pub struct TimePlan;

    /// The moves that a clock must last with all 32 men on the board.
    time_opening_moves = 24 in 10..=50;
    /// The moves that a clock must last with an empty board.
    time_ending_moves = 16 in 8..=50;
    /// The most moves to plan for when the clock is refilled after a number of them.
    time_planned_moves = 22 in 10..=50;
    /// The percentage of future increments that counts as time in hand.
    time_increment_percent = 90 in 50..=100;
    /// The percentage of a move's share after which no iteration begins.
    time_soft_percent = 80 in 40..=120;
    /// The percentage of a move's share at which the search is interrupted.
    time_hard_percent = 400 in 200..=600;
}

impl TimePlan {
    /// The plan's tunable parameters, to list or to set.
    pub fn tunables(&mut self) -> Vec<TunableMut<'_>> {
        self.lend()
    }

    /// The soft and the hard limit for one move, with `men` pieces on the board.
    pub(crate) fn shares(&self, clock: Clock, men: i32) -> (Duration, Duration) {
        let percent = |time: Duration, percent: i32| (time / 100).saturating_mul(percent as u32);
        let expected = (self.time_opening_moves * men + self.time_ending_moves * (32 - men)) / 32;
        let moves =
            clock.moves_to_go.map_or(expected as u32, |moves| moves.clamp(1, self.time_planned_moves as u32));
        let increments = percent(clock.increment, self.time_increment_percent).saturating_mul(moves - 1);
        // Reserve time for the overhead of later moves, but only for the part that the increment does not cover.
        let later_overheads = clock.overhead.saturating_sub(clock.increment).saturating_mul(moves - 1);
        let reserve = later_overheads.saturating_add(clock.overhead.saturating_mul(2));
        let even_share = clock.remaining.saturating_add(increments).saturating_sub(reserve) / moves;
        // With no increment, the reserve can take the whole budget while there is still time to think a little. This is
        // the minimum share for that case.
        let scraps = clock.remaining.saturating_sub(clock.overhead.saturating_mul(16)) / 64;
        let share = even_share.max(scraps);
        let hard = percent(share, self.time_hard_percent)
            .min(clock.remaining.saturating_sub(clock.overhead) / 5 * 3);
        // An iteration begun just before the soft limit runs on for about half as long again.
        (percent(share, self.time_soft_percent).min(hard), hard)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SECOND: Duration = Duration::from_secs(1);

    /// Plays 600 moves, each to its hard limit and then losing `lag`. A clock with moves to go is refilled.
    fn assert_lasts(start: Clock, lag: Duration) {
        let mut clock = start;
        for number in 1..=600 {
            let (soft, hard) = TimePlan::default().shares(clock, (32 - number / 2).max(3));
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
