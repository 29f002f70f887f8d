//! A custom oracle, which sets up the evaluation from the root. It draws knights and queens towards the enemy king.

use std::error::Error;
use std::sync::Arc;

use tabia_board::{Board, Color, Piece, PieceKind, Square};
use tabia_eval_machine::{EvalMachine, MachineEvaluator, Oracle, Stamp, StandardOracle, Weight, part};
use tabia_search::{Limits, Searcher};

part! {
    /// Declaring it in `part!` lets all its weights be tuned and loaded from a file.
    struct KingHunter {
        standard: StandardOracle,
        each_step_away: Weight,
    }
}

impl Oracle for KingHunter {
    fn program(&self, root: &Board) -> EvalMachine {
        let mut machine = self.standard.program(root);
        let table = Arc::make_mut(&mut machine.piece_on_square_table);
        for side in Color::ALL {
            let target = root.king(!side);
            for kind in [PieceKind::Knight, PieceKind::Queen] {
                for square in Square::ALL {
                    table[(Piece::new(side, kind), square)] += self.each_step_away * square.distance(target);
                }
            }
            machine.reasons.push(format!("{side}'s knights and queen head for {target}.").into());
        }
        // A king move changes the scores only a little, so joining one family lets later searches reuse stored results.
        machine.join_family(Stamp::default().with_name("king hunter"));
        machine
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let board: Board = "r1bq1rk1/pp2bppp/2nppn2/8/3NP3/2N1BP2/PPPQ2PP/2KR1B1R w - - 0 10".parse()?;
    let oracle = KingHunter { standard: StandardOracle::default(), each_step_away: Weight::new(-8, 0) };
    let mut searcher = Searcher::new(MachineEvaluator::new(oracle));
    let report = searcher.search(board, &Limits::new().depth(10));

    for reason in &searcher.evaluator().machine().reasons {
        println!("{reason}");
    }
    let best = report.best_move().ok_or("the game is over")?;
    println!("\nBest move: {}, {}", board.san(best), report.score());
    Ok(())
}
