//! FEN, and moves in SAN and in UCI notation.

use tabia::Board;

use crate::campaign::mutate;
use crate::player::Player;

const FENS: [&str; 5] = [
    "r3k2r/1P6/8/3pP3/8/2N2N2/8/R3K2R w KQkq d6 0 1",
    "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR b KQkq - 99 4294967295",
    "1rk3r1/8/8/8/2pP4/8/8/QQQQ1RKR b HFgb d3 0 9",
    "8/8/8/4k3/8/8/4P3/4K3 w - - 65535 1",
    "k7/1p6/8/2qQ4/8/8/BN6/7K w - -",
];

#[test]
fn any_fen_that_is_read_is_written_back_and_can_be_searched() {
    let mut player = Player::new();
    mutate("FEN", &FENS.map(str::as_bytes), |bytes| {
        let text = String::from_utf8_lossy(bytes);
        let lenient = Board::from_fen_with_repairs(&text).ok().map(|(board, _)| board);
        let standard = Board::from_standard_fen(&text).ok().map(|(board, _)| board.needs_chess960());
        assert_eq!(standard, lenient.map(|_| false));
        match Board::from_fen(&text) {
            Ok(strict) => assert_eq!(Some(strict), lenient, "{text}"),
            // What only the lenient reader takes of a whole FEN has lost something.
            Err(_) if text.split_ascii_whitespace().count() > 4 => {
                assert!(
                    Board::from_fen_with_repairs(&text).ok().is_none_or(|(_, repairs)| repairs.count() > 0)
                );
            }
            Err(_) => {}
        }
        lenient
            .inspect(|board| {
                assert_eq!(board.to_string().parse(), Ok(*board), "{text}");
                player.play(board);
            })
            .is_some()
    });
}

#[test]
fn any_move_that_is_read_is_legal_and_is_written_back() {
    let (board, mut player): (Board, _) = (FENS[0].parse().unwrap(), Player::new());
    let moves = ["bxa8=Q+", "exd6 e.p.", "O-O-O", "0-0", "Nc3xd5!?", "Rxh8+", "♘d4", "b7b8n", "e1h1"];
    mutate("SAN", &moves.map(str::as_bytes), |bytes| {
        let read = [board.parse_san(bytes), board.parse_uci(bytes)];
        for &mv in read.iter().flatten() {
            assert_eq!(board.parse_san(board.san(mv)), Ok(mv));
            player.play(&board.play(mv).unwrap());
        }
        read.iter().any(Result::is_ok)
    });
}
