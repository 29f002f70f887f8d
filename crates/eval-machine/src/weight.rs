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
        let (mut sum, mut parameters, mut count) = (Self::default(), [Source::default(); 48], 0);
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
