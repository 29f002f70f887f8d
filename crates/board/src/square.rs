//! Files, ranks and squares.

use core::fmt::{self, Write};
use core::str::FromStr;

use crate::Color;
use crate::enumeration::enumeration;

enumeration! {
    /// A column of the board.
    File { A, B, C, D, E, F, G, H }
}

enumeration! {
    /// A row of the board, counted from White's side.
    Rank { First, Second, Third, Fourth, Fifth, Sixth, Seventh, Eighth }
}

enumeration! {
    /// One of the 64 squares: a1 has index 0, b1 has 1, and h8 has 63.
    ///
    /// ```
    /// use tabia_board::{Color, File, Square};
    ///
    /// let square: Square = "e2".parse()?;
    /// assert_eq!(square.file(), File::E);
    /// assert_eq!(square.relative_to(Color::Black), Square::E7);
    /// # Ok::<(), tabia_board::ParseSquareError>(())
    /// ```
    Square {
        A1, B1, C1, D1, E1, F1, G1, H1,
        A2, B2, C2, D2, E2, F2, G2, H2,
        A3, B3, C3, D3, E3, F3, G3, H3,
        A4, B4, C4, D4, E4, F4, G4, H4,
        A5, B5, C5, D5, E5, F5, G5, H5,
        A6, B6, C6, D6, E6, F6, G6, H6,
        A7, B7, C7, D7, E7, F7, G7, H7,
        A8, B8, C8, D8, E8, F8, G8, H8,
    }
}

impl File {
    /// The file with this letter, in either case.
    #[inline]
    pub const fn from_char(letter: char) -> Option<Self> {
        Self::from_index((letter.to_ascii_lowercase() as usize).wrapping_sub('a' as usize))
    }

    /// Its lower-case letter.
    #[inline]
    pub const fn to_char(self) -> char {
        (b'a' + self as u8) as char
    }
}

impl Rank {
    /// The rank with this digit.
    #[inline]
    pub const fn from_char(digit: char) -> Option<Self> {
        Self::from_index((digit as usize).wrapping_sub('1' as usize))
    }

    /// Its digit.
    #[inline]
    pub const fn to_char(self) -> char {
        (b'1' + self as u8) as char
    }

    /// The same rank for White, and the mirrored one for Black.
    #[inline]
    pub const fn relative_to(self, side: Color) -> Self {
        Self::wrapping(self.index() ^ (7 * side.index()))
    }
}

impl Square {
    /// The square where a file and a rank cross.
    #[inline]
    pub const fn new(file: File, rank: Rank) -> Self {
        Self::wrapping(8 * rank.index() + file.index())
    }

    /// The square's file (column).
    #[inline]
    pub const fn file(self) -> File {
        File::wrapping(self.index())
    }

    /// The square's rank (row).
    #[inline]
    pub const fn rank(self) -> Rank {
        Rank::wrapping(self.index() / 8)
    }

    /// The square mirrored from top to bottom: a1 becomes a8.
    #[inline]
    pub const fn flip_rank(self) -> Self {
        Self::wrapping(self.index() ^ 56)
    }

    /// The square mirrored from left to right: a1 becomes h1.
    #[inline]
    pub const fn flip_file(self) -> Self {
        Self::wrapping(self.index() ^ 7)
    }

    /// The same square for White, and [`flip_rank`](Self::flip_rank) for Black.
    ///
    /// ```
    /// use tabia_board::{Color, Square};
    ///
    /// // A table written for White then serves both sides.
    /// assert_eq!(Square::G8.relative_to(Color::Black), Square::G1);
    /// ```
    #[inline]
    pub const fn relative_to(self, side: Color) -> Self {
        Self::wrapping(self.index() ^ (56 * side.index()))
    }

    /// The square that is `files` to the right and `ranks` up, or `None` if that is off the board.
    ///
    /// ```
    /// use tabia_board::Square;
    ///
    /// assert_eq!(Square::G1.offset(-1, 2), Some(Square::F3));
    /// assert_eq!(Square::G1.offset(2, 1), None);
    /// ```
    #[inline]
    pub const fn offset(self, files: i8, ranks: i8) -> Option<Self> {
        let file = File::from_index(self.file().index().wrapping_add_signed(files as isize));
        let rank = Rank::from_index(self.rank().index().wrapping_add_signed(ranks as isize));
        match (file, rank) {
            (Some(file), Some(rank)) => Some(Self::new(file, rank)),
            _ => None,
        }
    }

    /// How many moves a king needs from here to `other`: 0 to 7.
    ///
    /// ```
    /// use tabia_board::Square;
    ///
    /// assert_eq!(Square::E1.distance(Square::G5), 4);
    /// ```
    #[inline(always)]
    pub const fn distance(self, other: Self) -> usize {
        let files = self.file().index().abs_diff(other.file().index());
        let ranks = self.rank().index().abs_diff(other.rank().index());
        if files > ranks { files } else { ranks }
    }

    /// The square whose index is `step` higher. The caller must know that it is on the board.
    #[inline]
    pub(crate) const fn step(self, step: isize) -> Self {
        Self::wrapping(self.index().wrapping_add_signed(step))
    }

    /// A diagram from White's side, with a mark for each square and the coordinates on two edges.
    pub(crate) fn draw_all(formatter: &mut fmt::Formatter<'_>, mark: impl Fn(Self) -> char) -> fmt::Result {
        for rank in Rank::ALL.into_iter().rev() {
            write!(formatter, "{rank} ")?;
            for file in File::ALL {
                write!(formatter, " {}", mark(Self::new(file, rank)))?;
            }
            writeln!(formatter)?;
        }
        write!(formatter, "   a b c d e f g h")
    }

    #[inline]
    pub(crate) fn from_ascii(file: u8, rank: u8) -> Option<Self> {
        Some(Self::new(File::from_char(file.into())?, Rank::from_char(rank.into())?))
    }
}

/// The text was not a square's name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a square is a letter from a to h and a digit from 1 to 8")]
#[non_exhaustive]
pub struct ParseSquareError;

impl FromStr for Square {
    type Err = ParseSquareError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match *text.as_bytes() {
            [file, rank] => Self::from_ascii(file, rank).ok_or(ParseSquareError),
            _ => Err(ParseSquareError),
        }
    }
}

impl fmt::Display for File {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_char(self.to_char())
    }
}

impl fmt::Display for Rank {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_char(self.to_char())
    }
}

impl fmt::Display for Square {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = [self.file().to_char() as u8, self.rank().to_char() as u8];
        formatter.pad(str::from_utf8(&name).map_err(|_| fmt::Error)?)
    }
}
