//! Playing from a Polyglot book.

use std::fs;

use tabia_board::{Board, Game};
use tabia_formats::polyglot;
use tabia_uci::{Line, Report, Score};

use crate::{replies, scripted};

const WON: &str = "4k3/8/8/8/8/8/8/3QK3 w - -";

/// Whether the engine plays from its book after the first `plies` of a game, all of whose moves the book has.
fn plays_from_book(fen: &str, moves: &str, plies: usize) -> bool {
    let (mut board, mut records) = (Board::from_fen_with_repairs(fen).unwrap().0, Vec::new());
    for text in moves.split(' ') {
        let mv = board.parse_uci(text).unwrap();
        let bits = (mv.from().index() << 6 | mv.to().index()) as u128;
        records.push((u128::from(polyglot::key(&board)) << 64 | bits << 48 | 1 << 32).to_be_bytes());
        board = board.play(mv).unwrap();
    }
    records.sort();
    let book = tempfile::NamedTempFile::new().unwrap();
    fs::write(&book, records.concat()).unwrap();
    let mut server = scripted(|game: &Game, limits, _| {
        Report::new(1, vec![Line::new(Score::DRAW, vec![limits.moves(game.board())[0]])])
    });
    let played = Vec::from_iter(moves.split(' ').take(plies)).join(" ");
    let options =
        format!("setoption name OwnBook value true\nsetoption name BookFile value {}", book.path().display());
    let output = replies(&mut server, format!("{options}\nposition fen {fen} moves {played}\ngo depth 1"));
    assert!(!output.contains("error"), "{output}");
    output.contains("book move")
}

#[test]
fn the_book_is_left_when_its_move_would_repeat_a_position() {
    let moves = "d1d2 e8f8 d2d3 f8e8 d3d2";
    assert_eq!([0, 2, 4].map(|plies| plays_from_book(WON, moves, plies)), [true, true, false]);
}

#[test]
fn the_book_is_left_once_the_opponent_could_repeat_a_position_a_third_time() {
    assert!(!plays_from_book(WON, "d1d2 e8f8 d2d1 f8e8 d1d3 e8f8 d3d4", 6));
}

#[test]
fn the_book_is_left_when_the_fifty_moves_run_out() {
    let plays_at = |clock| plays_from_book(&format!("{WON} {clock} 80"), "d1d2", 0);
    assert_eq!([97, 98, 99].map(plays_at), [true, false, false]);
}
