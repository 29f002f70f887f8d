//! A cursor over PGN text, which knows how each kind of token is spelled and nothing of chess.

use std::io::BufRead;

use memchr::memchr;

use super::MAX_TEXT_BYTES;
use super::tag::RawTag;
use crate::lines::{BYTE_ORDER_MARK, Lines};
use crate::{Cause, ReadError};

/// What word processors and web pages leave between moves: a no-break space, an ellipsis, a stray mark.
const WIDE_SPACES: [&[u8]; 3] = ["\u{a0}".as_bytes(), "…".as_bytes(), BYTE_ORDER_MARK];

#[derive(Clone, Copy, PartialEq, Eq)]
enum Class {
    /// Means nothing. A dot counts: it only decorates a move number.
    Space,
    /// Begins a token of its own, and so ends a word.
    Punctuation,
    Word,
    /// Not ASCII: part of a word, unless it begins one of the `WIDE_SPACES`.
    Wide,
}

const CLASSES: [Class; 256] = {
    let mut classes = [Class::Word; 256];
    let mut byte = 0;
    while byte < 256 {
        classes[byte] = match byte as u8 {
            ..=b' ' | b'.' | b',' => Class::Space,
            b'{' | b'}' | b'(' | b')' | b'[' | b';' | b'$' | b'!' | b'?' | b'*' => Class::Punctuation,
            0x80.. => Class::Wide,
            _ => Class::Word,
        };
        byte += 1;
    }
    classes
};

#[derive(Debug)]
pub(super) struct Scanner<R> {
    lines: Lines<R>,
    column: usize,
    /// The last line that was blank, or 0.
    blank_line: u64,
}

impl<R: BufRead> Scanner<R> {
    pub(super) fn new(lines: Lines<R>) -> Self {
        Self { column: lines.line().len(), lines, blank_line: 0 }
    }

    /// Passes over the title that a file may have. Call it before each game: it acts only once.
    pub(super) fn skip_heading(&mut self) -> Result<(), ReadError> {
        let before = self.line_number();
        let result = self.lines.skip_heading(super::begins_game);
        if self.line_number() != before {
            self.column = self.lines.line().len();
        }
        result
    }

    pub(super) fn line_number(&self) -> u64 {
        self.lines.number()
    }

    pub(super) fn error(&self, cause: Cause) -> ReadError {
        self.lines.error(cause)
    }

    /// What is left of the current line.
    #[inline]
    pub(super) fn rest(&self) -> &[u8] {
        &self.lines.line()[self.column..]
    }

    #[inline]
    pub(super) fn skip(&mut self, bytes: usize) {
        self.column += bytes;
    }

    /// Takes the next `bytes` of the line.
    #[inline]
    fn take(&mut self, bytes: usize) -> &[u8] {
        self.skip(bytes);
        self.taken(bytes)
    }

    pub(super) fn take_line(&mut self) -> &[u8] {
        self.take(self.rest().len())
    }

    /// The last `bytes` that were taken.
    #[inline]
    pub(super) fn taken(&self, bytes: usize) -> &[u8] {
        &self.lines.line()[self.column - bytes..self.column]
    }

    /// Whether the `[` that comes next is meant as a tag, sound or not.
    pub(super) fn at_tag(&self) -> bool {
        RawTag::split_name(self.rest()).is_some()
    }

    pub(super) fn at_line_start(&self) -> bool {
        self.lines.line()[..self.column].iter().rev().all(u8::is_ascii_whitespace)
    }

    pub(super) fn after_blank_line(&self) -> bool {
        self.blank_line + 1 == self.line_number() && self.at_line_start()
    }

    /// Moves to the next token, and gives its first byte. `None` is the end of the input.
    #[inline(always)]
    pub(super) fn peek(&mut self) -> Result<Option<u8>, ReadError> {
        loop {
            if let Some(byte) = self.peek_in_line() {
                return Ok(Some(byte));
            }
            if !self.next_line()? {
                return Ok(None);
            }
            // The standard's escape: such a line is for other software.
            if self.rest().starts_with(b"%") {
                self.take_line();
            }
        }
    }

    #[inline(always)]
    pub(super) fn peek_in_line(&mut self) -> Option<u8> {
        let line = self.lines.line();
        while let Some(&byte) = line.get(self.column) {
            self.column += match CLASSES[usize::from(byte)] {
                Class::Space => 1,
                Class::Wide => match wide_space(&line[self.column..]) {
                    Some(length) => length,
                    None => return Some(byte),
                },
                Class::Punctuation | Class::Word => return Some(byte),
            };
        }
        None
    }

    /// Takes a move, a result or a stray word: one byte at least. Call it only after a `peek`.
    #[inline(always)]
    pub(super) fn take_word(&mut self) -> &[u8] {
        let rest = self.rest();
        let ends_word = |index: usize| match CLASSES[usize::from(rest[index])] {
            Class::Word => false,
            Class::Wide => wide_space(&rest[index..]).is_some(),
            Class::Space | Class::Punctuation => true,
        };
        let length = (1..rest.len()).find(|&index| ends_word(index)).unwrap_or(rest.len());
        let has_en_passant_sign = rest[length - 1] == b'e' && rest[length..].starts_with(b".p.");
        self.take(if has_en_passant_sign { length + 3 } else { length })
    }

    /// Takes a `$` with its digits, or a run of `!` and `?`.
    pub(super) fn take_glyph(&mut self) -> &[u8] {
        let rest = self.rest();
        let belongs = |byte: &u8| if rest[0] == b'$' { byte.is_ascii_digit() } else { b"!?".contains(byte) };
        self.take(1 + rest.iter().skip(1).take_while(|byte| belongs(byte)).count())
    }

    /// Passes over the digits that come next, unless they are part of `1-0`, `0-0` or `0000`.
    #[inline]
    pub(super) fn skip_move_number(&mut self) -> bool {
        let rest = self.rest();
        let digits = rest.iter().take_while(|byte| byte.is_ascii_digit()).count();
        let is_number = match &rest[digits..] {
            [b'.', ..] => true,
            [b'-' | b'/' | b':', ..] => false,
            after => rest[0] != b'0' && !after.starts_with("–".as_bytes()),
        };
        self.skip(if is_number { digits } else { 0 });
        is_number
    }

    /// Takes a comment in braces, and appends it to `text` with its lines joined by a space.
    #[inline]
    pub(super) fn take_comment(&mut self, text: &mut Vec<u8>) -> Result<(), ReadError> {
        let (start, first_line) = (text.len(), self.line_number());
        self.skip(1);
        loop {
            let end = memchr(b'}', self.rest());
            let piece = self.take(end.unwrap_or(self.rest().len())).trim_ascii();
            if text.len() > start && !piece.is_empty() {
                text.push(b' ');
            }
            text.extend_from_slice(piece);
            if end.is_some() {
                self.skip(1);
                return Ok(());
            }
            if text.len() > MAX_TEXT_BYTES {
                return Err(self.error(Cause::GameTooLong));
            }
            if !self.next_line()? || self.at_first_tag_of_game() {
                return Err(ReadError::new(first_line, Cause::UnclosedComment));
            }
        }
    }

    /// A game that was cut short inside a comment must not swallow the games after it.
    fn at_first_tag_of_game(&self) -> bool {
        RawTag::parse(self.rest()).is_some_and(|tag| tag.name == b"Event" || self.after_blank_line())
    }

    #[inline(never)]
    fn next_line(&mut self) -> Result<bool, ReadError> {
        self.column = 0;
        let found = self.lines.advance()?;
        if self.lines.line().iter().all(u8::is_ascii_whitespace) {
            self.blank_line = self.line_number();
        }
        Ok(found)
    }
}

#[cold]
fn wide_space(text: &[u8]) -> Option<usize> {
    WIDE_SPACES.iter().find(|space| text.starts_with(space)).map(|space| space.len())
}
