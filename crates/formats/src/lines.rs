//! Numbered lines of bounded length, however they end.

use std::io::BufRead;

use crate::{Cause, LineSplitter, MAX_LINE_BYTES, ReadError};

pub(crate) const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

/// DOS programs end a file with this.
const END_OF_FILE: u8 = 0x1a;

#[derive(Debug)]
pub(crate) struct Lines<R> {
    input: LineSplitter<R>,
    line: Vec<u8>,
    number: u64,
    /// The current line was only looked at, and `advance` is to give it again.
    held: bool,
    /// Lines that were put back, the next one last.
    unread: Vec<Vec<u8>>,
    past_heading: bool,
    /// The last line was refused, and the rest of it is still to be passed over.
    in_long_line: bool,
    /// The input ended or failed. It is not asked again: a terminal would wait, and an error could repeat.
    finished: bool,
}

impl<R> Lines<R> {
    /// The current line, without its ending.
    #[inline]
    pub(crate) fn line(&self) -> &[u8] {
        &self.line
    }

    /// The current line's number, from 1.
    #[inline]
    pub(crate) fn number(&self) -> u64 {
        self.number
    }

    /// Puts back the lines from the one with this number to the current one, for `advance` to give again.
    pub(crate) fn put_back(&mut self, number: u64, lines: Vec<Vec<u8>>) {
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
            input: LineSplitter::new(input),
            line: Vec::new(),
            number: 0,
            held: false,
            unread: Vec::new(),
            past_heading: false,
            in_long_line: false,
            finished: false,
        }
    }

    /// Passes over the title that a file may have, up to the first line that `begins_record`, which is told its number.
    /// It does nothing the second time.
    pub(crate) fn skip_heading(
        &mut self,
        mut begins_record: impl FnMut(&[u8], u64) -> bool,
    ) -> Result<(), ReadError> {
        if self.past_heading {
            return Ok(());
        }
        let mut title_line = None;
        while self.advance()? {
            let line = self.line.trim_ascii();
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
        if std::mem::take(&mut self.held) {
            return Ok(true);
        }
        if let Some(line) = self.unread.pop() {
            (self.line, self.number) = (line, self.number + 1);
            return Ok(true);
        }
        self.line.clear();
        if self.finished {
            return Ok(false);
        }
        self.number += 1;
        if let Err(cause) = self.read_line() {
            self.line.clear();
            self.finished = !self.in_long_line || matches!(cause, Cause::Io(_));
            return Err(self.error(cause));
        }
        // Files that were joined end to end can have a mark on any line.
        if self.line.starts_with(BYTE_ORDER_MARK) {
            self.line.drain(..BYTE_ORDER_MARK.len());
        }
        Ok(!(self.finished && self.line.is_empty()))
    }

    fn read_line(&mut self) -> Result<(), Cause> {
        loop {
            let take = |piece: &[u8]| {
                if self.number == 1 && piece.contains(&0) {
                    return Err(Cause::NotText);
                }
                if !self.in_long_line {
                    if self.line.len() + piece.len() > MAX_LINE_BYTES {
                        self.in_long_line = true;
                        return Err(Cause::LineTooLong);
                    }
                    self.line.extend_from_slice(piece);
                }
                Ok(())
            };
            self.finished = !self.input.read_line(take, Cause::Io)?;
            if self.finished || !std::mem::take(&mut self.in_long_line) {
                return Ok(());
            }
        }
    }
}

/// Whether a trimmed line is blank, or commented out in any of the usual ways.
#[inline]
pub fn is_remark(line: &[u8]) -> bool {
    matches!(line, [] | [b'#' | b'%' | b';' | END_OF_FILE, ..] | [b'/', b'/', ..])
}
