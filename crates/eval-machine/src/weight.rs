//! A tunable score.

use std::fmt;
use std::ops::{Add, AddAssign, Mul, Neg, Sub, SubAssign};

use crate::Tapered;

/// A [`Tapered`] value that can be tuned.
///
/// While tuning, a weight remembers which parameters it was made from, through copies, sums and
/// multiples. That is how a term in a plug-in, or an entry that an oracle computed for a table, is traced
/// back without a second copy of its logic. In play only the value is ever read.
///
/// One weight can be made from up to four parameters.
#[derive(Clone, Copy, Default)]
pub struct Weight {
    value: Tapered,
    /// The used ones come first.
    sources: [Source; Self::MAX_SOURCES],
}

/// So many times one parameter. A factor of zero marks an unused place.
#[derive(Clone, Copy, Default)]
struct Source {
    parameter: u16,
    factor: i16,
}

/// Stands for sources that did not fit.
const LOST: Source = Source { parameter: u16::MAX, factor: 1 };

impl Weight {
    /// How many parameters one weight can be traced back to.
    #[doc(hidden)]
    pub const MAX_SOURCES: usize = 4;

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

    /// For tuners: the same value, as the parameter with this number, which is below 65,535.
    #[doc(hidden)]
    #[must_use]
    pub const fn as_parameter(self, number: u16) -> Self {
        let mut weight = Self::constant(self.value);
        weight.sources[0] = Source { parameter: number, factor: 1 };
        weight
    }

    /// For tuners: the parameters that it was made from, each with its factor. None if there were too
    /// many, or a factor outgrew 16 bits.
    #[doc(hidden)]
    #[inline]
    pub fn sources(self) -> Option<impl Iterator<Item = (u16, i16)> + Clone> {
        let sources = self.sources.into_iter().take_while(|source| source.factor != 0);
        let is_whole = sources.clone().all(|source| source.parameter != LOST.parameter);
        is_whole.then(|| sources.map(|source| (source.parameter, source.factor)))
    }

    #[inline(always)]
    const fn constant(value: Tapered) -> Self {
        Self { value, sources: [Source { parameter: 0, factor: 0 }; Self::MAX_SOURCES] }
    }

    #[inline(always)]
    fn times(mut self, factor: i64) -> Self {
        for source in &mut self.sources {
            let product = i16::try_from(i64::from(source.factor).saturating_mul(factor));
            *source = product.map_or(LOST, |factor| Source { factor, ..*source });
        }
        self
    }
}

impl From<Tapered> for Weight {
    #[inline(always)]
    fn from(value: Tapered) -> Self {
        Self::constant(value)
    }
}

impl AddAssign for Weight {
    #[inline]
    fn add_assign(&mut self, other: Self) {
        self.value += other.value;
        for source in other.sources.into_iter().take_while(|source| source.factor != 0) {
            match self.sources.iter_mut().find(|place| place.factor == 0) {
                Some(place) => *place = source,
                None => self.sources[0] = LOST,
            }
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
                Self { value: self.value * factor, ..self.times(factor as i64) }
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
