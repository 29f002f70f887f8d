//! What a search needs of endgame tablebases.

use std::ops::Neg;

use tabia_board::{Board, Game, Move};

/// The result of best play for the side to move, under the fifty-move rule.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Wdl {
    /// It loses.
    Loss,
    /// It draws, if only by the fifty-move rule.
    Draw,
    /// It wins.
    Win,
}

impl Neg for Wdl {
    type Output = Self;

    fn neg(self) -> Self {
        match self {
            Self::Loss => Self::Win,
            Self::Draw => Self::Draw,
            Self::Win => Self::Loss,
        }
    }
}

/// Perfect knowledge of positions with few pieces. All search threads share one.
pub trait Tablebase: Send + Sync {
    /// The most pieces, kings included, in any position that it knows.
    fn max_pieces(&self) -> usize;

    /// The result of a position, if it is known. The search asks only just after a capture or a pawn move,
    /// and never while castling is allowed.
    fn probe(&self, board: &Board) -> Option<Wdl>;

    /// Keeps those of `moves` that get the best result in the game's position, in such a way that playing
    /// any kept move each time does win a won game. Returns that result; or `None`, with `moves` untouched,
    /// if it cannot tell, which is the default.
    ///
    /// `moves` may be any of the legal moves, and the result is the best that those get.
    fn filter_root(&self, game: &Game, moves: &mut Vec<Move>) -> Option<Wdl> {
        let _ = (game, moves);
        None
    }

    /// For when [`filter_root`](Self::filter_root) cannot tell, as with WDL files alone: keeps those of `moves`
    /// that hold the best result, and returns it. It promises no progress, so a win may yet run into the
    /// fifty-move rule. If it cannot tell either, which is the default, it is `None` with `moves` untouched.
    fn filter_root_by_result(&self, game: &Game, moves: &mut Vec<Move>) -> Option<Wdl> {
        let _ = (game, moves);
        None
    }
}
