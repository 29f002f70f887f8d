//! Text comes out the same however it was saved.

use encoding_rs::WINDOWS_1252;
use tabia_formats::pgn::{Game, Reader};
use tabia_formats::{AnyReader, AnyRecord, LineReader};

pub(crate) fn utf16(text: &str, to_bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(to_bytes).collect()
}

fn encodings(text: &str) -> [Vec<u8>; 5] {
    let latin = WINDOWS_1252.encode(text).0.into_owned();
    [
        text.into(),
        format!("\u{feff}{text}").into(),
        latin,
        utf16(text, u16::to_le_bytes),
        utf16(text, u16::to_be_bytes),
    ]
}

fn games(bytes: &[u8]) -> Vec<Game> {
    Reader::new(bytes).map(Result::unwrap).collect()
}

#[test]
fn a_name_is_the_same_in_every_encoding() {
    for name in
        ["René", "Hübner", "Sørensen", "Ø", "Ólafsson, Friðrik", "Peña", "Loïc", "Šulskis", "O’Kelly", "£100"]
    {
        for bytes in encodings(&format!("[White \"{name}\"]\n\n1. e4 *")) {
            assert_eq!(games(&bytes)[0].tag("White").unwrap(), name);
        }
        for bytes in encodings(&format!("4k3/8/8/8/8/8/8/R3K3 w - - id \"{name}\";")) {
            let record = AnyReader::new(&bytes[..]).unwrap().next().unwrap().unwrap();
            assert!(matches!(record, AnyRecord::Epd(record) if record.id().unwrap() == name));
        }
    }
}

#[test]
fn signs_among_the_moves_are_the_same_in_every_encoding() {
    for bytes in encodings("1.\u{a0}e4± 1… d5 2. e×d5 {très bien} ½–½") {
        assert_eq!(games(&bytes), games("1. e4 $16 d5 2. exd5 {très bien} 1/2-1/2".as_bytes()));
    }
}

#[test]
fn files_of_two_encodings_may_be_joined_and_each_game_is_written_in_its_own() {
    let file = [b"[Event \"R\xe9ti\"]\n1. e4 *\n", "[Event \"Réti\"]\n1. e4 *\n".as_bytes()].concat();
    let [first, second] = games(&file).try_into().unwrap();
    assert_eq!(first, second);
    for (game, start) in [(first, &b"[Event \"R\xe9ti"[..]), (second, "[Event \"Réti".as_bytes())] {
        let mut written = Vec::new();
        game.write_to(&mut written).unwrap();
        assert!(written.starts_with(start));
    }
}

#[test]
fn a_line_is_cut_only_past_the_limit_and_the_next_keeps_its_number() {
    let (mut reader, mut lines) = (LineReader::new(&b"abc\r\nabcdefgh\r\rx"[..], 3), Vec::new());
    while let Some(line) = reader.next_line().unwrap() {
        lines.push(format!("{} {} {}", line.number, line.text, line.is_cut));
    }
    assert_eq!(lines, ["1 abc false", "2 abc true", "3  false", "4 x false"]);
}
