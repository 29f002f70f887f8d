//! Lines of text from a source that may never end one.

use std::borrow::Cow;
use std::io::{self, BufRead};

/// The most bytes that are kept of one line.
pub(crate) const MAX_LINE: usize = 1 << 14;

pub(crate) struct Line<'a> {
    pub(crate) number: u64,
    pub(crate) text: Cow<'a, str>,
    /// It went on past [`MAX_LINE`].
    pub(crate) is_cut: bool,
}

/// Splits at LF, CRLF or CR, in bounded memory.
#[derive(Debug)]
pub(crate) struct Lines<R> {
    input: R,
    line: Vec<u8>,
    number: u64,
    after_return: bool,
}

impl<R: BufRead> Lines<R> {
    pub(crate) fn new(input: R) -> Self {
        Self { input, line: Vec::new(), number: 0, after_return: false }
    }

    pub(crate) fn next(&mut self) -> io::Result<Option<Line<'_>>> {
        self.line.clear();
        loop {
            let bytes = match self.input.fill_buf() {
                Ok([]) if self.line.is_empty() => return Ok(None),
                Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                bytes => bytes?,
            };
            if std::mem::take(&mut self.after_return) && bytes.starts_with(b"\n") {
                self.input.consume(1);
                continue;
            }
            let end = memchr::memchr2(b'\n', b'\r', bytes);
            let length = end.unwrap_or(bytes.len());
            self.line.extend_from_slice(&bytes[..length.min(MAX_LINE + 1 - self.line.len())]);
            self.after_return = bytes.get(length) == Some(&b'\r');
            self.input.consume(length + usize::from(end.is_some()));
            if end.is_some() || length == 0 {
                self.number += 1;
                let text = String::from_utf8_lossy(&self.line);
                return Ok(Some(Line { number: self.number, text, is_cut: self.line.len() > MAX_LINE }));
            }
        }
    }
}
