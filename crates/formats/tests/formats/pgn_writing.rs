use tabia_board::Board;
use tabia_formats::pgn::{Element, Game, GameResult, PushError, Reader};

use crate::pgn_reading::ANNOTATED;

fn only_game(text: &[u8]) -> Game {
    let [game] = Reader::new(text).collect::<Vec<_>>().try_into().unwrap();
    game.unwrap()
}

#[test]
fn a_game_is_written_in_export_format() {
    let game = Reader::new(ANNOTATED.as_bytes()).next().unwrap().unwrap();
    let expected = r#"[Event "A \"quoted\" name"]
[Site "?"]
[Date "????.??.??"]
[Round "?"]
[White "?"]
[Black "?"]
[Result "1-0"]

{Before the game} 1. e4 $1 $14 e5 ( 1... c5 {Sicilian} 2. Nf3 ( 2. c3 ) 2... --
3. d4 ) 2. Nf3 {to the line's end} 2... Nc6 $6 1-0

"#;
    assert_eq!(game.to_string(), expected);
}

#[test]
fn a_chess960_game_names_its_variant_and_start() {
    let mut game = Game::new("4k3/8/8/8/8/8/8/6KR w H - 0 1".parse().unwrap());
    game.play(game.board().parse_san("O-O").unwrap()).unwrap();
    let read = only_game(game.to_string().as_bytes());
    assert_eq!((read.tag("Variant").unwrap(), read.tag("SetUp").unwrap()), ("Chess960".into(), "1".into()));
    assert!(read.positions().eq(game.positions()));
}

#[test]
fn a_played_game_brings_its_result() {
    let mut played = tabia_board::Game::default();
    for text in ["f3", "e5", "g4", "Qh4"] {
        played.play(played.board().parse_san(text).unwrap()).unwrap();
    }
    assert!(Game::from(&played).to_string().ends_with("1. f3 e5 2. g4 Qh4# 0-1\n\n"));
}

#[test]
fn a_users_text_stays_text() {
    for text in [
        "\"]\n[FEN \"x",
        "} 1-0\n\n[Event \"B\"] {",
        "ends in \\",
        &"1. { 1-0 ".repeat(30),
        &"%x [Event \"B\"] ".repeat(30),
    ] {
        let mut game = Game::default();
        game.set_tag("White", text);
        game.set_tag(text, "value");
        game.comment(text);
        let written = game.to_string();
        assert!(written.lines().skip(9).all(|line| !line.starts_with(['[', '%'])));

        let (read, one_line) = (only_game(written.as_bytes()), text.replace('\n', " "));
        assert_eq!((read.tags().len(), read.result()), (8, GameResult::Unknown));
        assert_eq!(read.tag("White").unwrap(), one_line);
        let comment = one_line.replace('}', ")").split_whitespace().collect::<Vec<_>>().join(" ");
        assert!(read.elements().eq([Element::Comment(comment.into())]));
    }
}

#[test]
fn bytes_that_are_not_utf8_are_written_as_they_were_read() {
    let game = only_game(b"[Event \"N\xfcss\"]\n\n1. e4 {gro\xdf} *");
    assert_eq!(game.tag("Event").unwrap(), "Nüss");
    let mut written = Vec::new();
    game.write_to(&mut written).unwrap();
    assert!(written.starts_with(b"[Event \"N\xfcss\"]") && written.ends_with(b"{gro\xdf} *\n\n"));
}

#[test]
fn a_game_takes_only_what_can_come_next_and_closes_its_variations() {
    let (mut game, e4) = (Game::default(), Board::start().parse_san("e4").unwrap());
    assert_eq!(game.push(Element::StartVariation), Err(PushError::VariationWithoutMove));
    game.play(e4).unwrap();
    assert!(game.play(e4).is_err());
    assert_eq!(game.push(Element::EndVariation), Err(PushError::NoOpenVariation));
    game.push(Element::StartVariation).unwrap();
    game.play(game.board().parse_san("d4").unwrap()).unwrap();
    assert!(game.to_string().ends_with("1. e4 ( 1. d4 ) *\n\n"));
}
