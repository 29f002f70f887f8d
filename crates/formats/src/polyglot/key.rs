//! The key under which a book files a position.

use tabia_board::{Board, Color, Wing};

use super::random::RANDOM;

const CASTLING: usize = 768;
const EN_PASSANT: usize = 772;
const WHITE_TO_MOVE: usize = 780;

/// The Polyglot key of a position.
///
/// Unlike the board's own key, it counts the en passant file whenever a pawn stands ready to capture,
/// pinned or not.
///
/// ```
/// use tabia_board::Board;
/// use tabia_formats::polyglot;
///
/// assert_eq!(polyglot::key(&Board::start()), 0x463b_9618_1691_fc9c);
/// ```
pub fn key(board: &Board) -> u64 {
    let pieces = board.placement().map(|(piece, square)| {
        let kind = 2 * piece.kind().index() + usize::from(piece.color() == Color::White);
        64 * kind + square.index()
    });
    let rights = [Color::White, Color::Black].map(|side| [(side, Wing::Kingside), (side, Wing::Queenside)]);
    let castling = (CASTLING..)
        .zip(rights.into_iter().flatten())
        .filter_map(|(index, (side, wing))| board.castling_rook(side, wing).map(|_| index));
    let en_passant = board.pseudo_legal_en_passant().map(|square| EN_PASSANT + square.file().index());
    let turn = (board.side_to_move() == Color::White).then_some(WHITE_TO_MOVE);
    pieces.chain(castling).chain(en_passant).chain(turn).fold(0, |key, index| key ^ RANDOM[index])
}
