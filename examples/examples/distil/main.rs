//! Makes the data of the built-in network and weights: positions of quick games, with a network's static scores.
//!
//! `distil TEACHER SEED POSITIONS DEPTH LEAVES [OPENINGS.epd ...] > records.bin`
//!
//! The teacher is the file of Stockfish 17.1's network, `nn-1c0000000000.nnue`, or `built-in` for Tabia's own.

mod game;
mod player;
mod teacher;

use std::{env, io};

use anyhow::{Context, Result, bail};
use tabia_board::Board;
use tabia_eval::Evaluator;
use tabia_formats::{Input, epd};
use tabia_lab::data::{Sample, Writer};
use tabia_nnue::{Network, NetworkEvaluator};

use player::Player;
use teacher::Teacher;

fn main() -> Result<()> {
    let arguments = Vec::from_iter(env::args().skip(1));
    let [network, seed, positions, depth, leaves, books @ ..] = &arguments[..] else {
        bail!(
            "give a teacher, a seed, the number of positions, a depth, the leaves for each move, and any books"
        );
    };
    let (positions, depth, leaves): (u64, _, _) = (positions.parse()?, depth.parse()?, leaves.parse()?);
    let mut teacher = teacher(network)?;
    let mut openings = Vec::new();
    for book in books {
        for record in epd::Reader::new(Input::open(book).context(book.clone())?) {
            openings.push(*record.context(book.clone())?.board());
        }
    }

    let (mut player, mut writer) = (Player::new(seed.parse()?), Writer::new(io::stdout().lock()));
    let (mut samples, mut written, mut games) = (Vec::new(), 0, 0);
    while written < positions {
        game::play(&mut player, &openings, depth, leaves, |board| {
            let limit = i32::from(Sample::MAX_SCORE);
            samples.push(Sample::new(*board, Some(teacher(board).clamp(-limit, limit) as i16), None));
        });
        (written, games) = (written + samples.len() as u64, games + 1);
        samples.drain(..).try_for_each(|sample| writer.write(&sample))?;
    }
    drop(writer.finish()?);
    eprintln!("{written} positions from {games} games");
    Ok(())
}

/// A function that gives a position's score for the mover, in the teacher's own unit.
fn teacher(name: &str) -> Result<impl FnMut(&Board) -> i32> {
    let mut built_in = NetworkEvaluator::new(Network::embedded());
    let stockfish = (name != "built-in").then(|| Teacher::load(name)).transpose();
    let mut stockfish = stockfish.with_context(|| format!("{name} is not Stockfish 17.1's network"))?;
    Ok(move |board: &Board| match &mut stockfish {
        Some(stockfish) => stockfish.score(board),
        None => built_in.evaluate(board).centipawns(),
    })
}
