//! `tabia perft`.

use anyhow::Result;
use tabia_board::CastlingNotation;

use crate::cli::console::say;
use crate::cli::input::Source;

/// Count the ways to play some plies: for each move, and in all
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  tabia perft 5 4k3/8/8/8/8/8/8/4K2R w K -")]
pub(crate) struct Arguments {
    /// The number of plies
    #[arg(value_parser = clap::value_parser!(u8).range(0..=64))]
    depth: u8,
    #[command(flatten)]
    source: Source,
    /// Write castling as the king taking its rook
    #[arg(long)]
    chess960: bool,
}

pub(crate) fn run(Arguments { depth, source, chess960 }: Arguments) -> Result<()> {
    let board = source.board()?;
    let notation = if chess960 { CastlingNotation::Chess960 } else { CastlingNotation::Standard };
    let mut total = u64::from(depth == 0);
    for &mv in board.legal_moves().iter().filter(|_| depth > 0) {
        let leaves = board.play(mv)?.perft(depth - 1);
        say!("{}: {leaves}", mv.uci(notation))?;
        total += leaves;
    }
    Ok(say!("\nNodes searched: {total}")?)
}
