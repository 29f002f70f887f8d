//! Reading the lines of an EPD or PGN file, skipping its title and enforcing the size limits.

use std::io::BufRead;

use encoding_rs::{Encoding, UTF_8};

use crate::error::{Cause, ReadError};
use crate::limits::{MAX_LINE_BYTES, MAX_PASSAGE_BYTES};
use crate::text::LineReader;

/// DOS programs end a file with this.
const END_OF_FILE: u8 = 0x1a;

/// A line in UTF-8, and where it came from.
#[derive(Clone, Debug)]
pub(crate) struct KeptLine {
    text: Vec<u8>,
    offset: u64,
    encoding: &'static Encoding,
}

#[derive(Debug)]
pub(crate) struct Lines<R> {
    input: LineReader<R>,
    line: KeptLine,
    number: u64,
    /// The current line was only peeked at, so `advance` must return it again.
    held: bool,
    /// Lines that were put back, the next one last.
    unread: Vec<KeptLine>,
    past_heading: bool,
    /// The input ended or failed. It is not read again, since an error could repeat for ever.
    finished: bool,
    /// The encoding of the latest line that was not ASCII.
    encoding: &'static Encoding,
    /// A cache for `offset`: the last column requested, and the number of bytes before it in the line's original
    /// encoding.
    measured: (usize, usize),
}

impl<R> Lines<R> {
    /// The current line, without its ending.
    #[inline]
    pub(crate) fn line(&self) -> &[u8] {
        &self.line.text
    }

    /// The current line's number, from 1.
    #[inline]
    pub(crate) fn number(&self) -> u64 {
        self.number
    }

    /// The encoding detected so far.
    pub(crate) fn encoding(&self) -> &'static Encoding {
        self.encoding
    }

    /// How many bytes of the input come before a column of the current line.
    pub(crate) fn offset(&mut self, column: usize) -> u64 {
        if self.line.encoding == UTF_8 {
            return self.line.offset + column as u64;
        }
        let (from, bytes) = if self.measured.0 <= column { self.measured } else { (0, 0) };
        let text = String::from_utf8_lossy(&self.line.text[from..column]);
        self.measured = (column, bytes + self.line.encoding.encode(&text).0.len());
        self.line.offset + self.measured.1 as u64
    }

    /// The buffer that receives a copy of the input as it is read, if there is one.
    pub(crate) fn copy(&mut self) -> &mut Option<Vec<u8>> {
        &mut self.input.copy
    }

    pub(crate) fn keep_line(&self) -> KeptLine {
        self.line.clone()
    }

    /// Puts back the lines from the one with this number to the current one, for `advance` to give again.
    pub(crate) fn put_back(&mut self, number: u64, lines: Vec<KeptLine>) {
        self.unread.extend(lines.into_iter().rev());
        self.number = number - 1;
    }

    pub(crate) fn error(&self, cause: Cause) -> ReadError {
        ReadError::new(self.number, cause)
    }
}

impl<R: BufRead> Lines<R> {
    pub(crate) fn new(input: R) -> Self {
        Self {
            input: LineReader::new(input, MAX_LINE_BYTES),
            line: KeptLine { text: Vec::new(), offset: 0, encoding: UTF_8 },
            number: 0,
            held: false,
            unread: Vec::new(),
            past_heading: false,
            finished: false,
            encoding: UTF_8,
            measured: (0, 0),
        }
    }

    /// Skips the title that a file may have, up to the first line for which `begins_record` is true. That closure also
    /// receives the line's number. Later calls do nothing.
    pub(crate) fn skip_heading(
        &mut self,
        mut begins_record: impl FnMut(&[u8], u64) -> bool,
    ) -> Result<(), ReadError> {
        if self.past_heading {
            return Ok(());
        }
        let mut title_line = None;
        while self.advance()? {
            let line = self.line().trim_ascii();
            if is_remark(line) {
                continue;
            }
            if begins_record(line, self.number) {
                (self.held, title_line) = (true, None);
                break;
            }
            title_line.get_or_insert(self.number);
        }
        self.past_heading = true;
        title_line.map_or(Ok(()), |line| Err(ReadError::new(line, Cause::NoRecord)))
    }

    /// Moves to the next line, if there is one. After an error the current line is empty.
    pub(crate) fn advance(&mut self) -> Result<bool, ReadError> {
        self.measured = (0, 0);
        if std::mem::take(&mut self.held) {
            return Ok(true);
        }
        if let Some(line) = self.unread.pop() {
            (self.line, self.number) = (line, self.number + 1);
            return Ok(true);
        }
        self.line.offset += self.line.text.len() as u64;
        self.line.text.clear();
        if self.finished {
            return Ok(false);
        }
        self.number += 1;
        let read = self.read_line().map_err(|cause| self.error(cause));
        self.finished = read.as_ref().map_or_else(ReadError::is_fatal, |found| !found);
        read
    }

    fn read_line(&mut self) -> Result<bool, Cause> {
        let is_too_long =
            |copy: &Option<Vec<u8>>| copy.as_ref().is_some_and(|copy| copy.len() > MAX_PASSAGE_BYTES);
        while !is_too_long(&self.input.copy) && self.input.skip_in_long_line().map_err(Cause::Io)? {}
        if is_too_long(&self.input.copy) {
            return Err(Cause::PassageTooLong);
        }
        let Some(line) = self.input.next_line().map_err(Cause::Io)? else { return Ok(false) };
        if line.number == 1 && line.text.contains('\0') {
            return Err(Cause::NotText);
        }
        if line.is_cut {
            return Err(Cause::LineTooLong);
        }
        self.line.text.extend_from_slice(line.text.as_bytes());
        (self.line.offset, self.line.encoding) = (line.offset, line.encoding);
        if !line.text.is_ascii() {
            self.encoding = line.encoding;
        }
        Ok(true)
    }
}

/// Whether a trimmed line is blank, or commented out in any of the usual ways.
#[inline]
pub fn is_remark(line: &[u8]) -> bool {
    matches!(line, [] | [b'#' | b'%' | b';' | END_OF_FILE, ..] | [b'/', b'/', ..])
}
