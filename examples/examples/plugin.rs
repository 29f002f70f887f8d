//! An evaluation plug-in of your own: it wraps the standard king plug-in, and adds a term.

use std::error::Error;

use tabia_board::{Board, Color};
use tabia_eval::Conformance;
use tabia_eval_machine::{MachineEvaluator, Oracle, StandardKing, StandardOracle};
use tabia_eval_machine::{PawnFacts, Reads, Tally, Terms, Weight, part};
use tabia_search::{Limits, Searcher};

part! {
    #[derive(Clone)]
    struct WaryKing {
        standard: StandardKing,
        on_open_file: Weight,
    }
}

impl Terms for WaryKing {
    fn terms(&self, side: Color, board: &Board, facts: &PawnFacts, tally: &mut impl Tally) {
        self.standard.terms(side, board, facts, tally);
        let open_files = facts.half_open_files[side] & facts.half_open_files[!side];
        tally.term("king on open file", self.on_open_file * open_files.contains(board.king(side)));
    }

    /// Declares that the king terms depend only on pawns and kings, which lets the machine cache their scores.
    fn king_reads(&self) -> Reads {
        Reads::PAWNS | Reads::KINGS
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let plugin = WaryKing { standard: StandardKing::default(), on_open_file: Weight::new(-60, 0) };
    let evaluator = MachineEvaluator::new(StandardOracle::default().with_king(plugin));
    Conformance::new().games(4).check(|| evaluator.clone())?;

    let board: Board = "r1bqk2r/pppp1ppp/2n2n2/2b5/2B5/2N2N2/PPPP1PPP/R1BQ1RK1 b kq - 0 7".parse()?;
    let explanation = evaluator.explain(&board);
    for term in explanation.terms.iter().filter(|term| term.net() != 0) {
        println!("{:<24}{:>+6}", term.name, term.net());
    }
    println!("{:<24}{:>+6}", "total, for White", explanation.total);

    let report = Searcher::new(evaluator).search(board, &Limits::new().depth(10));
    println!("\nBest move: {}", board.san(report.best_move().ok_or("the game is over")?));
    Ok(())
}
