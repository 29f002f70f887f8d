use std::io::{self, BufReader, Read};

use tabia_formats::{AnyReader, Cause, MAX_LINE_BYTES};

const FEN: &str = "4k3/8/8/8/8/8/8/R3K3 w - - 0 1";

fn position_counts(text: &str) -> Vec<usize> {
    AnyReader::new(text.as_bytes()).unwrap().map(|record| record.unwrap().positions().count()).collect()
}

#[test]
fn the_first_meaningful_line_decides_the_format() {
    for heading in ["", "\u{feff}", "\n\n", "# remark\n", "A title\n"] {
        assert_eq!(position_counts(&format!("{heading}{FEN}\n{FEN}")), [1, 1]);
        assert_eq!(position_counts(&format!("{heading}[FEN \"{FEN}\"]\n1. Ra2 *")), [2]);
        assert_eq!(position_counts(&format!("{heading}1. e4 e5")), [3]);
        assert_eq!(position_counts(&format!("{heading}e2e4 e7e5")), [3]);
    }
    assert_eq!(position_counts("\n"), []);
}

#[test]
fn input_of_neither_format_is_refused_with_its_cause() {
    let refusal = |bytes: &[u8]| AnyReader::new(bytes).unwrap_err();
    assert!(matches!(refusal(b"Dear Sir,\nthank you.").cause(), Cause::NoRecord));
    assert!(matches!(refusal(b"PK\x03\x04\0\0").cause(), Cause::NotText));
    assert!(matches!(AnyReader::open("no such file.pgn").unwrap_err().cause(), Cause::Io(_)));
}

#[test]
fn an_endless_line_is_refused_without_waiting_for_its_end() {
    for first in [format!("{FEN}\n"), "1. e4 *\n".to_owned()] {
        let mut reader = AnyReader::new(BufReader::new(first.as_bytes().chain(io::repeat(b'x')))).unwrap();
        assert!(reader.next().unwrap().is_ok());
        let error = reader.next().unwrap().unwrap_err();
        assert!(matches!((error.line(), error.cause()), (2, Cause::LineTooLong)));
    }
}

#[test]
fn reading_goes_on_after_a_line_that_is_too_long() {
    for record in [FEN, "[Event \"?\"]\n1. e4 *", "1. e4 *"] {
        let text = format!("{record}\n{}\n\n{record}\n", "x".repeat(MAX_LINE_BYTES + 1));
        let read: Vec<_> = AnyReader::new(text.as_bytes()).unwrap().map(|record| record.is_ok()).collect();
        assert_eq!(read, [true, false, true]);
    }
}

#[test]
fn input_that_keeps_failing_gives_one_fatal_error() {
    struct Broken;
    impl Read for Broken {
        fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
            Err(io::Error::other("the disk is gone"))
        }
    }
    for first in [format!("{FEN}\n"), "1. e4 *\n1. d4\n".to_owned()] {
        let read: Vec<_> = AnyReader::new(BufReader::new(first.as_bytes().chain(Broken))).unwrap().collect();
        assert!(matches!(&read[..], [Ok(_), Err(error)] if error.is_fatal()));
    }
}
