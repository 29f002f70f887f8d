//! The standard recognisers.
//!
//! They score a win on the same scale as the plug-ins: the winner's material, plus a few pawns. A large fixed bonus
//! would make the search give its pieces away to reach a recognised ending.

mod bare_king;
mod bitbase;
mod draws;
mod queen;
#[cfg(test)]
mod retrograde;
mod rook;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use tabia_board::{Board, Color, MaterialKey, PieceKind, Rank, Square};
use tabia_eval::{Score, Stamp};

use super::{centrality, distance};
use crate::{Part, Recognizer};

/// The draws come first, since they are exceptions to the wins.
const ENDINGS: [Ending; 8] = [
    draws::TOO_FEW_PIECES,
    draws::WRONG_ROOK_PAWN,
    draws::CORNER_FORTRESS,
    bare_king::MATE,
    bare_king::KING_AND_PAWN,
    queen::AGAINST_PAWN,
    queen::AGAINST_ROOK,
    rook::AGAINST_PAWN,
];

pub(crate) fn recognizers() -> Vec<Arc<dyn Recognizer>> {
    ENDINGS.into_iter().map(|ending| Arc::new(ending) as _).collect()
}

/// A recogniser with no parameters, whose name therefore identifies it.
struct Ending {
    name: &'static str,
    covers: fn(strong: Army, weak: Army) -> bool,
    recognize: fn(strong: Color, board: &Board) -> Option<Score>,
}

impl Part for Ending {
    fn name(&self) -> &str {
        self.name
    }

    fn stamp(&self) -> Option<Stamp> {
        Some(Stamp::default().with_name(self.name))
    }
}

impl Recognizer for Ending {
    fn covers(&self, strong: Color, material: MaterialKey) -> bool {
        // No standard recogniser covers a defender with two or more pawns, which rules out most materials at once.
        material.count(!strong, PieceKind::Pawn) <= 1
            && (self.covers)(Army::of(strong, material), Army::of(!strong, material))
    }

    fn recognize(&self, strong: Color, board: &Board) -> Option<Score> {
        (self.recognize)(strong, board)
    }
}

/// What one side has besides its king.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Army {
    pawns: usize,
    knights: usize,
    bishops: usize,
    rooks: usize,
    queens: usize,
}

impl Army {
    const NONE: Self = Self { pawns: 0, knights: 0, bishops: 0, rooks: 0, queens: 0 };

    fn of(side: Color, material: MaterialKey) -> Self {
        Self {
            pawns: material.count(side, PieceKind::Pawn),
            knights: material.count(side, PieceKind::Knight),
            bishops: material.count(side, PieceKind::Bishop),
            rooks: material.count(side, PieceKind::Rook),
            queens: material.count(side, PieceKind::Queen),
        }
    }

    fn minors(self) -> usize {
        self.knights + self.bishops
    }

    fn majors(self) -> usize {
        self.rooks + self.queens
    }
}

/// How many steps along ranks and files a square is from the four central ones: 0 to 6.
fn remoteness(square: Square) -> i32 {
    let from_back_ranks = square.rank().index().min(square.flip_rank().rank().index());
    6 - (centrality(square) + from_back_ranks) as i32
}

/// 7 for the same square, down to 0 for opposite edges.
fn nearness(from: Square, to: Square) -> i32 {
    7 - distance(from, to) as i32
}

fn promotion_square(side: Color, pawn: Square) -> Square {
    Square::new(pawn.file(), Rank::ALL[7].relative_to(side))
}

/// The recognisers test for stalemate because the quiescence search does not, and it is the usual way to spoil a won
/// ending.
fn is_stalemated(side: Color, board: &Board) -> bool {
    board.side_to_move() == side && !board.in_check() && board.count_moves() == 0
}
