use bulletformat::{BulletFormat, ChessBoard};
use tabia_board::{Board, Color};
use tabia_lab::data::{ReadError, Reader, Record, Sample, SideResult, TextReader, Writer};

/// Samples from seeded random games.
pub(crate) fn random_samples(count: usize) -> Vec<Sample> {
    let mut random = fastrand::Rng::with_seed(1);
    let mut board = Board::start();
    let mut next = || {
        let mv = random.choice(board.legal_moves()).filter(|_| board.move_number() < 60);
        board = mv.map_or(Board::start(), |mv| board.play_unchecked(mv));
        let result = [SideResult::Loss, SideResult::Draw, SideResult::Win][random.usize(..3)];
        Sample::new(board, Some(random.i16(-900..900)), Some(result))
    };
    (0..count).map(|_| next()).collect()
}

pub(crate) fn bytes_of(samples: &[Sample]) -> Vec<u8> {
    let mut writer = Writer::new(Vec::new());
    samples.iter().for_each(|sample| writer.write(sample).unwrap());
    writer.finish().unwrap()
}

#[test]
fn a_record_has_the_bytes_that_bulletformat_makes_from_text_and_reads_back() {
    for sample in random_samples(500) {
        let Sample { board, score, result, .. } = sample;
        let white = board.side_to_move() == Color::White;
        let points = result.unwrap().points();
        let points = if white { points } else { 1.0 - points };
        let line =
            format!("{board} | {} | {points:.1}", i32::from(score.unwrap()) * board.side_to_move().sign());
        assert_eq!(line.parse(), Ok(sample));
        let record = Record::from(&sample);
        assert_eq!(record.as_bytes(), ChessBoard::as_bytes_slice(&[line.parse().unwrap()]));
        let read = record.decode().unwrap();
        assert!(read.board.placement().eq(if white { board } else { board.mirrored() }.placement()));
        assert_eq!((read.score, read.result), (score, result));
    }
}

#[test]
fn a_missing_result_stays_missing_and_is_a_draw_to_other_programs() {
    let record = Record::from(&Sample::new(Board::start(), Some(30), None));
    assert_eq!(record.decode().unwrap().result, None);
    assert_eq!(record.as_bytes()[26..], *b"\x01\x04\x04n/a");
}

#[test]
fn a_missing_score_stays_missing() {
    let sample: Sample = "4k3/8/8/8/8/8/8/R3K3 b - - [1.0]".parse().unwrap();
    assert_eq!(Record::from(&sample).decode().unwrap().score, None);
}

#[test]
fn a_record_with_a_changed_byte_is_refused_or_is_a_sample_that_packs_again() {
    let mut random = fastrand::Rng::with_seed(2);
    let mut refused = 0;
    for sample in random_samples(5000) {
        let mut bytes = *Record::from(&sample).as_bytes();
        bytes[random.usize(..29)] = random.u8(..);
        match Record::from_bytes(bytes).decode() {
            Ok(read) => assert_eq!(Record::from(&read).decode(), Ok(read)),
            Err(_) => refused += 1,
        }
    }
    assert!(refused > 2000, "{refused}");
}

#[test]
fn damage_and_a_ragged_end_are_reported_with_their_index_and_lose_no_other_record() {
    let mut bytes = bytes_of(&random_samples(5));
    bytes[2 * 32 + 26] = 9;
    bytes.truncate(4 * 32 + 7);
    let read: Vec<_> = Reader::new(&bytes[..]).collect();
    assert!(matches!(
        read[..],
        [Ok(_), Ok(_), Err(ReadError::Damaged(2, _)), Ok(_), Err(ReadError::Truncated(4))]
    ));

    let mut reader = Reader::new(&bytes[..]);
    assert_eq!(reader.batch(2).unwrap().unwrap().records().len(), 2);
    let read: Vec<_> = reader.batch(100).unwrap().unwrap().samples().collect();
    assert!(matches!(read[..], [Err(ReadError::Damaged(2, _)), Ok(_)]));
    assert!(matches!(reader.batch(100), Err(ReadError::Truncated(4))));
    assert!(reader.batch(100).unwrap().is_none());
}

#[test]
fn every_text_form_is_read_whatever_the_line_ends() {
    let fen = "4k3/8/8/8/8/8/8/R3K3 b - -";
    let lines = [
        format!("\u{feff}{fen} 0 1 [1.0]"),
        "# a comment".into(),
        format!("  {fen}|650|1-0 "),
        String::new(),
        format!("{fen} c9 \"1-0\";"),
        format!("{fen} 3 9 ce -650; C9 \"1-0\""),
    ];
    for end in ["\n", "\r\n", "\r"] {
        let text = lines.join(end);
        let mut reader = TextReader::new(text.as_bytes());
        let read: Vec<_> =
            reader.by_ref().map(Result::unwrap).map(|sample| (sample.score, sample.result)).collect();
        assert_eq!(read, [None, Some(-650), None, Some(-650)].map(|score| (score, Some(SideResult::Loss))));
        assert_eq!(reader.skipped().bad, 0);
    }
}

#[test]
fn bad_lines_and_mate_scores_are_counted() {
    let fen = "4k3/8/8/8/8/8/8/R3K3 w - -";
    let long = "x".repeat(100_000);
    let text = format!(
        "{fen} | 31990 | 1\r\n{fen} | -M3 | 0\r\n{fen} [0.7]\n{fen}\n{long}\n{fen} | 1.5 | 1\n{fen} [0]"
    );
    let mut reader = TextReader::new(text.as_bytes());
    assert_eq!(reader.by_ref().count(), 1);
    let skipped = reader.skipped();
    assert_eq!((skipped.mate_scores, skipped.bad), (2, 4));
    assert!(skipped.to_string().contains("line 3: \"0.7\" is not a result"), "{skipped}");
}
