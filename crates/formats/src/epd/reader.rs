//! A file of records.

use std::io::BufRead;
use std::iter::FusedIterator;

use super::Record;
use crate::lines::{Lines, is_remark};
use crate::{ReadError, Variant, Warning};

/// An iterator over the records of an EPD file, or of a file of FENs.
///
/// It skips blank lines, a title before the first record, and lines that begin with `#`, `%`, `;` or `//`.
#[derive(Debug)]
pub struct Reader<R> {
    lines: Lines<R>,
    variant: Variant,
    warnings: Vec<Warning>,
}

impl<R: BufRead> Reader<R> {
    /// Starts at the beginning of `input`. For a file, use an [`Input`](crate::Input).
    pub fn new(input: R) -> Self {
        Self::from_lines(Lines::new(input))
    }

    pub(crate) fn from_lines(lines: Lines<R>) -> Self {
        Self { lines, variant: Variant::Chess960, warnings: Vec::new() }
    }

    /// Sets the variant, which decides how castling rights are read. EPD does not name a variant, so the default is
    /// Chess960, which keeps every right.
    #[must_use]
    pub fn variant(self, variant: Variant) -> Self {
        Self { variant, ..self }
    }

    /// The line of the last record.
    pub fn line(&self) -> u64 {
        self.lines.number()
    }

    /// What was dropped or guessed in the last record.
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }

    fn read_record(&mut self) -> Result<Option<Record>, ReadError> {
        self.warnings.clear();
        self.lines.skip_heading(|line, _| begins_record(line))?;
        while self.lines.advance()? {
            let line = self.lines.line().trim_ascii();
            if !is_remark(line) {
                return Record::parse(
                    &String::from_utf8_lossy(line),
                    self.lines.number(),
                    self.variant,
                    &mut self.warnings,
                )
                .map(Some);
            }
        }
        Ok(None)
    }
}

impl<R: BufRead> Iterator for Reader<R> {
    type Item = Result<Record, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        self.read_record().transpose()
    }
}

impl<R: BufRead> FusedIterator for Reader<R> {}

/// Whether a line looks like a position, even a malformed one. A bad first record must be reported, and not skipped as
/// a title.
pub(crate) fn begins_record(line: &[u8]) -> bool {
    let is_placement = |word: &[u8]| {
        let slashes = memchr::memchr_iter(b'/', word).count();
        let is_address = word.contains(&b'.');
        let is_short = slashes > 0 && word.iter().all(|byte| b"pnbrqkPNBRQK12345678/".contains(byte));
        is_short || (slashes >= 4 && !is_address)
    };
    line.split(u8::is_ascii_whitespace).any(is_placement)
}
