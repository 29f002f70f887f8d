//! Reading files of training data, and writing records.

use std::collections::VecDeque;
use std::io::{self, BufReader, BufWriter, Read, Write};
use std::iter;

use super::viriformat::{self, GameError};
use super::{ReadError, Record, Sample};

/// Reads training data: one by one as an iterator of samples, or in [batches](Self::batch) for other threads
/// to check and unpack. It does its own buffering, and can go on after damage.
///
/// The input may be records or [viriformat], and the format is detected from its first 4 KiB. For a game, the reader
/// yields its [`samples`](viriformat::Game::samples).
#[derive(Debug)]
pub struct Reader<R> {
    /// The input, until the first read detects its format.
    unopened: Option<R>,
    /// `None` before the first read, and if that read failed.
    format: Option<Format<Rejoined<R>>>,
}

/// The bytes that were read to detect the format, chained to the rest of the input.
pub(super) type Rejoined<R> = io::Chain<io::Cursor<Vec<u8>>, R>;

/// Reads enough of an input to detect its format, even if a pipe delivers it in small pieces.
pub(super) fn read_head(input: &mut impl Read) -> io::Result<Vec<u8>> {
    let mut head = Vec::new();
    input.take(1 << 12).read_to_end(&mut head)?;
    Ok(head)
}

/// How many bytes at the start of a file are valid as records, and how many as viriformat. Neither format has a
/// signature, and a few bytes can be valid in both or be damaged, so the larger count decides.
pub(super) fn sound_bytes(head: &[u8]) -> (usize, usize) {
    let records = head.as_chunks().0.iter().filter(|&&bytes| Record::from_bytes(bytes).decode().is_ok());
    (records.count() * Record::SIZE, viriformat::Reader::sound_bytes(head))
}

#[derive(Debug)]
enum Format<R> {
    Records(Records<R>),
    Games(Games<R>),
}

impl<R: Read> Reader<R> {
    /// A reader at the start of `input`.
    pub fn new(input: R) -> Self {
        Self { unopened: Some(input), format: None }
    }

    /// The next `limit` records, or as many as are left; `None` at the end.
    ///
    /// # Errors
    /// If reading fails or the input ends inside a record. In the second case, all the complete records are returned
    /// first.
    pub fn batch(&mut self, limit: usize) -> Result<Option<Batch>, ReadError> {
        let batch = match self.format()? {
            Some(Format::Records(records)) => records.batch(limit.max(1))?,
            Some(Format::Games(games)) => games.batch(limit.max(1))?,
            None => return Ok(None),
        };
        Ok((!batch.records.is_empty()).then_some(batch))
    }

    /// Whether the input is viriformat.
    pub(super) fn has_games(&mut self) -> io::Result<bool> {
        Ok(matches!(self.format()?, Some(Format::Games(_))))
    }

    /// The games of an input that has not been read from, if it is viriformat.
    pub(super) fn into_games(mut self) -> io::Result<Option<viriformat::Reader<Rejoined<R>>>> {
        self.format()?;
        Ok(if let Some(Format::Games(games)) = self.format { Some(games.reader) } else { None })
    }

    /// The number of valid games read so far.
    pub(super) fn games_read(&self) -> u64 {
        if let Some(Format::Games(games)) = &self.format { games.count } else { 0 }
    }

    /// The most records that the input can yield if it is `bytes` long.
    pub(crate) fn most_records(&mut self, bytes: u64) -> Result<u64, ReadError> {
        Ok(bytes / if self.has_games()? { viriformat::MOVE_SIZE } else { Record::SIZE } as u64)
    }

    #[inline]
    fn format(&mut self) -> io::Result<Option<&mut Format<Rejoined<R>>>> {
        if let Some(mut input) = self.unopened.take() {
            let head = read_head(&mut input)?;
            let (as_records, as_games) = sound_bytes(&head);
            let input = io::Cursor::new(head).chain(input);
            self.format = Some(if as_games > as_records {
                Format::Games(Games {
                    reader: viriformat::Reader::new(input),
                    samples: VecDeque::new(),
                    count: 0,
                })
            } else {
                let input = BufReader::with_capacity(1 << 16, input);
                Format::Records(Records { input, index: 0, bytes: Vec::new(), ending: Ending::NotYet })
            });
        }
        Ok(self.format.as_mut())
    }
}

impl<R: Read> Iterator for Reader<R> {
    type Item = Result<Sample, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        match self.format().transpose()? {
            Ok(Format::Records(records)) => records.next(),
            Ok(Format::Games(games)) => games.next(),
            Err(error) => Some(Err(error.into())),
        }
    }
}

#[derive(Debug)]
struct Records<R> {
    input: BufReader<R>,
    index: u64,
    bytes: Vec<u8>,
    ending: Ending,
}

#[derive(Debug, PartialEq)]
enum Ending {
    NotYet,
    /// The input ended inside a record. The error is reported after the complete records have been returned.
    Ragged,
    Told,
}

impl<R: Read> Records<R> {
    fn batch(&mut self, limit: usize) -> Result<Batch, ReadError> {
        let first = self.index;
        let records = self.read(limit)?.iter().copied().map(Record::from_bytes).collect();
        Ok(Batch { first, records, damaged_games: Vec::new() })
    }

    fn next(&mut self) -> Option<Result<Sample, ReadError>> {
        let index = self.index;
        match self.read(1) {
            Ok(records) => Some(decode(index, &Record::from_bytes(*records.first()?))),
            Err(error) => Some(Err(error)),
        }
    }

    fn read(&mut self, limit: usize) -> Result<&[[u8; Record::SIZE]], ReadError> {
        self.bytes.clear();
        if self.ending == Ending::NotYet {
            let mut wanted = (&mut self.input).take(limit.saturating_mul(Record::SIZE) as u64);
            wanted.read_to_end(&mut self.bytes).inspect_err(|_| self.ending = Ending::Told)?;
        }
        let (records, rest) = self.bytes.as_chunks();
        self.index += records.len() as u64;
        if !rest.is_empty() {
            self.ending = Ending::Ragged;
        }
        if records.is_empty() && self.ending == Ending::Ragged {
            self.ending = Ending::Told;
            return Err(ReadError::Truncated(self.index));
        }
        Ok(records)
    }
}

fn decode(index: u64, record: &Record) -> Result<Sample, ReadError> {
    record.decode().map_err(|cause| ReadError::Damaged(index, cause))
}

#[derive(Debug)]
struct Games<R> {
    reader: viriformat::Reader<R>,
    /// What is left of the latest game.
    samples: VecDeque<Sample>,
    count: u64,
}

impl<R: Read> Games<R> {
    fn batch(&mut self, limit: usize) -> Result<Batch, ReadError> {
        let (mut records, mut damaged_games) = (Vec::new(), Vec::new());
        for read in iter::from_fn(|| self.next()).take(limit) {
            records.push(match read {
                Ok(sample) => Record::from(&sample),
                Err(ReadError::Game { index, offset, cause }) => {
                    damaged_games.push((index, offset, cause));
                    Record::from_bytes([0; Record::SIZE])
                }
                Err(error) => return Err(error),
            });
        }
        Ok(Batch { first: 0, records, damaged_games })
    }

    fn next(&mut self) -> Option<Result<Sample, ReadError>> {
        while self.samples.is_empty() {
            match self.reader.next()? {
                Ok(game) => self.samples.extend(game.samples()),
                Err(error) => return Some(Err(error)),
            }
            self.count += 1;
        }
        self.samples.pop_front().map(Ok)
    }
}

/// Consecutive records from a file, with their place in the file for error messages.
#[derive(Clone, Debug)]
pub struct Batch {
    first: u64,
    records: Vec<Record>,
    /// For viriformat: the game index, byte offset and error behind each damaged record.
    damaged_games: Vec<(u64, u64, GameError)>,
}

impl Batch {
    /// The records, unchecked. A game that is damaged or cut short is one damaged record.
    pub fn records(&self) -> &[Record] {
        &self.records
    }

    pub(super) fn into_records(self) -> Vec<Record> {
        self.records
    }

    /// Checks and unpacks each record. An error gives its place in the file.
    pub fn samples(&self) -> impl Iterator<Item = Result<Sample, ReadError>> + '_ {
        let mut games =
            self.damaged_games.iter().map(|&(index, offset, cause)| ReadError::Game { index, offset, cause });
        (self.first..)
            .zip(&self.records)
            .map(move |(index, record)| decode(index, record).map_err(|error| games.next().unwrap_or(error)))
    }
}

/// Writes samples as records. It does its own buffering.
#[derive(Debug)]
pub struct Writer<W: Write>(BufWriter<W>);

impl<W: Write> Writer<W> {
    /// A writer to `output`.
    pub fn new(output: W) -> Self {
        Self(BufWriter::new(output))
    }

    /// Writes one sample.
    ///
    /// # Errors
    /// If the output fails.
    pub fn write(&mut self, sample: &Sample) -> io::Result<()> {
        self.0.write_all(Record::from(sample).as_bytes())
    }

    /// Flushes the buffer, and returns the output.
    ///
    /// # Errors
    /// If the flush fails. Dropping the writer would hide this error.
    pub fn finish(mut self) -> io::Result<W> {
        self.0.flush()?;
        self.0.into_inner().map_err(io::IntoInnerError::into_error)
    }
}
