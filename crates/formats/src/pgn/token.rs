//! The stored form of movetext.

use std::ops::Range;

use tabia_board::Move;

/// The stored form of an [`Element`](super::Element). A comment is a range in the game's text buffer.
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
    /// The change in variation depth: 1, -1 or 0.
    pub(super) fn nesting(&self) -> isize {
        isize::from(matches!(self, Self::StartVariation)) - isize::from(matches!(self, Self::EndVariation))
    }
}
