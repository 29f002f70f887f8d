//! A complete UCI engine with one evaluation idea of its own: a bonus for each pawn next to its king.
//!
//! `cargo run --release --example engine` speaks UCI; add `bench` for the node count that identifies its search.

use tabia::board::{Board, Color, PieceKind, attacks};
use tabia::eval_machine::{AnalyzeKing, Oracle, Part, PawnFacts, Tapered};

#[derive(Clone)]
struct Huddle;

impl Part for Huddle {}
impl AnalyzeKing for Huddle {
    fn analyze_king(&self, side: Color, board: &Board, _: &PawnFacts) -> Tapered {
        let guards = attacks::king(board.king(side)) & board.pieces(side, PieceKind::Pawn);
        Tapered::new(25, 5) * guards.len()
    }
}

fn main() -> std::process::ExitCode {
    tabia::EngineBuilder::new("Huddle", "Your name").plug_in(|oracle| oracle.with_king(Huddle)).run()
}
