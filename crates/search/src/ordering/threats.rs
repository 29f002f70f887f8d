//! Ordering bonuses for quiet moves that come from the position and not from history: checks and threats.

use tabia_board::{Bitboard, Board, Move, Piece, PieceKind, attacks};

use super::Context;

// These are in the same units as the history scores.
const CHECK_BONUS: i32 = 21_200;
const ESCAPE_BONUS: i32 = 12_700;
const DANGER_MALUS: i32 = 1_500;

/// A set of squares for each kind of piece, and an empty one for no piece.
type ByKind = [Bitboard; PieceKind::COUNT + 1];

/// A function that gives a quiet move's ordering bonus. Safe checks get a bonus because they are forcing, and so do
/// escapes from the attack of a less valuable piece. Moves into such an attack get a penalty.
#[inline(always)]
pub(super) fn bonus(board: &Board, context: &Context) -> impl Fn(Move) -> i32 {
    let (checks, dangers) = (safe_checks(board, context.threats), dangers(board, context.threats));
    #[inline(always)]
    move |mv| {
        let kind = board.piece_on(mv.from()).map_or(Piece::COUNT, Piece::index) / 2;
        i32::from(checks[kind].contains(mv.to())) * CHECK_BONUS
            + i32::from(dangers[kind].contains(mv.from())) * ESCAPE_BONUS
            - i32::from(dangers[kind].contains(mv.to())) * DANGER_MALUS
    }
}

/// Whether the mover has a piece that a pawn attacks, or a rook or a queen that a knight or a bishop does.
#[inline(always)]
pub(crate) fn has_threatened_piece(board: &Board) -> bool {
    let (by_pawns, by_minors) = lesser_attacks(board);
    let majors = board.by_kind(PieceKind::Rook) | board.by_kind(PieceKind::Queen);
    let threatened = (by_pawns - board.by_kind(PieceKind::Pawn)) | (by_minors & majors);
    (threatened & board.by_side(board.side_to_move())).any()
}

#[inline(always)]
fn safe_checks(board: &Board, threats: Bitboard) -> ByKind {
    let (them, occupied) = (!board.side_to_move(), board.occupied());
    let king = board.king(them);
    let (pawn, knight) = (attacks::pawn(them, king) - threats, attacks::knight(king) - threats);
    let (bishop, rook) = (attacks::bishop(king, occupied) - threats, attacks::rook(king, occupied) - threats);
    [pawn, knight, bishop, rook, bishop | rook, Bitboard::EMPTY, Bitboard::EMPTY]
}

/// For each kind of piece, the squares that a less valuable enemy piece attacks. For a queen, any attack counts.
#[inline(always)]
fn dangers(board: &Board, threats: Bitboard) -> ByKind {
    let (by_pawns, by_minors) = lesser_attacks(board);
    [Bitboard::EMPTY, by_pawns, by_pawns, by_pawns | by_minors, threats, Bitboard::EMPTY, Bitboard::EMPTY]
}

/// The squares that the opponent's pawns attack, and those that its knights and bishops do.
#[inline(always)]
fn lesser_attacks(board: &Board) -> (Bitboard, Bitboard) {
    let (them, mut by_minors) = (!board.side_to_move(), Bitboard::EMPTY);
    for square in board.pieces(them, PieceKind::Knight) {
        by_minors |= attacks::knight(square);
    }
    for square in board.pieces(them, PieceKind::Bishop) {
        by_minors |= attacks::bishop(square, board.occupied());
    }
    (attacks::pawns(them, board.pieces(them, PieceKind::Pawn)), by_minors)
}
