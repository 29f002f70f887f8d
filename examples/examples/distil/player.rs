//! A search of a ply or two. The real one spends longer on getting ready than this one does on a move.

use fastrand::Rng;
use tabia_board::{Board, Move, MoveList, MoveSet, PieceKind};
use tabia_eval::{Evaluator, Step};
use tabia_nnue::{Network, NetworkEvaluator};

const MATE: i32 = 30_000;
/// The centipawns that a move may gain by chance, so that no two games are alike.
const NOISE: i32 = 12;
/// The centipawns that tell winning material from trading one minor piece for another.
const WINNING_EXCHANGE: i32 = 50;

pub(crate) struct Player {
    evaluator: NetworkEvaluator,
    pub(crate) random: Rng,
    /// Every position that the last search scored.
    pub(crate) leaves: Vec<Board>,
}

impl Player {
    pub(crate) fn new(seed: u64) -> Self {
        let evaluator = NetworkEvaluator::new(Network::embedded());
        Self { evaluator, random: Rng::with_seed(seed), leaves: Vec::new() }
    }

    /// The best of the moves that are allowed, and its score.
    pub(crate) fn choose(
        &mut self,
        board: &Board,
        depth: i32,
        is_allowed: impl Fn(Move) -> bool,
    ) -> Option<(Move, i32)> {
        self.leaves.clear();
        self.evaluator.prepare(board);
        let mut moves = ordered(board, MoveSet::All);
        moves.retain(is_allowed);
        // Each deeper search begins with the last one's choice, which makes it much smaller.
        let mut best = None;
        for depth in 1..=depth {
            let (mut place, mut alpha) = (0, -2 * MATE);
            for (index, &mv) in moves.iter().enumerate() {
                let noise = self.random.i32(0..=NOISE);
                let score = self.after(board, mv, (alpha - noise, 2 * MATE), depth) + noise;
                if score > alpha {
                    (place, alpha) = (index, score);
                }
            }
            best = Some((*moves.get(place)?, alpha));
            moves.swap(0, place);
        }
        best
    }

    fn after(&mut self, board: &Board, mv: Move, (alpha, beta): (i32, i32), depth: i32) -> i32 {
        let child = board.play_unchecked(mv);
        self.evaluator.push(&Step::new(board, Some(mv), &child));
        let score = -self.search(&child, (-beta, -alpha), depth - 1);
        self.evaluator.pop();
        score
    }

    fn search(&mut self, board: &Board, (alpha, beta): (i32, i32), depth: i32) -> i32 {
        let mut best = -MATE;
        if !board.in_check() {
            self.leaves.push(*board);
            best = self.evaluator.evaluate(board).centipawns();
            if best >= beta || depth <= -6 {
                return best;
            }
        }
        for mv in ordered(board, if depth > 0 || board.in_check() { MoveSet::All } else { MoveSet::Noisy }) {
            if best == -MATE || board.see_at_least(mv, 0) {
                best = best.max(self.after(board, mv, (alpha.max(best), beta), depth));
            }
            if best >= beta {
                break;
            }
        }
        best
    }
}

/// Whether the mover is out of check, and has no capture that wins material.
pub(crate) fn is_quiet(board: &Board) -> bool {
    !board.in_check()
        && !board.moves(MoveSet::Noisy).iter().any(|&mv| board.see_at_least(mv, WINNING_EXCHANGE))
}

/// The most valuable victims first.
fn ordered(board: &Board, set: MoveSet) -> MoveList {
    let mut moves = board.moves(set);
    moves.sort_by_key(|&mv| -board.captured(mv).map_or(0, PieceKind::exchange_value));
    moves
}
