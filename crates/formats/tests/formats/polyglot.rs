use tabia_board::Board;
use tabia_formats::polyglot::{Book, BookError, key};

/// A book of one position, from moves as the format spells them.
fn book_bytes(board: &Board, moves: &[(&str, u16)]) -> Vec<u8> {
    let record = |&(text, weight): &(&str, u16)| {
        let square = |at: usize| text[at..at + 2].parse::<tabia_board::Square>().unwrap().index() as u128;
        let promotion = " nbrq".find(&text[4..]).unwrap() as u128;
        let mv = promotion << 12 | square(0) << 6 | square(2);
        (u128::from(key(board)) << 64 | mv << 48 | u128::from(weight) << 32).to_be_bytes()
    };
    moves.iter().flat_map(record).collect()
}

#[test]
fn the_formats_nine_test_keys_match() {
    let lines = [
        ("", 0x463b96181691fc9c),
        ("e4", 0x823c9b50fd114196),
        ("e4 d5", 0x0756b94461c50fb0),
        ("e4 d5 e5", 0x662fafb965db29d4),
        ("e4 d5 e5 f5", 0x22a48b5a8e47ff78),
        ("e4 d5 e5 f5 Ke2", 0x652a607ca3f242c1),
        ("e4 d5 e5 f5 Ke2 Kf7", 0x00fdd303c946bdd9),
        ("a4 b5 h4 b4 c4", 0x3c8123ea7b067637),
        ("a4 b5 h4 b4 c4 bxc3 Ra3", 0x5c3f9b829b279560),
    ];
    for (moves, expected) in lines {
        let play = |board: Board, text| board.play(board.parse_san(text).unwrap()).unwrap();
        assert_eq!(key(&moves.split_whitespace().fold(Board::start(), play)), expected, "{moves}");
    }
}

#[test]
fn the_key_counts_an_en_passant_capture_that_is_pinned() {
    for (square, expected) in [("d6", 0x7ddd0eefbfc8435a), ("-", 0x6144d03c8370d3fb)] {
        assert_eq!(key(&format!("4r1k1/8/8/3pP3/8/8/8/4K3 w - {square} 0 2").parse().unwrap()), expected);
    }
}

#[test]
fn a_book_gives_its_legal_moves_with_their_weights() {
    let board = "4k3/1P6/8/3pP3/8/8/8/R3K2R w KQ d6 0 2".parse().unwrap();
    let moves = [("e1h1", 5), ("e1a1", 4), ("a1b2", 9), ("b7b8n", 3), ("e5d6", 0)];
    let book = Book::from_bytes(book_bytes(&board, &moves)).unwrap();
    let entries = book.entries(&board).map(|entry| format!("{} {}", board.san(entry.mv()), entry.weight()));
    assert_eq!(entries.collect::<Vec<_>>(), ["O-O 5", "O-O-O 4", "b8=N 3", "exd6 0"]);
    assert_eq!(book.entries(&Board::start()).count(), 0);
}

#[test]
fn moves_are_chosen_in_proportion_to_their_weights() {
    let board = Board::start();
    let book = Book::from_bytes(book_bytes(&board, &[("a2a3", 0), ("e2e4", 3), ("d2d4", 1)])).unwrap();
    let choices = [0, 1, 2, 3].map(|random| book.choose(&board, random).unwrap().to_string());
    assert_eq!(choices, ["e2e4", "e2e4", "e2e4", "d2d4"]);
    assert_eq!(Book::from_bytes(book_bytes(&board, &[("a2a3", 0)])).unwrap().choose(&board, 7), None);
}

#[test]
fn a_file_that_is_no_book_is_refused() {
    assert!(matches!(Book::from_bytes([0; 17]), Err(BookError::Length(17))));
    assert!(matches!(Book::from_bytes([[2; 16], [1; 16]].concat()), Err(BookError::Unsorted(2))));
    let folder = Book::load(env!("CARGO_MANIFEST_DIR"));
    assert!(matches!(folder, Err(BookError::File(_, cause)) if matches!(*cause, BookError::NotAFile)));
    assert!(Book::load("no such book.bin").unwrap_err().to_string().starts_with("no such book.bin: "));
}
