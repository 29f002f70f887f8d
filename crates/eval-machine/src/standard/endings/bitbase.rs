//! King and pawn against king: a bit for each position, set if the pawn wins.
//!
//! The test in `retrograde.rs` computes the file.

use tabia_board::{Board, Color, Square};

/// Two sides to move, 24 squares for the pawn and 64 for each king.
pub(super) const POSITIONS: usize = 2 * 24 * 64 * 64;

pub(super) static WINS: &[u8; POSITIONS / 8] = include_bytes!("kpk.bin");

/// Whether `strong` would win with nothing on the board but the kings and this pawn.
pub(super) fn wins(strong: Color, pawn: Square, board: &Board) -> bool {
    let index = index(strong, pawn, board);
    WINS[index / 8] >> (index % 8) & 1 == 1
}

/// A position's index in the bitbase, after mirroring it so that the pawn is White's and on files a to d.
pub(super) fn index(strong: Color, pawn: Square, board: &Board) -> usize {
    let is_east = pawn.file().index() > 3;
    let [pawn, escort, defender] = [pawn, board.king(strong), board.king(!strong)]
        .map(|square| if is_east { square.flip_file() } else { square }.relative_to(strong));
    let pawn = 4 * (pawn.rank().index() - 1) + pawn.file().index();
    ((pawn * 64 + escort.index()) * 64 + defender.index()) * 2 + usize::from(board.side_to_move() != strong)
}
