//! The value of a position.

use std::fmt;
use std::ops::{Add, AddAssign, Div, DivAssign, Mul, MulAssign, Neg, Sub, SubAssign};

/// The value of a position for the side to move: centipawns, or the distance to a known end.
///
/// | Magnitude | Meaning |
/// |---|---|
/// | up to 30,000 | centipawns |
/// | 31,000 less the plies to it | a position that a tablebase gives as won |
/// | 32,000 less the plies to it | mate |
///
/// The operators are meant for search windows and margins: a result can cross from one range into another, and
/// saturates at [`Score::INFINITY`]. To sum an evaluation, add plain integers and call [`Score::new`]. A score prints
/// as `+0.31`, `#3` or `#-2`, and a tablebase result as `won` or `lost`.
///
/// ```
/// use tabia_eval::Score;
///
/// assert!(Score::mate_in(3) > Score::mate_in(5) && Score::mate_in(5) > Score::new(2500));
/// assert_eq!(Score::mate_in(3).mate_moves(), Some(2));
/// assert_eq!((Score::new(-50) * 3 / 4).abs(), Score::new(37));
/// assert_eq!((-Score::new(31)).to_string(), "-0.31");
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Score(i32);

const MATE: i32 = 32_000;
const TABLEBASE_WIN: i32 = 31_000;
/// Longer distances are clamped to this, so that the three ranges never overlap.
const MAX_DISTANCE: i32 = 999;

impl Score {
    /// A level position.
    pub const DRAW: Self = Self(0);
    /// The highest static score. Anything higher is a proven win.
    pub const MAX_STATIC: Self = Self(30_000);
    /// Above every score: the open end of a search window.
    pub const INFINITY: Self = Self(MATE + 1);

    /// A score in centipawns, clamped to plus or minus [`MAX_STATIC`](Self::MAX_STATIC).
    ///
    /// ```
    /// use tabia_eval::Score;
    ///
    /// assert_eq!(Score::new(35).centipawns(), 35);
    /// assert_eq!(Score::new(1_000_000), Score::MAX_STATIC);
    /// ```
    #[inline(always)]
    pub const fn new(centipawns: i32) -> Self {
        Self::within(centipawns, Self::MAX_STATIC.0)
    }

    /// The score when the side to move mates in `plies` plies.
    ///
    /// ```
    /// use tabia_eval::Score;
    ///
    /// assert!(Score::mate_in(3) > Score::mate_in(5) && Score::mate_in(5) > Score::MAX_STATIC);
    /// assert_eq!(-Score::mate_in(3), Score::mated_in(3));
    /// ```
    #[inline(always)]
    pub const fn mate_in(plies: usize) -> Self {
        Self(MATE - distance(plies))
    }

    /// The score when the side to move is mated in `plies` plies.
    #[inline(always)]
    pub const fn mated_in(plies: usize) -> Self {
        Self(distance(plies) - MATE)
    }

    /// The score when the side to move reaches a tablebase win in `plies` plies.
    ///
    /// ```
    /// use tabia_eval::Score;
    ///
    /// let won = Score::tablebase_win_in(4);
    /// assert!(won.is_win() && won.mate_plies().is_none() && won < Score::mate_in(99));
    /// ```
    #[inline(always)]
    pub const fn tablebase_win_in(plies: usize) -> Self {
        Self(TABLEBASE_WIN - distance(plies))
    }

    /// The raw value, which is in centipawns unless the score [is decisive](Self::is_decisive).
    #[inline(always)]
    pub const fn centipawns(self) -> i32 {
        self.0
    }

    /// The absolute value: the score of whichever side is ahead.
    #[inline(always)]
    #[must_use]
    pub const fn abs(self) -> Self {
        Self(self.0.abs())
    }

    /// Whether it is a proven win or loss.
    #[inline(always)]
    pub const fn is_decisive(self) -> bool {
        self.0.abs() > Self::MAX_STATIC.0
    }

    /// Whether it is a proven win.
    #[inline(always)]
    pub const fn is_win(self) -> bool {
        self.0 > Self::MAX_STATIC.0
    }

    /// Whether it is a proven loss.
    #[inline(always)]
    pub const fn is_loss(self) -> bool {
        self.0 < -Self::MAX_STATIC.0
    }

    /// The plies to the mate, whoever gives it.
    #[inline(always)]
    pub const fn mate_plies(self) -> Option<usize> {
        match MATE - self.0.abs() {
            plies @ 0..=MAX_DISTANCE => Some(plies as usize),
            _ => None,
        }
    }

    /// The moves to the mate as UCI counts them: negative if the side to move is mated, zero if it is already.
    ///
    /// ```
    /// use tabia_eval::Score;
    ///
    /// assert_eq!(Score::mate_in(3).mate_moves(), Some(2));
    /// assert_eq!(Score::mated_in(4).mate_moves(), Some(-2));
    /// assert_eq!(Score::new(900).mate_moves(), None);
    /// ```
    #[inline]
    pub const fn mate_moves(self) -> Option<i32> {
        match self.mate_plies() {
            Some(plies) => Some(plies.div_ceil(2) as i32 * self.0.signum()),
            None => None,
        }
    }

    /// The score as a transposition table should store it, for a node `ply` plies from the root. The distance to a mate
    /// or a tablebase win is then counted from the node, so that it is right wherever the node occurs again. With a
    /// `ply` of 0, this also converts any score to 16 bits for a file.
    ///
    /// ```
    /// use tabia_eval::Score;
    ///
    /// // A mate three plies beyond a node, which is met at ply 4 and later at ply 2.
    /// let stored = Score::mate_in(7).to_table(4);
    /// assert_eq!(Score::from_table(stored, 2), Score::mate_in(5));
    /// ```
    #[inline(always)]
    pub const fn to_table(self, ply: usize) -> i16 {
        self.nearer(distance(ply)).0 as i16
    }

    /// The inverse of [`to_table`](Self::to_table).
    #[inline(always)]
    pub const fn from_table(stored: i16, ply: usize) -> Self {
        Self::within(stored as i32, MATE).nearer(-distance(ply))
    }

    #[inline(always)]
    const fn nearer(self, plies: i32) -> Self {
        if self.is_decisive() { Self::within(self.0 + plies * self.0.signum(), MATE) } else { self }
    }

    #[inline(always)]
    const fn within(value: i32, limit: i32) -> Self {
        let value = if value > limit { limit } else { value };
        Self(if value < -limit { -limit } else { value })
    }
}

#[inline(always)]
const fn distance(plies: usize) -> i32 {
    if plies < MAX_DISTANCE as usize { plies as i32 } else { MAX_DISTANCE }
}

impl Neg for Score {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        Self(-self.0)
    }
}

impl Add<i32> for Score {
    type Output = Self;

    #[inline(always)]
    fn add(self, centipawns: i32) -> Self {
        Self::within(self.0.saturating_add(centipawns), Self::INFINITY.0)
    }
}

impl Sub<i32> for Score {
    type Output = Self;

    #[inline(always)]
    fn sub(self, centipawns: i32) -> Self {
        -(-self + centipawns)
    }
}

impl AddAssign<i32> for Score {
    #[inline(always)]
    fn add_assign(&mut self, centipawns: i32) {
        *self = *self + centipawns;
    }
}

impl SubAssign<i32> for Score {
    #[inline(always)]
    fn sub_assign(&mut self, centipawns: i32) {
        *self = *self - centipawns;
    }
}

impl Mul<i32> for Score {
    type Output = Self;

    #[inline(always)]
    fn mul(self, factor: i32) -> Self {
        Self::within(self.0.saturating_mul(factor), Self::INFINITY.0)
    }
}

/// As for integers, it rounds towards zero, and a divisor of zero panics.
impl Div<i32> for Score {
    type Output = Self;

    #[inline(always)]
    fn div(self, divisor: i32) -> Self {
        Self(self.0 / divisor)
    }
}

impl MulAssign<i32> for Score {
    #[inline(always)]
    fn mul_assign(&mut self, factor: i32) {
        *self = *self * factor;
    }
}

impl DivAssign<i32> for Score {
    #[inline(always)]
    fn div_assign(&mut self, divisor: i32) {
        *self = *self / divisor;
    }
}

/// The difference of two scores is a plain number of centipawns.
impl Sub for Score {
    type Output = i32;

    #[inline(always)]
    fn sub(self, other: Self) -> i32 {
        self.0 - other.0
    }
}

impl fmt::Display for Score {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(&match self.mate_moves() {
            Some(moves) => format!("#{moves}"),
            None if self.is_decisive() => if self.is_win() { "won" } else { "lost" }.to_owned(),
            None => format!("{:+.2}", f64::from(self.0) / 100.0),
        })
    }
}

#[cfg(feature = "serde")]
mod serialization {
    use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

    use super::{MAX_DISTANCE, Score, TABLEBASE_WIN};

    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    #[serde(rename = "Score", rename_all = "snake_case")]
    enum Stored {
        Centipawns(i32),
        MateInPlies(u16),
        MatedInPlies(u16),
        TablebaseWinInPlies(u16),
        TablebaseLossInPlies(u16),
        Infinity,
        MinusInfinity,
    }

    impl Stored {
        fn of(score: Score) -> Self {
            match (score.mate_plies(), TABLEBASE_WIN - score.0.abs(), score.is_win()) {
                _ if !score.is_decisive() => Self::Centipawns(score.0),
                (Some(plies), _, true) => Self::MateInPlies(plies as u16),
                (Some(plies), _, false) => Self::MatedInPlies(plies as u16),
                (None, plies @ 0..=MAX_DISTANCE, true) => Self::TablebaseWinInPlies(plies as u16),
                (None, plies @ 0..=MAX_DISTANCE, false) => Self::TablebaseLossInPlies(plies as u16),
                (None, _, true) => Self::Infinity,
                (None, _, false) => Self::MinusInfinity,
            }
        }
    }

    /// A score is serialized by its meaning, so that a reader need not know the numeric ranges: `{"centipawns": 31}`,
    /// or a count under `mate_in_plies`, `mated_in_plies`, `tablebase_win_in_plies` or `tablebase_loss_in_plies`, or
    /// the text `infinity` or `minus_infinity`.
    impl Serialize for Score {
        fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
            Stored::of(*self).serialize(serializer)
        }
    }

    impl<'de> Deserialize<'de> for Score {
        fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
            let stored = Stored::deserialize(deserializer)?;
            let score = match stored {
                Stored::Centipawns(centipawns) => Self::new(centipawns),
                Stored::MateInPlies(plies) => Self::mate_in(plies.into()),
                Stored::MatedInPlies(plies) => Self::mated_in(plies.into()),
                Stored::TablebaseWinInPlies(plies) => Self::tablebase_win_in(plies.into()),
                Stored::TablebaseLossInPlies(plies) => -Self::tablebase_win_in(plies.into()),
                Stored::Infinity => Self::INFINITY,
                Stored::MinusInfinity => -Self::INFINITY,
            };
            if Stored::of(score) != stored {
                return Err(de::Error::custom(
                    "a score is at most 30,000 centipawns, or 999 plies from the end",
                ));
            }
            Ok(score)
        }
    }
}
