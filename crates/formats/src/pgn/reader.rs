//! From tokens to games: where each begins and ends, and how to go on after a bad one.

use std::io::BufRead;
use std::iter::FusedIterator;
use std::mem;

use tabia_board::{Board, ParseMoveError, ParseMoveErrorKind};

use super::draft::Draft;
use super::game::{Tag, Token};
use super::scanner::Scanner;
use super::tag::RawTag;
use super::{Element, Game, GameResult, MAX_TAGS, symbols};
use crate::error::excerpt;
use crate::lines::Lines;
use crate::{Cause, ReadError};

/// An iterator over the games of a PGN file, with every move checked and played.
///
/// A bad game gives one error, as soon as its first fault is met. The next call passes over the rest of it.
#[derive(Debug)]
pub struct Reader<R> {
    scanner: Scanner<R>,
    standard_start: Board,
    draft: Draft,
    last_line: u64,
}

impl<R: BufRead> Reader<R> {
    /// Starts at the beginning of `input`. For a file, wrap it in a [`BufReader`](std::io::BufReader).
    pub fn new(input: R) -> Self {
        Self::from_lines(Lines::new(input))
    }

    pub(crate) fn from_lines(lines: Lines<R>) -> Self {
        let standard_start = Board::start();
        Self { scanner: Scanner::new(lines), standard_start, draft: Draft::new(standard_start), last_line: 0 }
    }

    /// The line on which the last game began.
    pub fn line(&self) -> u64 {
        self.last_line
    }

    /// Reads on to the end of the draft, and starts the next. `None` is the end of the input.
    fn read_draft(&mut self) -> Result<Option<Draft>, ReadError> {
        if !self.draft.in_movetext {
            if self.scanner.peek()?.is_none() && self.draft.game.tags.is_empty() {
                return Ok(None);
            }
            self.draft.first_line = self.scanner.line_number();
            if let Some(own_tags) = self.read_tags()? {
                let mut draft = self.take_draft();
                draft.hand_over_tags(own_tags, &mut self.draft);
                return Ok(Some(draft));
            }
            self.draft.in_movetext = true;
            self.draft.apply_tags()?;
        }
        if self.draft.spoiled { self.skip_movetext() } else { self.read_movetext() }?;
        Ok(Some(self.take_draft()))
    }

    fn take_draft(&mut self) -> Draft {
        mem::replace(&mut self.draft, Draft::new(self.standard_start))
    }

    /// Reads up to the movetext. If it meets the next game's tags instead, returns how many are this one's.
    fn read_tags(&mut self) -> Result<Option<usize>, ReadError> {
        let Self { scanner, draft, .. } = self;
        loop {
            match scanner.peek()? {
                Some(b'[') => {}
                Some(b';') if !draft.is_too_long() => {
                    let comment = scanner.take_line()[1..].trim_ascii();
                    if !draft.game.tags.is_empty() {
                        draft.game.comment_bytes(comment);
                    }
                    continue;
                }
                _ => return Ok(None),
            }
            if scanner.after_blank_line() {
                draft.earlier_tags = draft.game.tags.len();
                // A bad line that stands alone is no part of the game that follows.
                draft.spoiled &= draft.earlier_tags > 0;
            }
            let Some(tag) = RawTag::parse(scanner.rest()) else {
                let cause = Cause::Tag(excerpt(scanner.take_line()));
                return Err(scanner.error(cause));
            };
            if let Some(own_tags) = draft.end_of_tags(tag.name) {
                return Ok(Some(own_tags));
            }
            if draft.game.tags.len() == MAX_TAGS || draft.is_too_long() {
                scanner.take_line();
                return Err(scanner.error(Cause::GameTooLong));
            }
            let name = draft.game.append(tag.name);
            tag.append_value(&mut draft.game.text);
            draft.game.tags.push(Tag { value: name.end..draft.game.text.len(), name });
            draft.tag_lines.push(scanner.line_number());
            scanner.skip(tag.length);
        }
    }

    fn read_movetext(&mut self) -> Result<(), ReadError> {
        while let Some(byte) = self.scanner.peek()? {
            match byte {
                b'1' if self.at_first_move_of_next_game() => break,
                b'0'..=b'9' if self.scanner.skip_move_number() => continue,
                b'{' => self.read_comment()?,
                b';' => self.draft.game.comment_bytes(self.scanner.take_line()[1..].trim_ascii()),
                b'(' | b')' => self.read_parenthesis(byte)?,
                b'$' | b'!' | b'?' => self.read_glyph()?,
                b'[' if self.scanner.at_tag() => break,
                _ => {
                    let (word, game) = (self.scanner.take_word(), &mut self.draft.game);
                    match game.board().parse_san(word) {
                        Ok(mv) => game.play_legal(mv),
                        Err(error) => {
                            let length = word.len();
                            if let Some(result) = self.read_other_word(length, error)? {
                                return self.end_with(result);
                            }
                        }
                    }
                }
            }
            if self.draft.is_too_long() {
                return Err(self.scanner.error(Cause::GameTooLong));
            }
        }
        Ok(())
    }

    /// Finds the end of a spoiled game, minding only what could hide or fake that end.
    fn skip_movetext(&mut self) -> Result<(), ReadError> {
        while let Some(byte) = self.scanner.peek()? {
            match byte {
                b'[' if self.scanner.at_tag() => break,
                b'1' if self.at_first_move_of_next_game() => break,
                b'{' => self.scanner.take_comment(&mut Vec::new())?,
                b';' => _ = self.scanner.take_line(),
                b'(' | b')' => self.count_parenthesis(byte),
                _ if GameResult::parse(self.scanner.take_word()).is_some() && self.draft.depth == 0 => break,
                _ => {}
            }
        }
        Ok(())
    }

    /// Lists of openings have neither tags nor results: there, a line that starts again from `1.` is a new game.
    #[inline]
    fn at_first_move_of_next_game(&self) -> bool {
        let [b'1', b'.', rest @ ..] = self.scanner.rest() else { return false };
        let Draft { game, depth, spoiled, .. } = &self.draft;
        let is_black_move = rest.trim_ascii_start().starts_with(b".");
        let has_moves = game.end() != game.start() || (*spoiled && game.tags.is_empty());
        let stands_apart =
            || self.scanner.after_blank_line() || (game.tags.is_empty() && self.scanner.at_line_start());
        *depth == 0 && !is_black_move && has_moves && stands_apart()
    }

    #[inline]
    fn read_comment(&mut self) -> Result<(), ReadError> {
        let game = &mut self.draft.game;
        let start = game.text.len();
        self.scanner.take_comment(&mut game.text)?;
        game.tokens.push(Token::Comment(start..game.text.len()));
        Ok(())
    }

    fn count_parenthesis(&mut self, byte: u8) {
        self.scanner.skip(1);
        if self.draft.depth == 0 {
            self.draft.variation_line = self.scanner.line_number();
        }
        self.draft.depth = self.draft.depth.saturating_add_signed(if byte == b'(' { 1 } else { -1 });
    }

    fn read_parenthesis(&mut self, byte: u8) -> Result<(), ReadError> {
        self.count_parenthesis(byte);
        self.push(if byte == b'(' { Element::StartVariation } else { Element::EndVariation })
    }

    fn read_glyph(&mut self) -> Result<(), ReadError> {
        let word = self.scanner.take_glyph();
        let glyph = symbols::glyph(word).ok_or_else(|| Cause::Glyph(excerpt(word)));
        let glyph = glyph.map_err(|cause| self.scanner.error(cause))?;
        self.push(Element::Glyph(glyph))
    }

    /// Makes sense of the word just taken, which is no plain move. Returns it if it is the game's result.
    #[cold]
    fn read_other_word(
        &mut self,
        length: usize,
        error: ParseMoveError,
    ) -> Result<Option<GameResult>, ReadError> {
        let (word, board) = (self.scanner.taken(length), self.draft.game.board());
        if let Some(result) = GameResult::parse(word) {
            // Annotators put a result at the end of a game that they quote in a variation.
            return Ok((self.draft.depth == 0).then_some(result));
        }
        let element = if symbols::is_null_move(word) {
            Element::NullMove
        } else if let Some(glyph) = symbols::glyph(word) {
            Element::Glyph(glyph)
        } else if matches!(word, b"e.p." | b"ep" | b"+" | b"#") {
            return Ok(None);
        } else {
            let mv = symbols::plain_move(word).map_or(Err(error), |plain| board.parse_san(plain));
            Element::Move(mv.map_err(|error| self.scanner.error(Cause::Move(error)))?)
        };
        self.push(element).map(|()| None)
    }

    fn push(&mut self, element: Element<'_>) -> Result<(), ReadError> {
        self.draft.game.push(element).map_err(|error| self.scanner.error(Cause::Movetext(error)))
    }

    fn end_with(&mut self, result: GameResult) -> Result<(), ReadError> {
        if result != GameResult::Unknown {
            self.draft.game.set_result(result);
        }
        // As in `1-0 {White mates}`.
        if self.scanner.peek_in_line() == Some(b'{') && self.scanner.rest().contains(&b'}') {
            self.read_comment()?;
        }
        Ok(())
    }
}

impl<R: BufRead> Iterator for Reader<R> {
    type Item = Result<Game, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        if let Err(error) = self.scanner.skip_heading() {
            return Some(Err(error));
        }
        loop {
            match self.read_draft() {
                Ok(draft) => {
                    let draft = draft?;
                    self.last_line = draft.tag_lines.first().copied().unwrap_or(draft.first_line);
                    if let Some(game) = draft.finish() {
                        return Some(game);
                    }
                }
                Err(error) => {
                    let already_reported = mem::replace(&mut self.draft.spoiled, true);
                    if !already_reported || error.is_fatal() {
                        return Some(Err(error));
                    }
                }
            }
        }
    }
}

impl<R: BufRead> FusedIterator for Reader<R> {}

/// Whether a trimmed line is the first of a game, and not a title: it has a tag, a comment or a first move.
pub(crate) fn begins_game(line: &[u8]) -> bool {
    let mut words = line.split(|&byte| byte.is_ascii_whitespace() || byte == b'.');
    let first_word = words.find(|word| !word.iter().all(u8::is_ascii_digit));
    let is_move = |word| {
        Board::start().parse_san(word).map_err(|error| error.kind()) != Err(ParseMoveErrorKind::Syntax)
    };
    matches!(line, [b'[' | b'{', ..] | [b'1', b'.', ..]) || first_word.is_some_and(is_move)
}
