//! The types that SAN and UCI notation share: a short string, and the parse error.

use core::fmt;
use core::ops::Deref;

use arrayvec::{ArrayString, ArrayVec};

use crate::Square;

/// A move as text, stored without allocation. It dereferences to `&str`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct MoveText(ArrayString<7>);

impl MoveText {
    #[inline]
    pub(super) fn new() -> Self {
        Self(ArrayString::new())
    }

    #[inline]
    pub(super) fn push(&mut self, character: char) {
        self.0.push(character);
    }

    #[inline]
    pub(super) fn push_square(&mut self, square: Square) {
        self.push(square.file().to_char());
        self.push(square.rank().to_char());
    }

    /// The text.
    #[inline]
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl Deref for MoveText {
    type Target = str;

    #[inline]
    fn deref(&self) -> &str {
        self.as_str()
    }
}

impl AsRef<str> for MoveText {
    #[inline]
    fn as_ref(&self) -> &str {
        self
    }
}

impl AsRef<[u8]> for MoveText {
    #[inline]
    fn as_ref(&self) -> &[u8] {
        self.as_bytes()
    }
}

impl PartialEq<&str> for MoveText {
    fn eq(&self, other: &&str) -> bool {
        self.as_str() == *other
    }
}

impl fmt::Display for MoveText {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self)
    }
}

/// Why a text is not a move in a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ParseMoveErrorKind {
    /// The text does not have the syntax of a move.
    Syntax,
    /// No legal move matches the text.
    Illegal,
    /// Several legal moves match the text.
    Ambiguous,
}

/// The error for text that is not a legal move in the position. The message quotes the start of the text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ParseMoveError {
    fault: Fault,
    text: ArrayVec<u8, 16>,
}

/// The causes that the message tells apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Fault {
    NotSan,
    NotUci,
    Illegal,
    NoPromotionPiece,
    Ambiguous,
}

impl ParseMoveError {
    #[cold]
    pub(super) fn new(fault: Fault, text: &[u8]) -> Self {
        Self { fault, text: text.iter().copied().take(16).collect() }
    }

    /// The cause.
    pub const fn kind(&self) -> ParseMoveErrorKind {
        match self.fault {
            Fault::NotSan | Fault::NotUci => ParseMoveErrorKind::Syntax,
            Fault::Illegal | Fault::NoPromotionPiece => ParseMoveErrorKind::Illegal,
            Fault::Ambiguous => ParseMoveErrorKind::Ambiguous,
        }
    }
}

impl fmt::Display for ParseMoveError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let cause = match self.fault {
            Fault::NotSan => "is not written like a move, such as Nf3",
            Fault::NotUci => "is not written like a move in UCI notation, such as g1f3",
            Fault::Illegal => "is an illegal move",
            Fault::NoPromotionPiece => "is an illegal move: it does not say what the pawn becomes",
            Fault::Ambiguous => "is ambiguous: it fits several moves",
        };
        formatter.write_str("`")?;
        for chunk in self.text.utf8_chunks() {
            write!(formatter, "{}{}", chunk.valid().escape_debug(), chunk.invalid().escape_ascii())?;
        }
        write!(formatter, "` {cause}")
    }
}

impl core::error::Error for ParseMoveError {}
