//! The positions of a file of any kind: records, viriformat, PGN or lines of text.

use std::fs::File;
use std::io::{self, BufReader, Read};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use tabia_formats::epd::syntax::Position;
use tabia_formats::{Input, LineReader, Variant, Warning, pgn};

use super::played::{self, Evaluation};
use super::stream::{Rejoined, read_head, sound_bytes};
use super::text::Needs;
use super::{ReadError, Reader, Sample, SideResult, Skipped, TextReader};

/// Counts the bytes read, which is the only measure of progress that all the formats share.
struct Counted(File, Arc<AtomicU64>);

impl Read for Counted {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer).inspect(|&count| _ = self.1.fetch_add(count as u64, Ordering::Relaxed))
    }
}

type Contents = BufReader<Rejoined<Input>>;

enum Format {
    /// Records or viriformat.
    Records(Reader<Contents>),
    /// PGN, with the positions of the latest game that have not been returned yet.
    Pgn(Box<pgn::Reader<Contents>>, std::vec::IntoIter<Sample>),
    Text(TextReader<Contents>),
}

pub(super) struct Source {
    format: Format,
    needs: Needs,
    skipped: Skipped,
    pgn_games: u64,
    bytes_read: Arc<AtomicU64>,
}

impl Source {
    /// Opens a file and detects its format. With `needs_label`, positions with neither a score nor a result are
    /// skipped, as they are useful only when a teacher scores them.
    pub(super) fn open(path: &Path, needs_label: bool) -> io::Result<Self> {
        let bytes_read = Arc::default();
        let mut file = Input::new(Counted(File::open(path)?, Arc::clone(&bytes_read)))?.named(path);
        let (head, is_named_pgn) = (read_head(&mut file)?, file.extension() == Some("pgn"));
        let input = BufReader::new(io::Cursor::new(head.clone()).chain(file));
        let format = if sound_bytes(&head) != (0, 0) {
            Format::Records(Reader::new(input))
        } else if lines_of(&head).any(|line| line.contains('\0')) {
            return Err(io::Error::other(
                "it is neither records, viriformat nor plain text: unpack it, or save it as UTF-8",
            ));
        } else if is_named_pgn || is_pgn(&head) {
            Format::Pgn(Box::new(pgn::Reader::new(input)), Vec::new().into_iter())
        } else {
            Format::Text(TextReader::new(input))
        };
        let needs = if needs_label { Needs::ScoreOrResult } else { Needs::Nothing };
        Ok(Self { format, needs, skipped: Skipped::default(), pgn_games: 0, bytes_read })
    }

    pub(super) fn bytes_read(&self) -> u64 {
        self.bytes_read.load(Ordering::Relaxed)
    }

    /// The number of valid games read so far, or 0 if the format has no games.
    pub(super) fn games(&self) -> u64 {
        if let Format::Records(reader) = &self.format { reader.games_read() } else { self.pgn_games }
    }

    /// Whether the positions have move numbers, which every format but records stores.
    pub(super) fn has_move_numbers(&mut self) -> io::Result<bool> {
        if let Format::Records(reader) = &mut self.format { reader.has_games() } else { Ok(true) }
    }

    pub(super) fn skipped(&self) -> &Skipped {
        match &self.format {
            Format::Text(reader) => reader.skipped(),
            _ => &self.skipped,
        }
    }

    pub(super) fn next(&mut self) -> io::Result<Option<Sample>> {
        match &mut self.format {
            Format::Text(reader) => reader.next_with(self.needs),
            Format::Records(reader) => loop {
                match reader.next().transpose() {
                    Ok(Some(sample)) if sample.has_mate_score() => self.skipped.mate_scores += 1,
                    Ok(sample) => return Ok(sample),
                    Err(ReadError::Io(error)) => return Err(error),
                    Err(error) => self.skipped.note_bad(error),
                }
            },
            Format::Pgn(reader, samples) => loop {
                if let Some(sample) = samples.next() {
                    return Ok(Some(sample));
                }
                match reader.next() {
                    None => return Ok(None),
                    Some(Ok(game)) => {
                        self.pgn_games += 1;
                        self.skipped.note_warnings(reader.warnings());
                        *samples =
                            samples_of(&game, reader.line(), self.needs, &mut self.skipped).into_iter();
                    }
                    Some(Err(error)) if error.is_fatal() => return Err(io::Error::other(error)),
                    Some(Err(error)) => self.skipped.note_bad(error),
                }
            },
        }
    }
}

fn lines_of(head: &[u8]) -> impl Iterator<Item = String> {
    let mut reader = LineReader::new(head, head.len());
    std::iter::from_fn(move || Some(reader.next_line().ok()??.text.trim().to_owned()))
}

/// Whether the start of a text has a tag, or else moves and no line that begins with a position.
fn is_pgn(head: &[u8]) -> bool {
    let has_moves =
        || pgn::Reader::new(head).next().is_some_and(|game| game.err().is_none_or(|error| !error.is_fatal()));
    lines_of(head).any(|line| line.starts_with('[') && line.contains('"'))
        || (!lines_of(head).any(|line| Position::read(&line, Variant::Chess960).is_ok()) && has_moves())
}

/// The quiet positions of the main line that are out of book.
fn samples_of(game: &pgn::Game, line: u64, needs: Needs, skipped: &mut Skipped) -> Vec<Sample> {
    let (turns, mut winner) = (played::turns(game), played::winner(game));
    if winner.is_some() && played::is_forfeit(game) {
        let message = "the game was forfeited or lost on time, so its result is not used";
        skipped.note_warning("forfeit", || Warning::new(line, "forfeit", message));
        winner = None;
    } else if winner.is_none()
        && needs != Needs::Nothing
        && turns.iter().all(|turn| turn.evaluation.is_none())
    {
        skipped.note_bad(format_args!("line {line}: the game has no result"));
        return Vec::new();
    }
    let mut samples = Vec::with_capacity(turns.len());
    for turn in turns.iter().filter(|turn| turn.is_quiet()) {
        let result = winner.map(|winner| SideResult::of(turn.board.side_to_move(), winner));
        match turn.evaluation {
            _ if turn.is_book => skipped.book_positions += 1,
            Some(Evaluation::Mate) => skipped.mate_scores += 1,
            Some(Evaluation::Centipawns(score)) => samples.push(Sample::new(turn.board, Some(score), result)),
            None => samples.push(Sample::new(turn.board, None, result)),
        }
    }
    samples.retain(|sample| needs.is_met_by(sample));
    samples
}
