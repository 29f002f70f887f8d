//! `genfens`: seeded openings for OpenBench's data generation.

use fastrand::Rng;
use tabia_board::Board;
use tabia_formats::AnyReader;
use tabia_search::Limits;

use crate::bench::search_quietly;
use crate::command::{quoted, split_at_word};
use crate::link::Link;
use crate::{Engine, Refusal};

/// An opening is level enough if a short search scores it within so many centipawns.
const LEVEL: i32 = 200;
/// A book may hold positions from which nothing level can be reached.
const TRIES: usize = 50;

pub(crate) fn genfens(engine: &mut impl Engine, arguments: &str, link: &Link) -> Result<(), Refusal> {
    let (arguments, plies) = split_at_word(arguments, "plies");
    let (arguments, book) = split_at_word(arguments, "book");
    let (count, seed) = split_at_word(arguments, "seed");
    let count: usize = number(count)?;
    let mut random = Rng::with_seed(if seed.is_empty() { 0 } else { number(seed)? });
    let (starts, usual_plies) = if book.is_empty() || book.eq_ignore_ascii_case("none") {
        (vec![Board::start()], 8)
    } else {
        (sample(book, count.max(1), &mut random, link).map_err(|cause| format!("{book}: {cause}"))?, 2)
    };
    let plies: u8 = if plies.is_empty() { usual_plies } else { number(plies)? };
    engine.new_game();
    for &start in starts.iter().cycle().take(count).take_while(|_| !link.is_broken()) {
        link.remark(format_args!("genfens {}", opening(engine, start, plies, &mut random)));
    }
    engine.new_game();
    Ok(())
}

fn number<T: std::str::FromStr>(text: &str) -> Result<T, String> {
    let usage = "genfens N seed S book None|FILE [plies P]";
    text.parse().map_err(|_| format!("expected {usage}, and {} is not a number that fits", quoted(text)))
}

/// Up to `count` of a book's positions, by reservoir sampling: books run to millions of lines.
fn sample(path: &str, count: usize, random: &mut Rng, link: &Link) -> Result<Vec<Board>, Refusal> {
    let (mut chosen, mut seen) = (Vec::new(), 0);
    for record in AnyReader::open(path)? {
        match record {
            Err(error) if error.is_fatal() => return Err(error.into()),
            Err(error) => link.complain(format_args!("{path}: {error}")),
            Ok(record) if record.end().outcome().is_some() => {}
            Ok(record) => {
                seen += 1;
                if chosen.len() < count {
                    chosen.push(*record.end());
                } else if let Some(slot) = chosen.get_mut(random.u64(..seen) as usize) {
                    *slot = *record.end();
                }
            }
        }
    }
    if chosen.is_empty() { Err("the book has no position to play from".into()) } else { Ok(chosen) }
}

fn opening(engine: &mut impl Engine, start: Board, plies: u8, random: &mut Rng) -> Board {
    let mut best = (i32::MAX, start);
    for _ in 0..TRIES {
        // The odd ply gives each side the move as often.
        let plies = u32::from(plies) + u32::from(plies > 0 && random.bool());
        let Some(board) = wander(start, plies, random) else { continue };
        let limits = Limits::new().depth(engine.bench_depth().div_ceil(2)).nodes(20_000);
        let lean = search_quietly(engine, board, limits).score().centipawns().abs();
        if lean <= LEVEL || plies == 0 {
            return board;
        } else if lean < best.0 {
            best = (lean, board);
        }
    }
    best.1
}

/// The position after some random moves, unless they end the game.
fn wander(start: Board, plies: u32, random: &mut Rng) -> Option<Board> {
    let step = |board: Board, _| {
        // A `usize` would be drawn differently on machines of 32 bits.
        let moves = board.legal_moves();
        Some(board.play_unchecked(*moves.get(random.u32(..moves.len().max(1) as u32) as usize)?))
    };
    (0..plies).try_fold(start, step).filter(|board| board.outcome().is_none())
}
