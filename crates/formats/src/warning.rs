//! What a reader dropped or guessed in a record that it could still read.

use std::fmt;

use tabia_board::FenRepair;

/// A warning that part of a record or game was dropped, or may have been misread. It prints with its line number. A
/// reader keeps the warnings of its latest record: see [`AnyReader::warnings`](crate::AnyReader::warnings).
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Warning {
    line: u64,
    topic: &'static str,
    message: String,
}

impl Warning {
    /// The line that it is about, from 1.
    pub fn line(&self) -> u64 {
        self.line
    }

    /// A short name for the kind of warning, such as `castling`, by which to group and count the warnings of a large
    /// file.
    pub fn topic(&self) -> &'static str {
        self.topic
    }

    /// Creates a warning, so that a reader of your own can report in the same way as this crate's readers.
    #[cold]
    pub fn new(line: u64, topic: &'static str, message: impl fmt::Display) -> Self {
        Self { line, topic, message: message.to_string() }
    }

    /// The warning that a FEN on this line needed a repair.
    pub fn of_repair(line: u64, repair: FenRepair) -> Self {
        let topic = match repair {
            FenRepair::Castling(_) | FenRepair::Chess960Castling(_) | FenRepair::NoCastling => "castling",
            FenRepair::EnPassant(_) => "en passant",
            _ => "FEN",
        };
        Self::new(line, topic, repair)
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "line {}: {}", self.line, self.message)
    }
}
