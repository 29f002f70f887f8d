//! A tunable score.

use std::fmt;
use std::iter::Sum;
use std::ops::{Add, AddAssign, Mul, Neg, Sub, SubAssign};

use crate::Tapered;
use crate::tape::{Origin, Source, Sources};

/// A [`Tapered`] value that can be tuned.
///
/// While tuning, a weight remembers which parameters it was made from, through copies, sums and
/// multiples. That is how a term in a plug-in, or an entry that an oracle computed for a table, is traced
/// back without a second copy of its logic. In play only the value is ever read.
#[derive(Clone, Copy, Default)]
pub struct Weight {
    value: Tapered,
    sources: Sources,
}

impl Weight {
    /// A weight with these two values.
    #[inline(always)]
    pub const fn new(middlegame: i32, endgame: i32) -> Self {
        Self::constant(Tapered::new(middlegame, endgame))
    }

    /// Its value.
    #[inline(always)]
    pub const fn value(self) -> Tapered {
        self.value
    }

    /// For tuners: the same value, as the parameter with this number, which is below
    /// [`MAX_PARAMETERS`](crate::tape::MAX_PARAMETERS).
    #[must_use]
    pub const fn as_parameter(self, number: u32) -> Self {
        Self { sources: Sources::parameter(number), ..self }
    }

    /// For tuners: the parameters that it was made from.
    #[inline(always)]
    pub fn origin(self) -> Origin {
        self.sources.origin()
    }

    pub(crate) fn is_being_tuned(&self) -> bool {
        !self.sources.is_none()
    }

    #[inline(always)]
    const fn constant(value: Tapered) -> Self {
        Self { value, sources: Sources::NONE }
    }
}

impl From<Tapered> for Weight {
    #[inline(always)]
    fn from(value: Tapered) -> Self {
        Self::constant(value)
    }
}

impl AddAssign for Weight {
    #[inline(always)]
    fn add_assign(&mut self, other: Self) {
        self.value += other.value;
        if !other.sources.is_none() {
            self.sources = self.sources.plus(other.sources);
        }
    }
}

impl Add for Weight {
    type Output = Self;

    #[inline(always)]
    fn add(mut self, other: Self) -> Self {
        self += other;
        self
    }
}

/// While tuning, this is much faster than adding many weights one by one.
impl Sum for Weight {
    #[inline]
    fn sum<I: Iterator<Item = Self>>(weights: I) -> Self {
        let (mut sum, mut parameters, mut count) = (Self::default(), [Source::default(); 64], 0);
        for weight in weights {
            if let (Some(source), Some(place)) = (weight.sources.single(), parameters.get_mut(count)) {
                (sum.value, *place, count) = (sum.value + weight.value, source, count + 1);
            } else {
                sum += weight;
            }
        }
        if count > 0 {
            sum.sources = sum.sources.plus_each(&parameters[..count]);
        }
        sum
    }
}

impl Sub for Weight {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        self + -other
    }
}

impl SubAssign for Weight {
    #[inline(always)]
    fn sub_assign(&mut self, other: Self) {
        *self += -other;
    }
}

impl Neg for Weight {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        self * -1
    }
}

macro_rules! multiply_by {
    ($($factor:ty),*) => {$(
        impl Mul<$factor> for Weight {
            type Output = Self;

            #[inline(always)]
            fn mul(self, factor: $factor) -> Self {
                Self { value: self.value * factor, sources: self.sources.times(factor as i64) }
            }
        }
    )*};
}

multiply_by!(i32, usize, bool);

/// Weights are equal when their values are.
impl PartialEq for Weight {
    fn eq(&self, other: &Self) -> bool {
        self.value == other.value
    }
}

impl Eq for Weight {}

impl fmt::Debug for Weight {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.value.fmt(formatter)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tape::Tape;

    fn parameter(number: u32) -> Weight {
        Weight::new(1, 1).as_parameter(number)
    }

    /// The factor of each of the first eight parameters.
    fn factors(tape: &Tape, weight: Weight) -> Option<[i32; 8]> {
        let mut factors = [0; 8];
        let mut add = |sources: &[Source], times: i32| {
            sources.iter().for_each(|source| factors[source.parameter() as usize] += times * source.factor());
        };
        match weight.origin() {
            Origin::Few(sources) => add(&sources, 1),
            Origin::Many(sum, times) => tape.read(sum, |sources| add(sources, times))?,
            Origin::Lost => return None,
        }
        Some(factors)
    }

    #[test]
    fn any_sums_and_multiples_lead_back_to_their_parameters() {
        let (tape, mut random) = (Tape::start(), fastrand::Rng::with_seed(1));
        for _ in 0..200 {
            let unit = |number: u32| std::array::from_fn(|place| i32::from(place as u32 == number));
            let mut made: Vec<(Weight, [i32; 8])> =
                (0..8).map(|number| (parameter(number), unit(number))).collect();
            for _ in 0..12 {
                let (one, ours) = made[random.usize(made.len() - 3..made.len())];
                let ((other, theirs), times) = (made[random.usize(..made.len())], random.i32(-2..=2));
                let sum =
                    if random.bool() { one + other * times } else { [one, other * times].into_iter().sum() };
                made.push((sum, std::array::from_fn(|at| ours[at] + times * theirs[at])));
            }
            made.into_iter()
                .for_each(|(weight, expected)| assert_eq!(factors(&tape, weight), Some(expected)));
        }
    }

    #[test]
    fn what_cannot_be_followed_is_lost_and_never_wrong() {
        let long = || (0..5).map(parameter).fold(Weight::default(), |sum, weight| sum + weight);
        let (without_tape, first) = (long(), Tape::start());
        let on_another_tape = long();
        drop(first);
        let tape = Tape::start();
        assert_eq!(factors(&tape, long() * 8191), Some([8191, 8191, 8191, 8191, 8191, 0, 0, 0]));
        let endless = (0..40).fold(long(), |sum, _| sum + sum);
        for weight in [without_tape, on_another_tape, on_another_tape + long(), parameter(0) * 8192, endless]
        {
            assert_eq!(factors(&tape, weight), None);
        }
    }
}
