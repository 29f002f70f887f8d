//! A cursor over PGN text, which knows how each kind of token is spelled and nothing of chess.

use std::io::BufRead;

use memchr::memchr;
use tabia_board::{Board, ParseMoveErrorKind};

use super::symbols::{self, GameResult};
use super::tag::{self, RawTag};
use super::turn::MoveNumber;
use crate::error::excerpt;
use crate::lines::{KeptLine, Lines};
use crate::text::BYTE_ORDER_MARK;
use crate::{Cause, ReadError};

/// Non-ASCII characters that word processors and web pages leave between moves: spaces of other widths, an ellipsis,
/// and a byte order mark.
const WIDE_SPACES: [&[u8]; 6] = [
    "\u{a0}".as_bytes(),
    "\u{2009}".as_bytes(),
    "\u{200b}".as_bytes(),
    "\u{202f}".as_bytes(),
    "…".as_bytes(),
    BYTE_ORDER_MARK,
];

/// The longest remark in square brackets, which bounds the search for its end.
const MAX_ASIDE: usize = 256;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Class {
    /// Skipped between tokens. This includes the dot, which only decorates a move number.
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
    pub(super) lines: Lines<R>,
    column: usize,
    /// The last line that was blank, or 0.
    blank_line: u64,
    /// The column after a marked result. It is 0 on the next line, if only blank space lies between.
    result_end: Option<usize>,
}

/// The start of a line to go back to, with the lines from there on.
pub(super) struct Bookmark {
    line_number: u64,
    blank_line: u64,
    follows_result: bool,
    lines: Vec<KeptLine>,
    bytes: usize,
}

impl<R: BufRead> Scanner<R> {
    pub(super) fn new(lines: Lines<R>) -> Self {
        Self { column: lines.line().len(), lines, blank_line: 0, result_end: None }
    }

    /// Skips the title that a file may have. It may be called before each game, and acts only the first time. A FEN in
    /// the title is reported as a malformed `FEN` tag.
    pub(super) fn skip_heading(&mut self) -> Result<(), ReadError> {
        let before = self.line_number();
        let mut position = None;
        let result = self.lines.skip_heading(|line, number| {
            let begins_game = begins_game(line);
            if !begins_game && tag::holds_position(line) {
                position.get_or_insert_with(|| ReadError::new(number, Cause::Tag(excerpt(line))));
            }
            begins_game
        });
        if self.line_number() != before {
            self.column = self.lines.line().len();
        }
        result.and(position.map_or(Ok(()), Err))
    }

    pub(super) fn line_number(&self) -> u64 {
        self.lines.number()
    }

    /// How many bytes of the input come before the cursor.
    pub(super) fn offset(&mut self) -> u64 {
        self.lines.offset(self.column)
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
    pub(super) fn take(&mut self, bytes: usize) -> &[u8] {
        self.skip(bytes);
        &self.lines.line()[self.column - bytes..self.column]
    }

    pub(super) fn take_line(&mut self) -> &[u8] {
        self.take(self.rest().len())
    }

    /// Puts back the last `bytes` that were taken.
    pub(super) fn put_back(&mut self, bytes: usize) {
        self.column -= bytes;
    }

    /// Bookmarks the start of the current line. The caller must still add the line with `keep_line`.
    pub(super) fn bookmark(&self, follows_result: bool) -> Bookmark {
        Bookmark {
            line_number: self.line_number(),
            blank_line: self.blank_line,
            follows_result,
            lines: Vec::new(),
            bytes: 0,
        }
    }

    /// Saves the current line in the bookmark, and returns how much memory the bookmark's lines take.
    pub(super) fn keep_line(&self, bookmark: &mut Bookmark) -> usize {
        bookmark.lines.push(self.lines.keep_line());
        bookmark.bytes += self.lines.line().len() + size_of::<KeptLine>();
        bookmark.bytes
    }

    pub(super) fn go_back(&mut self, bookmark: Bookmark) -> Result<(), ReadError> {
        self.lines.put_back(bookmark.line_number, bookmark.lines);
        (self.blank_line, self.result_end) = (bookmark.blank_line, None);
        self.next_line()?;
        if bookmark.follows_result {
            self.mark_result();
        }
        Ok(())
    }

    /// Records that the last token was a result, where a result does not by itself end the game: in a variation, or in
    /// text that is being skipped.
    pub(super) fn mark_result(&mut self) {
        self.result_end = Some(self.column);
    }

    /// Whether nothing but blank space has come since the last result that was marked.
    pub(super) fn follows_result(&self) -> bool {
        let is_blank = |text: &[u8]| text.iter().rev().all(u8::is_ascii_whitespace);
        self.result_end.and_then(|column| self.lines.line().get(column..self.column)).is_some_and(is_blank)
    }

    /// Whether the `[` that comes next is meant as a tag, even a malformed one.
    pub(super) fn at_tag(&self) -> bool {
        let rest = self.rest();
        let is_named = || self.after_blank_line() && rest.get(1).is_some_and(u8::is_ascii_alphabetic);
        RawTag::split_name(rest).is_some() || is_named() || (self.at_line_start() && tag::sets_up_game(rest))
    }

    /// Whether the line at the cursor, where moves could begin, is really a tag whose start is damaged.
    pub(super) fn at_damaged_tag(&self) -> bool {
        let rest = self.rest();
        !symbols::is_first_move_number(rest)
            && self.at_line_start()
            && (tag::is_end_of_tag(rest) || tag::holds_position(rest))
    }

    pub(super) fn at_line_start(&self) -> bool {
        self.lines.line()[..self.column].iter().rev().all(u8::is_ascii_whitespace)
    }

    /// Whether the next `bytes` are all that the line holds.
    pub(super) fn fills_line(&self, bytes: usize) -> bool {
        self.rest()[bytes..].iter().all(u8::is_ascii_whitespace) && self.at_line_start()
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
            // In the standard, a line that begins with `%` is meant for other software and is ignored.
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

    /// Takes `[%clk 0:01:00]` or `[1... c5]` that stands outside any comment.
    pub(super) fn take_brackets(&mut self) -> Option<&[u8]> {
        let rest = self.rest().strip_prefix(b"[")?;
        let end = memchr(b']', &rest[..rest.len().min(MAX_ASIDE)])?;
        let is_tag = rest[..end].contains(&b'"') || tag::holds_position(&rest[..end]);
        (!is_tag).then(|| self.take(end + 2))
    }

    /// Takes the digits that come next, unless they are part of `1-0`, `0-0` or `0000`. Outside
    /// variations, a number can be written `1)`.
    #[inline]
    pub(super) fn take_move_number(&mut self, in_main_line: bool) -> Option<MoveNumber> {
        let rest = self.rest();
        let digits = rest.iter().take_while(|byte| byte.is_ascii_digit()).count();
        let length = match rest[digits..] {
            [b'.', ..] if rest[0] != b'0' => digits,
            _ if GameResult::parse_start(rest).is_some() => 0,
            [b'.', ..] => digits,
            _ if rest[0] == b'0' => 0,
            [b')', ..] if in_main_line => digits + 1,
            [b':', ..] => digits + 1,
            _ => digits,
        };
        if length == 0 {
            return None;
        }
        let (number, decoration) = MoveNumber::read(&rest[..digits], &rest[length..]);
        self.skip(length + decoration);
        Some(number)
    }

    #[inline(never)]
    pub(super) fn next_line(&mut self) -> Result<bool, ReadError> {
        let follows_result = self.follows_result();
        self.column = 0;
        self.result_end = None;
        let found = self.lines.advance()?;
        if follows_result {
            self.mark_result();
        }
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

/// Whether a trimmed line is the first of a game, and not a title: it has a tag, a comment or a first move.
pub(crate) fn begins_game(line: &[u8]) -> bool {
    let mut words = line.split(|&byte| byte.is_ascii_whitespace() || byte == b'.');
    let first_word = words.find(|word| !word.iter().all(u8::is_ascii_digit));
    let is_move = |word| {
        Board::start().parse_san(word).map_err(|error| error.kind()) != Err(ParseMoveErrorKind::Syntax)
    };
    matches!(line, [b'[' | b'{', ..] | [b'1', b'.', ..])
        || first_word.is_some_and(|word| word.starts_with(b"{") || is_move(word))
        || tag::is_end_of_tag(line)
}
