//! Runs the full search with a very small evaluator: a closure that counts material.

use std::error::Error;

use tabia_board::{Board, Piece};
use tabia_eval::Score;
use tabia_search::{Limits, Searcher};

fn main() -> Result<(), Box<dyn Error>> {
    let material = tabia_eval::from_fn(|board: &Board| {
        let for_white = |piece: Piece| piece.kind().exchange_value() * piece.color().sign();
        let balance: i32 = board.placement().map(|(piece, _)| for_white(piece)).sum();
        Score::new(balance * board.side_to_move().sign())
    });

    let board: Board = "6k1/5ppp/2r5/3N4/8/7P/5PP1/6K1 w - - 0 1".parse()?;
    let report = Searcher::new(material).search(board, &Limits::new().depth(8));
    let best = report.best_move().ok_or("the game is over")?;
    println!("Best move: {}, {}", board.san(best), report.score());
    Ok(())
}
