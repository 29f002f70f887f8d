//! Telling when a mate may be near. Pruning trusts the static score, which knows nothing of mates, so it holds
//! back around a king that has nowhere to go.

use tabia_board::{Board, Color, Move, MoveSet, attacks};
use tabia_eval::{Evaluator, Score};

use super::Tree;
use crate::node::has_pieces;
use crate::{Heuristics, Policy};

const SPARE_NODES: u64 = 8_000;

impl<E: Evaluator, P: Policy> Tree<'_, E, P> {
    /// Whether to hold back in the coming iteration, after one that ended with `score`. It then spends its nodes on
    /// checks and on cornered kings, and leaves out the rules that trust a margin in centipawns.
    ///
    /// Doing so everywhere costs a third of a ply. So it is kept for a lopsided game, where a mate is what is left to
    /// find, and for a root that has a cornered king or few moves, once the search is long enough to spare the depth.
    pub(super) fn expects_mate(&self, score: Score) -> bool {
        let board = self.shared.root.game.board();
        let is_cramped = |board: Board| !board.in_check() && has_pieces(&board) && self.has_few_moves(&board);
        let has_signs = || {
            Color::ALL.into_iter().any(|side| is_cornered(board, side))
                || [Some(*board), board.play_null()].into_iter().flatten().any(is_cramped)
        };
        let is_lopsided = score.centipawns().abs() >= self.tunables.lopsided_score;
        self.uses(Heuristics::KING_DANGER) && (is_lopsided || (self.nodes >= SPARE_NODES && has_signs()))
    }

    #[inline(always)]
    pub(super) fn is_in_danger(&self, board: &Board, side: Color) -> bool {
        self.is_mate_expected && is_cornered(board, side)
    }

    /// Reverse futility and the null move both take it that some move will keep the score. That fails where
    /// mate threatens, and in zugzwang, which needs there to be few moves.
    #[inline(always)]
    pub(super) fn may_have_no_good_move(&self, board: &Board) -> bool {
        self.is_mate_expected && (is_cornered(board, board.side_to_move()) || self.has_few_moves(board))
    }

    #[inline]
    fn has_few_moves(&self, board: &Board) -> bool {
        (board.count_moves() as i32) < self.tunables.zugzwang_moves
    }
}

/// Whether the enemy has taken two or more of this king's flight squares, and left it one at most.
#[inline(always)]
fn is_cornered(board: &Board, side: Color) -> bool {
    let flights = attacks::king(board.king(side)) & !board.by_side(side);
    flights.several() && {
        let attacked = board.attacked_by(!side);
        (flights & attacked).several() && !(flights & !attacked).several()
    }
}

/// Some move that mates at once.
#[inline(never)]
pub(super) fn mate_in_one(board: &Board) -> Option<Move> {
    let mut mate = None;
    board.for_each_move(MoveSet::All, |mv| {
        if mate.is_none() && board.gives_check(mv) && board.play_unchecked(mv).is_checkmate() {
            mate = Some(mv);
        }
    });
    mate
}
