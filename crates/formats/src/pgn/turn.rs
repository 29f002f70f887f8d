//! Tracks which side the text says is to move. Without this, a missing move could make the wrong side play the next
//! one: in `4. ... O-O` or `4. d3 5. O-O`, either side may be able to castle.

use tabia_board::{Board, Color, Move};

#[derive(Clone, Copy, Debug)]
pub(super) struct MoveNumber {
    value: u32,
    has_dot: bool,
    /// As in `4...`, `4. ...` and `4…`.
    has_ellipsis: bool,
}

impl MoveNumber {
    /// Parses a move number, and also returns how many bytes of `after` belong to it. The dash in `1.- e4` and `2-Nf3`
    /// is part of the number, and does not stand for a missing move.
    #[inline]
    pub(super) fn read(digits: &[u8], after: &[u8]) -> (Self, usize) {
        let value = digits
            .iter()
            .fold(0_u32, |value, digit| value.wrapping_mul(10).wrapping_add((digit - b'0').into()));
        let has_dot = after.starts_with(b".");
        let rest = &after[usize::from(has_dot)..];
        let next = rest.trim_ascii_start();
        let has_ellipsis = (next.starts_with(b".") && (has_dot || next.starts_with(b"..")))
            || next.starts_with("…".as_bytes());
        let has_dash = rest.starts_with(b"-") && !rest.starts_with(b"--");
        (Self { value, has_dot, has_ellipsis }, if has_dash { usize::from(has_dot) + 1 } else { 0 })
    }
}

/// The move numbers and placeholders seen since the last move.
#[derive(Debug, Default)]
pub(super) struct Turn {
    number: Option<u32>,
    /// The previous move number. Some programs repeat White's number before Black's move.
    earlier_number: Option<u32>,
    /// A placeholder, such as `...` or a dash, stands for White's move, so the text gives the next move to Black.
    is_blacks: bool,
}

impl Turn {
    pub(super) fn note_number(&mut self, number: MoveNumber) {
        let is_stray = !number.has_dot && self.number.is_some();
        self.is_blacks = number.has_ellipsis || is_stray;
        self.number = Some(number.value);
    }

    /// Records a symbol or a word that is not a move. It counts as a placeholder for a move only if it follows a move
    /// number.
    pub(super) fn note_sign(&mut self) {
        self.is_blacks |= self.has_number();
    }

    pub(super) fn note_dash(&mut self) {
        self.is_blacks = true;
    }

    pub(super) fn has_number(&self) -> bool {
        self.number.is_some()
    }

    /// Whether the move number in the text has just jumped ahead of the board's, which it had not been ahead of before.
    pub(super) fn has_jumped(&self, board: &Board) -> bool {
        let due = Some(board.move_number());
        self.number > due && self.earlier_number <= due
    }

    /// Resets the state after a move or a parenthesis.
    #[inline]
    pub(super) fn start_again(&mut self) {
        *self = Self { number: None, earlier_number: self.number.or(self.earlier_number), is_blacks: false };
    }

    /// Whether the text gives `mv` to the side that is not to move, and that side could play it too.
    #[inline]
    pub(super) fn is_other_sides(&self, board: &Board, mv: Move, follows_move: bool) -> bool {
        let is_new = |number| number != board.move_number() && Some(number) != self.earlier_number;
        let says_other = match board.side_to_move() {
            Color::White => self.is_blacks,
            Color::Black => !self.is_blacks && follows_move && self.number.is_some_and(is_new),
        };
        says_other && board.play_null().is_some_and(|passed| passed.parse_san(board.san(mv)).is_ok())
    }
}
