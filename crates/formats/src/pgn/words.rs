//! Words of movetext that are not plain moves: unusual spellings, and several tokens written with no space between
//! them.

use tabia_board::{Board, Color, Move, ParseMoveError, ParseMoveErrorKind};

use super::{GameResult, symbols};

/// The longest word that is split into tokens. Real files have none longer, and splitting takes quadratic time.
const MAX_JOINED: usize = 32;

pub(super) enum Word {
    Move(Move),
    NullMove,
    Glyph(u8),
    Result(GameResult),
    /// A word such as `check`, which adds nothing to the moves.
    Remark,
    /// A dash, which separates White's move from Black's or stands for a missing move.
    Dash,
}

/// A word that has been found not to be a legal move.
pub(super) struct OddWord<'a> {
    pub(super) board: &'a Board,
    /// The line from the word on.
    pub(super) text: &'a [u8],
    pub(super) length: usize,
    pub(super) follows_number: bool,
}

impl OddWord<'_> {
    /// Returns the word's first token or a parse error, and the number of bytes consumed.
    pub(super) fn read(&self) -> (Result<Word, ParseMoveError>, usize) {
        let (word, after) = self.text.split_at(self.length);
        if let Some((result, length)) = GameResult::parse_start(self.text) {
            // As in `1-0ff`.
            let letters = self.text[length..].iter().take_while(|byte| byte.is_ascii_alphabetic()).count();
            return (Ok(Word::Result(result)), length + letters);
        }
        if let [b'(', piece, b')', ..] = *after
            && let Ok(promotion) = self.board.parse_san([word, &[piece]].concat())
        {
            return (Ok(Word::Move(promotion)), self.length + 3);
        }
        match self.alone(word) {
            Err(error) if self.length <= MAX_JOINED => self.first_part(error),
            read => (read, self.length),
        }
    }

    fn alone(&self, word: &[u8]) -> Result<Word, ParseMoveError> {
        if symbols::is_null_move(word) {
            Ok(Word::NullMove)
        } else if let Some(glyph) = symbols::glyph(word) {
            Ok(Word::Glyph(glyph))
        } else if symbols::is_remark(word) {
            Ok(Word::Remark)
        } else if symbols::is_dash(word) {
            Ok(Word::Dash)
        } else {
            let plain = symbols::plain_move(word);
            self.board.parse_san(plain.as_ref().map_or(word, String::as_bytes)).map(Word::Move)
        }
    }

    /// The longest prefix that is a valid token and leaves a valid remainder: `Qxf7#` in `Qxf7#1-0`.
    fn first_part(&self, error: ParseMoveError) -> (Result<Word, ParseMoveError>, usize) {
        let mut fault = (error, self.length);
        for length in self.joints() {
            let (head, tail) = self.text[..fault.1].split_at(length);
            match self.alone(head) {
                // In `e4+=` the plus belongs to the glyph `+=`, unless the move gives check.
                Ok(Word::Move(mv)) if head.ends_with(b"+") && !self.board.gives_check(mv) => {}
                Ok(Word::Move(mv)) if self.may_follow(mv, tail) => return (Ok(Word::Move(mv)), length),
                // Do not read an illegal `Nc3` as the novelty glyph `N` followed by the pawn move `c3`.
                Ok(_) if is_move_shaped(&fault.0) => {}
                Ok(word) => return (Ok(word), length),
                Err(error) if is_move_shaped(&error) && !is_move_shaped(&fault.0) => fault = (error, length),
                Err(_) => {}
            }
        }
        (Err(fault.0), fault.1)
    }

    /// Whether `tail` may directly follow the move. `d4d5` may be one illegal move, so it is read as two only if it
    /// follows a move number and is a legal move by White and a legal reply.
    fn may_follow(&self, mv: Move, tail: &[u8]) -> bool {
        let is_pair = || {
            let is_whites = self.follows_number && self.board.side_to_move() == Color::White;
            is_whites
                && tail[0] != b'-'
                && tail[0] != b'x'
                && self.board.play_unchecked(mv).parse_san(tail).is_ok()
        };
        let is_novelty = tail.starts_with(b"N") && !tail.get(1).is_some_and(u8::is_ascii_lowercase);
        is_novelty || is_pair()
    }

    /// The offsets from which the rest of the word splits into valid tokens, in descending order.
    fn joints(&self) -> Vec<usize> {
        let is_before_dot = self.text.get(self.length) == Some(&b'.');
        let mut joints = vec![self.length];
        for start in (1..self.length).rev() {
            let is_number = is_before_dot && self.text[start..self.length].iter().all(u8::is_ascii_digit);
            let is_result = GameResult::parse_start(&self.text[start..]).is_some();
            let is_word = |&end: &usize| {
                self.alone(&self.text[start..end]).err().is_none_or(|error| is_move_shaped(&error))
            };
            if is_number || is_result || joints.iter().any(is_word) {
                joints.push(start);
            }
        }
        joints.split_off(1)
    }
}

fn is_move_shaped(error: &ParseMoveError) -> bool {
    error.kind() != ParseMoveErrorKind::Syntax
}
