//! Random moves, for making varied openings.

use tabia_board::Game;

/// Plays `plies` random moves, or returns `None` if the game ends. `pick` receives the number of legal moves, and
/// returns a random number below that.
pub fn play_random_moves(mut game: Game, plies: u32, mut pick: impl FnMut(u32) -> u32) -> Option<Game> {
    for _ in 0..plies {
        let moves = game.board().legal_moves();
        game.play(*moves.get(pick(moves.len().max(1) as u32) as usize)?).ok()?;
    }
    game.outcome().is_none().then_some(game)
}
