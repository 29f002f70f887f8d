//! Lines of text from a source that may never end one.

use std::borrow::Cow;
use std::io::{self, BufRead};

use tabia_formats::LineSplitter;

/// The most bytes that are kept of one line.
pub(crate) const MAX_LINE: usize = 1 << 14;

pub(crate) struct Line<'a> {
    pub(crate) number: u64,
    pub(crate) text: Cow<'a, str>,
    /// It went on past [`MAX_LINE`].
    pub(crate) is_cut: bool,
}

/// Numbers the lines, and keeps the start of each.
#[derive(Debug)]
pub(crate) struct Lines<R> {
    input: LineSplitter<R>,
    line: Vec<u8>,
    number: u64,
}

impl<R: BufRead> Lines<R> {
    pub(crate) fn new(input: R) -> Self {
        Self { input: LineSplitter::new(input), line: Vec::new(), number: 0 }
    }

    pub(crate) fn next(&mut self) -> io::Result<Option<Line<'_>>> {
        self.line.clear();
        let keep = |piece: &[u8]| {
            self.line.extend_from_slice(&piece[..piece.len().min(MAX_LINE + 1 - self.line.len())]);
            Ok(())
        };
        if !self.input.read_line(keep, |error| error)? && self.line.is_empty() {
            return Ok(None);
        }
        self.number += 1;
        let text = String::from_utf8_lossy(&self.line);
        Ok(Some(Line { number: self.number, text, is_cut: self.line.len() > MAX_LINE }))
    }
}
