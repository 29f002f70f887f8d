//! A complete UCI engine with one idea of its own: the king likes company.
//!
//! `cargo run --release --example engine` speaks UCI; add `bench` for its signature.

use tabia::board::{Board, Color, PieceKind, attacks};
use tabia::eval_machine::{AnalyzeKing, MachineEvaluator, Oracle, Part, PawnFacts, StandardOracle, Tapered};
use tabia::{Searcher, uci::Server};

#[derive(Clone)]
struct Huddle;

impl Part for Huddle {}
impl AnalyzeKing for Huddle {
    fn analyze_king(&self, side: Color, board: &Board, _: &PawnFacts) -> Tapered {
        let guards = attacks::king(board.king(side)) & board.pieces(side, PieceKind::Pawn);
        Tapered::new(25, 5) * guards.len()
    }
}

fn main() -> Result<(), tabia::uci::RunError> {
    let evaluator = MachineEvaluator::new(StandardOracle::default().with_king(Huddle));
    Server::new("Huddle", "Your name", Searcher::new(evaluator)).run_process()
}
