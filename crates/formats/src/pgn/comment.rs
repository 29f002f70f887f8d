//! Reading comments in braces, and recovering from a comment that is never closed.

use std::io::BufRead;

use memchr::{memchr, memchr2};

use super::scanner::{Bookmark, Scanner};
use super::tag::RawTag;
use super::{MAX_TEXT_BYTES, symbols};
use crate::{Cause, ReadError};

/// The most memory used to buffer lines, from a line that may begin the next game, in case they have to be read again.
const MAX_LOOKAHEAD: usize = 2 * MAX_TEXT_BYTES;

/// Whether the closing brace certainly belongs to this comment.
#[derive(PartialEq)]
pub(super) enum Closing {
    Sure,
    /// The comment holds another opening brace, or the start of a game.
    Doubtful,
}

impl<R: BufRead> Scanner<R> {
    /// Takes a comment in braces, and appends it to `text` with its lines joined by a space.
    #[inline]
    pub(super) fn take_comment(&mut self, text: &mut Vec<u8>) -> Result<Closing, ReadError> {
        self.skip(1);
        match memchr2(b'}', b'{', self.rest()) {
            Some(end) if self.rest()[end] == b'}' => {
                text.extend_from_slice(self.take(end + 1)[..end].trim_ascii());
                Ok(Closing::Sure)
            }
            _ => self.take_long_comment(text),
        }
    }

    /// Reads a comment that spans lines or contains `{`. A comment can quote a game, so a line that looks like the
    /// start of the next game is only bookmarked. The scanner returns to the bookmark if another comment opens, or the
    /// input ends, before this comment closes.
    #[inline(never)]
    fn take_long_comment(&mut self, text: &mut Vec<u8>) -> Result<Closing, ReadError> {
        let (start, first_line) = (text.len(), self.line_number());
        let (mut next_game, mut closing) = (None::<Bookmark>, Closing::Sure);
        loop {
            let end = memchr(b'}', self.rest());
            let piece = self.take(end.unwrap_or(self.rest().len())).trim_ascii();
            if memchr(b'{', piece).is_some() {
                if next_game.is_some() {
                    break;
                }
                closing = Closing::Doubtful;
            }
            if text.len() > start && !piece.is_empty() {
                text.push(b' ');
            }
            text.extend_from_slice(piece);
            if end.is_some() {
                self.skip(1);
                return Ok(closing);
            }
            if text.len() > MAX_TEXT_BYTES && next_game.is_none() {
                return Err(self.error(Cause::GameTooLong));
            }
            if text.len() > MAX_TEXT_BYTES || !self.next_line()? {
                break;
            }
            let line = self.rest().trim_ascii_start();
            let (is_tag, follows_result) =
                (RawTag::parse(line).is_some(), symbols::ends_with_result(&text[start..]));
            let is_first_move = symbols::is_first_move_number(line);
            if is_tag || (follows_result && is_first_move) {
                closing = Closing::Doubtful;
            }
            if next_game.is_none() && (is_tag || follows_result || is_first_move) {
                next_game = Some(self.bookmark(follows_result));
            }
            let is_far = next_game.as_mut().is_some_and(|bookmark| self.keep_line(bookmark) > MAX_LOOKAHEAD);
            if is_far || (is_tag && follows_result) {
                break;
            }
        }
        next_game.map_or(Ok(()), |bookmark| self.go_back(bookmark))?;
        Err(ReadError::new(first_line, Cause::UnclosedComment))
    }
}
