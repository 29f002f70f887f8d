//! Probes each FEN on standard input in the tables of the folders named.
//!
//! `echo "4k3/8/4K3/4P3/8/8/8/8 w - - 0 1" | cargo run -p tabia-syzygy --example probe -- FOLDER...`
//!
//! A line of output has four fields, between tabs: WDL from -2 to 2; DTZ; the verdict and the moves that the root
//! keeps; and the same with WDL alone. A probe that fails gives the cause in its field.
//! `--no-checksums` before the folders is for made-up tables.

use std::error::Error;
use std::io::{self, BufWriter, Write};
use std::{env, fmt};

use tabia_board::{Board, Game, Move};
use tabia_engine::{Tablebase, Wdl};
use tabia_syzygy::{ProbeError, Syzygy};

fn main() -> Result<(), Box<dyn Error>> {
    let mut folders = env::args_os().skip(1).peekable();
    let reads_checksums = folders.next_if_eq("--no-checksums").is_none();
    let tables = Syzygy::open(folders).map_err(|error| error.to_string())?.checksums(reads_checksums);
    let mut output = BufWriter::new(io::stdout());
    for line in io::stdin().lines() {
        let board: Board = line?.parse()?;
        let wdl = field(tables.probe_wdl(&board).map(|score| score as i8));
        let dtz = field(tables.probe_dtz(&board));
        let by_distance = kept(board, |game, moves| tables.filter_root(game, moves));
        let by_result = kept(board, |game, moves| tables.filter_root_by_result(game, moves));
        writeln!(output, "{wdl}\t{dtz}\t{by_distance}\t{by_result}")?;
    }
    Ok(output.flush()?)
}

fn field(probe: Result<impl fmt::Display, ProbeError>) -> String {
    probe.map_or_else(|error| error.to_string(), |value| value.to_string())
}

fn kept(board: Board, filter: impl Fn(&Game, &mut Vec<Move>) -> Option<Wdl>) -> String {
    let mut moves = board.legal_moves().to_vec();
    match filter(&Game::new(board), &mut moves) {
        Some(verdict) => moves.iter().fold(format!("{verdict:?}"), |text, mv| format!("{text} {mv}")),
        None => "unknown".to_owned(),
    }
}
