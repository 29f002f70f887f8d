//! `genfens`: seeded openings for OpenBench's data generation.

use std::iter;
use std::path::Path;

use fastrand::Rng;
use tabia_board::{Board, Game};
use tabia_engine::{Limits, StopHandle, play_random_moves};

use crate::bench::search_quietly;
use crate::link::Link;
use crate::text::{Words, quoted, split_at_word};
use crate::{Engine, Refusal};

/// An opening is level enough if a short search scores it within this many centipawns.
const LEVEL: i32 = 200;
/// The most attempts at a level opening, since a book may hold positions from which none can be reached.
const TRIES: usize = 50;

/// Runs `genfens`. Unknown words are ignored, since OpenBench lets a test add any after the book.
pub(crate) fn genfens(
    engine: &mut impl Engine,
    arguments: &str,
    stop: &StopHandle,
    link: &Link,
) -> Result<(), Refusal> {
    let (head, tail) = split_at_word(arguments, "book");
    let (book, extra) = split_book(tail);
    let value =
        |keyword| [head, extra].into_iter().find_map(|text| Words(split_at_word(text, keyword).1).next());
    let count: usize = number(Words(head).next().unwrap_or_default())?;
    let mut random = Rng::with_seed(value("seed").map_or(Ok(0), number)?);
    let (starts, usual_plies) = if book.is_empty() || book.eq_ignore_ascii_case("none") {
        (vec![Board::start()], 8)
    } else {
        (
            sample(book, count.max(1), &mut random, stop, link)
                .map_err(|cause| format!("{book}: {cause}"))?,
            2,
        )
    };
    let plies: u8 = value("plies").map_or(Ok(usual_plies), number)?;
    engine.new_game();
    for &start in starts.iter().cycle().take(count) {
        let board = opening(engine, start, plies, &mut random, stop);
        if stop.is_stopped() || link.is_broken() {
            break;
        }
        link.remark(format_args!("genfens {board}"));
    }
    engine.new_game();
    Ok(())
}

/// A book's path may have spaces, so it is the longest run of words that names a file, or else the first word.
fn split_book(text: &str) -> (&str, &str) {
    let mut words = Words(text);
    let splits: Vec<_> =
        iter::from_fn(|| words.next().map(|_| text.split_at(text.len() - words.0.len()))).take(64).collect();
    let named = splits.iter().rfind(|(path, _)| Path::new(path).exists());
    named.or(splits.first()).copied().unwrap_or_default()
}

fn number<T: std::str::FromStr>(text: &str) -> Result<T, String> {
    let usage = "genfens N seed S book None|FILE [plies P]";
    text.parse().map_err(|_| format!("expected {usage}, and {} is not a number that fits", quoted(text)))
}

/// Up to `count` of a book's positions, by reservoir sampling: books run to millions of lines.
#[cfg(feature = "formats")]
fn sample(
    path: &str,
    count: usize,
    random: &mut Rng,
    stop: &StopHandle,
    link: &Link,
) -> Result<Vec<Board>, Refusal> {
    let (mut chosen, mut seen) = (Vec::new(), 0);
    let mut reader = tabia_formats::AnyReader::open(path)?.variant(tabia_formats::Variant::Unstated);
    while let Some(record) = reader.next() {
        if stop.is_stopped() {
            return Ok(Vec::new());
        }
        reader.warnings().iter().for_each(|warning| link.remark(format_args!("warning: {path}: {warning}")));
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

#[cfg(not(feature = "formats"))]
fn sample(_: &str, _: usize, _: &mut Rng, _: &StopHandle, _: &Link) -> Result<Vec<Board>, Refusal> {
    Err("this engine reads no books, as it was built without the feature `formats` of tabia-uci".into())
}

fn opening(engine: &mut impl Engine, start: Board, plies: u8, random: &mut Rng, stop: &StopHandle) -> Board {
    let mut best = (i32::MAX, start);
    for _ in 0..TRIES {
        // A random extra ply makes each side equally likely to be the side to move.
        let plies = u32::from(plies) + u32::from(plies > 0 && random.bool());
        let Some(game) = play_random_moves(Game::new(start), plies, |moves| random.u32(..moves)) else {
            continue;
        };
        let board = *game.board();
        let limits =
            Limits::new().depth(engine.bench_depth().div_ceil(2)).nodes(20_000).stop_handle(stop.clone());
        let lean = search_quietly(engine, board, limits).score().centipawns().abs();
        if lean <= LEVEL || plies == 0 {
            return board;
        } else if lean < best.0 {
            best = (lean, board);
        }
    }
    best.1
}
