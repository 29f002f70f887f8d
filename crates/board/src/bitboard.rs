//! Sets of squares, one bit to a square.

use core::fmt;
use core::iter::FusedIterator;
use core::ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, BitXor, BitXorAssign, Not};
use core::ops::{Shl, ShlAssign, Shr, ShrAssign, Sub, SubAssign};

use crate::{Color, File, Rank, Square};

/// A set of squares: bit `n` stands for the square with index `n`.
///
/// Besides `&`, `|`, `^` and `!`, it has `-` for the difference of two sets, and shifts its bits with `<<` and `>>`.
/// It prints as a diagram.
///
/// ```
/// use tabia_board::{File, Rank, Square};
///
/// let corners = (File::A.bitboard() | File::H.bitboard()) & Rank::First.bitboard();
/// assert!(corners.into_iter().eq([Square::A1, Square::H1]));
/// assert_eq!((corners - File::H.bitboard()) << 8, Square::A2.bitboard());
/// assert_eq!(corners.to_string().lines().nth(7), Some("1  x . . . . . . x"));
/// ```
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(transparent))]
pub struct Bitboard(pub u64);

impl Bitboard {
    /// No square.
    pub const EMPTY: Self = Self(0);
    /// Every square.
    pub const FULL: Self = Self(!0);
    /// The squares of a1's colour.
    pub const DARK: Self = Self(0xaa55_aa55_aa55_aa55);
    /// The squares of h1's colour.
    pub const LIGHT: Self = Self(!Self::DARK.0);

    /// Whether the set is empty.
    #[inline]
    pub const fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// Whether it holds at least one square.
    #[inline]
    pub const fn any(self) -> bool {
        self.0 != 0
    }

    /// Whether it holds at least two squares.
    ///
    /// ```
    /// use tabia_board::Square;
    ///
    /// assert!(!Square::E4.bitboard().several());
    /// assert!(Square::E4.bitboard().with(Square::D4).several());
    /// ```
    #[inline]
    pub const fn several(self) -> bool {
        self.0 & self.0.wrapping_sub(1) != 0
    }

    /// How many squares it holds.
    #[inline]
    pub const fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    /// Whether it holds this square.
    #[inline]
    pub const fn contains(self, square: Square) -> bool {
        self.0 & square.bitboard().0 != 0
    }

    /// Whether all its squares are in `other`.
    #[inline]
    pub const fn is_subset(self, other: Self) -> bool {
        self.0 & !other.0 == 0
    }

    /// Whether it holds all the squares of `other`.
    #[inline]
    pub const fn is_superset(self, other: Self) -> bool {
        other.is_subset(self)
    }

    /// Whether it has no square in common with `other`.
    #[inline]
    pub const fn is_disjoint(self, other: Self) -> bool {
        self.0 & other.0 == 0
    }

    /// The same set, with this square.
    #[inline]
    #[must_use]
    pub const fn with(self, square: Square) -> Self {
        Self(self.0 | square.bitboard().0)
    }

    /// The same set, without this square.
    #[inline]
    #[must_use]
    pub const fn without(self, square: Square) -> Self {
        Self(self.0 & !square.bitboard().0)
    }

    /// Iterates over all subsets, in increasing order of their bits: the empty set first and the whole set last.
    ///
    /// ```
    /// use tabia_board::{Bitboard, Square};
    ///
    /// let blockers = Bitboard::EMPTY.with(Square::A1).with(Square::C1);
    /// assert!(blockers.subsets().eq([0b000, 0b001, 0b100, 0b101].map(Bitboard)));
    /// ```
    #[doc(alias = "carry_rippler")]
    #[inline]
    pub const fn subsets(self) -> Subsets {
        Subsets { whole: self, next: Some(Self::EMPTY) }
    }

    /// Removes and returns the square with the lowest index.
    ///
    /// ```
    /// use tabia_board::Square;
    ///
    /// let mut squares = Square::H1.bitboard().with(Square::A2);
    /// assert_eq!(squares.pop_first(), Some(Square::H1));
    /// assert_eq!(squares, Square::A2.bitboard());
    /// ```
    #[doc(alias = "pop_lsb")]
    #[inline]
    pub const fn pop_first(&mut self) -> Option<Square> {
        let square = self.first();
        self.0 &= self.0.wrapping_sub(1);
        square
    }

    /// The square with the lowest index.
    ///
    /// ```
    /// use tabia_board::{File, Square};
    ///
    /// assert_eq!(File::E.bitboard().first(), Some(Square::E1));
    /// ```
    #[inline]
    pub const fn first(self) -> Option<Square> {
        if self.is_empty() { None } else { Some(Square::wrapping(self.0.trailing_zeros() as usize)) }
    }

    /// The square with the highest index.
    ///
    /// ```
    /// use tabia_board::{File, Square};
    ///
    /// assert_eq!(File::E.bitboard().last(), Some(Square::E8));
    /// ```
    #[inline]
    pub const fn last(self) -> Option<Square> {
        if self.is_empty() { None } else { Some(Square::wrapping(self.0.ilog2() as usize)) }
    }

    /// Every square moved one rank towards `side`'s enemy.
    ///
    /// ```
    /// use tabia_board::{Color, Square};
    ///
    /// assert_eq!(Square::E7.bitboard().forward(Color::Black), Square::E6.bitboard());
    /// assert!(Square::E8.bitboard().forward(Color::White).is_empty());
    /// ```
    #[inline]
    pub const fn forward(self, side: Color) -> Self {
        match side {
            Color::White => Self(self.0 << 8),
            Color::Black => Self(self.0 >> 8),
        }
    }

    /// Every square moved one file towards the h-file.
    ///
    /// ```
    /// use tabia_board::File;
    ///
    /// assert_eq!(File::D.bitboard().east(), File::E.bitboard());
    /// assert!(File::H.bitboard().east().is_empty());
    /// ```
    #[inline]
    pub const fn east(self) -> Self {
        Self((self.0 & !File::H.bitboard().0) << 1)
    }

    /// Every square moved one file towards the a-file.
    ///
    /// ```
    /// use tabia_board::File;
    ///
    /// assert_eq!(File::E.bitboard().west(), File::D.bitboard());
    /// assert!(File::A.bitboard().west().is_empty());
    /// ```
    #[inline]
    pub const fn west(self) -> Self {
        Self((self.0 & !File::A.bitboard().0) >> 1)
    }

    /// The squares that lie ahead of any of these on its file, as `side` sees it.
    ///
    /// ```
    /// use tabia_board::{Color, Square};
    ///
    /// // A pawn is passed if no enemy pawn is in this span.
    /// let front = Square::E6.bitboard().ahead(Color::White);
    /// assert_eq!(front, Square::E7.bitboard().with(Square::E8));
    /// assert_eq!((front | front.east() | front.west()).len(), 6);
    /// ```
    #[inline]
    pub const fn ahead(self, side: Color) -> Self {
        let mut span = self.relative_to(side).0 << 8;
        span |= span << 8;
        span |= span << 16;
        span |= span << 32;
        Self(span).relative_to(side)
    }

    /// The same set for White, and the set mirrored from top to bottom for Black.
    ///
    /// ```
    /// use tabia_board::{Color, Square};
    ///
    /// assert_eq!(Square::G1.bitboard().relative_to(Color::Black), Square::G8.bitboard());
    /// ```
    #[inline]
    pub const fn relative_to(self, side: Color) -> Self {
        match side {
            Color::White => self,
            Color::Black => Self(self.0.swap_bytes()),
        }
    }
}

macro_rules! set_operator {
    ($operator:ident, $method:ident, $assigning:ident, $assigning_method:ident) => {
        impl $operator for Bitboard {
            type Output = Self;

            #[inline]
            fn $method(self, other: Self) -> Self {
                Self(self.0.$method(other.0))
            }
        }

        impl $assigning for Bitboard {
            #[inline]
            fn $assigning_method(&mut self, other: Self) {
                self.0.$assigning_method(other.0);
            }
        }
    };
}

set_operator!(BitAnd, bitand, BitAndAssign, bitand_assign);
set_operator!(BitOr, bitor, BitOrAssign, bitor_assign);
set_operator!(BitXor, bitxor, BitXorAssign, bitxor_assign);

impl Sub for Bitboard {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }
}

impl SubAssign for Bitboard {
    #[inline]
    fn sub_assign(&mut self, other: Self) {
        *self = *self - other;
    }
}

macro_rules! shift_operator {
    ($operator:ident, $method:ident, $assigning:ident, $assigning_method:ident, $unbounded:ident) => {
        /// Squares wrap from one rank to the next, and are lost when shifted off the board. A shift by 64 or more gives
        /// the empty set.
        impl $operator<u32> for Bitboard {
            type Output = Self;

            #[inline]
            fn $method(self, bits: u32) -> Self {
                Self(self.0.$unbounded(bits))
            }
        }

        impl $assigning<u32> for Bitboard {
            #[inline]
            fn $assigning_method(&mut self, bits: u32) {
                *self = self.$method(bits);
            }
        }
    };
}

shift_operator!(Shl, shl, ShlAssign, shl_assign, unbounded_shl);
shift_operator!(Shr, shr, ShrAssign, shr_assign, unbounded_shr);

impl Not for Bitboard {
    type Output = Self;

    #[inline]
    fn not(self) -> Self {
        Self(!self.0)
    }
}

impl File {
    /// Its eight squares.
    #[inline]
    pub const fn bitboard(self) -> Bitboard {
        Bitboard(0x0101_0101_0101_0101 << self as u8)
    }
}

impl Rank {
    /// Its eight squares.
    #[inline]
    pub const fn bitboard(self) -> Bitboard {
        Bitboard(0xff << (8 * self as u8))
    }
}

impl Square {
    /// The set of this square alone.
    #[inline]
    pub const fn bitboard(self) -> Bitboard {
        Bitboard(1 << self as u8)
    }
}

impl From<Square> for Bitboard {
    #[inline]
    fn from(square: Square) -> Self {
        square.bitboard()
    }
}

impl FromIterator<Square> for Bitboard {
    fn from_iter<I: IntoIterator<Item = Square>>(squares: I) -> Self {
        squares.into_iter().fold(Self::EMPTY, |set, square| set | square.bitboard())
    }
}

impl IntoIterator for Bitboard {
    type Item = Square;
    type IntoIter = Squares;

    #[inline]
    fn into_iter(self) -> Squares {
        Squares(self)
    }
}

impl fmt::Debug for Bitboard {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_set().entries(*self).finish()
    }
}

/// A diagram like a board's, with an `x` on each of its squares.
impl fmt::Display for Bitboard {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        Square::draw_all(formatter, |square| if self.contains(square) { 'x' } else { '.' })
    }
}

/// The subsets of a [`Bitboard`].
#[derive(Clone, Debug)]
pub struct Subsets {
    whole: Bitboard,
    next: Option<Bitboard>,
}

impl Iterator for Subsets {
    type Item = Bitboard;

    #[inline]
    fn next(&mut self) -> Option<Bitboard> {
        let subset = self.next?;
        // The carry-rippler trick: this adds one, and the carry skips the bits that are not in `whole`.
        self.next =
            Some(Bitboard(subset.0.wrapping_sub(self.whole.0)) & self.whole).filter(|next| next.any());
        Some(subset)
    }
}

impl FusedIterator for Subsets {}

/// The squares of a [`Bitboard`], from the lowest index up.
#[derive(Clone, Debug)]
pub struct Squares(Bitboard);

impl Iterator for Squares {
    type Item = Square;

    #[inline]
    fn next(&mut self) -> Option<Square> {
        let square = self.0.first()?;
        self.0.0 &= self.0.0 - 1;
        Some(square)
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.0.len(), Some(self.0.len()))
    }
}

impl DoubleEndedIterator for Squares {
    #[inline]
    fn next_back(&mut self) -> Option<Square> {
        self.0.last().inspect(|&square| self.0 ^= square.bitboard())
    }
}

impl ExactSizeIterator for Squares {}
impl FusedIterator for Squares {}
