//! Movetext as a game keeps it.

use std::ops::Range;

use tabia_board::Move;

/// An [`Element`](super::Element) as it is kept.
#[derive(Clone, Debug)]
pub(super) enum Token {
    Move(Move),
    NullMove,
    Glyph(u8),
    Comment(Range<usize>),
    StartVariation,
    EndVariation,
}

impl Token {
    /// What it adds to the depth of variations.
    pub(super) fn nesting(&self) -> isize {
        isize::from(matches!(self, Self::StartVariation)) - isize::from(matches!(self, Self::EndVariation))
    }
}
