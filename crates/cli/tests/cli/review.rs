//! `tabia review`.

use std::fs;

use tabia_formats::pgn::Reader;
use tabia_lab::review::{Mark, Review};

use crate::tabia;

const GAMES: &str = "[White \"<b>&\"]\n\n1. f3 e5 2. g4 Qh4# 0-1\n\n[White \"Bad\"]\n\n1. e5 *\n\n[White \"Last\"]\n\n1. d4 *\n";

#[test]
fn a_bad_game_is_named_and_passed_through_and_the_rest_are_reviewed() {
    let run = tabia(&["review", "-", "--nodes", "2000"], GAMES);
    assert!(!run.succeeded && run.errors.contains("standard input: line 7"), "{run:?}");
    assert!(run.errors.contains("Last - ?, * (line 9): White "), "{run:?}");
    assert!(run.output.contains("[White \"Bad\"]\n\n1. e5 *\n\n[White \"Last\"]"), "{run:?}");
    let games: Vec<_> = Reader::new(run.output.as_bytes()).flatten().collect();
    assert_eq!(Vec::from_iter(games.iter().map(|game| game.moves().count())), [4, 1]);
    assert!(run.output.replace('\n', " ").contains("Qh4# {[%eval #0]}"), "{run:?}");
}

#[test]
fn a_line_of_json_is_a_review_with_the_tags_and_a_name_stays_text_in_the_plot() {
    let folder = tempfile::tempdir().unwrap();
    let plot = folder.path().join("games.svg");
    let run = tabia(&["review", "-", "--nodes", "2000", "--json", "--plot", plot.to_str().unwrap()], GAMES);
    let first = run.output.lines().next().unwrap();
    assert_eq!(serde_json::from_str::<Review>(first).unwrap().moves[2].mark, Some(Mark::Blunder));
    assert_eq!(serde_json::from_str::<serde_json::Value>(first).unwrap()["tags"]["White"], "<b>&");
    let svg = fs::read_to_string(plot).unwrap();
    assert!(svg.contains("&lt;b&gt;&amp; - ?") && svg.contains("Last - ?"), "{svg}");
}

#[test]
fn a_file_with_no_game_is_refused() {
    for input in ["", "7k/8/6K1/8/8/8/8/R7 w - - bm Ra8#;\n"] {
        let run = tabia(&["review", "-"], input);
        assert!(!run.succeeded && run.errors.contains("holds no game in PGN"), "{run:?}");
    }
}
