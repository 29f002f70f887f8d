//! What each piece is worth where it stands, to any evaluator.

use tabia_board::{Board, BoardBuilder, Square};

use crate::Evaluator;

/// The centipawns that a piece's owner loses when it is taken off the board.
///
/// If it shields the king of the side that has just moved, both positions are judged with that side to move.
/// None for an empty square, a king, or a piece without which neither side could be to move.
pub fn piece_worth(evaluator: &mut (impl Evaluator + ?Sized), board: &Board, square: Square) -> Option<i32> {
    let owner = board.piece_on(square)?.color();
    let without =
        |board: &Board| BoardBuilder::from(board).remove(square).forbid_castling(square).build().ok();
    let mut turns = [Some(*board), board.play_null()].into_iter().flatten();
    let (with, without) = turns.find_map(|board| Some((board, without(&board)?)))?;
    let mut value = |board: &Board| {
        evaluator.prepare(board);
        evaluator.evaluate(board).centipawns() * board.side_to_move().sign() * owner.sign()
    };
    Some(value(&with) - value(&without))
}
