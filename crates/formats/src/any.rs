//! Reading positions from a file that may be EPD or PGN.

use std::io::BufRead;
use std::iter::FusedIterator;
use std::path::Path;

use tabia_board::{Board, Game};

use crate::lines::Lines;
use crate::{Cause, Input, ReadError, Variant, Warning, epd, pgn};

/// Reads the records of an EPD file or the games of a PGN file, for a caller who only wants the positions.
#[derive(Debug)]
pub struct AnyReader<R>(Format<R>);

#[derive(Debug)]
enum Format<R> {
    Epd(Box<epd::Reader<R>>),
    Pgn(Box<pgn::Reader<R>>),
}

impl AnyReader<Input> {
    /// Opens a file, and chooses the format as [`from_input`](Self::from_input) does. With the feature `archives`, the
    /// file may be [compressed](Input).
    ///
    /// # Errors
    /// If the file cannot be opened, or as for [`new`](Self::new). The message does not include the path.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, ReadError> {
        Self::from_input(Input::open(path).map_err(|error| ReadError::new(0, Cause::Io(error)))?)
    }

    /// Reads PGN if the extension is `.pgn`, EPD if it is `.epd` or `.fen`, and else as [`new`](Self::new) does.
    ///
    /// # Errors
    /// As for `new`.
    pub fn from_input(input: Input) -> Result<Self, ReadError> {
        match input.extension() {
            Some("pgn") => Ok(Self(Format::Pgn(Box::new(pgn::Reader::new(input))))),
            Some("epd" | "fen") => Ok(Self(Format::Epd(Box::new(epd::Reader::new(input))))),
            _ => Self::new(input),
        }
    }
}

impl<R: BufRead> AnyReader<R> {
    /// Reads as far as the first line that begins a game or a position, which decides the format.
    ///
    /// # Errors
    /// If the input cannot be read that far, or holds text but no such line. Empty input is no error.
    pub fn new(input: R) -> Result<Self, ReadError> {
        let mut lines = Lines::new(input);
        lines.skip_heading(|line, _| pgn::begins_game(line) || epd::begins_record(line))?;
        Ok(Self(if pgn::begins_game(lines.line().trim_ascii()) {
            Format::Pgn(Box::new(pgn::Reader::from_lines(lines)))
        } else {
            Format::Epd(Box::new(epd::Reader::from_lines(lines)))
        }))
    }

    /// Sets the variant for every EPD record, and for the games that have no `Variant` tag.
    #[must_use]
    pub fn variant(self, variant: Variant) -> Self {
        Self(match self.0 {
            Format::Epd(reader) => Format::Epd(Box::new(reader.variant(variant))),
            Format::Pgn(reader) => Format::Pgn(Box::new(reader.variant(variant))),
        })
    }

    /// The line on which the last record or game began.
    pub fn line(&self) -> u64 {
        match &self.0 {
            Format::Epd(reader) => reader.line(),
            Format::Pgn(reader) => reader.line(),
        }
    }

    /// Warnings about what was dropped or guessed in the last record or game. They are meant to be shown to the user.
    ///
    /// ```
    /// let mut reader = tabia_formats::AnyReader::new("1. e4 (1. e5) c5 *".as_bytes())?;
    /// assert_eq!(reader.next().unwrap()?.positions().count(), 3);
    /// assert!(reader.warnings()[0].to_string().starts_with("line 1: `e5` is an illegal move"));
    /// # Ok::<(), tabia_formats::ReadError>(())
    /// ```
    pub fn warnings(&self) -> &[Warning] {
        match &self.0 {
            Format::Epd(reader) => reader.warnings(),
            Format::Pgn(reader) => reader.warnings(),
        }
    }
}

impl<R: BufRead> Iterator for AnyReader<R> {
    type Item = Result<AnyRecord, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        Some(match &mut self.0 {
            Format::Epd(reader) => reader.next()?.map(AnyRecord::Epd),
            Format::Pgn(reader) => reader.next()?.map(AnyRecord::Pgn),
        })
    }
}

impl<R: BufRead> FusedIterator for AnyReader<R> {}

/// An EPD record or a PGN game. Its methods see a record as a game with no moves.
#[derive(Clone, Debug, PartialEq, Eq)]
#[expect(clippy::large_enum_variant, reason = "a stream holds one at a time, and all of one kind")]
#[non_exhaustive]
pub enum AnyRecord {
    /// A line of an EPD file.
    Epd(epd::Record),
    /// A game of a PGN file.
    Pgn(pgn::Game),
}

impl AnyRecord {
    /// The first position.
    pub fn start(&self) -> &Board {
        match self {
            Self::Epd(record) => record.board(),
            Self::Pgn(game) => game.start(),
        }
    }

    /// The last position of the main line.
    pub fn end(&self) -> &Board {
        match self {
            Self::Epd(record) => record.board(),
            Self::Pgn(game) => game.end(),
        }
    }

    /// The first position, and the one after each move of the main line.
    pub fn positions(&self) -> impl Iterator<Item = Board> + '_ {
        let (record, game) = match self {
            Self::Epd(record) => (Some(*record.board()), None),
            Self::Pgn(game) => (None, Some(game.positions())),
        };
        record.into_iter().chain(game.into_iter().flatten())
    }

    /// The main line as a `tabia_board::Game`, from which play can continue: see [`pgn::Game::history`].
    pub fn history(&self) -> Game {
        match self {
            Self::Epd(record) => Game::new(*record.board()),
            Self::Pgn(game) => game.history(),
        }
    }
}
