//! A history table with any key, for a policy to keep.

use std::fmt;
use std::marker::PhantomData;

use tabia_board::{Color, File, Move, Piece, PieceKind, Rank, Square};

use crate::ordering::HistoryScore;

/// A running score for each value of a key, such as `(Piece, Square)`. Updates use the formula known as history
/// gravity: the nearer a score is to its limit, the less a bonus adds, so recent results count most.
///
/// ```
/// use tabia_board::{PieceKind, Square};
/// use tabia_search::policy::HistoryTable;
///
/// let mut history = HistoryTable::<(PieceKind, Square)>::default();
/// let key = (PieceKind::Knight, Square::F3);
/// history.update(key, 4096);
/// history.update(key, 4096);
/// assert_eq!(history.get(key), 4096 + 3072);
/// ```
#[doc(alias("butterfly", "gravity", "continuation history"))]
pub struct HistoryTable<K> {
    scores: Box<[HistoryScore]>,
    key: PhantomData<fn(K)>,
}

impl<K: HistoryKey> HistoryTable<K> {
    /// No score is further than this from zero.
    pub const MAX_SCORE: i32 = HistoryScore::LIMIT;

    /// The score of a key, which starts at zero.
    #[inline]
    pub fn get(&self, key: K) -> i32 {
        self.scores[key.index()].get()
    }

    /// Adds a bonus to a key's score, or a penalty if `bonus` is negative. The stock bonuses are about 300 for each ply
    /// of depth, up to 2,400.
    #[inline]
    pub fn update(&mut self, key: K, bonus: i32) {
        self.scores[key.index()].update(bonus.clamp(-Self::MAX_SCORE, Self::MAX_SCORE));
    }

    /// Scales every score to `percent_kept` percent, from 0 to 100. Use it to age the table when a new search begins.
    #[doc(alias("age", "decay"))]
    pub fn fade(&mut self, percent_kept: i32) {
        self.scores.iter_mut().for_each(|score| score.scale(percent_kept.clamp(0, 100), 100));
    }

    /// Sets every score to zero.
    pub fn clear(&mut self) {
        self.scores.fill(HistoryScore::default());
    }
}

impl<K: HistoryKey> Default for HistoryTable<K> {
    fn default() -> Self {
        const { assert!(K::COUNT <= 1 << 28, "a history table has at most 2^28 keys") };
        Self { scores: bytemuck::zeroed_slice_box(K::COUNT), key: PhantomData }
    }
}

impl<K> Clone for HistoryTable<K> {
    fn clone(&self) -> Self {
        Self { scores: self.scores.clone(), key: PhantomData }
    }
}

impl<K> fmt::Debug for HistoryTable<K> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("HistoryTable").field("len", &self.scores.len()).finish_non_exhaustive()
    }
}

/// A type with few enough values to index a [`HistoryTable`], at two bytes each.
///
/// A [`Move`] counts as its two squares. For a hash such as the pawn key, take its low bits as a `u8` or a `u16`.
pub trait HistoryKey: Copy {
    /// How many values it has: at most 2^28, or the table does not compile.
    const COUNT: usize;

    /// This value's index, which must be below [`COUNT`](Self::COUNT). A table panics on a larger index, as a slice
    /// does.
    fn index(self) -> usize;
}

macro_rules! keys {
    ($($type:ty: $count:expr, $index:expr;)*) => {$(
        impl HistoryKey for $type {
            const COUNT: usize = $count;

            #[inline]
            fn index(self) -> usize {
                $index(self)
            }
        }
    )*};
}

keys! {
    bool: 2, usize::from;
    u8: 1 << 8, usize::from;
    u16: 1 << 16, usize::from;
    Color: Color::COUNT, Color::index;
    File: File::COUNT, File::index;
    Rank: Rank::COUNT, Rank::index;
    Square: Square::COUNT, Square::index;
    PieceKind: PieceKind::COUNT, PieceKind::index;
    Piece: Piece::COUNT, Piece::index;
    Move: Square::COUNT * Square::COUNT, |mv: Move| (mv.from(), mv.to()).index();
}

impl<K: HistoryKey> HistoryKey for Option<K> {
    const COUNT: usize = K::COUNT + 1;

    #[inline]
    fn index(self) -> usize {
        self.map_or(K::COUNT, K::index)
    }
}

macro_rules! tuples {
    ($(($($part:ident $field:tt),*))*) => {$(
        impl<$($part: HistoryKey),*> HistoryKey for ($($part,)*) {
            const COUNT: usize = 1 $(* $part::COUNT)*;

            #[inline]
            fn index(self) -> usize {
                let mut index = 0;
                $(index = index * $part::COUNT + self.$field.index();)*
                index
            }
        }
    )*};
}

tuples!((A 0, B 1) (A 0, B 1, C 2) (A 0, B 1, C 2, D 3) (A 0, B 1, C 2, D 3, E 4));
