//! A queen against a pawn or a rook. Both score below a queen against a bare king.

use tabia_board::{Board, Color, PieceKind};
use tabia_eval::Score;

use super::{Army, Ending, centrality, distance, is_stalemated, nearness, promotion_square, remoteness};
use crate::standard::advance;

const QUEEN: Army = Army { queens: 1, ..Army::NONE };

const AHEAD_OF_PAWN: i32 = 1100;
const PAWN_STEP: i32 = 30;
/// Once the queen or the king stands in the pawn's way, nothing can go wrong.
const BLOCKADE: i32 = 100;
const APPROACH_STEP: i32 = 20;
/// Within this distance of the pawn, the attacking king may arrive in time to mate, even against a pawn that otherwise
/// draws.
const MATING_RANGE: usize = 4;

const AHEAD_OF_ROOK: i32 = 480;
const EDGE_STEP: i32 = 20;

/// A win, by bringing the king up, unless a rook's or a bishop's pawn gets to the seventh rank with its king near.
pub(super) const AGAINST_PAWN: Ending = Ending {
    name: "queen against pawn",
    covers: |strong, weak| strong == QUEEN && weak == Army { pawns: 1, ..Army::NONE },
    recognize: against_pawn,
};

/// A win, by driving the king to the edge, where the rook has to leave it.
pub(super) const AGAINST_ROOK: Ending = Ending {
    name: "queen against rook",
    covers: |strong, weak| strong == QUEEN && weak == Army { rooks: 1, ..Army::NONE },
    recognize: |strong, board| {
        let prey = board.king(!strong);
        let drive = EDGE_STEP * remoteness(prey) + APPROACH_STEP * nearness(board.king(strong), prey);
        Some(Score::new(AHEAD_OF_ROOK + drive))
    },
};

fn against_pawn(strong: Color, board: &Board) -> Option<Score> {
    let (weak, king) = (!strong, board.king(strong));
    let pawn = board.by_kind(PieceKind::Pawn).first()?;
    if is_stalemated(weak, board) {
        return Some(Score::DRAW);
    }
    let is_blockaded = (pawn.bitboard().ahead(weak) & board.by_side(strong)).any();
    // With a rook's or a bishop's pawn the defender has a stalemate defence, so the attacking king never gains a tempo
    // to approach. Checks drive the defending king up to two squares away, and the search finds the wins where it
    // cannot come back.
    let defender = board.king(weak);
    let has_stalemate_defence = matches!(centrality(pawn), 0 | 2)
        && match advance(weak, pawn) {
            6 => distance(defender, pawn) <= 2,
            5 => board.side_to_move() == weak && distance(defender, promotion_square(weak, pawn)) <= 2,
            _ => false,
        };
    Some(Score::new(if has_stalemate_defence && !is_blockaded {
        APPROACH_STEP * (MATING_RANGE + 1).saturating_sub(distance(king, pawn)) as i32
    } else {
        AHEAD_OF_PAWN - PAWN_STEP * advance(weak, pawn) as i32
            + APPROACH_STEP * nearness(king, pawn)
            + BLOCKADE * i32::from(is_blockaded)
    }))
}
