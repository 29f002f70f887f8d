//! Set-up positions and start positions.

use std::collections::HashSet;

use tabia_board::{
    Bitboard, Board, BoardBuilder, CastlingRights, Color, FenError, Piece, PieceKind, PositionError, Square,
    Wing,
};

use crate::board;

#[test]
fn a_position_without_rules_is_refused_with_the_cause() {
    for (fen, error) in [
        ("8/8/8/8/8/8/8/4K3 w - -", PositionError::Kings(Color::Black, 0)),
        ("4k3/8/8/8/8/8/8/K3K3 w - -", PositionError::Kings(Color::White, 2)),
        ("4k3/pppppppp/pppppppp/8/8/8/8/4K3 w - -", PositionError::TooManyPieces(Color::Black, 17)),
        ("P3k3/8/8/8/8/8/8/4K3 w - -", PositionError::PawnOnBackRank(Square::A8)),
        ("R3k3/8/8/8/8/8/8/4K3 w - -", PositionError::OpponentInCheck(Color::Black)),
        ("8/8/8/8/8/8/8/3kK3 b - -", PositionError::OpponentInCheck(Color::White)),
        ("4k3/8/8/8/8/8/8/4K1RR w GH -", PositionError::Castling(Square::G1)),
        ("4k3/8/8/8/8/8/4K3/7R w H -", PositionError::Castling(Square::H1)),
        ("4k3/8/8/8/8/8/8/4K3 w - e3", PositionError::EnPassant(Square::E3)),
    ] {
        assert_eq!(Board::from_fen(fen), Err(FenError::Position(error)), "{fen}");
    }
    assert_eq!(BoardBuilder::new().build(), Err(PositionError::Kings(Color::White, 0)));
    assert_eq!(Board::double_chess960(0, 960), Err(PositionError::StartNumber(960)));
}

#[test]
fn a_check_that_no_game_could_give_is_accepted() {
    let board = board("4r2k/8/8/b7/8/5n2/8/R3K3 w - -");
    assert_eq!((board.checkers().len(), board.count_moves()), (3, 3));
}

#[test]
fn a_board_can_be_edited_and_mended() {
    let mut builder = BoardBuilder::from(&Board::start());
    builder.put(Square::H1, Piece::BlackKnight).remove(Square::D8);
    assert_eq!(builder.build(), Err(PositionError::Castling(Square::H1)));
    let built = builder.forbid_castling(Square::H1).build().unwrap();
    let read = board("rnb1kbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNn w Qkq - 0 1");
    assert_eq!((built, built.key(), built.material_key()), (read, read.key(), read.material_key()));
}

#[test]
fn the_960_starts_are_all_different_and_follow_the_rules() {
    let starts: HashSet<_> = (0..960).map(|number| Board::chess960(number).unwrap()).collect();
    assert_eq!(starts.len(), 960);
    for start in starts {
        let bishops = start.pieces(Color::White, PieceKind::Bishop);
        assert!((bishops & Bitboard::DARK).any() && (bishops & Bitboard::LIGHT).any());
        assert!(start.castling_rook(Color::White, Wing::Queenside) < Some(start.king(Color::White)));
        assert_eq!(start.castling_rights(), CastlingRights::all());
        assert_eq!(start.material_key(), Board::start().material_key());
        assert_eq!(start.mirrored().play_null().unwrap().key(), start.key());
    }
}

#[test]
fn starts_have_their_scharnagl_numbers() {
    assert_eq!(Board::start().to_string(), "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1");
    let extremes = Board::double_chess960(0, 959).unwrap();
    assert_eq!(extremes.to_string(), "rkrnnqbb/pppppppp/8/8/8/8/PPPPPPPP/BBQNNRKR w KQkq - 0 1");
}
