//! Adding to a file of games, and losing nothing of it.

use std::io::{self, BufReader, Read};

use tabia_board::Board;
use tabia_formats::Cause;
use tabia_formats::pgn::{Annotation, PassageReader, Reader};

use crate::saved_forms;

const ROUGH: &str = "My games\n% for another program\n{Before.}\n[White \"A\"]\n\n1.e4 ; best } by test\n\
    e5 (1...c5 2.Ke3 {lost?} d5) 2.Qh5 resigns 1-0 {At once.}\n\n{Between.}\n-----\n\n\
    [White \"Bad\"]\n\n1. e4 e5 2. Ke3 {Oh.} Nc6 *\n\n[Variant \"Atomic\"]\n\n1. Nf3 *\n\n\
    [Event \"Bye\"]\n[Event \"Cut\"]\n\n1. c4 {never closed\n\n[White \"Last\"]\n\n1. d4 0-0\n\n{After.}\n";

fn annotated(file: &[u8], preface: &str, annotation: &Annotation) -> Vec<u8> {
    PassageReader::new(file)
        .flat_map(|passage| passage.annotated(preface, |_, _| annotation.clone()))
        .collect()
}

fn scored(text: &str) -> String {
    let annotation = Annotation { evaluation: "0.5".into(), ..Annotation::default() };
    String::from_utf8(annotated(text.as_bytes(), "", &annotation)).unwrap()
}

#[test]
fn taking_the_additions_out_gives_the_file_again() {
    for text in saved_forms(ROUGH).into_iter().chain([ROUGH.into()]) {
        let written = scored(&text);
        assert_eq!(written.matches("{[%eval 0.5]}").count(), 4, "{written}");
        assert_eq!(written.replace(" {[%eval 0.5]}", ""), text);
        assert_eq!(scored(&written), written);
    }
}

#[test]
fn a_file_in_latin_1_keeps_its_bytes() {
    let annotation = Annotation { comment: "x".into(), ..Annotation::default() };
    let written = annotated(b"{\xe9\xe8} 1. e4 {\xfc} e5\xb1 \xbd-\xbd\n", "", &annotation);
    assert_eq!(written, b"{\xe9\xe8} 1. e4 {x} {\xfc} e5\xb1 {x} \xbd-\xbd\n");
}

#[test]
fn a_move_has_one_score() {
    for (text, expected) in [
        ("1. e4 { [%eval 0.17] [%clk 0:01] }", "1. e4 { [%eval 0.5] [%clk 0:01] }"),
        ("1. e4 {a [%eval\n#3]} {[%eval 1,20]b}", "1. e4 {a [%eval 0.5]} {b}"),
        ("1. e4 (1. d4 {[%eval 1]}) ; [%eval 2]", "1. e4 (1. d4 {[%eval 1]}) ; [%eval 0.5]"),
        ("1. e4 (1. d4 {[%eval 1]})", "1. e4 {[%eval 0.5]} (1. d4 {[%eval 1]})"),
    ] {
        assert_eq!(scored(text), expected);
    }
}

#[test]
fn a_variation_comes_after_the_moves_notes_but_never_in_a_comment_or_after_the_result() {
    let variation = vec![Board::start().parse_san("d4").unwrap()];
    let annotation = Annotation { judgement: Some(2), variation, ..Annotation::default() };
    for (text, expected) in [
        ("1. e4 {a} (1. c4) 1-0 {b}", "1. e4 $2 {a} (1. c4) ( 1. d4 ) 1-0 {b}"),
        ("1. e4! ; a\n*", "1. e4! ( 1. d4 ) ; a\n*"),
        ("1. e4 (1. c4 c4 {x}) *", "1. e4 $2 (1. c4 c4 {x}) ( 1. d4 ) *"),
        ("1. e4 (1. d4) *", "1. e4 $2 (1. d4) *"),
    ] {
        assert_eq!(String::from_utf8(annotated(text.as_bytes(), "", &annotation)).unwrap(), expected);
    }
}

#[test]
fn a_preface_does_not_join_the_games_of_a_list() {
    let written = annotated(b"1. e4 e5\n1. d4\n[Event \"?\"]\n1. c4", "Hello", &Annotation::default());
    assert_eq!(written, b"1. {Hello} e4 e5\n1. {Hello} d4\n[Event \"?\"]\n{Hello} 1. c4");
    assert_eq!(Reader::new(&written[..]).count(), 3);
}

#[test]
fn text_without_end_is_refused() {
    let endless = BufReader::new(b"1. e4 *\n".chain(io::repeat(b'x')));
    let last = PassageReader::new(endless).last().unwrap();
    assert!(matches!(last.error().unwrap().cause(), Cause::PassageTooLong));
}
