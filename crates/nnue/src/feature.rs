//! The network's inputs: one for each piece on each square.

use tabia_board::{Color, Piece, Square};
use tabia_eval::Step;

/// What its king's square makes of a side's view of the board.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[doc(hidden)]
pub struct View {
    /// The king bucket, which has a row of weights of its own for each feature.
    pub bucket: u8,
    /// 7 if left and right are exchanged, and otherwise 0.
    pub flip: u8,
}

/// A piece on a square, as its index for White and for Black.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Feature([u16; 2]);

impl Feature {
    pub(crate) const COUNT: usize = 768;

    #[inline(always)]
    pub(crate) fn new((piece, square): (Piece, Square)) -> Self {
        // Each side sees its own pieces first, and its own first rank at the bottom.
        let index = |side: Color| {
            let owner = usize::from(piece.color() != side);
            (384 * owner + 64 * piece.kind().index() + square.relative_to(side).index()) as u16
        };
        Self([index(Color::White), index(Color::Black)])
    }

    /// Its row of weights for a side.
    #[inline(always)]
    pub(crate) fn row(self, side: Color, view: View) -> usize {
        usize::from(view.bucket) * Self::COUNT + usize::from(self.0[side.index()] ^ u16::from(view.flip))
    }
}

/// What a move does to the inputs: the features that go off, and those that come on.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Change {
    Null,
    Quiet([Feature; 1], [Feature; 1]),
    Capture([Feature; 2], [Feature; 1]),
    Castling([Feature; 2], [Feature; 2]),
}

impl Change {
    #[inline(always)]
    pub(crate) fn of(step: &Step<'_>) -> Self {
        let ([Some(left), also_left], [Some(came), also_came]) = (step.removed(), step.added()) else {
            return Self::Null;
        };
        let (left, came) = (Feature::new(left), Feature::new(came));
        match (also_left.map(Feature::new), also_came.map(Feature::new)) {
            (None, _) => Self::Quiet([left], [came]),
            (Some(victim), None) => Self::Capture([left, victim], [came]),
            (Some(rook_left), Some(rook_came)) => Self::Castling([left, rook_left], [came, rook_came]),
        }
    }
}
