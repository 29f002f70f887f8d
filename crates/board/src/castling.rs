//! Castling rights, and where the king and the rook end up.

use crate::enumeration::enumeration;
use crate::{Color, File, Square};

enumeration! {
    /// The side of the king on which a castling rook stands.
    Wing { Kingside, Queenside }
}

impl Wing {
    /// The side of `king` on which `rook` stands.
    #[inline]
    pub(crate) const fn of(king: Square, rook: Square) -> Self {
        if rook.index() > king.index() { Self::Kingside } else { Self::Queenside }
    }

    /// The king's file after castling, in Chess960 too.
    #[inline]
    pub const fn king_file(self) -> File {
        match self {
            Self::Kingside => File::G,
            Self::Queenside => File::C,
        }
    }

    /// The rook's file after castling, in Chess960 too.
    #[inline]
    pub const fn rook_file(self) -> File {
        match self {
            Self::Kingside => File::F,
            Self::Queenside => File::D,
        }
    }
}

/// Where the king and the rook stand after castling from these squares.
#[inline]
pub(crate) const fn destinations(king: Square, rook: Square) -> (Square, Square) {
    let wing = Wing::of(king, rook);
    (Square::new(wing.king_file(), king.rank()), Square::new(wing.rook_file(), king.rank()))
}

bitflags::bitflags! {
    /// Which of the four castling rights remain.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    #[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(transparent))]
    pub struct CastlingRights: u8 {
        /// `K` in a FEN.
        const WHITE_KINGSIDE = 1;
        /// `Q` in a FEN.
        const WHITE_QUEENSIDE = 2;
        /// `k` in a FEN.
        const BLACK_KINGSIDE = 4;
        /// `q` in a FEN.
        const BLACK_QUEENSIDE = 8;
    }
}

impl CastlingRights {
    /// The right of one side on one wing.
    #[inline]
    pub const fn of(side: Color, wing: Wing) -> Self {
        Self::from_bits_retain(1 << (2 * side.index() + wing.index()))
    }
}
