//! Reading games together with their original bytes, for a program that annotates a file and must preserve the rest of
//! it.

use std::io::BufRead;
use std::iter::FusedIterator;
use std::ops::Range;

use super::{Game, Reader};
use crate::{ReadError, Warning};

/// An iterator that splits a PGN file into [passages](Passage). Concatenated, the passages equal the file byte for
/// byte, except that UTF-16 is converted to UTF-8.
///
/// ```
/// use tabia_formats::pgn::{Annotation, PassageReader};
///
/// let file = "{Monday} 1.e4 e5 2.Ke3 *\n\n1.d4 (1.d5 and so on) 1-0\n{The end}\n";
/// let mut written = Vec::new();
/// for passage in PassageReader::new(file.as_bytes()) {
///     written.extend(passage.annotated("", |_, _| Annotation { judgement: Some(1), ..Annotation::default() }));
/// }
/// assert_eq!(written, file.replace("1.d4", "1.d4 $1").as_bytes());
/// ```
#[derive(Debug)]
pub struct PassageReader<R> {
    reader: Reader<R>,
    /// The total length of the passages returned so far, in bytes.
    offset: u64,
}

/// A section of a PGN file that ends after a game, at an error, or at the end of the file.
#[derive(Debug)]
pub struct Passage {
    pub(super) bytes: Vec<u8>,
    game: Option<Result<Game, ReadError>>,
    line: u64,
    warnings: Vec<Warning>,
    /// Where each of the game's tokens is in the bytes, up to its result.
    pub(super) spans: Vec<Range<usize>>,
    pub(super) first_number: Option<usize>,
}

impl<R: BufRead> PassageReader<R> {
    /// Starts at the beginning of `input`. For a file, use an [`Input`](crate::Input).
    pub fn new(input: R) -> Self {
        Self { reader: Reader::new(input).with_spans(), offset: 0 }
    }

    /// Takes the buffered bytes up to the reader's cursor and the whitespace after it, or all of them if `takes_all` is
    /// set.
    fn take_bytes(&mut self, takes_all: bool) -> Vec<u8> {
        let cursor = self.reader.scanner.offset().saturating_sub(self.offset);
        let copy = self.reader.scanner.lines.copy().get_or_insert_default();
        let length = if takes_all { copy.len() } else { cursor.min(copy.len() as u64) as usize };
        let length = copy.len() - copy[length..].trim_ascii_start().len();
        self.offset += length as u64;
        copy.drain(..length).collect()
    }
}

impl<R: BufRead> Iterator for PassageReader<R> {
    type Item = Passage;

    fn next(&mut self) -> Option<Passage> {
        let (game, start) = (self.reader.next(), self.offset);
        let is_last = game.as_ref().is_none_or(|game| game.as_ref().is_err_and(ReadError::is_fatal));
        let bytes = self.take_bytes(is_last);
        let spans = self.reader.spans.replace(Default::default()).unwrap_or_default();
        let place = |offset: u64| offset.saturating_sub(start).min(bytes.len() as u64) as usize;
        (game.is_some() || !bytes.is_empty()).then_some(())?;
        Some(Passage {
            spans: spans.tokens.iter().map(|span| place(span.start)..place(span.end)).collect(),
            first_number: spans.first_number.map(place),
            line: self.reader.line(),
            warnings: self.reader.warnings().to_vec(),
            bytes,
            game,
        })
    }
}

impl<R: BufRead> FusedIterator for PassageReader<R> {}

impl Passage {
    /// The text, as the file has it.
    pub fn as_bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// Its game, if it has one that could be read.
    pub fn game(&self) -> Option<&Game> {
        self.game.as_ref()?.as_ref().ok()
    }

    /// The error at which the passage ends, if any. The rest of the bad game is in the next passage.
    pub fn error(&self) -> Option<&ReadError> {
        self.game.as_ref()?.as_ref().err()
    }

    /// The line on which its game begins.
    pub fn line(&self) -> u64 {
        self.line
    }

    /// Warnings about what was dropped or guessed in the passage's game.
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }
}
