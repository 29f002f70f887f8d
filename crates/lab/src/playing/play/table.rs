//! Playing the games of a match: what each thread has, and what all share.

use tabia_board::{Color, Game, PerSide};
use tabia_eval_machine::MachineEvaluator;
use tabia_search::{Limits, Searcher};

use super::referee::{Played, Referee};
use super::{Adjudication, Book, Fault, GameFault, Seat, random_opening};
use crate::stats::side_result::SideResult;
use crate::{JobError, Monitor, job};

/// A random opening is balanced if a search of this many nodes scores it within this many centipawns.
const JUDGE_NODES: u64 = 3000;
const BALANCE: i32 = 80;

/// One thread's two players, and its searcher for checking that random openings are balanced.
pub(crate) struct Table<'a> {
    pub(crate) seats: [Seat<'a>; 2],
    judge: Option<Searcher<MachineEvaluator>>,
}

impl<'a> Table<'a> {
    pub(crate) fn new(seats: [Seat<'a>; 2]) -> Self {
        Self { seats, judge: None }
    }
}

/// A game from the first entrant's view.
pub(crate) struct Finished {
    pub(super) played: Played,
    pub(super) round: String,
    pub(crate) result: SideResult,
    /// The fault that ended the game, if any, with the index of the entrant at fault.
    pub(crate) fault: Option<(usize, GameFault)>,
}

/// What all threads know of the match.
pub(crate) struct Plan<'a> {
    book: Option<&'a Book>,
    seed: u64,
    referee: Referee,
    names: [String; 2],
    book_order: Vec<usize>,
}

impl<'a> Plan<'a> {
    pub(super) fn new(
        mut referee: Referee,
        book: Option<&'a Book>,
        seed: u64,
        mut names: [String; 2],
    ) -> Self {
        referee.chess960 |= book.is_some_and(Book::needs_chess960);
        if names[0] == names[1] {
            names[1] += " (2)";
        }
        let mut book_order: Vec<_> = (0..book.map_or(0, Book::len)).collect();
        book_order.sort_by_cached_key(|&index| job::random_for(seed, index as u64).u64(..));
        Self { book, seed, referee, names, book_order }
    }

    /// What must not change when the job is resumed, besides the players.
    pub(crate) fn settings(&self) -> [String; 5] {
        let Referee { pace, chess960, adjudication, .. } = &self.referee;
        [
            format!("limit {pace}"),
            self.book.map_or("random openings".into(), Book::identity),
            format!("seed {}", self.seed),
            format!("chess960 {chess960}"),
            adjudication.map_or("no adjudication".into(), Adjudication::identity),
        ]
    }

    pub(crate) fn opening(&self, table: &mut Table<'_>, pair: u64) -> Game {
        if let Some(book) = self.book {
            return book.opening(self.book_order[(pair % book.len() as u64) as usize]);
        }
        let judge = table.judge.get_or_insert_with(Searcher::default);
        judge.clear();
        let score = |game: &Game| judge.search(game, &Limits::new().nodes(JUDGE_NODES)).score();
        let mut random = job::random_for(self.seed, pair);
        random_opening::balanced(&mut random, self.referee.chess960, BALANCE, score)
    }

    /// Plays the game of a pair in which the first entrant has `first_side`.
    pub(crate) fn play(
        &self,
        table: &mut Table<'_>,
        (pair, first_side): (u64, Color),
        opening: &Game,
        halt: &Monitor,
    ) -> Result<Finished, JobError> {
        let entrant = entrants(first_side);
        let seats = table.seats.get_disjoint_mut(entrant.0).expect("the entrants differ");
        let played = self.referee.play(PerSide(seats), opening, halt);
        let round = format!("{}.{}", pair + 1, entrant[Color::White] + 1);
        let fault = match played.fault.clone().map(|(side, fault)| (entrant[side], fault)) {
            Some((index, fault @ Fault::Start(_))) => {
                return Err(JobError::Engine(self.names[index].clone(), fault));
            }
            Some((index, fault)) => {
                Some((index, GameFault { round: round.clone(), entrant: self.names[index].clone(), fault }))
            }
            None => None,
        };
        let result = SideResult::of(first_side, played.game.outcome().and_then(|end| end.winner));
        Ok(Finished { played, round, result, fault })
    }

    pub(super) fn pgn(&self, game: &Finished, first_side: Color) -> String {
        let names = PerSide(entrants(first_side).0.map(|entrant| self.names[entrant].as_str()));
        self.referee.record(&game.played, names, &game.round).to_string()
    }
}

/// The index of the entrant who has each side.
fn entrants(first_side: Color) -> PerSide<usize> {
    PerSide::from_fn(|side| usize::from(side != first_side))
}
