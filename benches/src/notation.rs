//! Reading and writing FEN and SAN, and reading PGN. Text is written into a string that is used again, so nothing allocates.

use std::fmt::Write;
use std::hint::black_box;

use tabia_board::{Board, Move};
use tabia_formats::pgn;

use crate::{Contestant, sample};

/// A contestant that does `work` once for each ply of the sample games, on what `input` has made of it.
pub(crate) fn for_each_ply<T: 'static, R>(
    name: &'static str,
    input: impl Fn(&Board, Move) -> T,
    work: impl Fn(&T, &mut String) -> R + 'static,
) -> Contestant {
    let mut text = String::new();
    Contestant::new(name, sample::laps(input), move |inputs| {
        for input in inputs {
            text.clear();
            black_box((&work(input, &mut text), &text));
        }
        inputs.len() as u64
    })
}

/// FENs, read into valid positions.
pub fn read_fen() -> Contestant {
    for_each_ply("Tabia", |board, _| board.to_string(), |fen, _| sample::board(fen))
}

/// Positions, written as FENs.
pub fn write_fen() -> Contestant {
    for_each_ply("Tabia", |board, _| *board, |board, text| write!(text, "{board}"))
}

/// SAN, read into legal moves.
pub fn read_san() -> Contestant {
    let input = |board: &Board, mv| (*board, board.san(mv).to_string());
    for_each_ply("Tabia", input, |(board, san), _| board.parse_san(san).expect("we wrote it"))
}

/// Moves, written in SAN with their signs of check and mate.
pub fn write_san() -> Contestant {
    for_each_ply("Tabia", |board, mv| (*board, mv), |(board, mv), text| text.push_str(&board.san(*mv)))
}

/// Moves, read from PGN and played.
pub fn read_pgn() -> Contestant {
    Contestant::new("Tabia", sample::pgn_files(), |file| {
        pgn::Reader::new(&file[..])
            .map(|game| black_box(game.expect("we wrote it")).moves().count() as u64)
            .sum()
    })
}
