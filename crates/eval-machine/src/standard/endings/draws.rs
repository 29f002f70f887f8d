//! Endings that neither side can win against any sensible defence.

use std::iter;

use tabia_board::{Bitboard, Board, Color, PieceKind, Square, attacks};
use tabia_eval::Score;

use super::{Army, Ending, bitbase, distance, promotion_square};
use crate::scaling::has_bishops_on_both_colours;
use crate::standard::{advance, moves_to_promote};

/// At most a minor piece or two knights each, or nothing but bishops on one colour. Some of these endings do contain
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

/// Pawns on one rook's file, when the defending king reaches the corner first and no bishop can drive it out.
pub(super) const WRONG_ROOK_PAWN: Ending = Ending {
    name: "wrong rook's pawn",
    covers: |strong, weak| weak == Army::NONE && strong.pawns > 0 && strong.knights + strong.majors() == 0,
    recognize: wrong_rook_pawn,
};

/// A knight's pawn on the sixth rank, with its bishop shut in beside it. Or a rook's pawn on the seventh, which a
/// knight has to guard. The defending king stays by the corner, and approaching it gives stalemate.
pub(super) const CORNER_FORTRESS: Ending = Ending {
    name: "fortress in the corner",
    covers: |strong, weak| {
        weak == Army::NONE && strong.pawns == 1 && strong.minors() == 1 && strong.majors() == 0
    },
    recognize: |strong, board| is_fortress(strong, board).then_some(Score::DRAW),
};

/// The score for each step that the defending king still needs to reach the corner, so that the attacker tries to keep
/// it away.
const RACE_STEP: i32 = 8;

fn is_harmless(army: Army) -> bool {
    army.pawns + army.majors() == 0 && (army.minors() <= 1 || army == Army { knights: 2, ..Army::NONE })
}

fn has_only_bishops(army: Army) -> bool {
    Army { bishops: 0, ..army } == Army::NONE
}

fn wrong_rook_pawn(strong: Color, board: &Board) -> Option<Score> {
    let pawns = board.pieces(strong, PieceKind::Pawn);
    let leader = pawns.into_iter().max_by_key(|&pawn| advance(strong, pawn))?;
    let corner = promotion_square(strong, leader);
    let colour = if Bitboard::DARK.contains(corner) { Bitboard::DARK } else { Bitboard::LIGHT };
    if super::centrality(corner) != 0
        || !pawns.is_subset(corner.file().bitboard())
        || (board.by_kind(PieceKind::Bishop) & colour).any()
    {
        return None;
    }
    let steps = steps_to(attacks::king(corner).with(corner), !strong, board)?;
    // The attacking king wins the race by getting to the square diagonally beside the corner.
    let gate = attacks::pawn(!strong, corner).first()?;
    let time = moves_to_promote(strong, leader).min(distance(board.king(strong), gate));
    // A lone pawn is left to the bitbase.
    let wins_race = board.occupied().len() > 3
        && steps < time + usize::from(board.side_to_move() != strong)
        && !pawns.into_iter().any(|pawn| bitbase::wins(strong, pawn, board));
    (steps == 0 || wins_race).then(|| Score::new(RACE_STEP * steps as i32))
}

/// The moves that `side`'s king needs to reach a goal, going round the squares that are now attacked.
fn steps_to(goal: Bitboard, side: Color, board: &Board) -> Option<usize> {
    let is_free = !board.attacked_by(!side);
    let spread = |&reached: &Bitboard| {
        let row = reached | reached.east() | reached.west();
        Some(reached | (row | row.forward(side) | row.forward(!side)) & is_free)
    };
    iter::successors(Some(board.king(side).bitboard()), spread)
        .take(8)
        .position(|reached| (reached & goal).any())
}

fn is_fortress(strong: Color, board: &Board) -> bool {
    let Some(pawn) = board.by_kind(PieceKind::Pawn).first() else { return false };
    let is_east = pawn.file().index() > 3;
    let turned = |square: Square| if is_east { square.flip_file() } else { square }.relative_to(strong);
    let (pawn, defender) = (turned(pawn), turned(board.king(!strong)));
    matches!(defender, Square::A8 | Square::B7)
        && match board.by_kind(PieceKind::Bishop).first().map(turned) {
            Some(bishop) => (pawn, bishop) == (Square::B6, Square::A7),
            None => pawn == Square::A7,
        }
}
