//! The usual inputs: one for each piece on each square, in each king bucket.

use tabia_board::{Bitboard, Color, Square};

use super::contract::{Changes, Inputs};
use crate::position::Position;

/// The usual [`Inputs`]: each piece on each square, in each king bucket. The default has one bucket and no mirroring,
/// and [`Layout::piece_squares`](crate::Layout::piece_squares) gives any other.
///
/// A feature is `768 × bucket + 384 × (the piece is the other side's) + 64 × kind + square`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PieceSquares {
    pub(crate) king_map: [u8; Square::COUNT],
    pub(crate) mirror: Mirror,
}

/// The half of the board on which a side's king makes that side's view mirror left and right.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Mirror {
    Never,
    KingSide,
    QueenSide,
}

impl Mirror {
    #[inline(always)]
    pub(crate) fn flips(self, king: Square) -> bool {
        self == if king.file().index() >= 4 { Self::KingSide } else { Self::QueenSide }
    }
}

/// The king bucket and the mirroring that the square of a side's king selects.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct View {
    /// The first feature of the king's bucket.
    pub(crate) first: u16,
    /// 7 if left and right are exchanged, and otherwise 0.
    pub(crate) flip: u16,
}

impl Default for PieceSquares {
    fn default() -> Self {
        Self { king_map: [0; Square::COUNT], mirror: Mirror::Never }
    }
}

impl PieceSquares {
    /// The features in one king bucket.
    pub const PER_BUCKET: usize = 768;

    /// How many king buckets there are.
    pub fn buckets(&self) -> usize {
        self.king_map.into_iter().max().map_or(1, |last| usize::from(last) + 1)
    }

    /// The bucket of a side whose king is on this square, counted from its own first rank.
    #[inline]
    pub fn bucket(&self, king: Square) -> usize {
        self.king_map[king.index()].into()
    }

    /// Whether a side whose king is on this square sees the board mirrored left to right.
    #[inline]
    pub fn is_flipped(&self, king: Square) -> bool {
        self.mirror.flips(king)
    }

    #[inline(always)]
    pub(crate) fn view_from(&self, king: Square) -> View {
        View {
            first: (self.bucket(king) * Self::PER_BUCKET) as u16,
            flip: if self.is_flipped(king) { 7 } else { 0 },
        }
    }

    #[inline(always)]
    fn view(&self, position: &Position, side: Color) -> View {
        self.view_from(position.king(side).relative_to(side))
    }

    /// Appends the features of the pieces on some squares.
    #[inline(always)]
    fn list(position: &Position, squares: Bitboard, (side, view): (Color, View), features: &mut Vec<usize>) {
        for square in squares & position.occupied() {
            features.push(Feature::on(position, square).row(side, view));
        }
    }
}

impl Inputs for PieceSquares {
    fn name(&self) -> &str {
        "piece-squares"
    }

    fn count(&self) -> usize {
        self.buckets() * Self::PER_BUCKET
    }

    #[inline(always)]
    fn active(&self, position: &Position, side: Color, features: &mut Vec<usize>) {
        Self::list(position, position.occupied(), (side, self.view(position, side)), features);
    }

    #[inline(always)]
    fn changes(&self, before: &Position, after: &Position, side: Color, changes: &mut Changes) -> bool {
        let (view, squares) = (self.view(after, side), before.differences(after));
        if view != self.view(before, side) {
            return false;
        }
        Self::list(before, squares, (side, view), &mut changes.removed);
        Self::list(after, squares, (side, view), &mut changes.added);
        true
    }
}

/// A piece on a square, as its index in a bucket for White and for Black.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Feature([usize; 2]);

impl Feature {
    /// The feature of the piece on an occupied square.
    #[inline(always)]
    pub(crate) fn on(position: &Position, square: Square) -> Self {
        // Each side sees its own pieces first, and its own first rank at the bottom.
        let owner = if position.by_side(Color::Black).contains(square) { 384 } else { 0 };
        let place = 64 * position.kind_index(square) + square.index();
        Self([owner + place, 384 - owner + (place ^ 56)])
    }

    /// The index of the feature's row of weights for a side.
    #[inline(always)]
    pub(crate) fn row(self, side: Color, view: View) -> usize {
        usize::from(view.first) + (self.0[side.index()] ^ usize::from(view.flip))
    }
}
