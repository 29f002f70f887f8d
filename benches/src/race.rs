//! Timing several contestants side by side.

use std::fmt;
use std::time::{Duration, Instant};

const FEWEST_ROUNDS: u32 = 3;

/// Some work, in nodes, moves or probes, and the time that it took.
#[derive(Clone, Copy, Debug, Default)]
pub struct Lap {
    /// How many units were done.
    pub work: u64,
    /// How long they took by the wall clock.
    pub time: Duration,
}

impl Lap {
    /// Times `work`, which returns how many units it did.
    pub fn of(work: impl FnOnce() -> u64) -> Self {
        let start = Instant::now();
        Self { work: work(), time: start.elapsed() }
    }

    /// Units a second.
    pub fn rate(self) -> f64 {
        self.work as f64 / self.time.as_secs_f64()
    }
}

impl std::iter::Sum for Lap {
    fn sum<I: Iterator<Item = Self>>(laps: I) -> Self {
        laps.fold(Self::default(), |sum, lap| Self { work: sum.work + lap.work, time: sum.time + lap.time })
    }
}

/// One program's way of doing a workload.
pub struct Contestant {
    /// What the table calls it.
    pub name: &'static str,
    /// How many laps make up the workload.
    pub laps: usize,
    run: Box<dyn FnMut(usize) -> Lap>,
}

impl Contestant {
    /// One that does `work` on each of `inputs`, a lap for each.
    pub fn new<T: 'static>(
        name: &'static str,
        inputs: impl IntoIterator<Item = T>,
        mut work: impl FnMut(&T) -> u64 + 'static,
    ) -> Self {
        let inputs = Vec::from_iter(inputs);
        Self::self_timed(name, inputs.len(), move |lap| Lap::of(|| work(&inputs[lap])))
    }

    /// One that times its own laps, to leave out what it does between them.
    pub fn self_timed(name: &'static str, laps: usize, run: impl FnMut(usize) -> Lap + 'static) -> Self {
        Self { name, laps, run: Box::new(run) }
    }

    /// Runs the lap with this index.
    pub fn run(&mut self, lap: usize) -> Lap {
        (self.run)(lap)
    }

    /// Runs every lap once.
    pub fn run_all(&mut self) -> Lap {
        (0..self.laps).map(|lap| self.run(lap)).sum()
    }
}

impl fmt::Debug for Contestant {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.name)
    }
}

/// Lets the contestants take turns, lap by lap, for about `duration` or three rounds, and adds up each one's
/// best run of every lap. Other programs can only slow a lap down, so the best is the least disturbed.
pub fn race(contestants: &mut [Contestant], duration: Duration) -> Vec<Lap> {
    let start = Instant::now();
    let mut best: Vec<Vec<Lap>> = contestants.iter().map(|each| Vec::with_capacity(each.laps)).collect();
    let most_laps = contestants.iter().map(|each| each.laps).max().unwrap_or(0);
    for _ in (0..).take_while(|&rounds| rounds < FEWEST_ROUNDS || start.elapsed() < duration) {
        for index in 0..most_laps {
            for (contestant, best) in
                contestants.iter_mut().zip(&mut best).filter(|(each, _)| index < each.laps)
            {
                let lap = contestant.run(index);
                match best.get_mut(index) {
                    Some(best) if lap.rate() > best.rate() => *best = lap,
                    Some(_) => {}
                    None => best.push(lap),
                }
            }
        }
    }
    best.into_iter().map(|laps| laps.into_iter().sum()).collect()
}
