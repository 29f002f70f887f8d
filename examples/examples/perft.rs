//! Counts the positions at a depth below each legal move: the usual check of a move generator.
//!
//! `cargo run --release --example perft -- DEPTH "FEN"`; by default, depth 6 from the start position.

use std::error::Error;
use std::num::NonZeroU8;
use std::process::ExitCode;
use std::time::Instant;

use tabia_board::Board;

fn main() -> ExitCode {
    let Err(error) = run() else { return ExitCode::SUCCESS };
    eprintln!("error: {error}");
    ExitCode::FAILURE
}

fn run() -> Result<(), Box<dyn Error>> {
    let mut arguments = std::env::args().skip(1);
    let depth = arguments.next().unwrap_or("6".to_owned());
    let depth: NonZeroU8 = depth.parse().map_err(|_| format!("the depth is 1 to 255, not {depth}"))?;
    let fen = arguments.collect::<Vec<_>>().join(" ");
    let board = if fen.is_empty() { Board::start() } else { fen.parse()? };

    let (start, mut total) = (Instant::now(), 0);
    for mv in board.legal_moves() {
        let count = board.play_unchecked(mv).perft(depth.get() - 1);
        println!("{mv}: {count}");
        total += count;
    }
    println!("\n{total} positions in {:.2?}", start.elapsed());
    Ok(())
}
