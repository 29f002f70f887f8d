//! Public files, read as they were published.

use std::fs;
use std::path::{Path, PathBuf};

use tabia_board::Board;
use tabia_formats::polyglot::Book;
use tabia_formats::{AnyReader, Cause, epd, pgn};

fn data(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/data").join(path)
}

fn write(game: &pgn::Game) -> Vec<u8> {
    let mut bytes = Vec::new();
    game.write_to(&mut bytes).unwrap();
    bytes
}

fn records(path: &str) -> Vec<epd::Record> {
    epd::Reader::new(&fs::read(data(path)).unwrap()[..]).map(|record| record.expect(path)).collect()
}

#[test]
#[ignore = "needs ../shared"]
fn every_line_of_every_epd_file_is_a_record() {
    for folder in ["perft", "suites", "openings", "syzygy"] {
        let mut paths: Vec<_> =
            fs::read_dir(data(folder)).unwrap().map(|file| file.unwrap().path()).collect();
        paths.retain(|path| path.extension().is_some_and(|extension| extension == "epd"));
        assert!(!paths.is_empty());
        for path in paths {
            let lines = fs::read_to_string(&path).unwrap().lines().filter(|line| line.contains('/')).count();
            let name = path.display().to_string();
            let read = AnyReader::open(&path).unwrap().map(|record| record.expect(&name));
            assert_eq!(read.count(), lines, "{path:?}");
        }
    }
}

#[test]
#[ignore = "needs ../shared"]
fn every_position_of_a_suite_has_its_goal() {
    for suite in ["wacnew", "pet", "ecm", "zugzwang", "eret", "bratko-kopec"] {
        for record in records(&format!("suites/{suite}.epd")) {
            assert!(record.best_moves().len() + record.avoid_moves().len() > 0, "{record}");
            assert!(record.id().is_some(), "{record}");
        }
    }
    assert!(records("suites/mate_in_2.epd").iter().all(|record| record.mate_moves() == Some(2)));
    assert!(records("suites/mate_in_3.epd").iter().all(|record| record.mate_moves() == Some(3)));
    assert!(records("suites/mates2000.epd").iter().all(|record| record.mate_moves().is_some()));
}

#[test]
#[ignore = "needs ../shared"]
fn every_game_is_read_and_survives_being_written() {
    for (name, count) in [
        ("TCEC_Season_16_-_Frc_Cpu_League_2_Playoff", 6),
        ("chessbase-empty-line", 1),
        ("cutechess-fischerrandom", 4),
        ("dortmund", 347),
        ("kasparov-deep-blue-1997", 6),
        ("lichess_db_1000k", 438),
        ("longest", 1),
        ("oo", 1),
        ("rav_alternative", 1),
        ("uci-moves", 1),
        ("utf8-bom", 2),
        ("uzchesscup", 45),
        ("z0", 1),
    ] {
        let bytes = fs::read(data(&format!("pgn/{name}.pgn"))).unwrap();
        let games: Vec<_> = pgn::Reader::new(&bytes[..]).map(|game| game.expect(name)).collect();
        assert_eq!(games.len(), count, "{name}");
        for game in games {
            let written = write(&game);
            let again = pgn::Reader::new(&written[..]).next().unwrap().unwrap();
            assert!(again.positions().eq(game.positions()), "{name}");
            assert!(write(&again) == written, "{game}");
        }
    }
}

#[test]
#[ignore = "needs ../shared"]
fn each_game_of_another_variant_is_reported() {
    let read = AnyReader::open(data("pgn/antichess-programfox.pgn")).unwrap();
    let refusals = read.map(|game| matches!(game.unwrap_err().cause(), Cause::Variant(_)));
    assert_eq!(refusals.collect::<Vec<_>>(), [true, true]);
}

#[test]
#[ignore = "needs ../shared"]
fn the_first_moves_of_a_real_book_make_an_opening() {
    let (book, mut board) = (Book::load(data("polyglot/performance.bin")).unwrap(), Board::start());
    let mut line = Vec::new();
    while let Some(entry) = book.entries(&board).next() {
        line.push(board.san(entry.mv()).to_string());
        board = board.play(entry.mv()).unwrap();
    }
    assert_eq!(
        line.join(" "),
        "e4 e5 Nf3 Nc6 Bb5 a6 Ba4 Nf6 O-O Be7 Re1 b5 Bb3 d6 c3 O-O d4 Bg4 Be3 exd4 cxd4 Na5 Bc2 c5 h3 cxd4 Bxd4 Bh5 g4"
    );
}
