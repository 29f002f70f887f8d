use tabia_board::Move;
use tabia_formats::epd::{MAX_OPERATIONS, OperationError, Reader, Record};

const ROOK: &str = "4k3/8/8/8/8/8/8/R3K3 w - -";

fn record(operations: &str) -> Record {
    format!("{ROOK} {operations}").parse().unwrap()
}

fn names(moves: &[Move]) -> Vec<String> {
    moves.iter().map(Move::to_string).collect()
}

#[test]
fn a_record_has_two_best_moves_and_its_comment_keeps_a_semicolon() {
    let record = record(r#"bm Ra7 Ra8+; c0 "one; two";"#);
    assert_eq!(names(record.best_moves()), ["a1a7", "a1a8"]);
    assert_eq!(record.operation("c0").unwrap().text(), "one; two");
}

#[test]
fn book_lines_keep_their_counters_and_en_passant() {
    let position = "rnbqkbnr/1pp1pppp/p7/3pP3/8/8/PPPP1PPP/RNBQKBNR w KQkq d6";
    for (ending, counters) in [
        ("", "0 1"),
        (";", "0 1"),
        (" 2 3", "2 3"),
        (" 2 3;", "2 3"),
        (" 2 3 ;", "2 3"),
        (" 2 3 hmvc ,;", "2 3"),
        (" hmvc 2; fmvn 3;", "2 3"),
    ] {
        let record: Record = format!("{position}{ending}").parse().unwrap();
        assert_eq!(record.board().to_string(), format!("{position} {counters}"));
        assert_eq!(record.to_string().parse::<Record>().unwrap().board(), record.board());
    }
}

#[test]
fn moves_are_read_as_suites_write_them() {
    for moves in ["Ra7, Ra8+;", "Ra7,Ra8", "Ra1-a7 Ra1-a8+;", "a1a7 a1a8;", "Ra7! Ra8+!?;", "\"Ra7 Ra8\";"] {
        assert_eq!(names(record(&format!("bm {moves}")).best_moves()), ["a1a7", "a1a8"]);
        assert_eq!(names(record(&format!("AM {moves}")).avoid_moves()), ["a1a7", "a1a8"]);
    }
}

#[test]
fn a_doubled_opcode_and_a_stray_dash_change_nothing() {
    let record = record(r#"- bm bm Ra7; - id "41";"#);
    assert_eq!((names(record.best_moves()), record.id().unwrap()), (vec!["a1a7".to_owned()], "41".into()));
}

#[test]
fn a_mate_distance_has_three_spellings() {
    for (text, moves) in [("dm 3;", 3), ("bm #3;", 3), ("bm #-2;", -2), ("ce +M3;", 3), ("ce -M2;", -2)] {
        assert_eq!(record(text).mate_moves(), Some(moves));
    }
    assert_eq!(record("bm Ra8#; ce 250;").mate_moves(), None);
}

#[test]
fn perft_counts_and_prose_are_operations() {
    assert_eq!(record("0 1 ;D1 15 ;D2 66").operation("D2").unwrap().text(), "66");
    let with_prose = record(r#"id "Z.1"; posted by "somebody, 1... Kd7!"#);
    assert_eq!((with_prose.id().unwrap().as_ref(), with_prose.operations().len()), ("Z.1", 2));
}

#[test]
fn a_bad_record_names_its_line_and_cause_and_the_rest_are_read() {
    let text = format!("4k3/8/8 w - -\n\n{ROOK} bm Ra9;\n{ROOK} dm x;\n4k3/8/8/8/8/8/8/4K3 w - e\n{ROOK}");
    let read: Vec<_> = Reader::new(text.as_bytes()).collect();
    assert_eq!(read.len(), 5);
    for (result, (line, cause)) in read.iter().zip([(1, "ranks"), (3, "Ra9"), (4, "dm"), (5, "en passant")]) {
        let message = result.as_ref().unwrap_err().to_string();
        assert!(message.starts_with(&format!("line {line}: ")) && message.contains(cause), "{message}");
    }
    assert!(read[4].is_ok());
}

#[test]
fn a_file_reads_the_same_however_it_was_saved() {
    let read = |text: &str| Reader::new(text.as_bytes()).map(Result::unwrap).collect::<Vec<_>>();
    let clean = format!("{ROOK} bm Ra7; id \"one\";\n# remark\n{ROOK} 3 4\n");
    assert_eq!(read(&clean).len(), 2);
    for text in crate::saved_forms(&clean) {
        assert_eq!(read(&text), read(&clean), "{text:?}");
    }
}

#[test]
fn text_that_is_not_utf8_costs_no_record() {
    let line = [ROOK.as_bytes(), b" id \"N\xfcss\";"].concat();
    assert_eq!(Reader::new(&line[..]).next().unwrap().unwrap().id().unwrap(), "Nüss");
}

#[test]
fn a_users_text_stays_one_operand() {
    for text in ["\"; bm Ra7; c1 \"", "ends in \\", "", "two\nlines", "a;b"] {
        let mut written = record("");
        written.set("note", [text]).unwrap();
        let read: Record = written.to_string().parse().unwrap();
        assert_eq!(read.operations().len(), 1);
        assert_eq!(read.operation("note").unwrap().text(), text.replace('\n', " "));
    }
}

#[test]
fn setting_an_operation_replaces_it_or_changes_nothing() {
    let mut record = record("bm Ra7;");
    record.set("bm", ["Ra8+"]).unwrap();
    assert!(matches!(record.set("bm", ["Qa8"]), Err(OperationError::Move { .. })));
    assert!(matches!(record.set("a; bm", [1]), Err(OperationError::Opcode(_))));
    assert_eq!(names(record.best_moves()), ["a1a8"]);
    assert_eq!(record.to_string(), format!("{ROOK} bm Ra8+;"));
}

#[test]
fn operations_past_the_limit_are_refused() {
    let mut full = record(&"noop;".repeat(MAX_OPERATIONS));
    assert_eq!(full.set("id", ["one more"]), Err(OperationError::TooMany));
}

#[test]
fn an_evaluation_beyond_32000_is_a_mate_counted_in_plies() {
    for (evaluation, moves) in [
        (32766, Some(1)),
        (32764, Some(2)),
        (32001, Some(383)),
        (-32765, Some(-1)),
        (-32767, Some(0)),
        (32000, None),
        (-32000, None),
        (-32768, None),
    ] {
        assert_eq!(record(&format!("ce {evaluation};")).mate_moves(), moves, "{evaluation}");
    }
    for text in ["dm 2; ce 32766;", "ce 32766; dm 2;"] {
        assert_eq!(record(text).mate_moves(), Some(2));
    }
}

#[test]
fn a_string_is_text_in_any_quotes() {
    for string in ["\"x; bm Ra2\"", "“x; bm Ra2”", "„x; bm Ra2“"] {
        assert_eq!(record(&format!("c0 {string}; bm Ra7;")), record("c0 \"x; bm Ra2\"; bm Ra7;"));
    }
    assert_eq!(record("id \"open; bm Ra7;"), record("id \"open\"; bm Ra7;"));
    assert_eq!(names(record(r#"c0 "C:\"; bm Ra7;"#).best_moves()), ["a1a7"]);
}

#[test]
fn what_a_record_loses_is_in_the_readers_warnings() {
    let text = format!(
        "4k3/8/8/3pP3/8/8/8/4K3 w - d5 0 2\n{ROOK}\n{ROOK} id \"open; bm Ra7;\n4k3/8/8/8/8/8/8/4K3 w K -"
    );
    let mut reader = Reader::new(text.as_bytes());
    for said in
        [&["line 1: the en passant field"][..], &[], &["line 3: a quote"], &["line 4: the castling field"]]
    {
        reader.next().unwrap().unwrap();
        assert_eq!(reader.warnings().len(), said.len());
        assert!(
            reader.warnings().iter().zip(said).all(|(warning, said)| warning.to_string().starts_with(said))
        );
    }
}
