//! A rook against a pawn, which is a race between the two kings.

use tabia_board::{Board, Color, PieceKind};
use tabia_eval::Score;

use super::{Army, Ending, distance, promotion_square};
use crate::standard::{advance, moves_to_promote};

/// The score, indexed by how many moves too late the attacking king is. The later it is, the more of these positions
/// are drawn.
const BY_LATENESS: [i32; 4] = [190, 110, 50, 10];

/// The rook must be given up for a pawn that its king escorts, unless the attacking king gets back in time. If it does,
/// this gives no score and the plug-ins decide.
pub(super) const AGAINST_PAWN: Ending = Ending {
    name: "rook against pawn",
    covers: |strong, weak| {
        strong == Army { rooks: 1, ..Army::NONE } && weak == Army { pawns: 1, ..Army::NONE }
    },
    recognize: against_pawn,
};

fn against_pawn(strong: Color, board: &Board) -> Option<Score> {
    let (weak, pawn) = (!strong, board.by_kind(PieceKind::Pawn).first()?);
    let (escort, goal) = (board.king(weak), promotion_square(weak, pawn));
    let tempo = usize::from(board.side_to_move() == weak);
    // The rook cuts off a king that is still on its first three ranks, and takes a pawn that is far from its king.
    let gap = distance(escort, pawn.bitboard().forward(weak).first()?).saturating_sub(tempo);
    if advance(weak, escort) + tempo < 3 || gap > 3 {
        return None;
    }
    let moves =
        moves_to_promote(weak, pawn) + distance(escort, goal).saturating_sub(1) + gap.saturating_sub(2);
    let lateness = (distance(board.king(strong), goal) + tempo).checked_sub(moves)?;
    Some(Score::new(BY_LATENESS[lateness.min(BY_LATENESS.len() - 1)]))
}
