//! The position reached at a point in the movetext, through any variations.

use tabia_board::{Board, Move};

use super::token::Token;
use crate::error::PushError;
use crate::limits::MAX_VARIATION_DEPTH;

/// The end of one line of play.
#[derive(Clone, Copy, Debug)]
struct Line {
    /// The positions before and after the last move. The two slots alternate, which saves a copy on each move.
    boards: [Board; 2],
    plies: usize,
}

impl Line {
    fn new(start: Board) -> Self {
        Self { boards: [start; 2], plies: 0 }
    }

    #[inline]
    fn board(&self) -> &Board {
        &self.boards[self.plies % 2]
    }

    fn before_last_move(&self) -> Option<Board> {
        Some(self.boards[self.plies.checked_sub(1)? % 2])
    }

    #[inline(always)]
    fn extend(&mut self, step: impl FnOnce(&Board) -> Board) {
        self.boards[(self.plies + 1) % 2] = step(self.board());
        self.plies += 1;
    }
}

#[derive(Clone, Debug)]
pub(super) struct Cursor {
    line: Line,
    /// The lines that open variations have interrupted, the main line first.
    interrupted: Vec<Line>,
}

impl Cursor {
    pub(super) fn new(start: Board) -> Self {
        Self { line: Line::new(start), interrupted: Vec::new() }
    }

    #[inline]
    pub(super) fn board(&self) -> &Board {
        self.line.board()
    }

    pub(super) fn main_line_board(&self) -> &Board {
        self.interrupted.first().unwrap_or(&self.line).board()
    }

    pub(super) fn depth(&self) -> usize {
        self.interrupted.len()
    }

    pub(super) fn line_has_moves(&self) -> bool {
        self.line.plies > 0
    }

    /// The move must be legal.
    #[inline]
    pub(super) fn play(&mut self, mv: Move) {
        self.line.extend(|board| board.play_unchecked(mv));
    }

    pub(super) fn pass(&mut self) -> Result<(), PushError> {
        let board = self.board().play_null().ok_or(PushError::NullMoveInCheck)?;
        self.line.extend(|_| board);
        Ok(())
    }

    pub(super) fn start_variation(&mut self) -> Result<(), PushError> {
        let board = self.line.before_last_move().ok_or(PushError::VariationWithoutMove)?;
        if self.depth() == MAX_VARIATION_DEPTH {
            return Err(PushError::TooDeep);
        }
        self.interrupted.push(std::mem::replace(&mut self.line, Line::new(board)));
        Ok(())
    }

    pub(super) fn end_variation(&mut self) -> Result<(), PushError> {
        self.line = self.interrupted.pop().ok_or(PushError::NoOpenVariation)?;
        Ok(())
    }

    /// Advances over a token. If the token is a move, it must be legal.
    pub(super) fn follow(&mut self, token: &Token) -> Result<(), PushError> {
        match *token {
            Token::Move(mv) => self.play(mv),
            Token::NullMove => self.pass()?,
            Token::StartVariation => self.start_variation()?,
            Token::EndVariation => self.end_variation()?,
            Token::Glyph(_) | Token::Comment(_) => {}
        }
        Ok(())
    }
}
