//! The sizes of each iteration's perturbation and step, computed as in OpenBench.

use fastrand::Rng;

use super::Parameter;

/// Spall's gain sequences, each scaled so that it ends at a parameter's `c_end` or `r_end`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Schedule {
    pub(super) iterations: u64,
    pub(super) alpha: f64,
    pub(super) gamma: f64,
    pub(super) a_ratio: f64,
}

/// One parameter in one iteration.
pub(super) struct Perturbation {
    /// The two players' values.
    pub(super) values: [f64; 2],
    /// How the value moves for each game that the first player wins more than it loses.
    pub(super) step: f64,
}

impl Schedule {
    pub(super) const MAX_ITERATIONS: u64 = 10_000_000;

    pub(super) fn check(&self) -> Result<(), String> {
        if !(1..=Self::MAX_ITERATIONS).contains(&self.iterations) {
            return Err(format!(
                "a run has 1 to {} iterations, not {}",
                Self::MAX_ITERATIONS,
                self.iterations
            ));
        }
        let numbers = [("alpha", self.alpha), ("gamma", self.gamma), ("the A ratio", self.a_ratio)];
        match numbers.into_iter().find(|(_, number)| !(0.0..=1.0).contains(number)) {
            Some((name, number)) => Err(format!("{name} is from 0 to 1, not {number}")),
            None => Ok(()),
        }
    }

    /// Sets the players on either side of `value`, in the iteration that comes after `done` others.
    pub(super) fn perturb(
        &self,
        parameter: &Parameter,
        value: f64,
        done: u64,
        random: &mut Rng,
    ) -> Perturbation {
        let &Parameter { is_integer, min, max, c_end, r_end, .. } = parameter;
        if parameter.is_held() {
            return Perturbation { values: [if is_integer { value.round() } else { value }; 2], step: 0.0 };
        }
        let (now, last) = (done as f64 + 1.0, self.iterations as f64);
        let stability = self.a_ratio * last;
        // Whole numbers that are less than one apart would often be the same.
        let c = (c_end * (last / now).powf(self.gamma)).max(if is_integer { 0.5 } else { 0.0 });
        let a = r_end * c_end * c_end * ((stability + last) / (stability + now)).powf(self.alpha);
        let direction = if random.bool() { 1.0 } else { -1.0 };
        // Stochastic rounding keeps the mean, and using one random number for both values keeps their distance.
        let dither = random.f64();
        let values = [value + direction * c, value - direction * c]
            .map(|value| if is_integer { (value + dither).floor() } else { value }.clamp(min, max));
        Perturbation { values, step: direction * a / c }
    }
}
