//! Public test suites.

use std::fs::File;
use std::io::BufReader;

use tabia_formats::epd::{Reader, Record};
use tabia_search::{Limits, Report, Searcher};

use crate::common::assert_sound;

/// Searches each of the `count` records as a new game, and returns the ones that `is_solved` rejects.
fn unsolved(
    name: &str,
    count: usize,
    limits: &Limits,
    is_solved: fn(&Record, &Report) -> bool,
) -> Vec<String> {
    let path = format!("{}/../../../shared/data/suites/{name}", env!("CARGO_MANIFEST_DIR"));
    let file = File::open(&path).unwrap_or_else(|error| panic!("{path}: {error}"));
    let records: Vec<Record> = Reader::new(BufReader::new(file)).map(Result::unwrap).collect();
    assert_eq!(records.len(), count);

    let mut searcher = Searcher::default();
    if limits.mate.is_some() {
        // These searches are so short that clearing a larger table would be most of the work.
        searcher.set_table_size(1).unwrap();
    }
    let failure = |record: &Record| {
        searcher.clear();
        let report = searcher.search(record.board(), limits);
        assert_sound(record.board(), &report);
        (!is_solved(record, &report))
            .then(|| format!("{record}: {} at depth {}", report.score(), report.depth))
    };
    records.iter().filter_map(failure).collect()
}

fn has_exact_distance(record: &Record, report: &Report) -> bool {
    report.score().mate_moves() == Some(record.mate_moves().unwrap())
}

fn has_best_move(record: &Record, report: &Report) -> bool {
    record.best_moves().contains(&report.best_move().unwrap())
}

#[test]
#[ignore = "needs ../shared"]
fn every_mate_in_two_has_its_exact_distance() {
    let unsolved = unsolved("mate_in_2.epd", 880, &Limits::new().mate(2), has_exact_distance);
    assert!(unsolved.is_empty(), "{} unsolved: {unsolved:#?}", unsolved.len());
}

#[test]
#[ignore = "needs ../shared"]
fn every_mate_in_three_has_its_exact_distance() {
    let unsolved = unsolved("mate_in_3.epd", 1277, &Limits::new().mate(3), has_exact_distance);
    assert!(unsolved.is_empty(), "{} unsolved: {unsolved:#?}", unsolved.len());
}

#[test]
#[ignore = "needs ../shared"]
fn fine_70_is_solved_by_kb1() {
    assert_eq!(unsolved("fine70.epd", 1, &Limits::new().nodes(1_000_000), has_best_move), [""; 0]);
}
