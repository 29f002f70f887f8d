//! From bytes to lines of text.

use std::borrow::Cow;
use std::io::{self, BufRead, BufReader, Read};
use std::mem;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8};
use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};

pub(crate) const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

/// The encoding detector takes a country's top-level domain as a hint. The PGN standard prescribes Latin-1, and any
/// Western European domain selects that.
const WESTERN_EUROPE: &[u8] = b"de";

/// Reads the lines of a text, as the readers of EPD and PGN do. It does its own buffering.
///
/// A line ends in LF, CRLF or CR. The text may be UTF-8, UTF-16 with a byte order mark, or in an older encoding
/// such as Latin-1, and files of different encodings may have been joined.
///
/// ```
/// let mut reader = tabia_formats::LineReader::new(&b"R\xe9ti\r\nR\xc3\xa9ti"[..], 80);
/// while let Some(line) = reader.next_line()? {
///     assert_eq!(line.text, "Réti");
/// }
/// # Ok::<(), std::io::Error>(())
/// ```
#[derive(Debug)]
pub struct LineReader<R> {
    input: BufReader<DecodeReaderBytes<R, Vec<u8>>>,
    limit: usize,
    line: Vec<u8>,
    number: u64,
    /// How many bytes have been taken from `input`.
    offset: u64,
    /// The last line ended with a carriage return, so a line feed now is part of that ending.
    after_carriage_return: bool,
    /// The last line was cut at the limit, and the rest of it has yet to be skipped.
    in_long_line: bool,
    /// The input has ended. It is not read again, because on a terminal that would block.
    has_ended: bool,
    /// A copy of the bytes consumed from `input`, if the caller has asked for one.
    pub(crate) copy: Option<Vec<u8>>,
}

/// A line from a [`LineReader`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Line<'a> {
    /// Its number, from 1.
    pub number: u64,
    /// Its text, with no ending and no byte order mark.
    pub text: Cow<'a, str>,
    /// Whether the line exceeds the reader's limit, so that `text` is only its start.
    pub is_cut: bool,
    /// The byte offset of the text in the input. UTF-16 input is measured after conversion to UTF-8.
    pub(crate) offset: u64,
    pub(crate) encoding: &'static Encoding,
}

impl<R: Read> LineReader<R> {
    /// A reader that keeps no more than `limit` bytes of a line.
    pub fn new(input: R, limit: usize) -> Self {
        Self {
            input: BufReader::with_capacity(1 << 16, without_utf16(input)),
            limit,
            line: Vec::new(),
            number: 0,
            offset: 0,
            after_carriage_return: false,
            in_long_line: false,
            has_ended: false,
            copy: None,
        }
    }

    /// The next line, or `None` at the end. A line that is too long is returned, cut short, as soon as it exceeds the
    /// limit.
    ///
    /// # Errors
    /// If the input fails.
    pub fn next_line(&mut self) -> io::Result<Option<Line<'_>>> {
        while self.skip_in_long_line()? {}
        let start = self.read_to_limit()?;
        if self.has_ended && self.line.is_empty() {
            return Ok(None);
        }
        self.number += 1;
        // Concatenated files can have a byte order mark at the start of any line.
        let bytes = self.line.strip_prefix(BYTE_ORDER_MARK).unwrap_or(&self.line);
        let encoding = encoding_of(bytes);
        Ok(Some(Line {
            number: self.number,
            text: encoding.decode_without_bom_handling(bytes).0,
            is_cut: self.in_long_line,
            offset: start + (self.line.len() - bytes.len()) as u64,
            encoding,
        }))
    }

    /// Skips more of a line that was cut, and returns whether any of it is left.
    pub(crate) fn skip_in_long_line(&mut self) -> io::Result<bool> {
        if self.in_long_line {
            self.read_to_limit()?;
        }
        Ok(self.in_long_line)
    }

    /// Fills `line` up to an ending or the limit, and returns the offset of its first byte.
    fn read_to_limit(&mut self) -> io::Result<u64> {
        self.line.clear();
        self.in_long_line = false;
        while !self.has_ended && !self.in_long_line {
            let buffer = match self.input.fill_buf() {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                result => result?,
            };
            if mem::take(&mut self.after_carriage_return) && buffer.starts_with(b"\n") {
                self.consume(1);
                continue;
            }
            let end = memchr::memchr2(b'\n', b'\r', buffer);
            let available = end.unwrap_or(buffer.len());
            let length = available.min(self.limit.max(1) - self.line.len());
            self.line.extend_from_slice(&buffer[..length]);
            (self.has_ended, self.in_long_line) = (buffer.is_empty(), length < available);
            if end == Some(length) {
                self.after_carriage_return = buffer[length] == b'\r';
                self.consume(length + 1);
                return Ok(self.offset - 1 - self.line.len() as u64);
            }
            self.consume(length);
        }
        Ok(self.offset - self.line.len() as u64)
    }

    fn consume(&mut self, bytes: usize) {
        if let Some(copy) = &mut self.copy {
            copy.extend_from_slice(&self.input.buffer()[..bytes]);
        }
        self.input.consume(bytes);
        self.offset += bytes as u64;
    }
}

/// Converts UTF-16 to UTF-8, so that line endings are single ASCII bytes. Any other text passes through unchanged.
pub(crate) fn without_utf16<R: Read>(input: R) -> DecodeReaderBytes<R, Vec<u8>> {
    DecodeReaderBytesBuilder::new().utf8_passthru(true).build(input)
}

#[inline]
fn encoding_of(line: &[u8]) -> &'static Encoding {
    if line.is_ascii() {
        return UTF_8;
    }
    // The detector is slow, and words in ASCII tell it nothing.
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    for word in line.split_inclusive(|&byte| byte == b' ').filter(|word| !word.is_ascii()) {
        detector.feed(word, false);
    }
    detector.feed(&[], true);
    detector.guess(Some(WESTERN_EUROPE), Utf8Detection::Allow)
}
