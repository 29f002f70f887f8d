//! What is stored about a position, and how it fits in 64 bits.

use std::fmt;

/// Ages are counted modulo this.
pub(crate) const AGES: u8 = 32;

const MOVE_SHIFT: u32 = 48;
const SCORE_SHIFT: u32 = 32;
const STATIC_EVAL_SHIFT: u32 = 16;
const DEPTH_SHIFT: u32 = 8;
const WAS_PV_SHIFT: u32 = 7;
const BOUND_SHIFT: u32 = 5;

/// How a stored score relates to the position's true score.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[repr(u8)]
pub enum Bound {
    /// There is no score: the position was evaluated but not searched.
    #[default]
    None = 0,
    /// The true score is at most this: no move raised alpha.
    Upper = 1,
    /// The true score is at least this: a move caused a cutoff.
    Lower = 2,
    /// The score fell inside the window.
    Exact = 3,
}

/// What a search learnt about one position. With the age, its fields fill all 64 bits of a [`Packed`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Record {
    /// The best move found, or 0 for none.
    pub best_move: u16,
    /// The result of the search, to be read with `bound`.
    pub score: i16,
    /// The evaluation of the position with no search.
    pub static_eval: i16,
    /// How deep the search went.
    pub depth: u8,
    /// How `score` relates to the true score.
    pub bound: Bound,
    /// Whether the position has been on a principal variation.
    pub was_pv: bool,
}

/// A [`Record`] and its age in one word.
///
/// | bits  | 63-48 | 47-32 | 31-16       | 15-8  | 7      | 6-5   | 4-0 |
/// |-------|-------|-------|-------------|-------|--------|-------|-----|
/// | field | move  | score | static eval | depth | was PV | bound | age |
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Packed(pub(crate) u64);

impl Packed {
    #[inline]
    pub(crate) const fn new(record: Record, age: u8) -> Self {
        Self(
            (record.best_move as u64) << MOVE_SHIFT
                | (record.score.cast_unsigned() as u64) << SCORE_SHIFT
                | (record.static_eval.cast_unsigned() as u64) << STATIC_EVAL_SHIFT
                | (record.depth as u64) << DEPTH_SHIFT
                | (record.was_pv as u64) << WAS_PV_SHIFT
                | (record.bound as u64) << BOUND_SHIFT
                | (age % AGES) as u64,
        )
    }

    /// The packed 64-bit word.
    #[inline]
    pub const fn bits(self) -> u64 {
        self.0
    }

    /// The best move found, or 0 for none.
    #[inline]
    pub const fn best_move(self) -> u16 {
        (self.0 >> MOVE_SHIFT) as u16
    }

    /// The result of the search, to be read with [`bound`](Self::bound).
    #[inline]
    pub const fn score(self) -> i16 {
        (self.0 >> SCORE_SHIFT) as i16
    }

    /// The evaluation of the position with no search.
    #[inline]
    pub const fn static_eval(self) -> i16 {
        (self.0 >> STATIC_EVAL_SHIFT) as i16
    }

    /// How deep the search went.
    #[inline]
    pub const fn depth(self) -> u8 {
        (self.0 >> DEPTH_SHIFT) as u8
    }

    /// How the score relates to the true score.
    #[inline]
    pub const fn bound(self) -> Bound {
        const BOUNDS: &[Bound; 4] = &[Bound::None, Bound::Upper, Bound::Lower, Bound::Exact];
        BOUNDS[(self.0 >> BOUND_SHIFT) as usize & 0b11]
    }

    /// Whether the position has been on a principal variation.
    #[inline]
    pub const fn was_pv(self) -> bool {
        (self.0 >> WAS_PV_SHIFT) & 1 != 0
    }

    /// The table's age when this was stored, which counts searches modulo 32.
    #[inline]
    pub const fn age(self) -> u8 {
        self.0 as u8 % AGES
    }
}

impl From<Packed> for Record {
    #[inline]
    fn from(packed: Packed) -> Self {
        Self {
            best_move: packed.best_move(),
            score: packed.score(),
            static_eval: packed.static_eval(),
            depth: packed.depth(),
            bound: packed.bound(),
            was_pv: packed.was_pv(),
        }
    }
}

impl fmt::Debug for Packed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Packed").field("record", &Record::from(*self)).field("age", &self.age()).finish()
    }
}
