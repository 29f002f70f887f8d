//! What each piece is worth where it stands, to any evaluator.

use tabia_board::{Board, BoardBuilder, Square};

use crate::Evaluator;

/// The centipawns that a piece's owner loses when it is taken off the board.
///
/// If the piece shields the king of the side that has just moved, both positions are evaluated with that side to move.
/// Returns `None` for an empty square, for a king, and if the position without the piece is invalid with either side to
/// move.
///
/// ```
/// use tabia_board::{Board, Square};
/// use tabia_eval::{Score, from_fn, piece_worth};
///
/// let mut men = from_fn(|board: &Board| {
///     let count = |side| board.by_side(side).len() as i32;
///     Score::new(100 * (count(board.side_to_move()) - count(!board.side_to_move())))
/// });
/// assert_eq!(piece_worth(&mut men, &Board::start(), Square::D8), Some(100));
/// assert_eq!(piece_worth(&mut men, &Board::start(), Square::E8), None);
/// ```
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Score, from_fn};

    #[test]
    fn a_piece_is_worth_what_its_owner_loses_even_if_it_castles_or_shields_a_king() {
        let mut count = from_fn(|board: &Board| {
            let pieces = |side| board.by_side(side).len() as i32;
            Score::new(15 + 100 * (pieces(board.side_to_move()) - pieces(!board.side_to_move())))
        });
        let board: Board = "r3k3/4n3/8/8/8/8/4R3/4K3 w q - 0 1".parse().unwrap();
        let squares = [Square::A8, Square::E7, Square::E2, Square::E1, Square::H4];
        let worths = squares.map(|square| piece_worth(&mut count, &board, square));
        assert_eq!(worths, [Some(100), Some(100), Some(100), None, None]);
    }
}
