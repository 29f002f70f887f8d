//! The parts of a line of EPD, for reading other formats whose lines begin with a FEN, as training data does.
//!
//! ```
//! use tabia_formats::Variant;
//! use tabia_formats::epd::syntax::{Position, Words};
//!
//! let position = Position::read("4k3/8/8/8/8/8/8/R3K3 w - - 0 1 [1.0]", Variant::Standard)?;
//! assert_eq!(Words::new(position.rest).take(|_| false).as_deref(), Some("[1.0]"));
//! # Ok::<(), tabia_board::FenError>(())
//! ```

use std::borrow::Cow;

use tabia_board::{Board, FenError, FenRepairs};

pub use crate::lines::is_remark;
use crate::{Variant, Warning};

/// The position with which a line begins.
#[derive(Debug)]
pub struct Position<'a> {
    /// The position, as it was repaired.
    pub board: Board,
    /// The repairs that the FEN needed.
    pub repairs: FenRepairs,
    /// How many fields it has, up to six.
    pub fields: usize,
    /// The rest of the line.
    pub rest: &'a str,
}

impl<'a> Position<'a> {
    /// Reads four fields and up to two counters. They may be in quotes, as a spreadsheet saves them.
    ///
    /// # Errors
    /// If a field is malformed, or the position is invalid.
    #[inline]
    pub fn read(line: &'a str, variant: Variant) -> Result<Self, FenError> {
        let quoted = line.strip_prefix('"');
        let line = quoted.unwrap_or(line);
        let (mut rest, mut fields) = (line, 0);
        while fields < 6 {
            let text = rest.trim_start();
            let (field, after) = text.split_at(field_length(text));
            if field.is_empty() || (fields >= 4 && !is_counter(field)) {
                break;
            }
            (rest, fields) = (after, fields + 1);
        }
        let (board, repairs) = variant.read_fen(&line[..line.len() - rest.len()])?;
        let rest = quoted.and(rest.trim_start().strip_prefix('"')).unwrap_or(rest);
        Ok(Self { board, repairs, fields, rest })
    }
}

/// A field ends where an operation or a column of a table may begin.
#[inline]
fn field_length(text: &str) -> usize {
    let ends = |sign: char| matches!(sign, ';' | '|' | ',' | ':' | '[' | '"') || sign.is_whitespace();
    text.find(ends).unwrap_or(text.len())
}

pub(super) fn is_counter(word: &str) -> bool {
    word.bytes().all(|byte| byte.is_ascii_digit())
}

pub(super) fn is_separator(character: char) -> bool {
    character == ';' || character.is_whitespace()
}

/// The standard's quote, and those that word processors put in its place.
pub(super) const QUOTES: [char; 4] = ['"', '“', '”', '„'];

/// A cursor over what follows the position.
#[derive(Debug)]
pub struct Words<'a> {
    /// The text that has not been consumed. Advance it to skip a separator.
    pub rest: &'a str,
    /// Whether a string with no closing quote was ended at a semicolon that more text follows.
    has_guessed_end: bool,
}

impl<'a> Words<'a> {
    /// A cursor at the start of `rest`.
    pub fn new(rest: &'a str) -> Self {
        Self { rest, has_guessed_end: false }
    }

    /// The warning for this line, if a quoted string had no closing quote and its end had to be guessed.
    pub fn warning(&self, line: u64) -> Option<Warning> {
        let message = "a quote is never closed, so its text is taken to end at the next semicolon";
        self.has_guessed_end.then(|| Warning::new(line, "quote", message))
    }

    /// Consumes a quoted string or a word. A word ends at a semicolon, whitespace, a quote, or a character for which
    /// `ends_word` is true. Returns `None` if such a delimiter or the end of the line comes before any word.
    #[inline]
    pub fn take(&mut self, ends_word: impl Fn(char) -> bool) -> Option<Cow<'a, str>> {
        let text = self.rest.trim_start();
        let (word, rest) = if let Some(string) = text.strip_prefix('"') {
            split_escaped(string).unwrap_or_else(|| self.split_at_any_quote(string))
        } else if let Some(string) = text.strip_prefix(QUOTES) {
            self.split_at_any_quote(string)
        } else {
            let end = text.find(|sign| is_separator(sign) || QUOTES.contains(&sign) || ends_word(sign));
            let (word, rest) = text.split_at(end.unwrap_or(text.len()));
            (Some(word).filter(|word| !word.is_empty())?.into(), rest)
        };
        self.rest = rest;
        Some(word)
    }

    /// Splits at the next quote of any kind. If there is none, the string ends at the next semicolon or at the end of
    /// the line.
    fn split_at_any_quote(&mut self, text: &'a str) -> (Cow<'a, str>, &'a str) {
        let (string, rest) = text.split_once(QUOTES).unwrap_or_else(|| {
            let (string, rest) = text.split_at(text.find(';').unwrap_or(text.len()));
            self.has_guessed_end = !rest.trim_matches(is_separator).is_empty();
            (string, rest)
        });
        (string.into(), rest)
    }
}

/// Splits a standard string at its closing quote, and undoes its backslash escapes.
#[inline]
fn split_escaped(text: &str) -> Option<(Cow<'_, str>, &str)> {
    let first = text.bytes().position(|byte| matches!(byte, b'"' | b'\\'))?;
    if let Some(rest) = text[first..].strip_prefix('"') {
        return Some((text[..first].into(), rest));
    }
    let mut string = String::new();
    let mut characters = text.char_indices().peekable();
    while let Some((index, character)) = characters.next() {
        if character == '"' {
            return Some((string.into(), &text[index + 1..]));
        }
        let escaped = characters.next_if(|&(_, next)| character == '\\' && matches!(next, '\\' | '"'));
        string.push(escaped.map_or(character, |(_, next)| next));
    }
    None
}

/// Whether a word is `#3`, `#-3`, `+M3` or the like.
#[inline]
pub fn is_mate_score(word: &str) -> bool {
    word.trim_start_matches(['+', '-']).starts_with(['#', 'M', 'm'])
}
