//! Seeded mutation of sound input. For a longer run, set `TABIA_FUZZ_ROUNDS`.

use fastrand::Rng;
use tabia_board::Board;
use tabia_formats::polyglot::Book;
use tabia_formats::{AnyReader, epd, pgn};

const SYNTAX: &[u8] = b"[]{}()\"\\;$%#!?*.-/ \n\r\t0189abehKNOMx=+\0\xc2\xa0\xff";

const EPD: &str = r#"r3k2r/8/8/3pP3/8/8/8/R3K2R w KQkq d6 bm O-O, exd6; am Ra1-a2; id "a \"b\"; c"; dm 3;
4k3/8/8/8/8/8/8/R3K3 b Q - 12 34 ;D1 5 ; ce -M2; hmvc 7; prose
"#;

fn mutants(sound: &[u8]) -> impl Iterator<Item = Vec<u8>> {
    let rounds = std::env::var("TABIA_FUZZ_ROUNDS").map_or(20_000, |rounds| rounds.parse().unwrap());
    (0..rounds).map(|seed| {
        let (mut random, mut bytes) = (Rng::with_seed(seed), sound.to_vec());
        for _ in 0..random.usize(1..6) {
            let at = random.usize(..=bytes.len());
            let end = (at + random.usize(..3).pow(3)).min(bytes.len());
            let from = random.usize(..sound.len());
            let insertion = match random.u8(..4) {
                0 => Vec::new(),
                1 => vec![random.u8(..)],
                2 => vec![SYNTAX[random.usize(..SYNTAX.len())]],
                _ => sound[from..].iter().copied().take(random.usize(..30)).collect(),
            };
            bytes.splice(at..end, insertion);
        }
        bytes
    })
}

#[test]
fn any_epd_record_that_is_read_is_written_back_with_its_meaning() {
    let mut survivors = 0;
    for bytes in mutants(EPD.as_bytes()) {
        for record in epd::Reader::new(&bytes[..]).flatten() {
            let again: epd::Record = record.to_string().parse().unwrap();
            assert_eq!(
                (again.board(), again.best_moves()),
                (record.board(), record.best_moves()),
                "{record}"
            );
            assert!(again.operations().starts_with(record.operations()), "{record}");
            survivors += 1;
        }
    }
    assert!(survivors > 0);
}

#[test]
fn any_game_that_is_read_is_legal_and_is_written_back_with_its_moves() {
    let mut survivors = 0;
    for bytes in mutants(crate::pgn_reading::ANNOTATED.as_bytes()) {
        for game in pgn::Reader::new(&bytes[..]).flatten() {
            assert!(game.positions().zip(game.moves()).all(|(board, mv)| board.is_legal(mv)));
            let written = game.to_string();
            let [again] =
                pgn::Reader::new(written.as_bytes()).collect::<Vec<_>>().try_into().expect(&written);
            let again = again.expect(&written);
            assert!(again.positions().eq(game.positions()), "{written}");
            assert_eq!((again.elements().len(), again.result()), (game.elements().len(), game.result()));
            survivors += 1;
        }
    }
    assert!(survivors > 0);
}

#[test]
fn a_mixture_of_formats_gives_no_more_items_than_it_has_bytes() {
    for bytes in mutants(format!("Title\n{EPD}{}", crate::pgn_reading::ANNOTATED).as_bytes()) {
        let items = AnyReader::new(&bytes[..]).into_iter().flatten();
        assert!(items.take(bytes.len()).count() < bytes.len());
    }
}

#[test]
fn a_damaged_book_gives_only_legal_moves() {
    let (board, mut survivors) = (Board::start(), 0);
    for bytes in mutants(&crate::polyglot::book_bytes(&board, &[("e2e4", 3), ("g1f3", 1)])) {
        let Ok(book) = Book::from_bytes(bytes) else { continue };
        let moves = book.entries(&board).map(|entry| entry.mv()).chain(book.choose(&board, u64::MAX));
        for mv in moves {
            assert!(board.legal_moves().contains(&mv));
            survivors += 1;
        }
    }
    assert!(survivors > 0);
}
