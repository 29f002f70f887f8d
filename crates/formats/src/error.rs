//! What can go wrong in reading EPD or PGN, and where.

use std::{fmt, io};

use tabia_board::{Board, Color, FenError, IllegalMoveError, ParseMoveError};

use crate::limits::{
    MAX_ELEMENTS, MAX_LINE_BYTES, MAX_OPERATIONS, MAX_PASSAGE_BYTES, MAX_TAGS, MAX_TEXT_BYTES,
    MAX_VARIATION_DEPTH,
};

/// A record or game that could not be read. Unless it [is fatal](Self::is_fatal), the reader goes on.
#[derive(Debug)]
pub struct ReadError(Box<Fault>);

#[derive(Debug)]
struct Fault {
    line: u64,
    due: Option<(u32, Color)>,
    cause: Cause,
}

impl ReadError {
    #[cold]
    pub(crate) fn new(line: u64, cause: Cause) -> Self {
        Self(Box::new(Fault { line, due: None, cause }))
    }

    /// Records the move number and the side to move at which the error occurred.
    pub(crate) fn at(mut self, board: &Board) -> Self {
        self.0.due = Some((board.move_number(), board.side_to_move()));
        self
    }

    /// The line of the error, counted from 1; or 0 if the file could not be opened.
    pub fn line(&self) -> u64 {
        self.0.line
    }

    /// For an error in a game's moves, the move number and the side to move at that point.
    pub fn move_number(&self) -> Option<(u32, Color)> {
        self.0.due
    }

    /// The cause of the error.
    pub fn cause(&self) -> &Cause {
        &self.0.cause
    }

    /// The message without its line.
    pub(crate) fn description(&self) -> impl fmt::Display {
        fmt::from_fn(move |formatter| match self.move_number() {
            Some((number, side)) => write!(formatter, "{} (at {side}'s move {number})", self.cause()),
            None => write!(formatter, "{}", self.cause()),
        })
    }

    /// Whether the error affects the whole input, so that the reader yields nothing more.
    pub fn is_fatal(&self) -> bool {
        matches!(self.cause(), Cause::Io(_) | Cause::NotText | Cause::NoRecord | Cause::PassageTooLong)
    }
}

impl fmt::Display for ReadError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.line() {
            0 => self.cause().fmt(formatter),
            line => write!(formatter, "line {line}: {}", self.description()),
        }
    }
}

impl std::error::Error for ReadError {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        Some(self.cause())
    }
}

/// Why a record or game could not be read. Text quoted from the input is cut short.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Cause {
    /// The input could not be opened or read.
    #[error(transparent)]
    Io(io::Error),
    /// The first line holds a zero byte.
    #[error("the file is not plain text: unpack it if it is packed, or save it as UTF-8")]
    NotText,
    /// There is text, but no line of it begins a record of the format.
    #[error("neither this line nor any after it begins a position or a game in the expected format")]
    NoRecord,
    /// A line is longer than [`MAX_LINE_BYTES`].
    #[error("the line is longer than the limit of {} MiB", MAX_LINE_BYTES >> 20)]
    LineTooLong,
    /// The position of an EPD record or a `FEN` tag is bad.
    #[error(transparent)]
    Fen(FenError),
    /// A move is malformed, illegal or ambiguous.
    #[error(transparent)]
    Move(ParseMoveError),
    /// A move number, a dash or a symbol shows that this side's move is missing, and the next move would be legal for
    /// either side.
    #[error(
        "{0}'s move seems to be missing, and the move that follows could be either side's; a null move is written --"
    )]
    MissingMove(Color),
    /// An EPD operation is bad.
    #[error(transparent)]
    Operation(OperationError),
    /// This text begins as a tag, but is not one.
    #[error("{0:?} is not a tag of the form [Name \"value\"]")]
    Tag(String),
    /// The `Variant` tag has this value, which is neither standard chess nor Chess960.
    #[error("the variant {0:?} is neither standard chess nor Chess960")]
    Variant(String),
    /// This text begins as a glyph, but is not one.
    #[error("{0:?} is not a glyph from $0 to $255")]
    Glyph(String),
    /// A null move or a parenthesis is out of place.
    #[error(transparent)]
    Movetext(PushError),
    /// The comment that begins on the line never ends.
    #[error("the comment has no closing brace")]
    UnclosedComment,
    /// The variation that begins on the line never ends.
    #[error("the variation has no closing parenthesis")]
    UnclosedVariation,
    /// A game exceeds [`MAX_TAGS`], [`MAX_ELEMENTS`] or [`MAX_TEXT_BYTES`].
    #[error(
        "the game is past the limit of {} tags, {} moves and annotations, or {} MiB of tags and comments",
        MAX_TAGS, MAX_ELEMENTS, MAX_TEXT_BYTES >> 20
    )]
    GameTooLong,
    /// A game and the text before it exceed [`MAX_PASSAGE_BYTES`].
    #[error("the game and the text before it are longer than the limit of {} MiB", MAX_PASSAGE_BYTES >> 20)]
    PassageTooLong,
}

/// Why an operation cannot be part of a record.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum OperationError {
    /// This opcode is not a letter followed by letters, digits and underscores.
    #[error("{0:?} is not an opcode: a letter, then letters, digits or underscores")]
    Opcode(String),
    /// An operand is not a legal move.
    #[error("in {opcode}, {error}")]
    #[non_exhaustive]
    Move {
        /// `bm` or `am`.
        opcode: &'static str,
        /// What is wrong with the move.
        #[source]
        error: ParseMoveError,
    },
    /// An operand is not the number that it has to be.
    #[error("in {opcode}, {operand:?} is not a whole number in range")]
    #[non_exhaustive]
    Number {
        /// The operation's opcode.
        opcode: &'static str,
        /// The start of the operand.
        operand: String,
    },
    /// The record would have more than [`MAX_OPERATIONS`].
    #[error("the record has more than the limit of {MAX_OPERATIONS} operations")]
    TooMany,
}

/// Why an element cannot come next in a game.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum PushError {
    /// The move is illegal.
    #[error(transparent)]
    IllegalMove(#[from] IllegalMoveError),
    /// The side to move is in check, and cannot pass.
    #[error("a null move is played in check")]
    NullMoveInCheck,
    /// A variation starts before any move that it could replace.
    #[error("a variation starts before any move that it could replace")]
    VariationWithoutMove,
    /// A variation ends, but none is open.
    #[error("a parenthesis closes no variation")]
    NoOpenVariation,
    /// Variations nest deeper than [`MAX_VARIATION_DEPTH`].
    #[error("variations nest deeper than the limit of {MAX_VARIATION_DEPTH}")]
    TooDeep,
}

/// The start of some bad input, cut short for an error message.
pub(crate) fn excerpt(text: &[u8]) -> String {
    String::from_utf8_lossy(&text[..text.len().min(240)]).chars().take(60).collect()
}
