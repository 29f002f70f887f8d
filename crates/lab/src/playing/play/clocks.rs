//! Both players' time during a game.

use std::time::Duration;

use tabia_board::{Color, PerSide};
use tabia_search::Clock;

use super::Pace;

#[derive(Clone, Copy, Debug)]
pub(super) struct Clocks {
    pub(super) paces: PerSide<Pace>,
    remaining: PerSide<Duration>,
    /// The moves that each side has made, not counting the opening's.
    moves_made: PerSide<u32>,
}

impl Clocks {
    pub(super) fn new(paces: PerSide<Pace>) -> Self {
        let paces = PerSide(paces.0.map(in_whole_milliseconds));
        let remaining = paces.0.map(|pace| match pace {
            // As in fastchess, the first move has its increment already.
            Pace::Clock { base, increment, .. } => base.saturating_add(increment),
            Pace::Hourglass(time) | Pace::MoveTime(time) => time,
            Pace::Nodes(_) | Pace::Depth(_) => Duration::ZERO,
        });
        Self { paces, remaining: PerSide(remaining), moves_made: PerSide([0; 2]) }
    }

    /// The most time that a side has for its move, if it can lose on time.
    pub(super) fn allowance(&self, side: Color) -> Option<Duration> {
        self.paces[side].is_timed().then_some(self.remaining[side])
    }

    /// A side's clock, if it has one.
    pub(super) fn clock(&self, side: Color) -> Option<Clock> {
        let mut clock = Clock::new(self.remaining[side]);
        match self.paces[side] {
            Pace::Clock { increment, moves, .. } => {
                clock.moves_to_go = moves.map(|moves| moves.get() - self.moves_made[side] % moves);
                Some(clock.increment(increment))
            }
            Pace::Hourglass(_) => Some(clock),
            Pace::Nodes(_) | Pace::Depth(_) | Pace::MoveTime(_) => None,
        }
    }

    /// Updates the clocks after `side` has taken `spent` over its move.
    pub(super) fn press(&mut self, side: Color, spent: Duration) {
        self.moves_made[side] += 1;
        let left = self.remaining[side].saturating_sub(spent);
        match self.paces[side] {
            Pace::Clock { base, increment, moves } => {
                let ends_period = moves.is_some_and(|moves| self.moves_made[side] % moves == 0);
                let refill = if ends_period { base } else { Duration::ZERO };
                self.remaining[side] = left.saturating_add(increment).saturating_add(refill);
            }
            Pace::Hourglass(_) => {
                if let Pace::Hourglass(_) = self.paces[!side] {
                    self.remaining[!side] = self.remaining[!side].saturating_add(self.remaining[side] - left);
                }
                self.remaining[side] = left;
            }
            Pace::Nodes(_) | Pace::Depth(_) | Pace::MoveTime(_) => {}
        }
    }
}

/// UCI tells an engine its time in milliseconds, so the clock counts no finer.
fn in_whole_milliseconds(pace: Pace) -> Pace {
    let round = |time: Duration| {
        let up = time.saturating_add(Duration::from_micros(500));
        Duration::new(up.as_secs(), up.subsec_millis() * 1_000_000)
    };
    match pace {
        Pace::Clock { base, increment, moves } => {
            Pace::Clock { base: round(base), increment: round(increment), moves }
        }
        Pace::Hourglass(time) => Pace::Hourglass(round(time)),
        Pace::MoveTime(time) => Pace::MoveTime(round(time)),
        Pace::Nodes(_) | Pace::Depth(_) => pace,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Both sides' seconds, and White's moves to go, after each of White's moves of three seconds.
    fn run(pace: &str) -> [(u64, u64, Option<u32>); 3] {
        let mut clocks = Clocks::new(PerSide([pace.parse().unwrap(); 2]));
        [(); 3].map(|()| {
            clocks.press(Color::White, Duration::from_secs(3));
            let [white, black] = Color::ALL.map(|side| clocks.clock(side).unwrap());
            (white.remaining.as_secs(), black.remaining.as_secs(), white.moves_to_go)
        })
    }

    #[test]
    fn a_period_adds_its_time_again_to_what_is_left() {
        assert_eq!(run("2/10+1"), [(9, 11, Some(1)), (17, 11, Some(2)), (15, 11, Some(1))]);
    }

    #[test]
    fn a_clock_starts_with_its_time_and_one_increment_in_whole_milliseconds() {
        let start = |pace: &str| {
            let clock = Clocks::new(PerSide([pace.parse().unwrap(); 2])).clock(Color::White).unwrap();
            (clock.remaining.as_micros(), clock.increment.as_micros())
        };
        assert_eq!(start("10+0.1"), (10_100_000, 100_000));
        assert_eq!(start("40/1:9.65+0.1s"), (69_750_000, 100_000));
        assert_eq!(start("1+0.0015"), (1_002_000, 2_000));
    }

    #[test]
    fn an_hourglass_gives_the_opponent_what_it_loses() {
        assert_eq!(run("hg10"), [(7, 13, None), (4, 16, None), (1, 19, None)]);
    }

    #[test]
    fn a_clock_with_only_an_increment_starts_with_one() {
        assert_eq!(run("0+4"), [(5, 4, None), (6, 4, None), (7, 4, None)]);
    }
}
