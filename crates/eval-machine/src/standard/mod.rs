//! The standard plug-ins and their oracle. Their weights are in `weights/standard.weights`.

mod chances;
mod choice;
mod class;
mod endings;
mod king;
mod material;
mod narrowing;
mod optional;
mod oracle;
mod pawns;
mod plugin;
mod posn;
mod race;
mod root_squares;
mod rows;
mod specialists;
mod tables;

pub use chances::win_draw_loss;
pub(crate) use endings::recognizers;
pub use king::StandardKing;
pub use material::StandardMaterial;
use optional::Optional;
pub use oracle::StandardOracle;
pub(crate) use oracle::{MAX_EVAL_SCORE, MAX_POSN_SCORE};
pub use pawns::StandardPawns;
pub(crate) use plugin::StandardPlugins;
pub use posn::StandardPosn;
pub use race::StandardRace;

use tabia_board::{Board, Color, Rank, Square};

/// Declares a standard plug-in: a table for each side.
macro_rules! standard_plugin {
    ($(#[$doc:meta])* $name:ident($table:ty)) => {
        $(#[$doc])*
        ///
        /// By default it has the base weights, which suit any root. When a method of [`Oracle`](crate::Oracle) installs
        /// it, alone or inside a plug-in of yours, it takes the weights that the oracle chose for each root, unless its
        /// own weights have been changed.
        #[derive(Clone, Debug)]
        pub struct $name {
            pub(super) tables: tabia_board::PerSide<$table>,
        }
    };
}
use standard_plugin;

/// How far a square is from `side`'s back rank: 0 to 7.
#[inline(always)]
fn advance(side: Color, square: Square) -> usize {
    square.relative_to(side).rank().index()
}

/// How far a square is from the nearer of the a- and h-files: 0 to 3.
#[inline(always)]
fn centrality(square: Square) -> usize {
    square.file().index().min(square.flip_file().file().index())
}

/// The place of `side`'s pawn among the 24 squares of one wing on which a pawn can stand.
#[inline(always)]
fn pawn_square(side: Color, pawn: Square) -> usize {
    4 * (advance(side, pawn) - 1) + centrality(pawn)
}

/// [`Square::distance`] from a table, which is faster where there are dozens to find.
#[inline(always)]
fn distance(from: Square, to: Square) -> usize {
    static DISTANCES: [[u8; 64]; 64] = {
        let (mut table, mut index) = ([[0; 64]; 64], 0);
        while index < 64 * 64 {
            table[index / 64][index % 64] = Square::ALL[index / 64].distance(Square::ALL[index % 64]) as u8;
            index += 1;
        }
        table
    };
    usize::from(DISTANCES[to.index()][from.index()] % 8)
}

/// Whether the pawn promotes before the enemy king can catch it, by the rule of the square.
#[inline(always)]
fn outruns_king(side: Color, board: &Board, pawn: Square) -> bool {
    let promotion = Square::new(pawn.file(), Rank::Eighth.relative_to(side));
    distance(promotion, board.king(!side))
        > moves_to_promote(side, pawn) + usize::from(board.side_to_move() != side)
}

#[inline(always)]
fn moves_to_promote(side: Color, pawn: Square) -> usize {
    (7 - advance(side, pawn)).min(5)
}

/// The entry at `index`, or the last one if the table ends before that.
#[inline(always)]
fn capped<T: Copy, const LENGTH: usize>(table: &[T; LENGTH], index: usize) -> T {
    table[index.min(LENGTH - 1)]
}

/// How many values [`offset`] has.
const OFFSETS: usize = 15 * 8;

/// An index for where `square` lies relative to `centre`: 8 for each rank that it is ahead for `side`, counted from -7,
/// plus the distance in files.
#[inline(always)]
fn offset(side: Color, centre: Square, square: Square) -> usize {
    8 * (7 + advance(side, square) - advance(side, centre))
        + square.file().index().abs_diff(centre.file().index())
}
