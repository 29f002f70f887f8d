//! The limits of the text formats, which bound the time and memory that any input takes.

/// The longest line of EPD or PGN that is read: 4 MiB.
pub const MAX_LINE_BYTES: usize = 4 << 20;

/// The most operations that a record may have.
pub const MAX_OPERATIONS: usize = 1000;

/// How deep variations may nest.
pub const MAX_VARIATION_DEPTH: usize = 1000;

/// The most tags that are read for one game.
pub const MAX_TAGS: usize = 1000;

/// The most [elements](crate::pgn::Element) that are read for one game.
pub const MAX_ELEMENTS: usize = 1_000_000;

/// The most [warnings](crate::pgn::Reader::warnings) that are kept for one game.
pub const MAX_WARNINGS: usize = 100;

/// The most text, in tags and comments, that is read for one game: 16 MiB.
pub const MAX_TEXT_BYTES: usize = 16 << 20;

/// The most bytes that are buffered for one [passage](crate::pgn::Passage): 64 MiB.
pub const MAX_PASSAGE_BYTES: usize = 64 << 20;
