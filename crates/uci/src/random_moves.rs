//! Random moves, of which varied openings are made.

use fastrand::Rng;
use tabia_board::Game;

/// Plays so many random moves. `None` if the game ends.
#[doc(hidden)]
pub fn play_random_moves(mut game: Game, plies: u32, random: &mut Rng) -> Option<Game> {
    for _ in 0..plies {
        let moves = game.board().legal_moves();
        // Not `usize`, whose random values depend on the machine's word size.
        let pick = random.u32(..moves.len().max(1) as u32);
        game.play(*moves.get(pick as usize)?).ok()?;
    }
    game.outcome().is_none().then_some(game)
}
