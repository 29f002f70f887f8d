//! Analyses a position for two seconds, and prints a table of depth, score and line.
//!
//! `cargo run --release --example analyse -- "FEN"`; with no FEN, the start position.

use std::process::ExitCode;
use std::time::Duration;

use tabia_board::Board;
use tabia_search::{Limits, Searcher};

fn main() -> ExitCode {
    let fen = std::env::args().skip(1).collect::<Vec<_>>().join(" ");
    match if fen.is_empty() { Ok(Board::start()) } else { fen.parse() } {
        Ok(board) => analyse(board),
        Err(error) => {
            eprintln!("error: {error}");
            return ExitCode::FAILURE;
        }
    }
    ExitCode::SUCCESS
}

fn analyse(board: Board) {
    println!("{}\n\ndepth   score       nodes  line", board.diagram());
    let limits = Limits::new().depth(20).time(Duration::from_secs(2));
    let report = Searcher::default().search_with_progress(board, &limits, |report| {
        let line = board.san_line(report.principal_variation());
        println!("{:>5} {:>7} {:>11}  {line}", report.depth, report.score(), report.nodes);
    });
    match (report.best_move(), report.score().mate_moves()) {
        (Some(mv), Some(moves @ 1..)) => println!("\nBest move: {}, mate in {moves}", board.san(mv)),
        (Some(mv), _) => println!("\nBest move: {}, {}", board.san(mv), report.score()),
        (None, _) => println!("\nThe game is over."),
    }
}
