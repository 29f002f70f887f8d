//! The `serde` forms, which users store.

use tabia_board::{
    Bitboard, Board, CastlingRights, Color, Ending, MaterialKey, Move, Outcome, Piece, Square,
};

use crate::board;

#[test]
fn each_value_has_its_documented_form_and_reads_back() {
    let board = board("4k3/8/8/8/8/8/8/1R2K3 w Q - 3 9");
    let values = (
        (board, board.material_key(), board.castling_rights(), board.parse_san("O-O-O").unwrap()),
        (Square::E4, Piece::BlackRook, Bitboard(5), Outcome::win(Color::White, Ending::Checkmate)),
    );
    let json = serde_json::to_string(&values).unwrap();
    let expected = r#"[["4k3/8/8/8/8/8/8/1R2K3 w Q - 3 9","KRvK","WHITE_QUEENSIDE",8260],["e4","black_rook",5,{"winner":"white","ending":"checkmate"}]]"#;
    assert_eq!(json, expected);
    type Values = ((Board, MaterialKey, CastlingRights, Move), (Square, Piece, Bitboard, Outcome));
    assert_eq!(serde_json::from_str::<Values>(&json).unwrap(), values);
}

#[test]
#[cfg(feature = "alloc")]
fn a_game_keeps_its_moves_and_its_declared_end() {
    use tabia_board::Game;

    let mut game = Game::default();
    game.play(game.board().parse_san("e4").unwrap()).unwrap();
    let resigned = Outcome::win(Color::White, Ending::Resignation);
    game.declare(resigned);
    let read: Game = serde_json::from_str(&serde_json::to_string(&game).unwrap()).unwrap();
    assert_eq!((read.moves(), read.outcome()), (game.moves(), Some(resigned)));
}

#[test]
fn an_invalid_board_or_move_is_refused_with_its_cause() {
    let error = serde_json::from_str::<Board>(r#""8/8/8/8/8/8/8/8 w - - 0 1""#).unwrap_err();
    assert!(error.to_string().contains("king"), "{error}");
    assert!(serde_json::from_str::<Move>("0").unwrap_err().to_string().contains("a move's 16 bits"));
}
