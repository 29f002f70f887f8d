//! Draws by rule: repetition, fifty moves and insufficient material.

use tabia_board::{Bitboard, Board, Game, attacks, zobrist};
use tabia_eval::Evaluator;

use super::Tree;
use crate::Policy;
use crate::frame::MAX_PLY;

/// The plies without a capture or a pawn move that draw the game.
pub(super) const FIFTY_MOVES: u16 = 100;

/// The positions to test for repetition: the game's recent positions, followed by those of the current line.
pub(super) struct Repetitions {
    positions: Vec<Position>,
    root: usize,
}

#[derive(Clone, Copy, Default)]
struct Position {
    key: u64,
    occupied: Bitboard,
}

impl Position {
    #[inline]
    fn of(board: &Board) -> Self {
        Self { key: board.key(), occupied: board.occupied() }
    }

    /// Whether the mover of `board` can reach this position in one move. The two squares whose occupancy differs
    /// identify the only move that could, so the usual cuckoo table of moves is not needed.
    #[inline(always)]
    fn follows(self, board: &Board) -> bool {
        let (left, entered) = (board.occupied() - self.occupied, self.occupied - board.occupied());
        let (Some(from), Some(to), false) = (left.first(), entered.first(), left.several()) else {
            return false;
        };
        board.piece_on(from).is_some_and(|piece| {
            let moved = zobrist::piece(piece, from) ^ zobrist::piece(piece, to) ^ zobrist::BLACK_TO_MOVE;
            board.key() ^ moved == self.key
                && piece.color() == board.side_to_move()
                && attacks::of(piece, from, board.occupied()).contains(to)
        })
    }
}

impl Repetitions {
    pub(super) fn new(game: &Game) -> Self {
        let recent = &game.boards()[game.moves().len().saturating_sub(FIFTY_MOVES.into())..];
        let mut positions: Vec<Position> = recent.iter().map(Position::of).collect();
        positions.resize(recent.len() + MAX_PLY, Position::default());
        Self { positions, root: recent.len() - 1 }
    }

    #[inline]
    pub(super) fn record(&mut self, ply: usize, board: &Board) {
        self.positions[self.root + ply] = Position::of(board);
    }

    /// Whether the position at `ply` is a draw by repetition. One earlier occurrence after the root is enough, since
    /// the same moves could repeat it again. Otherwise it must have occurred twice before, as the threefold rule
    /// requires.
    #[inline]
    fn is_repeated(&self, ply: usize, reversible_plies: usize) -> bool {
        let now = self.root + ply;
        let (mut distance, mut seen_in_game) = (4, false);
        while distance <= reversible_plies.min(now) {
            if self.positions[now - distance].key == self.positions[now].key {
                if distance < ply || seen_in_game {
                    return true;
                }
                seen_in_game = true;
            }
            distance += 2;
        }
        false
    }

    /// Whether the mover has a move that repeats a position of the current line.
    #[inline(always)]
    fn is_upcoming(&self, board: &Board, ply: usize, reversible_plies: usize) -> bool {
        let mut distance = 3;
        while distance <= reversible_plies && distance < ply {
            if self.positions[self.root + ply - distance].follows(board) {
                return true;
            }
            distance += 2;
        }
        false
    }
}

impl<E: Evaluator, P: Policy> Tree<'_, E, P> {
    #[inline(always)]
    pub(super) fn is_draw(&self, board: &Board) -> bool {
        if board.halfmove_clock() >= FIFTY_MOVES {
            return !board.is_checkmate();
        }
        board.has_insufficient_material()
            || self.repetitions.is_repeated(self.ply, self.reversible_plies(board))
    }

    /// Upcoming repetition: whether the mover can draw by repetition with its next move. If so, the node is worth at
    /// least a draw, and the search knows that a ply sooner.
    #[inline(always)]
    pub(super) fn can_repeat(&self, board: &Board) -> bool {
        self.repetitions.is_upcoming(board, self.ply, self.reversible_plies(board))
    }

    #[inline]
    fn reversible_plies(&self, board: &Board) -> usize {
        board.halfmove_clock().min(self.frame(0).since_null).into()
    }
}
