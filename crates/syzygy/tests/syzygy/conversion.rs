//! Whether the search and the recognisers, without tables, win what is won.

use std::env;

use fastrand::Rng;
use tabia_board::{Board, Color, Game};
use tabia_search::{Limits, Searcher, Tablebase, Wdl};
use tabia_syzygy::Syzygy;

use crate::{best_moves, random_position, with_tables};

const ENDINGS: [&str; 5] = ["KRvK", "KBBvK", "KBNvK", "KPvK", "KQvKP"];
const GAMES_EACH: usize = 20;
const NODES: u64 = 100_000;

fn won_position(material: &str, tables: &Syzygy, random: &mut Rng) -> Board {
    loop {
        let strong = Color::ALL[random.usize(..2)];
        let board = random_position(material, strong, strong, random);
        if tables.probe(&board) == Some(Wdl::Win) {
            return board;
        }
    }
}

/// The defender takes any draw it is given, and otherwise puts off the next zeroing move for longest.
fn play_out(start: Board, tables: &Syzygy, random: &mut Rng) -> Game {
    let (mut searcher, mut game) = (Searcher::default(), Game::new(start));
    while game.outcome().is_none() {
        let mv = if game.board().side_to_move() == start.side_to_move() {
            searcher.search(&game, &Limits::new().nodes(NODES)).best_move()
        } else {
            random.choice(best_moves(tables, &game).1)
        };
        game.play(mv.unwrap()).unwrap();
    }
    game
}

#[test]
#[ignore = "needs ../shared"]
fn won_endings_are_mated_against_a_defender_with_tables() {
    let seed = env::var("TABIA_SEED").map_or(1, |seed| seed.parse().expect("TABIA_SEED is a whole number"));
    with_tables(|tables| {
        let (mut random, mut total) = (Rng::with_seed(seed), 0);
        for material in ENDINGS {
            let mut lengths = Vec::new();
            for _ in 0..GAMES_EACH {
                let start = won_position(material, tables, &mut random);
                // A generator of its own, so that the positions do not depend on how the games go.
                let game = play_out(start, tables, &mut random.fork());
                let outcome = game.outcome().unwrap();
                if outcome.winner == Some(start.side_to_move()) {
                    lengths.push(game.moves().len().div_ceil(2));
                } else {
                    println!("  {start}: {outcome} at {}", game.board());
                }
            }
            let longest = lengths.iter().max().unwrap_or(&0);
            println!("{material}: {} of {GAMES_EACH} mated, the slowest in {longest} moves", lengths.len());
            total += lengths.len();
        }
        println!("seed {seed}: {total} of {} mated", ENDINGS.len() * GAMES_EACH);
        assert!(total >= 95);
    });
}
