//! What several of the tests need.

use std::fs::File;
use std::io::BufReader;
use std::path::Path;

use tabia_board::Board;
use tabia_eval::{Evaluator, Score, from_fn};
use tabia_formats::pgn;
use tabia_lab::data::{Reader, Sample};
use tabia_search::Searcher;

/// A small, quick searcher with this evaluation.
pub(crate) fn searcher(evaluate: fn(&Board) -> Score) -> Searcher<impl Evaluator + Send> {
    let mut searcher = Searcher::new(from_fn(evaluate));
    searcher.set_table_size(1).unwrap();
    searcher
}

pub(crate) fn material(board: &Board) -> Score {
    let worth = board.placement().map(|(piece, _)| piece.kind().exchange_value() * piece.color().sign());
    Score::new(worth.sum::<i32>() * board.side_to_move().sign())
}

pub(crate) fn read_games(path: &Path) -> Vec<pgn::Game> {
    pgn::Reader::new(BufReader::new(File::open(path).unwrap())).map(Result::unwrap).collect()
}

pub(crate) fn read_samples(path: &Path) -> Vec<Sample> {
    Reader::new(File::open(path).unwrap()).map(Result::unwrap).collect()
}
