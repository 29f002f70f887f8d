//! The material signature: how many of each piece are on the board.

use core::fmt::{self, Write};
use core::str::FromStr;

use crate::{Color, Piece, PieceKind};

/// The most pieces that one side may have, including its king and pawns.
pub(crate) const MAX_PIECES_PER_SIDE: usize = 16;

/// How many of each piece are on the board. It is exact, not a hash: equal keys mean equal material.
///
/// It is written as tablebases name their files, with White's pieces first.
///
/// ```
/// use tabia_board::{Board, MaterialKey};
///
/// let board: Board = "8/8/8/4k3/8/8/8/KBN5 w - - 0 1".parse()?;
/// assert_eq!(board.material_key(), "KBNvK".parse::<MaterialKey>()?);
/// assert_eq!(board.material_key().mirrored().to_string(), "KvKBN");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct MaterialKey(u64);

impl MaterialKey {
    pub(crate) const EMPTY: Self = Self(0);

    /// How many pieces of this kind `side` has.
    ///
    /// ```
    /// use tabia_board::{Board, Color, PieceKind};
    ///
    /// assert_eq!(Board::start().material_key().count(Color::Black, PieceKind::Pawn), 8);
    /// ```
    #[inline]
    pub const fn count(self, side: Color, kind: PieceKind) -> usize {
        (self.0 >> (4 * Piece::new(side, kind).index())) as usize % 16
    }

    /// The same material, except that `side` has `count` pieces of this kind. A count above 15 is clamped to 15.
    #[inline]
    #[must_use]
    pub const fn with_count(self, side: Color, kind: PieceKind, count: usize) -> Self {
        let shift = 4 * Piece::new(side, kind).index();
        Self(self.0 & !(15 << shift) | (if count < 15 { count as u64 } else { 15 }) << shift)
    }

    /// The same material with the sides exchanged.
    #[inline]
    pub const fn mirrored(self) -> Self {
        const WHITE: u64 = 0x0f0f_0f0f_0f0f;
        Self((self.0 & WHITE) << 4 | (self.0 >> 4) & WHITE)
    }

    /// The counts, four bits for each [`Piece`] in the order of their indices.
    #[inline]
    pub const fn bits(self) -> u64 {
        self.0
    }

    #[inline]
    pub(crate) const fn add(&mut self, piece: Piece) {
        self.0 += 1 << (4 * piece.index());
    }

    #[inline]
    pub(crate) const fn without(self, piece: Piece) -> Self {
        Self(self.0 - (1 << (4 * piece.index())))
    }
}

/// The text was not a material signature.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a material signature is like KBNvK: each side's letters, with one king and at most 16 pieces")]
#[non_exhaustive]
pub struct ParseMaterialError;

impl FromStr for MaterialKey {
    type Err = ParseMaterialError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (white, black) = text.split_once(['v', 'V']).ok_or(ParseMaterialError)?;
        let mut key = Self::EMPTY;
        for (side, letters) in [(Color::White, white), (Color::Black, black)] {
            if letters.len() > MAX_PIECES_PER_SIDE || letters.matches(['K', 'k']).count() != 1 {
                return Err(ParseMaterialError);
            }
            for letter in letters.chars() {
                key.add(Piece::new(side, PieceKind::from_char(letter).ok_or(ParseMaterialError)?));
            }
        }
        Ok(key)
    }
}

impl fmt::Display for MaterialKey {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (side, prefix) in [(Color::White, ""), (Color::Black, "v")] {
            formatter.write_str(prefix)?;
            for kind in PieceKind::ALL.into_iter().rev() {
                (0..self.count(side, kind)).try_for_each(|_| formatter.write_char(kind.to_char()))?;
            }
        }
        Ok(())
    }
}

impl fmt::Debug for MaterialKey {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "MaterialKey({self})")
    }
}
