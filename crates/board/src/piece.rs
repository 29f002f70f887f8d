//! The two sides and their pieces.

use core::fmt;
use core::ops::{Index, IndexMut, Not};

use crate::enumeration::enumeration;

enumeration! {
    /// One of the two sides. `!color` is the other.
    Color { White, Black }
}

enumeration! {
    /// What a piece is, whichever side it belongs to.
    PieceKind { Pawn, Knight, Bishop, Rook, Queen, King }
}

enumeration! {
    /// A piece of one side.
    Piece {
        WhitePawn, BlackPawn, WhiteKnight, BlackKnight, WhiteBishop, BlackBishop,
        WhiteRook, BlackRook, WhiteQueen, BlackQueen, WhiteKing, BlackKing,
    }
}

impl Color {
    /// 1 for White and -1 for Black: the factor between White's view of a score and this side's.
    ///
    /// ```
    /// use tabia_board::Color;
    ///
    /// let for_white = 35;
    /// assert_eq!(for_white * Color::Black.sign(), -35);
    /// ```
    #[inline]
    pub const fn sign(self) -> i32 {
        1 - 2 * self as i32
    }

    /// The change in a square's index for one step towards the enemy.
    #[inline]
    pub(crate) const fn forward(self) -> isize {
        8 * self.sign() as isize
    }
}

impl Not for Color {
    type Output = Self;

    #[inline]
    fn not(self) -> Self {
        Self::wrapping(self.index() ^ 1)
    }
}

impl fmt::Display for Color {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(["White", "Black"][self.index()])
    }
}

impl PieceKind {
    /// The kind with this English letter, in either case.
    #[inline]
    pub const fn from_char(letter: char) -> Option<Self> {
        match Piece::from_char(letter) {
            Some(piece) => Some(piece.kind()),
            None => None,
        }
    }

    /// Its upper-case English letter.
    #[inline]
    pub const fn to_char(self) -> char {
        Piece::new(Color::White, self).to_char()
    }
}

impl Piece {
    /// The piece of this side and kind.
    #[inline]
    pub const fn new(color: Color, kind: PieceKind) -> Self {
        Self::from_index(2 * kind.index() + color.index()).expect("there are twelve pieces")
    }

    /// The side that the piece belongs to.
    #[inline]
    pub const fn color(self) -> Color {
        Color::wrapping(self.index())
    }

    /// The kind of the piece, without its colour.
    #[inline]
    pub const fn kind(self) -> PieceKind {
        PieceKind::from_index(self.index() / 2).expect("there are six kinds")
    }

    /// The piece with this FEN letter: upper case for White, lower case for Black.
    #[inline]
    pub const fn from_char(letter: char) -> Option<Self> {
        // This uses a table because a `match` on letters compiles to a jump that the processor cannot predict.
        const BY_LETTER: [Option<Piece>; 128] = {
            let (mut pieces, mut index) = ([None; 128], 0);
            while index < Piece::COUNT {
                pieces[Piece::ALL[index].to_char() as usize] = Some(Piece::ALL[index]);
                index += 1;
            }
            pieces
        };
        if letter.is_ascii() { BY_LETTER[letter as usize] } else { None }
    }

    /// Its FEN letter.
    #[inline]
    pub const fn to_char(self) -> char {
        b"PpNnBbRrQqKk"[self.index()] as char
    }
}

impl fmt::Display for PieceKind {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(["pawn", "knight", "bishop", "rook", "queen", "king"][self.index()])
    }
}

/// Its FEN letter.
impl fmt::Display for Piece {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.to_char().fmt(formatter)
    }
}

/// One value for each side, White's first, indexed by [`Color`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct PerSide<T>(pub [T; 2]);

impl<T> PerSide<T> {
    /// Calls `value` for White, then for Black.
    ///
    /// ```
    /// use tabia_board::{Board, Color, PerSide, Square};
    ///
    /// let board = Board::start();
    /// let kings = PerSide::from_fn(|side| board.king(side));
    /// assert_eq!(kings[Color::Black], Square::E8);
    /// ```
    #[inline(always)]
    pub fn from_fn(mut value: impl FnMut(Color) -> T) -> Self {
        Self([value(Color::White), value(Color::Black)])
    }
}

impl<T> Index<Color> for PerSide<T> {
    type Output = T;

    #[inline]
    fn index(&self, side: Color) -> &T {
        &self.0[side.index()]
    }
}

impl<T> IndexMut<Color> for PerSide<T> {
    #[inline]
    fn index_mut(&mut self, side: Color) -> &mut T {
        &mut self.0[side.index()]
    }
}
