//! Making a book, and asking it without our board.

use tabia_board::{Board, PieceKind};
use tabia_formats::pgn::Reader;
use tabia_formats::polyglot::{self, Book, BookBuilder, Position};

fn book(mut builder: BookBuilder, games: &str) -> Book {
    Reader::new(games.as_bytes()).for_each(|game| builder.add(&game.unwrap()));
    Book::from_bytes(builder.build().as_bytes()).unwrap()
}

fn moves(book: &Book, board: &Board) -> String {
    Vec::from_iter(book.entries(board).map(|entry| format!("{} {}", board.san(entry.mv()), entry.weight())))
        .join(", ")
}

#[test]
fn the_limits_leave_out_late_and_rare_moves() {
    let games = "1. e4 e5 1-0 1. e4 c5 0-1 1. d4 d5 * 1. d4 d5 1-0 1. c4 1-0";
    let all = book(BookBuilder::new().min_games(1), games);
    assert_eq!((moves(&all, &Board::start()), all.len()), ("d4 3, c4 2, e4 2".to_owned(), 5));
    let few = book(BookBuilder::new().min_games(2).plies(1), games);
    assert_eq!((moves(&few, &Board::start()), few.len()), ("d4 3, e4 2".to_owned(), 2));
}

#[test]
fn a_game_counts_once_for_a_move_that_it_repeats() {
    assert!(book(BookBuilder::new().min_games(2), "1. Nf3 Nf6 2. Ng1 Ng8 3. Nf3 *").is_empty());
}

#[test]
fn weights_too_large_for_the_format_keep_their_proportions() {
    let games = "1. e4 1-0\n".repeat(40_000) + &"1. d4 1-0\n".repeat(10_000) + "1. c4 *";
    assert_eq!(
        moves(&book(BookBuilder::new().min_games(1), &games), &Board::start()),
        "e4 65535, d4 16383, c4 1"
    );
}

#[test]
fn another_board_gets_castling_and_promotions_in_its_own_terms() {
    let fen = "4k3/P7/8/8/8/8/8/R3K2R w KQ - 0 1";
    let games = ["O-O", "O-O-O", "a8=N"].map(|mv| format!("[FEN \"{fen}\"] 1. {mv} *\n")).concat();
    let (book, position) =
        (book(BookBuilder::new().min_games(1), &games), Position::from(&fen.parse::<Board>().unwrap()));
    let kings = position.kinds[PieceKind::King.index()];
    let mut texts = Vec::new();
    book.entries_by_key(position.key(), |mv| Some((mv, mv.with_standard_castling(kings))))
        .for_each(|entry| texts.push(format!("{} {}", entry.mv().0, entry.mv().1)));
    assert_eq!(texts, ["e1a1 e1c1", "e1h1 e1g1", "a7a8n a7a8n"]);
    assert!((0..9).all(|random| book.choose_by_key(position.key(), random, |mv| mv.promotion) == Some(1)));
}

#[test]
fn an_en_passant_square_counts_only_if_a_pawn_stands_ready() {
    for (fen, square, counts) in [
        ("4r1k1/8/8/3pP3/8/8/8/4K3 w - - 0 2", 43, true),
        ("6k1/8/8/8/Pp6/8/8/4K3 b - - 0 2", 16, true),
        ("6k1/8/8/8/P6p/8/8/4K3 b - - 0 2", 16, false),
        ("6k1/8/8/8/P6p/8/8/4K3 b - - 0 2", 200, false),
    ] {
        let board: Board = fen.parse().unwrap();
        let position = Position { en_passant: Some(square), ..Position::from(&board) };
        assert_eq!(position.key() != polyglot::key(&board), counts, "{fen}");
    }
}
