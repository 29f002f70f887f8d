//! Words of movetext that are no plain move: other spellings, and several things written with no space between.

use tabia_board::{Board, Color, Move, ParseMoveError, ParseMoveErrorKind};

use super::{GameResult, symbols};

/// Nothing that people run together is longer, and the work of parting it grows as the square.
const MAX_JOINED: usize = 32;

pub(super) enum Word {
    Move(Move),
    NullMove,
    Glyph(u8),
    Result(GameResult),
    /// It says nothing that the moves do not.
    Remark,
    /// It parts White's move from Black's, or stands for a move that is left out.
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
    /// The first thing that it says, or why that is no move, and how many bytes that takes.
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

    /// The longest beginning that is sound, and after which the rest is too: `Qxf7#` of `Qxf7#1-0`.
    fn first_part(&self, error: ParseMoveError) -> (Result<Word, ParseMoveError>, usize) {
        let mut fault = (error, self.length);
        for length in self.joints() {
            let (head, tail) = self.text[..fault.1].split_at(length);
            match self.alone(head) {
                // In `e4+=` the plus is the glyph's.
                Ok(Word::Move(mv)) if head.ends_with(b"+") && !self.board.gives_check(mv) => {}
                Ok(Word::Move(mv)) if self.may_follow(mv, tail) => return (Ok(Word::Move(mv)), length),
                // An illegal `Nc3` is not a novelty's `N` and a pawn move.
                Ok(_) if is_move_shaped(&fault.0) => {}
                Ok(word) => return (Ok(word), length),
                Err(error) if is_move_shaped(&error) && !is_move_shaped(&fault.0) => fault = (error, length),
                Err(_) => {}
            }
        }
        (Err(fault.0), fault.1)
    }

    /// `d4d5` may be one illegal move. It is two only as the legal pair of a numbered move.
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

    /// The places from which the rest of the word is things that can stand alone, the last first.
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
