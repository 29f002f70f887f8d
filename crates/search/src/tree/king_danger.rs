//! King danger: recognising that a mate may be near. Pruning relies on the static score, which cannot see mates, so the
//! search prunes less around a king that has almost no flight squares.

use tabia_board::{Board, Color, Move, MoveSet, attacks};
use tabia_eval::{Evaluator, Score};

use super::Tree;
use crate::node::has_pieces;
use crate::{Heuristics, Policy};

/// The nodes after which a search is long enough to give up some depth in looking for a mate.
const SPARE_NODES: u64 = 8_000;

impl<E: Evaluator, P: Policy> Tree<'_, E, P> {
    /// Whether the coming iteration should look for a mate, given that the last one ended with `score`. If so, it
    /// spends more nodes on checks and cornered kings, and turns off some rules that rely on a margin in centipawns.
    ///
    /// Doing this in every search would cost depth. So it is done only if one side is far ahead, or if the
    /// root has a cornered king or a side with few moves and the search is long enough to spare the depth.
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

    /// Whether the mover may be facing mate (its king is cornered) or zugzwang (it has few moves). Reverse futility
    /// pruning and null move pruning both assume that some move keeps the score, which is false in those cases.
    #[inline(always)]
    pub(super) fn may_have_no_good_move(&self, board: &Board) -> bool {
        self.is_mate_expected && (is_cornered(board, board.side_to_move()) || self.has_few_moves(board))
    }

    #[inline]
    fn has_few_moves(&self, board: &Board) -> bool {
        (board.count_moves() as i32) < self.tunables.zugzwang_moves
    }
}

/// Whether this side's king is cornered: the enemy attacks two or more of its flight squares, and at most one is safe.
#[inline(always)]
fn is_cornered(board: &Board, side: Color) -> bool {
    let flights = attacks::king(board.king(side)) & !board.by_side(side);
    flights.several() && {
        let attacked = board.attacked_by(!side);
        (flights & attacked).several() && !(flights & !attacked).several()
    }
}

/// A move that gives checkmate, if there is one.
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
