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

#[test]
fn the_network_searches_unless_a_flag_chooses_the_machine() {
    let with = |flags: &[&str]| {
        tabia(&[&["review", "-", "--nodes", "500"], flags].concat(), "1. e4 c5 2. Nf3 *").output
    };
    assert_eq!(with(&[]), with(&["--evaluator", "nnue"]));
    assert_ne!(with(&[]), with(&["--evaluator", "machine"]));
    assert_eq!(with(&["--frozen"]), with(&["--frozen", "--evaluator", "machine"]));
}

#[test]
#[cfg(feature = "syzygy")]
#[ignore = "needs ../shared"]
fn tablebases_show_the_move_that_gives_up_a_win() {
    const FEN: &str = "2K4R/k7/8/8/8/8/1n6/8 w - - 0 1";
    let flags =
        ["--nodes", "2000", "--syzygy", concat!(env!("CARGO_MANIFEST_DIR"), "/../../../shared/data/syzygy")];
    let run =
        |command: &[&str], input: String| tabia(&[command, &flags].concat(), input).output.replace('\n', " ");
    let review = run(&["review", "-"], format!("[FEN \"{FEN}\"]\n1. Rg8 *"));
    assert!(
        review.contains("Rg8 $4 {[%eval 0.00] Blunder") && review.contains("by the tablebases"),
        "{review}"
    );
    assert!(run(&["analyse", "-"], FEN.into()).contains("(won)"));
    assert!(run(&["suite", "-"], format!("{FEN} am Rg8;")).contains("solved 1 of 1"));
}
