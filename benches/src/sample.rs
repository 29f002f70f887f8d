//! Games to work on. They are played at random from a fixed seed, so that no file is needed.

use fastrand::Rng;
use tabia_board::{Board, Game, Move};
use tabia_formats::pgn;

const LAPS: u64 = 8;
const GAMES_PER_LAP: usize = 50;
const PLIES: usize = 90;

/// The position of a FEN that is known to be sound.
pub(crate) fn board(fen: &str) -> Board {
    fen.parse().expect("the benchmarks' own FENs are sound")
}

/// The sample games, a batch for each lap.
pub(crate) fn games() -> impl Iterator<Item = Vec<Game>> {
    (0..LAPS).map(Rng::with_seed).map(|mut random| (0..GAMES_PER_LAP).map(|_| game(&mut random)).collect())
}

/// An input made of each position of the sample games and the move played there, a batch for each lap.
pub(crate) fn laps<T>(input: impl Fn(&Board, Move) -> T) -> impl Iterator<Item = Vec<T>> {
    games().map(move |games| {
        let plies = games.iter().flat_map(|game| game.boards().iter().zip(game.moves()));
        plies.map(|(board, &mv)| input(board, mv)).collect()
    })
}

/// The sample games in PGN with the seven usual tags, a file for each lap.
pub(crate) fn pgn_files() -> impl Iterator<Item = Vec<u8>> {
    games().map(|games| {
        let mut file = Vec::new();
        for game in games {
            let mut record = pgn::Game::new(*game.start());
            game.moves().iter().for_each(|&mv| record.play(mv).expect("the move was played before"));
            record.write_to(&mut file).expect("a vector takes any write");
        }
        file
    })
}

/// Each move is the better exchange of two drawn by lot, so that pieces come off as in a real game.
fn game(random: &mut Rng) -> Game {
    let mut game = Game::default();
    for _ in 0..PLIES {
        let moves = game.board().legal_moves();
        let drawn = [random.choice(&moves[..]), random.choice(&moves[..])];
        let Some(&mv) = drawn.into_iter().flatten().max_by_key(|&&mv| game.board().see(mv)) else { break };
        game.play(mv).expect("the move was generated");
    }
    game
}
