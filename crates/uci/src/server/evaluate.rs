//! Answering `eval`, in the words that programs expect from Stockfish.

use tabia_board::Board;
use tabia_engine::{Limits, Score};

use super::Server;
use crate::bench::search_quietly;
use crate::{Engine, Refusal};

impl<E: Engine> Server<E> {
    /// Answers `eval` by this function, in place of [`Engine::evaluate`]. The function returns the score for the side
    /// to move.
    #[must_use]
    pub fn evaluate_through(self, evaluate: impl FnMut(&mut E, &Board) -> Score + Send + 'static) -> Self {
        Self { evaluate: Some(Box::new(evaluate)), ..self }
    }

    pub(super) fn evaluation(&mut self) -> Result<String, Refusal> {
        let board = *self.position.game()?.board();
        if board.in_check() {
            return Ok("Final evaluation: none (in check)".to_owned());
        }
        let static_score = match &mut self.evaluate {
            Some(evaluate) => Some(evaluate(&mut self.engine, &board)),
            None => self.engine.evaluate(&board),
        };
        let (score, source) = match static_score {
            Some(score) => (score, ""),
            None if board.count_moves() == 0 => (Score::DRAW, " [stalemate]"),
            None => {
                let report = search_quietly(&mut self.engine, board, Limits::new().depth(1));
                (report.score(), " [by a search of one ply]")
            }
        };
        // The score is printed in pawns, even if the search has found a mate.
        let for_white = Score::new(score.centipawns()) * board.side_to_move().sign();
        Ok(format!("Final evaluation       {for_white} (white side){source}"))
    }
}
