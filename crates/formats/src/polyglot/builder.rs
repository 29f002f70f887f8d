//! Making a book from games.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

use tabia_board::Color;

use super::book::Book;
use super::book_move::BookMove;
use super::key::key;
use crate::pgn::{Game, GameResult};

/// Makes a [`Book`] of the moves that games have in their main lines.
///
/// As in the Polyglot program, a move's weight is 2 for each game that its side won and 1 for each draw, and a move
/// that always lost is left out. A game with no result counts as a draw. If a weight would exceed 65,535, all the
/// weights of that position are scaled down.
///
/// ```
/// use tabia_board::Board;
/// use tabia_formats::{pgn, polyglot};
///
/// let mut builder = polyglot::BookBuilder::new().plies(2).min_games(1);
/// for game in pgn::Reader::new(&b"1. e4 e5 1-0 1. e4 c5 1/2-1/2 1. d4 d5 0-1"[..]) {
///     builder.add(&game?);
/// }
/// let (book, board) = (builder.build(), Board::start());
/// let entries = book.entries(&board).map(|entry| (board.san(entry.mv()).to_string(), entry.weight()));
/// assert_eq!(Vec::from_iter(entries), [("e4".to_owned(), 3)]);
/// # Ok::<(), tabia_formats::ReadError>(())
/// ```
#[derive(Clone, Debug)]
pub struct BookBuilder {
    plies: usize,
    min_games: u32,
    /// By key and move.
    tallies: HashMap<(u64, u16), Tally>,
}

#[derive(Clone, Copy, Debug, Default)]
struct Tally {
    games: u32,
    half_points: u32,
}

impl BookBuilder {
    /// How many plies of each game are taken, unless [`plies`](Self::plies) says otherwise.
    pub const DEFAULT_PLIES: usize = 40;
    /// How many games must have a move, unless [`min_games`](Self::min_games) says otherwise.
    pub const DEFAULT_MIN_GAMES: u32 = 3;

    /// A builder with no games.
    pub fn new() -> Self {
        Self { plies: Self::DEFAULT_PLIES, min_games: Self::DEFAULT_MIN_GAMES, tallies: HashMap::new() }
    }

    /// Sets how many plies are taken from the start of each game. It applies to the games that are added afterwards.
    #[must_use]
    pub fn plies(self, plies: usize) -> Self {
        Self { plies, ..self }
    }

    /// Leaves out the moves that were played in fewer than `min_games` games.
    #[must_use]
    pub fn min_games(self, min_games: u32) -> Self {
        Self { min_games, ..self }
    }

    /// Counts a game's moves, up to a null move if it has one. A move that is repeated in the same position counts once
    /// per game.
    pub fn add(&mut self, game: &Game) {
        let mut seen = HashSet::new();
        for (board, mv) in game.positions().zip(game.moves()).take(self.plies) {
            let entry = (key(&board), BookMove::from(mv).bits());
            if seen.insert(entry) {
                let tally = self.tallies.entry(entry).or_default();
                tally.games = tally.games.saturating_add(1);
                tally.half_points =
                    tally.half_points.saturating_add(half_points(game.result(), board.side_to_move()));
            }
        }
    }

    /// Builds the book. Each position's moves are sorted by weight, highest first.
    pub fn build(self) -> Book {
        let is_kept = |(_, tally): &(_, Tally)| tally.games >= self.min_games && tally.half_points > 0;
        let mut entries: Vec<_> = self
            .tallies
            .into_iter()
            .filter(is_kept)
            .map(|((key, mv), tally)| (key, Reverse(tally.half_points), mv))
            .collect();
        entries.sort_unstable();
        Book::from_sorted(entries.chunk_by(|one, next| one.0 == next.0).flat_map(|moves| {
            let (most, Reverse(heaviest)) = (u64::from(u16::MAX), moves[0].1);
            let weight =
                move |points: u32| (u64::from(points) * most / most.max(heaviest.into())).max(1) as u16;
            moves.iter().map(move |&(key, Reverse(points), mv)| (key, mv, weight(points)))
        }))
    }
}

impl Default for BookBuilder {
    fn default() -> Self {
        Self::new()
    }
}

fn half_points(result: GameResult, side: Color) -> u32 {
    match (result, side) {
        (GameResult::WhiteWins, Color::White) | (GameResult::BlackWins, Color::Black) => 2,
        (GameResult::Draw | GameResult::Unknown, _) => 1,
        _ => 0,
    }
}
