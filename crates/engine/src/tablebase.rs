//! What a search needs of endgame tablebases.

use std::ops::Neg;

use tabia_board::{Board, Game, Move};

/// The result of best play for the side to move, under the fifty-move rule.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Wdl {
    /// The side to move loses.
    Loss,
    /// The game is drawn, perhaps only by the fifty-move rule.
    Draw,
    /// The side to move wins.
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

    /// Keeps only the `moves` that get the best result in the game's position, and returns that result. The kept moves
    /// make progress: playing any of them on every turn wins a won game. If the tablebase cannot tell, it returns
    /// `None` and leaves `moves` untouched, which is the default.
    ///
    /// `moves` may be any subset of the legal moves, and the result is the best within that subset.
    fn filter_root(&self, game: &Game, moves: &mut Vec<Move>) -> Option<Wdl> {
        let _ = (game, moves);
        None
    }

    /// A fallback for when [`filter_root`](Self::filter_root) cannot tell, as with WDL files alone. It keeps only the
    /// `moves` that preserve the best result, and returns that result. The kept moves need not make progress, so a win
    /// may still be lost to the fifty-move rule. If this cannot tell either, it returns `None` and leaves `moves`
    /// untouched, which is the default.
    fn filter_root_by_result(&self, game: &Game, moves: &mut Vec<Move>) -> Option<Wdl> {
        let _ = (game, moves);
        None
    }
}
