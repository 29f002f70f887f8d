//! Endings that neither side can win against any sensible defence.

use tabia_board::{Bitboard, Board, Color, PieceKind};
use tabia_eval::Score;

use super::{Army, Ending, distance, promotion_square};
use crate::scaling::has_bishops_on_both_colours;

/// At most a minor piece or two knights each, or nothing but bishops on one colour. Some of these do hold
/// mates, which the search still finds.
pub(super) const TOO_FEW_PIECES: Ending = Ending {
    name: "too few pieces to force mate",
    covers: |strong, weak| {
        (is_harmless(strong) && is_harmless(weak)) || (has_only_bishops(strong) && has_only_bishops(weak))
    },
    recognize: |_, board| {
        let has_pair = |side| board.pieces(side, PieceKind::Bishop).several();
        let can_mate = Color::ALL.into_iter().any(has_pair) && has_bishops_on_both_colours(board);
        (!can_mate).then_some(Score::DRAW)
    },
};

/// Pawns on one rook's file, against a king in a corner that no bishop can drive it from.
pub(super) const WRONG_ROOK_PAWN: Ending = Ending {
    name: "wrong rook's pawn",
    covers: |strong, weak| weak == Army::NONE && strong.pawns > 0 && strong.knights + strong.majors() == 0,
    recognize: |strong, board| holds_the_corner(strong, board).then_some(Score::DRAW),
};

fn is_harmless(army: Army) -> bool {
    army.pawns + army.majors() == 0 && (army.minors() <= 1 || army == Army { knights: 2, ..Army::NONE })
}

fn has_only_bishops(army: Army) -> bool {
    Army { bishops: 0, ..army } == Army::NONE
}

fn holds_the_corner(strong: Color, board: &Board) -> bool {
    let pawns = board.pieces(strong, PieceKind::Pawn);
    pawns.first().map(|pawn| promotion_square(strong, pawn)).is_some_and(|corner| {
        let colour = if Bitboard::DARK.contains(corner) { Bitboard::DARK } else { Bitboard::LIGHT };
        super::centrality(corner) == 0
            && (pawns & !corner.file().bitboard()).is_empty()
            && (board.by_kind(PieceKind::Bishop) & colour).is_empty()
            && distance(board.king(!strong), corner) <= 1
    })
}
