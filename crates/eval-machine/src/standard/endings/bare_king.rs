//! Wins against a bare king: by mating it, or by promoting first.
//!
//! Both recognisers count material in the same way, so an extra piece or a promotion always raises the score.

use tabia_board::{Bitboard, Board, Color, PieceKind, Square};
use tabia_eval::Score;

use super::{Army, Ending, bitbase, is_stalemated, nearness, promotion_square, remoteness};
use crate::scaling::has_bishops_on_both_colours;
use crate::standard::advance;

/// A little above the plug-ins' values, so that taking the defender's last piece or pawn raises the score.
const PIECE_VALUES: [(PieceKind, i32); 4] =
    [(PieceKind::Knight, 380), (PieceKind::Bishop, 400), (PieceKind::Rook, 680), (PieceKind::Queen, 1250)];
const PAWN_VALUE: i32 = 100;
const PAWN_STEP: i32 = 40;

const MATE_BONUS: i32 = 200;
const EDGE_STEP: i32 = 30;
const APPROACH_STEP: i32 = 20;
/// Well above `EDGE_STEP`, or keeping the king in the wrong corner would score as well as driving it towards the right
/// one.
const CORNER_STEP: i32 = 80;

/// Large enough that a won pawn ending scores higher than an extra pawn with pieces on the board.
const PROMOTION_BONUS: i32 = 380;
const ESCORT_STEP: i32 = 4;

/// Enough pieces to force mate. The score rewards bringing the winner's king closer and driving the loser's to the
/// edge.
pub(super) const MATE: Ending = Ending {
    name: "mate of a bare king",
    covers: |strong, weak| weak == Army::NONE && (strong.majors() > 0 || strong.minors() > 1),
    recognize: mate,
};

/// Exact for a single pawn. With more material, it recognises a win only if one of the pawns would win alone.
pub(super) const KING_AND_PAWN: Ending = Ending {
    name: "king and pawn against king",
    covers: |strong, weak| weak == Army::NONE && strong.pawns > 0,
    recognize: promote,
};

fn mate(strong: Color, board: &Board) -> Option<Score> {
    if is_stalemated(!strong, board) {
        return Some(Score::DRAW);
    }
    let (army, prey) = (Army::of(strong, board.material_key()), board.king(!strong));
    let detour = if army.majors() > 0 || army.knights > 2 || has_bishops_on_both_colours(board) {
        0
    } else if army.bishops > 0 && army.knights > 0 {
        // With a pawn as well, the way to win is to promote it.
        if army.pawns > 0 { 0 } else { steps_from_mating_corner(prey, board.by_kind(PieceKind::Bishop)) }
    } else {
        return None;
    };
    // The distance to the mating corner is subtracted, so that bishop and knight never score higher than an easier
    // mate.
    let drive = EDGE_STEP * remoteness(prey) + APPROACH_STEP * nearness(board.king(strong), prey)
        - CORNER_STEP * detour;
    Some(Score::new(MATE_BONUS + material(strong, board) + drive))
}

/// Bishop and knight mate only in a corner of the bishop's colour. This counts the diagonals between the king and the
/// nearer such corner: 0 to 7.
fn steps_from_mating_corner(king: Square, bishops: Bitboard) -> i32 {
    let king = if (bishops & Bitboard::DARK).any() { king } else { king.flip_file() };
    let from_a1 = king.file().index() + king.rank().index();
    from_a1.min(14 - from_a1) as i32
}

fn promote(strong: Color, board: &Board) -> Option<Score> {
    if is_stalemated(!strong, board) {
        return Some(Score::DRAW);
    }
    let winners =
        board.pieces(strong, PieceKind::Pawn).into_iter().filter(|&pawn| bitbase::wins(strong, pawn, board));
    match winners.map(|pawn| nearness(board.king(strong), promotion_square(strong, pawn))).max() {
        Some(escort) => Some(Score::new(PROMOTION_BONUS + material(strong, board) + ESCORT_STEP * escort)),
        None => (board.occupied().len() == 3).then_some(Score::DRAW),
    }
}

fn material(side: Color, board: &Board) -> i32 {
    let pieces = PIECE_VALUES.map(|(kind, value)| value * board.material_key().count(side, kind) as i32);
    let pawns = board.pieces(side, PieceKind::Pawn).into_iter();
    pawns.map(|pawn| PAWN_VALUE + PAWN_STEP * advance(side, pawn) as i32).chain(pieces).sum()
}
