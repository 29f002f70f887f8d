//! Openings made of random moves.

use fastrand::Rng;
use tabia_board::{Board, Game};
use tabia_engine::play_random_moves;
use tabia_eval::Score;

/// Eight or nine random plies, tried again until `judge` scores the result within `margin` of level. In
/// Chess960 each side gets a back rank of its own.
pub(crate) fn balanced(
    random: &mut Rng,
    chess960: bool,
    margin: i32,
    mut judge: impl FnMut(&Game) -> Score,
) -> Game {
    let mut attempts = 0;
    loop {
        // The margin doubles every 100 attempts, so that the loop ends even if `judge` finds nothing level.
        let margin = margin << (attempts / 100).min(16);
        attempts += 1;
        if let Some(game) = walk(random, chess960).filter(|game| judge(game).centipawns().abs() <= margin) {
            return game;
        }
    }
}

fn walk(random: &mut Rng, chess960: bool) -> Option<Game> {
    let start = if chess960 {
        Board::double_chess960(random.u16(..960), random.u16(..960)).ok()?
    } else {
        Board::start()
    };
    play_random_moves(Game::new(start), random.u8(8..=9).into(), |moves| random.u32(..moves))
}
