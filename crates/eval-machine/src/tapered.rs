//! Tapered scores, which are interpolated between a middlegame and an endgame value as pieces come off.

use std::fmt;
use std::iter::Sum;
use std::ops::{Add, AddAssign, Mul, Neg, Sub, SubAssign};

use tabia_board::{Color, MaterialKey, PieceKind};

/// A middlegame and an endgame value, in centipawns. Both are packed into one integer, so they add in one instruction.
///
/// ```
/// use tabia_board::Board;
/// use tabia_eval_machine::{Phase, Tapered};
///
/// let score: Tapered = Tapered::new(10, 30) * 2 - Tapered::new(5, 0);
/// assert_eq!(score.at(Phase::of(Board::start().material_key())), 15);
/// ```
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Tapered(i64);

impl Tapered {
    /// Zero in both phases.
    pub const ZERO: Self = Self(0);

    /// Packs a middlegame and an endgame value.
    #[inline(always)]
    pub const fn new(middlegame: i32, endgame: i32) -> Self {
        Self(((endgame as i64) << 32).wrapping_add(middlegame as i64))
    }

    /// The value with all pieces on the board.
    #[inline(always)]
    pub const fn middlegame(self) -> i32 {
        self.0 as i32
    }

    /// The value with only kings and pawns.
    #[inline(always)]
    pub const fn endgame(self) -> i32 {
        // A negative middlegame value has borrowed one from the upper half.
        (self.0.wrapping_add(1 << 31) >> 32) as i32
    }

    /// The interpolated value at a phase, rounded towards zero so that neither side gains by it.
    #[inline(always)]
    pub const fn at(self, phase: Phase) -> i32 {
        let (pieces, all) = (phase.0 as i64, Phase::MIDDLEGAME.0 as i64);
        ((self.middlegame() as i64 * pieces + self.endgame() as i64 * (all - pieces)) / all) as i32
    }

    pub(crate) const fn bits(self) -> u64 {
        self.0 as u64
    }
}

/// The game phase, which measures the non-pawn material that is left: a minor piece counts 1, a rook 2 and a queen 4,
/// up to 24.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize), serde(transparent))]
pub struct Phase(u8);

#[cfg(feature = "serde")]
impl<'de> serde::Deserialize<'de> for Phase {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let phase = Self(u8::deserialize(deserializer)?);
        if phase > Self::MIDDLEGAME {
            Err(serde::de::Error::custom("a phase is at most 24"))
        } else {
            Ok(phase)
        }
    }
}

impl Phase {
    /// The phase of the start position.
    pub const MIDDLEGAME: Self = Self(24);
    /// The phase with only kings and pawns.
    pub const ENDGAME: Self = Self(0);

    /// The phase with this material.
    pub fn of(material: MaterialKey) -> Self {
        let count = |kind| material.count(Color::White, kind) + material.count(Color::Black, kind);
        let minors = count(PieceKind::Knight) + count(PieceKind::Bishop);
        Self((minors + 2 * count(PieceKind::Rook) + 4 * count(PieceKind::Queen)) as u8).min(Self::MIDDLEGAME)
    }

    /// The phase as a number, from 0 to 24.
    pub const fn get(self) -> u8 {
        self.0
    }
}

impl Add for Tapered {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self(self.0.wrapping_add(other.0))
    }
}

impl Sub for Tapered {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self(self.0.wrapping_sub(other.0))
    }
}

impl Neg for Tapered {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        Self::ZERO - self
    }
}

impl AddAssign for Tapered {
    #[inline(always)]
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl SubAssign for Tapered {
    #[inline(always)]
    fn sub_assign(&mut self, other: Self) {
        *self = *self - other;
    }
}

impl Sum for Tapered {
    #[inline]
    fn sum<I: Iterator<Item = Self>>(scores: I) -> Self {
        scores.fold(Self::ZERO, Add::add)
    }
}

macro_rules! multiply_by {
    ($($factor:ty),*) => {$(
        impl Mul<$factor> for Tapered {
            type Output = Self;

            #[inline(always)]
            fn mul(self, factor: $factor) -> Self {
                Self(self.0.wrapping_mul(factor as i64))
            }
        }
    )*};
}

multiply_by!(i32, usize, bool);

impl fmt::Debug for Tapered {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "({}, {})", self.middlegame(), self.endgame())
    }
}
