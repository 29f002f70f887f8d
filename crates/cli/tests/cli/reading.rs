//! What a reader drops reaches the user, whichever command reads.

use std::fs;
use std::io::Write;

use flate2::Compression;
use flate2::write::GzEncoder;
use tabia_board::{Board, Color};
use tabia_eval::Score;
use tabia_lab::data::viriformat::Game;

use crate::tabia;

const FEN: &str = "4k3/8/8/3pP3/8/8/8/4K3 w - d5 0 2";

#[test]
fn every_command_warns_of_a_field_that_it_drops() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name).display().to_string();
    let (epd, pgn, engine) = (path("a.epd"), path("a.pgn"), env!("CARGO_BIN_EXE_tabia"));
    fs::write(&epd, format!("{FEN} bm e6; c9 \"1-0\";")).unwrap();
    fs::write(&pgn, format!("[FEN \"{FEN}\"]\n2. Kd2 1-0")).unwrap();
    for arguments in [
        &["perft", "1", FEN][..],
        &["explain", FEN],
        &["analyse", "--depth", "1", FEN],
        &["analyse", "--depth", "1", &pgn],
        &["positions", &epd],
        &["suite", "--depth", "1", &epd],
        &["label", &epd, "-o", &path("epd.bin")],
        &["label", &pgn, "-o", &path("pgn.bin")],
        &["match", engine, engine, "--depth", "1", "--pairs", "1", "--book", &epd],
    ] {
        let run = tabia(arguments, "");
        let warns = |line: &str| line.starts_with("warning: ") && line.contains("en passant field holds d5");
        assert!(run.succeeded && run.errors.lines().any(warns), "{arguments:?}: {run:?}");
    }
    let run = tabia(&[], format!("genfens 1 seed 1 book {epd}\n"));
    assert!(run.output.contains("en passant field holds d5"), "{run:?}");
}

#[test]
fn a_bad_variation_is_a_warning_and_no_failure() {
    let run = tabia(&["positions", "-"], "1. e4 e5 2. Qh5 (2... Nc6 3. Bc4) 1-0");
    assert!(run.succeeded && run.output.lines().count() == 4, "{run:?}");
    assert!(run.errors.starts_with("warning: standard input: line 1: `Nc6` is an illegal move"), "{run:?}");
}

#[test]
fn tune_and_train_learn_from_the_games_before_a_cut_and_name_its_place() {
    let (mut random, mut file) = (fastrand::Rng::with_seed(1), Vec::new());
    for _ in 0..60 {
        let mut game = Game::new(Board::start());
        for _ in 0..60 {
            let Some(mv) = random.choice(game.end().legal_moves()) else { break };
            game.push(mv, Some(Score::new(random.i32(-99..99)))).unwrap();
        }
        game.set_winner(random.choice(Color::ALL));
        game.write_to(&mut file).unwrap();
    }
    let folder = tempfile::tempdir().unwrap();
    let [data, output] = ["games", "output"].map(|name| folder.path().join(name).display().to_string());
    fs::write(&data, &file[..file.len() - 4]).unwrap();
    for command in ["tune", "train"] {
        let run = tabia(&[command, &data, "--epochs", "1", "-o", &format!("{output}-{command}")], "");
        let place = format!("game 59 is damaged at byte {}: it is cut short", file.len() - 4);
        assert!(run.succeeded && run.errors.contains(&place), "{run:?}");
    }
}

#[test]
fn every_command_takes_a_packed_file_in_utf_16() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name).display().to_string();
    let (epd, pgn, engine) = (path("a.epd.gz"), path("a.pgn.gz"), env!("CARGO_BIN_EXE_tabia"));
    let pack = |path: &str, text: &str| {
        let mut encoder = GzEncoder::new(fs::File::create(path).unwrap(), Compression::fast());
        encoder.write_all(&Vec::from_iter(text.encode_utf16().flat_map(u16::to_le_bytes))).unwrap();
        encoder.finish().unwrap();
    };
    pack(&epd, "\u{feff}7k/8/6K1/8/8/8/8/R7 w - - bm Ra8; c9 \"1-0\"; id \"Réti\";");
    pack(&pgn, "\u{feff}[White \"Réti\"]\n1. Nf3 d5 1-0");
    for (arguments, said) in [
        (&["perft", "1", &epd][..], "a1a8: 1"),
        (&["analyse", "--depth", "1", "--json", &epd], "Réti"),
        (&["positions", &pgn], "RNBQKB1R w"),
        (&["review", "--depth", "1", "--json", &pgn], "Réti"),
        (&["suite", "--depth", "2", &epd], "solved 1 of 1"),
        (&["label", &epd, "-o", &path("epd.bin")], "1 positions"),
        (&["label", &pgn, "-o", &path("pgn.bin")], "2 positions"),
        (&["match", engine, engine, "--depth", "2", "--pairs", "1", "--book", &epd], "+1 =0 -1"),
        (&[&format!("genfens 1 seed 1 book {pgn} plies 0"), "quit"], "RNBQKB1R w"),
    ] {
        let run = tabia(arguments, "");
        assert!(run.succeeded && run.output.contains(said), "{arguments:?}: {run:?}");
    }
}

#[test]
fn a_stale_castling_right_is_dropped_unless_the_game_is_chess960() {
    const STALE: &str = "3k4/8/8/8/8/8/1r6/R4K2 w Q - 0 1";
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name).display().to_string();
    let (book, engine) = (path("book.epd"), env!("CARGO_BIN_EXE_tabia"));
    fs::write(&book, STALE).unwrap();
    for is_chess960 in [false, true] {
        let option = format!("setoption name UCI_Chess960 value {is_chess960}");
        let run = tabia(&[], format!("{option}\nposition fen {STALE}\ngo perft 1\n"));
        assert_eq!(
            (run.output.contains("f1a1"), !run.output.contains("dropped")),
            (is_chess960, is_chess960)
        );

        let flag = is_chess960.then_some("--chess960");
        let run = tabia(&[&["analyse", "--depth", "4", STALE], flag.as_slice()].concat(), "");
        assert_eq!(run.output.contains("O-O-O"), is_chess960, "{run:?}");

        let games = path(&format!("{is_chess960}.pgn"));
        let contest =
            ["match", engine, engine, "--depth", "1", "--pairs", "1", "--book", &book, "--pgn", &games];
        assert!(tabia(&[&contest[..], flag.as_slice()].concat(), "").succeeded);
        assert_eq!(fs::read_to_string(games).unwrap().contains("Chess960"), is_chess960);
    }
}

#[test]
fn the_engine_plays_from_a_book_that_was_made_from_games() {
    let folder = tempfile::tempdir().unwrap();
    let book = folder.path().join("book.bin").display().to_string();
    let games = "1. a3 h6 1-0\n".repeat(3) + "1. e4 1-0";
    let run = tabia(&["book", "-", "-o", &book, "--min-games", "4"], &games);
    assert!(!run.succeeded && run.errors.contains("--min-games") && !fs::exists(&book).unwrap(), "{run:?}");
    assert!(tabia(&["book", "-", "-o", &book], &games).output.starts_with("1 moves from 4 games"));
    let options = format!("setoption name OwnBook value true\nsetoption name BookFile value {book}\n");
    assert!(tabia(&[], format!("{options}position startpos\ngo depth 3\n")).output.contains("bestmove a2a3"));
}

#[test]
fn files_of_values_may_be_utf_16() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("values").display().to_string();
    for (flag, text) in [
        ("--tunables", "tabia-tunables 1\r\naspiration_window = 50\r\n"),
        ("--weights", "tabia-weights 1\r\nbase.posn.tempo = (122, 157)\r\n"),
    ] {
        let best_line = |flags: &[&str]| {
            let run = tabia(&[&["analyse", "--depth", "7", "--json"], flags].concat(), "");
            assert!(run.succeeded, "{run:?}");
            run.output.split("\"lines\"").nth(1).unwrap().to_owned()
        };
        fs::write(&path, text).unwrap();
        let clean = best_line(&[flag, &path]);
        fs::write(&path, Vec::from_iter(format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes)))
            .unwrap();
        assert!(best_line(&[flag, &path]) == clean && best_line(&[]) != clean, "{flag}");
    }
}
