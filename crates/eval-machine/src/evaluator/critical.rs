//! Finding critical captures: those that gain much more than the captured piece's value, because they change which
//! recogniser or draw scaling applies.

use tabia_board::{Bitboard, Board, Color, Move, MoveSet, PerSide, PieceKind};
use tabia_eval::Evaluator;

use super::MachineEvaluator;
use crate::Phase;
use crate::scaling::Scale;

/// A capture is critical if it gains this many centipawns beyond the material, which would use up much of a pruning
/// margin.
const CRITICAL_GAIN: i32 = 64;
/// A side's lead is estimated from material alone, and this many centipawns are added to allow for the other terms.
const POSITIONAL_LEAD: i32 = 100;

fn material_won(board: &Board, mv: Move) -> i32 {
    let promotion = mv.promotion().map_or(0, |kind| kind.exchange_value() - PieceKind::Pawn.exchange_value());
    board.captured(mv).map_or(0, PieceKind::exchange_value) + promotion
}

impl MachineEvaluator {
    #[inline(never)]
    pub(super) fn find_critical_captures(&mut self, board: &Board) -> Bitboard {
        let moves = board.moves(MoveSet::Noisy);
        if moves.is_empty() {
            return Bitboard::EMPTY;
        }
        let scale = (!self.is_recognized(board)).then(|| self.caches.scale(&self.program.machine, board));
        moves.iter().filter(|&&mv| self.is_critical_capture(board, mv, scale)).map(|mv| mv.to()).collect()
    }

    /// `scale` is the draw scaling of `board`, or `None` if a recogniser scores `board`.
    fn is_critical_capture(&mut self, board: &Board, mv: Move, scale: Option<PerSide<i64>>) -> bool {
        let (mover, after, won) = (board.side_to_move(), board.play_unchecked(mv), material_won(board, mv));
        let mut gains_more = |outcome: &Board, material: i32| {
            // The pruning margins hold while the kind of ending stays the same, so most captures skip the two
            // evaluations.
            let is_another_kind = scale.is_none_or(|scale| {
                self.is_recognized(outcome) || self.gain_by_scaling(mover, scale, outcome) >= CRITICAL_GAIN
            });
            is_another_kind
                && self.score_for(mover, outcome) - self.score_for(mover, board)
                    >= material.max(0) + CRITICAL_GAIN
        };
        // A sacrifice shows its worth only once it is accepted, so the recaptures are looked at too.
        gains_more(&after, won)
            || (after.moves(MoveSet::Noisy).iter().filter(|reply| reply.to() == mv.to()))
                .any(|&reply| gains_more(&after.play_unchecked(reply), won - material_won(&after, reply)))
    }

    fn score_for(&mut self, side: Color, board: &Board) -> i32 {
        self.evaluate(board).centipawns() * board.side_to_move().sign() * side.sign()
    }

    fn is_recognized(&mut self, board: &Board) -> bool {
        let machine = &self.program.machine;
        self.caches.ending(machine, board).has_recognizer && machine.recognize(board).is_some()
    }

    /// The centipawns that `mover` gains because the draw scaling of `board` differs from `before`.
    fn gain_by_scaling(&mut self, mover: Color, before: PerSide<i64>, board: &Board) -> i32 {
        let now = self.caches.scale(&self.program.machine, board);
        let white_lead = self
            .caches
            .material(&self.program.machine, self.program.material_reads, board)
            .at(Phase::of(board.material_key()));
        let gain = |leader: Color| {
            let lead = (white_lead * leader.sign() + POSITIONAL_LEAD).max(0) * leader.sign() * mover.sign();
            (i64::from(lead) * (now[leader] - before[leader]) / Scale::NEUTRAL) as i32
        };
        gain(Color::White).max(gain(Color::Black))
    }
}
