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

#[test]
#[ignore = "needs ../shared"]
fn drawn_endings_are_seldom_taken_for_won_and_won_ones_seldom_for_drawn() {
    const MATERIALS: [&str; 10] =
        ["KBPvK", "KNPvK", "KPPvK", "KQvKP", "KRvKP", "KRvKB", "KRvKN", "KBvKP", "KNvKP", "KPvKP"];
    const LEAD: i32 = 150;
    let number = |name, default| env::var(name).map_or(default, |text| text.parse().expect("a whole number"));
    let (each, mut random) = (number("TABIA_POSITIONS_EACH", 20), Rng::with_seed(number("TABIA_SEED", 1)));
    with_tables(|tables| {
        let mut searcher = Searcher::default();
        let mut misjudged = |material, is_drawn| loop {
            let [strong, mover] = [(); 2].map(|()| Color::ALL[random.usize(..2)]);
            let board = random_position(material, strong, mover, &mut random);
            let sign = tables.probe_dtz(&board).unwrap().signum();
            if (sign == 0) == is_drawn {
                searcher.clear();
                let score = searcher.search(board, &Limits::new().nodes(50_000)).score().centipawns();
                return u64::from(if is_drawn { score.abs() >= LEAD } else { score * sign < LEAD });
            }
        };
        let [drawn, won] = [true, false].map(|is_drawn| {
            let materials = MATERIALS.into_iter().cycle().take(10 * each as usize);
            materials.map(|material| misjudged(material, is_drawn)).sum::<u64>()
        });
        println!("of {} each, {drawn} drawn positions look won, and {won} won ones do not", 10 * each);
        assert!(drawn * 200 <= 3 * 10 * each && won <= each);
    });
}
