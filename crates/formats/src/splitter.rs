//! Splitting a stream into lines, at LF, CRLF or CR.

use std::io::{self, BufRead};

/// Gives each line in pieces, so that its user decides how much of a long one to keep.
#[derive(Debug)]
#[doc(hidden)]
pub struct LineSplitter<R> {
    input: R,
    /// The last line ended with a carriage return, so a line feed now is part of that ending.
    after_carriage_return: bool,
}

impl<R: BufRead> LineSplitter<R> {
    /// A splitter at the start of a line.
    pub fn new(input: R) -> Self {
        Self { input, after_carriage_return: false }
    }

    /// Hands `take` the rest of the line, and says whether it had an ending: the input's last may have none.
    ///
    /// # Errors
    /// If the input fails, or `take` does. A piece that was refused is given again at the next call.
    #[inline]
    pub fn read_line<E>(
        &mut self,
        mut take: impl FnMut(&[u8]) -> Result<(), E>,
        from_io: fn(io::Error) -> E,
    ) -> Result<bool, E> {
        loop {
            let buffer = match self.input.fill_buf() {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                result => result.map_err(from_io)?,
            };
            let Some(&first) = buffer.first() else { return Ok(false) };
            if std::mem::take(&mut self.after_carriage_return) && first == b'\n' {
                self.input.consume(1);
                continue;
            }
            let end = memchr::memchr2(b'\n', b'\r', buffer);
            let length = end.unwrap_or(buffer.len());
            take(&buffer[..length])?;
            self.after_carriage_return = buffer.get(length) == Some(&b'\r');
            self.input.consume(length + usize::from(end.is_some()));
            if end.is_some() {
                return Ok(true);
            }
        }
    }
}
