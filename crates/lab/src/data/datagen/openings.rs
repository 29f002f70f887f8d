//! Where each game starts.

use fastrand::Rng;
use tabia_board::{Game, Move};
use tabia_engine::play_random_moves;
use tabia_eval::Score;

use super::Datagen;
use crate::job::random_for;
use crate::play::{Adjudication, Book, random_opening};

/// How unbalanced an opening may be, in centipawns. This is wider than in a match, since training needs lopsided
/// positions too.
const MARGIN: i32 = 300;

/// How often random moves from a book's position are tried, in case all of them lose or end the game.
const ATTEMPTS: usize = 30;

pub(super) struct Openings<'a> {
    job: &'a Datagen,
    book_order: Vec<usize>,
    pub(super) need_chess960: bool,
}

impl<'a> Openings<'a> {
    pub(super) fn new(job: &'a Datagen) -> Self {
        let mut book_order: Vec<_> = (0..job.book.as_ref().map_or(0, Book::len)).collect();
        // Games use the random streams numbered up from zero, so the book's order uses those numbered down from the
        // top.
        book_order.sort_by_cached_key(|&index| random_for(job.seed, !(index as u64)).u64(..));
        Self {
            job,
            book_order,
            need_chess960: job.chess960 || job.book.as_ref().is_some_and(Book::needs_chess960),
        }
    }

    /// Returns the opening of game number `index`, and any moves that must be played first from there. `judge` gives
    /// the mover's score.
    pub(super) fn opening(&self, index: u64, judge: impl FnMut(&Game) -> Score) -> (Game, Vec<Move>) {
        let mut random = random_for(self.job.seed, index);
        let Some(book) = &self.job.book else {
            return (random_opening::balanced(&mut random, self.job.chess960, MARGIN, judge), Vec::new());
        };
        let (round, place) = (index / book.len() as u64, index % book.len() as u64);
        let opening = book.opening(self.book_order[place as usize]);
        // A deterministic player would repeat its game, so the more often an opening has been used, the more random
        // plies it gets.
        let for_variety = round.checked_ilog2().map_or(0, |doublings| 2 + doublings / 2);
        match for_variety.max(self.job.book_plies.into()) {
            0 if self.job.seed == 0 => (opening, Vec::new()),
            // The game starts where the book says, but a job with another seed must not play the same one.
            0 => {
                let first_moves =
                    vary(opening.clone(), 2, &mut random, judge).moves()[opening.moves().len()..].to_vec();
                (opening, first_moves)
            }
            plies => (vary(opening, plies, &mut random, judge), Vec::new()),
        }
    }
}

/// Adds `plies` random plies, or one more, that leave the score about the same.
fn vary(opening: Game, plies: u32, random: &mut Rng, mut judge: impl FnMut(&Game) -> Score) -> Game {
    let mut for_white = |game: &Game| Adjudication::for_white(game.board().side_to_move(), judge(game));
    let (before, mut nearest) = (for_white(&opening), None);
    for _ in 0..ATTEMPTS {
        let count = random.u32(plies..=plies + 1);
        let Some(game) = play_random_moves(opening.clone(), count, |moves| random.u32(..moves)) else {
            continue;
        };
        let change = (for_white(&game) - before).abs();
        if change <= MARGIN {
            return game;
        }
        nearest = nearest.into_iter().chain([(change, game)]).min_by_key(|(change, _)| *change);
    }
    nearest.map_or(opening, |(_, game)| game)
}
