//! Reading the moves of one game, or skipping to their end after an error.

use std::io::BufRead;

use tabia_board::{Move, ParseMoveErrorKind};

use super::comment::Closing;
use super::draft::Draft;
use super::scanner::Scanner;
use super::token::Token;
use super::words::{OddWord, Word};
use super::{Element, GameResult, PushError, symbols};
use crate::error::excerpt;
use crate::{Cause, ReadError, Warning};

pub(super) struct Movetext<'a, R> {
    pub(super) scanner: &'a mut Scanner<R>,
    pub(super) draft: &'a mut Draft,
}

impl<R: BufRead> Movetext<'_, R> {
    /// Reads to the end of the game. After an error in a variation, only the rest of that variation is skipped.
    pub(super) fn read(&mut self) -> Result<(), ReadError> {
        while let Err(error) = self.read_tokens() {
            if error.is_fatal() {
                return Err(error);
            }
            let error = if error.move_number().is_none() { error.at(self.draft.game.board()) } else { error };
            let is_local = match error.cause() {
                Cause::Movetext(cause) => *cause != PushError::TooDeep,
                cause => matches!(cause, Cause::Move(_) | Cause::MissingMove(_) | Cause::Glyph(_)),
            };
            if !is_local || self.draft.depth == 0 || !self.draft.is_game() {
                return Err(self.first_cause(error));
            }
            let message = format_args!("{}, so the rest of its variation is not read", error.description());
            self.draft.warn(Warning::new(error.line(), "variation", message));
            self.skip_variation()?;
        }
        Ok(())
    }

    /// The error to report. An illegal move after a doubtful comment is blamed on the comment, which probably lacks its
    /// closing brace and contains the missing moves.
    fn first_cause(&mut self, error: ReadError) -> ReadError {
        let is_illegal =
            matches!(error.cause(), Cause::Move(cause) if cause.kind() == ParseMoveErrorKind::Illegal);
        self.draft.doubtful_comment.take().filter(|_| is_illegal).unwrap_or(error)
    }

    fn read_tokens(&mut self) -> Result<(), ReadError> {
        while let Some(byte) = self.scanner.peek()? {
            let start = self.offset();
            match byte {
                b'1' if self.at_first_move_of_next_game() => break,
                b'0'..=b'9' if self.read_move_number(start) => continue,
                b'{' => self.read_comment()?,
                b';' => self.draft.game.comment_bytes(self.scanner.take_line()[1..].trim_ascii()),
                b'(' | b')' => self.read_parenthesis(byte)?,
                b'$' | b'!' | b'?' => self.read_glyph()?,
                b'[' if self.scanner.at_tag() => break,
                _ => {
                    let word = self.scanner.take_word();
                    let (length, is_two_zeros) = (word.len(), byte == b'0' && symbols::is_two_zeros(word));
                    match self.draft.game.board().parse_san(word) {
                        Ok(mv) if !is_two_zeros => self.play(mv)?,
                        _ => {
                            if self.stops_at_damaged_tag(length) {
                                break;
                            }
                            let result = if is_two_zeros {
                                self.read_two_zeros(start)
                            } else {
                                self.read_odd_word(length)
                            };
                            if let Some(result) = result? {
                                return self.end_with(result);
                            }
                        }
                    }
                }
            }
            self.note_span(start);
            if self.draft.is_too_long() {
                return Err(self.scanner.error(Cause::GameTooLong));
            }
        }
        Ok(())
    }

    /// The cursor's byte offset in the file, or 0 if spans are not being recorded.
    #[inline]
    fn offset(&mut self) -> u64 {
        if self.draft.spans.is_some() { self.scanner.offset() } else { 0 }
    }

    /// Gives each token that has no span yet the span from `start` to the cursor.
    #[inline]
    fn note_span(&mut self, start: u64) {
        if let Some(spans) = &mut self.draft.spans {
            spans.tokens.resize(self.draft.game.tokens.len(), start..self.scanner.offset());
        }
    }

    #[inline]
    fn read_move_number(&mut self, start: u64) -> bool {
        let Some(number) = self.scanner.take_move_number(self.draft.depth == 0) else { return false };
        let draft = &mut *self.draft;
        draft.turn.note_number(number);
        draft.last_number = Some(draft.game.tokens.len());
        if let Some(spans) = &mut draft.spans
            && draft.depth == 0
            && !draft.game.cursor.line_has_moves()
        {
            spans.first_number.get_or_insert(start);
        }
        true
    }

    /// The move must be legal.
    #[inline(always)]
    fn play(&mut self, mv: Move) -> Result<(), ReadError> {
        let Draft { game, turn, doubtful_comment, .. } = &mut *self.draft;
        // An unclosed comment may have hidden some moves, and the later ones may still happen to be legal. A jump in
        // the move numbers reveals that.
        if let Some(fault) = doubtful_comment.take_if(|_| turn.has_jumped(game.board())) {
            return Err(fault);
        }
        if turn.is_other_sides(game.board(), mv, game.cursor.line_has_moves()) {
            return Err(self.scanner.error(Cause::MissingMove(game.board().side_to_move())));
        }
        turn.start_again();
        game.play_legal(mv);
        Ok(())
    }

    /// Skips to the end of a game whose error has been reported.
    pub(super) fn skip(&mut self) -> Result<(), ReadError> {
        while !(self.draft.depth == 0 && self.scanner.follows_result()) && self.skip_token()? {}
        Ok(())
    }

    fn skip_variation(&mut self) -> Result<(), ReadError> {
        let depth = self.draft.depth;
        self.draft.game.cut_variation_deeper_than(depth - 1);
        while self.draft.depth >= depth && self.skip_token()? {}
        self.draft.turn.start_again();
        let end = self.offset();
        self.note_span(end);
        Ok(())
    }

    /// Skips one token, tracking only the comments, parentheses and results that decide where the game ends. Returns
    /// false at the end of the game.
    fn skip_token(&mut self) -> Result<bool, ReadError> {
        if self.at_next_game()? {
            return Ok(false);
        }
        match self.scanner.rest()[0] {
            b'{' => _ = self.scanner.take_comment(&mut Vec::new())?,
            b';' => _ = self.scanner.take_line(),
            byte @ (b'(' | b')') => self.count_parenthesis(byte),
            _ => {
                self.draft.awaits_movetext = false;
                let word = self.scanner.take_word();
                if GameResult::parse(word).is_some() || symbols::ends_with_result(word) {
                    self.scanner.mark_result();
                }
            }
        }
        Ok(true)
    }

    /// Whether the input has ended or the next game begins here, although this game has had no result.
    fn at_next_game(&mut self) -> Result<bool, ReadError> {
        Ok(match self.scanner.peek()? {
            None => true,
            Some(b'[') => self.scanner.at_tag(),
            Some(_) => self.at_first_move_of_next_game(),
        })
    }

    /// Lists of openings have neither tags nor results: there, a line that starts again from `1.` is a new game.
    #[inline]
    fn at_first_move_of_next_game(&self) -> bool {
        if !symbols::is_first_move_number(self.scanner.rest()) {
            return false;
        }
        let Draft { game, depth, spoiled, awaits_movetext, .. } = &*self.draft;
        if *depth > 0 {
            return self.scanner.follows_result() && self.scanner.at_line_start();
        }
        let has_moves = game.end() != game.start() || (*spoiled && game.tags.is_empty() && !awaits_movetext);
        has_moves
            && (self.scanner.after_blank_line() || (game.tags.is_empty() && self.scanner.at_line_start()))
    }

    #[inline]
    pub(super) fn read_comment(&mut self) -> Result<(), ReadError> {
        let (start, line, offset) = (self.draft.game.text.len(), self.scanner.line_number(), self.offset());
        if self.scanner.take_comment(&mut self.draft.game.text)? == Closing::Doubtful {
            let message = "the comment holds another opening brace or the start of a game, so it may lack its own closing brace";
            self.draft.warn(Warning::new(line, "comment", message));
            self.draft.doubtful_comment =
                Some(ReadError::new(line, Cause::UnclosedComment).at(self.draft.game.board()));
        }
        let game = &mut self.draft.game;
        game.tokens.push(Token::Comment(start..game.text.len()));
        self.note_span(offset);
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

    /// Puts back the last word if it begins a malformed tag of the next game, so that the error is reported for that
    /// game and not for this one.
    #[cold]
    fn stops_at_damaged_tag(&mut self, length: usize) -> bool {
        self.scanner.put_back(length);
        let stops = self.draft.depth == 0 && self.scanner.after_blank_line() && self.scanner.at_damaged_tag();
        if !stops {
            self.scanner.skip(length);
        }
        stops
    }

    /// Interprets the last word, which is not a plain move. If the word is the game's result, it returns that result.
    #[cold]
    fn read_odd_word(&mut self, length: usize) -> Result<Option<GameResult>, ReadError> {
        self.scanner.put_back(length);
        if let Some(aside) = self.scanner.take_brackets() {
            self.draft.game.comment_bytes(aside);
            self.draft.turn.note_sign();
            return Ok(None);
        }
        if self.at_rule(length) {
            self.scanner.skip(length);
            self.draft.turn.note_dash();
            return Ok(None);
        }
        let (board, follows_number) = (self.draft.game.board(), self.draft.follows_number());
        let (word, length) = OddWord { board, text: self.scanner.rest(), length, follows_number }.read();
        self.scanner.skip(length);
        match word.map_err(|error| self.scanner.error(Cause::Move(error)))? {
            Word::Move(mv) => self.play(mv)?,
            Word::NullMove => self.push(Element::NullMove)?,
            Word::Glyph(glyph) => self.push(Element::Glyph(glyph))?,
            Word::Result(result) if self.draft.depth == 0 => return Ok(Some(result)),
            // Annotators put a result at the end of a game that they quote in a variation.
            Word::Result(_) => self.scanner.mark_result(),
            Word::Remark => self.draft.turn.note_sign(),
            Word::Dash => self.draft.turn.note_dash(),
        }
        Ok(None)
    }

    /// Whether the next word is a separator line between games, such as `-----`. Where a move is expected, dashes are a
    /// null move instead.
    fn at_rule(&self, length: usize) -> bool {
        symbols::is_rule(&self.scanner.rest()[..length])
            && !self.draft.turn.has_number()
            && (self.scanner.fills_line(length) || !self.draft.is_game())
    }

    /// `0-0` is castling, or, as a game's last word, may be the result of a double forfeit.
    #[cold]
    fn read_two_zeros(&mut self, start: u64) -> Result<Option<GameResult>, ReadError> {
        let (line, place, end) = (self.scanner.line_number(), self.draft.game.tokens.len(), self.offset());
        let (castling, follows_number) =
            (self.draft.game.board().parse_san("0-0"), self.draft.follows_number());
        while self.scanner.peek()? == Some(b'{') && !self.draft.is_too_long() {
            self.read_comment()?;
        }
        let is_last = self.draft.depth == 0 && (self.at_next_game()? || self.at_list_of_moves());
        if is_last && self.draft.ends_in_double_forfeit(line, castling.is_ok(), follows_number) {
            self.forget_spans_from(place);
            return Ok(Some(GameResult::Unknown));
        }
        self.play(castling.map_err(|error| ReadError::new(line, Cause::Move(error)))?)?;
        self.draft.game.tokens[place..].rotate_right(1);
        if let Some(spans) = &mut self.draft.spans {
            spans.tokens.resize(self.draft.game.tokens.len() - 1, start..start);
            spans.tokens.insert(place, start..end);
        }
        Ok(None)
    }

    /// Whether a line begins with `1.`, as when a game with no tags follows a game with no moves.
    fn at_list_of_moves(&self) -> bool {
        symbols::is_first_move_number(self.scanner.rest()) && self.scanner.at_line_start()
    }

    fn push(&mut self, element: Element<'_>) -> Result<(), ReadError> {
        match element {
            Element::Glyph(glyph) if symbols::is_prefix(glyph) => {}
            Element::Glyph(_) => self.draft.turn.note_sign(),
            _ => self.draft.turn.start_again(),
        }
        self.draft.game.push(element).map_err(|error| self.scanner.error(Cause::Movetext(error)))
    }

    fn end_with(&mut self, result: GameResult) -> Result<(), ReadError> {
        self.draft.settle_result(self.scanner.line_number(), result);
        // As in `1-0 {White mates}`.
        if self.scanner.peek_in_line() == Some(b'{') && self.scanner.rest().contains(&b'}') {
            self.read_comment()?;
            self.forget_spans_from(self.draft.game.tokens.len() - 1);
        }
        Ok(())
    }

    /// Nothing may be added to a game after its result, so the comments there have no span.
    fn forget_spans_from(&mut self, token: usize) {
        self.draft.spans.iter_mut().for_each(|spans| spans.tokens.truncate(token));
    }
}
