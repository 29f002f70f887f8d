//! Openings from a file.

use std::fmt;
use std::io;
use std::path::{Path, PathBuf};

use tabia_board::{Board, Game, Move};
use tabia_formats::{AnyReader, Input, Variant};

use crate::JobError;
use crate::error::Skipped;
use crate::job::{At, stable_hash};

/// Openings for a match: positions, or the games that lead to them. It is never empty.
#[derive(Clone)]
pub struct Book {
    openings: Vec<(Board, Box<[Move]>)>,
    skipped: Skipped,
    file: Option<PathBuf>,
}

impl Book {
    /// Reads an EPD or PGN file, which may be [compressed](Input). Openings that cannot be read, or in which the game
    /// is over, are [skipped](Self::skipped). An opening is standard chess [unless it shows](Variant::Unstated) that it
    /// is Chess960.
    ///
    /// # Errors
    /// If the file cannot be read, or holds no opening.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, JobError> {
        Self::load_as(path, Variant::Unstated)
    }

    /// Reads an EPD or PGN file as `load` does, and uses `variant` for the openings that have no `Variant` tag.
    ///
    /// # Errors
    /// As for [`load`](Self::load).
    pub fn load_as(path: impl AsRef<Path>, variant: Variant) -> Result<Self, JobError> {
        let path = path.as_ref();
        let reader = AnyReader::from_input(Input::open(path).at(path)?);
        let mut reader = reader.map_err(io::Error::other).at(path)?.variant(variant);
        let (mut openings, mut skipped) = (Vec::new(), Skipped::default());
        while let Some(record) = reader.next() {
            skipped.note_warnings(reader.warnings());
            match record.map(|record| record.history()) {
                Ok(game) if game.outcome().is_none() => openings.push((*game.start(), game.moves().into())),
                Ok(_) => skipped.note_bad(format_args!("line {}: the game is over", reader.line())),
                Err(error) if error.is_fatal() => return Err(io::Error::other(error)).at(path),
                Err(error) => skipped.note_bad(error),
            }
        }
        if openings.is_empty() {
            return Err(JobError::NoPositions(path.to_owned(), skipped));
        }
        Ok(Self { openings, skipped, file: Some(path.to_owned()) })
    }

    /// A book of these positions, less any in which the game is over; `None` if that leaves none.
    pub fn from_positions(positions: impl IntoIterator<Item = Board>) -> Option<Self> {
        let playable = positions.into_iter().filter(|board| Game::new(*board).outcome().is_none());
        let openings: Vec<_> = playable.map(|board| (board, Box::default())).collect();
        (!openings.is_empty()).then(|| Self { openings, skipped: Skipped::default(), file: None })
    }

    /// The number of openings.
    #[expect(clippy::len_without_is_empty, reason = "it is never empty")]
    pub fn len(&self) -> usize {
        self.openings.len()
    }

    /// The entries of the file that were skipped, and any warnings about it.
    pub fn skipped(&self) -> &Skipped {
        &self.skipped
    }

    pub(crate) fn file(&self) -> Option<&Path> {
        self.file.as_deref()
    }

    pub(crate) fn opening(&self, index: usize) -> Game {
        let (start, moves) = &self.openings[index];
        let mut game = Game::new(*start);
        moves.iter().try_for_each(|&mv| game.play(mv)).expect("the moves come from a game");
        game
    }

    pub(crate) fn needs_chess960(&self) -> bool {
        self.openings.iter().any(|(start, _)| start.needs_chess960())
    }

    pub(crate) fn identity(&self) -> String {
        let hash = self.openings.iter().fold(0, |hash, (start, moves)| line_hash(hash, start, moves));
        format!("a book of {} openings ({hash:016x})", self.len())
    }
}

impl fmt::Debug for Book {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Book").field("len", &self.len()).finish_non_exhaustive()
    }
}

/// Adds a line of play to a hash.
pub(super) fn line_hash(hash: u64, start: &Board, moves: &[Move]) -> u64 {
    let moves = moves.iter().flat_map(|mv| mv.bits().to_le_bytes());
    stable_hash(hash, &start.key().to_le_bytes().into_iter().chain(moves).collect::<Vec<_>>())
}
