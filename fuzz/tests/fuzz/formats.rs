//! EPD, PGN and Polyglot books.

use std::io::{self, Read, Write};

use tabia::Board;
use tabia::formats::polyglot::{self, Book};
use tabia::formats::{AnyReader, Input, epd, pgn};

use crate::campaign::mutate;
use crate::player::Player;

const EPD: &str = r#"r3k2r/8/8/3pP3/8/8/8/R3K2R w KQkq d6 bm O-O, exd6; am Ra1-a2; id "a \"b\"; c"; dm 3;
4k3/8/8/8/8/8/8/R3K3 b Q - 12 34 ;D1 5 ; ce -M2; hmvc 7; prose
"4k3/8/8/8/8/8/8/R3K3 w K e6", ce 32766; c0 “x; y”
"#;

const PGN: &str = r#"[Event "A \"cup\""]

{Two
lines} 1. e4! $14 c5 (1... e5 2. Nf3 (2. c3) --) ; rest
2. d4?! 1-0

[FEN "4k3/P7/8/8/8/8/8/4K2R b K - 3 20"]

20... Kd7 21. O-O Kc7 22. a8=N+ *
"#;

/// As people type it.
const ROUGH_PGN: &str = r#"[Result “0-0”]
1.e4e5 2)Nf3+-Nc6 (2... Ke6 {x) 3. Bc4[%clk 1] Bc5 0-0

1. e4 {cut
[White 'B']
1. f3 e5 (1... e4 no) 2. g4 Qh4#0-1
1. d4 {quoted
1. c4 1-0
} d5½-½
"#;

#[test]
fn any_epd_record_that_is_read_is_written_back_with_its_meaning() {
    let mut player = Player::new();
    mutate("EPD", &[EPD.as_bytes()], |bytes| {
        let check = |record: &epd::Record| {
            let again: epd::Record = record.to_string().parse().unwrap();
            assert_eq!(
                (again.board(), again.best_moves()),
                (record.board(), record.best_moves()),
                "{record}"
            );
            assert!(again.operations().starts_with(record.operations()), "{record}");
            player.play(record.board());
        };
        epd::Reader::new(bytes).flatten().inspect(check).count() > 0
    });
}

#[test]
fn any_game_that_is_read_is_legal_and_is_written_back_with_its_moves() {
    let mut player = Player::new();
    mutate("PGN", &[PGN.as_bytes(), ROUGH_PGN.as_bytes()], |bytes| {
        let check = |game: &pgn::Game| {
            assert!(game.positions().zip(game.moves()).all(|(board, mv)| board.is_legal(mv)));
            let written = game.to_string();
            let [again] = Vec::from_iter(pgn::Reader::new(written.as_bytes())).try_into().expect(&written);
            let again = again.expect(&written);
            assert!(again.positions().eq(game.positions()), "{written}");
            assert_eq!((again.elements().len(), again.result()), (game.elements().len(), game.result()));
            game.positions().for_each(|board| player.play(&board));
        };
        pgn::Reader::new(bytes).flatten().inspect(check).count() > 0
    });
}

#[test]
fn a_mixture_of_formats_gives_no_more_items_than_it_has_bytes() {
    mutate("EPD with PGN", &[format!("Title\n{EPD}{PGN}").as_bytes()], |bytes| {
        let items = AnyReader::new(bytes).into_iter().flatten().take(bytes.len()).count();
        assert!(items < bytes.len());
        items > 0
    });
}

#[test]
fn a_damaged_book_gives_only_legal_moves() {
    let (board, mut player) = (Board::start(), Player::new());
    let record = |(from, to): (u128, u128)| {
        (u128::from(polyglot::key(&board)) << 64 | (from << 6 | to) << 48 | 3 << 32).to_be_bytes()
    };
    mutate("Polyglot", &[[(12, 28), (6, 21)].map(record).as_flattened()], |bytes| {
        let Ok(book) = Book::from_bytes(bytes.to_vec()) else { return false };
        for mv in book.entries(&board).map(|entry| entry.mv()).chain(book.choose(&board, u64::MAX)) {
            player.play(&board.play(mv).unwrap());
        }
        true
    });
}

#[test]
fn an_annotated_file_has_the_same_games_and_an_unannotated_one_the_same_bytes() {
    let variation = vec![Board::start().parse_san("a3").unwrap()];
    let annotation = pgn::Annotation {
        judgement: Some(2),
        evaluation: "1".into(),
        comment: "x".into(),
        variation,
        ..Default::default()
    };
    let latin = b"[White \"R\xe9ti\"]\n1. e4 {[%eval 0] \xe0 b} --- 2. d4\xb1 ; [%eval 1]\n2... e5 \xbd-\xbd";
    mutate("PGN passages", &[PGN.as_bytes(), ROUGH_PGN.as_bytes(), latin], |bytes| {
        let passages = Vec::from_iter(pgn::PassageReader::new(bytes));
        let is_utf16 = matches!(bytes, [0xff, 0xfe, ..] | [0xfe, 0xff, ..]);
        let is_whole = !passages.iter().any(|passage| passage.error().is_some_and(|error| error.is_fatal()));
        let joined = passages.iter().flat_map(|passage| passage.as_bytes());
        assert!(is_utf16 || !is_whole || joined.eq(bytes));
        let written = Vec::from_iter(
            passages.iter().flat_map(|passage| passage.annotated("y", |_, _| annotation.clone())),
        );
        // After a fault the reader guesses where the next game begins, and a new comment can change its guess.
        let is_sound =
            passages.iter().all(|passage| passage.error().is_none() && passage.warnings().is_empty());
        if is_sound && bytes.is_ascii() {
            let line = |game: &pgn::Game| (Vec::from_iter(game.positions()), game.result());
            let again = pgn::Reader::new(&written[..]).map(|game| game.ok().as_ref().map(line));
            let games = passages.iter().filter_map(pgn::Passage::game).map(|game| Some(line(game)));
            assert!(again.eq(games), "{}\n\n{}", bytes.escape_ascii(), written.escape_ascii());
        }
        passages.iter().any(|passage| passage.game().is_some())
    });
}

#[test]
fn a_damaged_archive_is_unpacked_or_refused() {
    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::best());
    let mut bzip2 = bzip2::write::BzEncoder::new(Vec::new(), bzip2::Compression::fast());
    gzip.write_all(PGN.as_bytes()).and_then(|()| bzip2.write_all(PGN.as_bytes())).unwrap();
    let (gzip, bzip2) = (gzip.finish().unwrap(), bzip2.finish().unwrap());
    let zstd = ruzstd::encoding::compress_to_vec(PGN.as_bytes(), ruzstd::encoding::CompressionLevel::Fastest);
    let (mut tar, mut header) = (tar::Builder::new(Vec::new()), tar::Header::new_gnu());
    header.set_size(gzip.len() as u64);
    tar.append_data(&mut header, "a.pgn.gz", &gzip[..]).unwrap();
    mutate("archives", &[&gzip, &bzip2, &zstd, &tar.into_inner().unwrap()[..1024]], |bytes| {
        let input = Input::new(io::Cursor::new(bytes.to_vec())).unwrap();
        let copied = io::copy(&mut input.take(1 << 20), &mut io::sink());
        // That is how a panic of the unpacking thread shows.
        assert!(copied.as_ref().err().is_none_or(|error| !error.to_string().contains("unpacked further")));
        copied.is_ok()
    });
}
