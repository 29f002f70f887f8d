//! What lenient reading tells of.

use tabia_board::{Board, FenRepair, Square};

fn repairs(fen: &str) -> Vec<FenRepair> {
    let (_, repairs) = Board::from_fen_with_repairs(fen).unwrap();
    repairs.collect()
}

#[test]
fn whatever_is_dropped_or_guessed_is_told() {
    use FenRepair::{Castling, EnPassant, NoCastling, NoSideToMove};
    for (fen, expected) in [
        ("4k3/8/8/3pP3/8/8/8/4K3 w - d5 0 2", &[EnPassant(Square::D5)][..]),
        ("4k3/8/8/3pP3/8/8/8/4K3 w - d3 0 2", &[EnPassant(Square::D3)]),
        ("4k3/8/8/3P4/8/8/8/4K3 w - e6 0 2", &[EnPassant(Square::E6)]),
        ("4k3/3n4/8/3pP3/8/8/8/4K3 w - d6", &[EnPassant(Square::D6)]),
        ("4k2r/8/8/8/8/8/8/R3K3 w KQkq a1", &[Castling('K'), EnPassant(Square::A1)]),
        ("4k3/8/8/8/8/8/4K3/R7 w A -", &[Castling('A')]),
        ("4k3/8/8/8/8/8/8/R3K3", &[NoSideToMove, NoCastling]),
        ("4k2r/8/8/8/8/8/8/4K3 b", &[NoCastling]),
    ] {
        assert_eq!(repairs(fen), expected, "{fen}");
    }
    assert!(EnPassant(Square::D5).to_string().contains("en passant field holds d5"));
}

#[test]
fn a_fen_that_loses_nothing_needs_no_repair() {
    for fen in [
        "rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq e3 0 1",
        "4r1k1/8/8/3pP3/8/8/8/4K3 w - d6 0 2",
        "1rk3r1/6p1/8/8/8/8/8/5RKR b HFgb",
        "4k3/8/8/8/8/8/8/4K3 w",
    ] {
        assert_eq!(repairs(fen), [], "{fen}");
    }
}

#[test]
fn standard_chess_keeps_only_the_rights_whose_king_and_rook_are_at_home() {
    for (fen, rights, repairs) in [
        ("r3k2r/8/8/8/8/8/8/R3K2R w KQkq -", "KQkq", 0),
        ("r3k2r/8/8/8/8/8/8/R3K2R w HAha -", "KQkq", 0),
        ("r3k2r/8/8/8/8/8/8/R4K1R w KQkq -", "kq", 1),
        ("1r2k2r/8/8/8/8/8/8/R3K1R1 w KQkq -", "Qk", 1),
        ("r4rk1/8/8/8/8/8/8/R4RK1 w KQkq e6", "-", 3),
    ] {
        let (board, made) = Board::from_standard_fen(fen).unwrap();
        assert_eq!((board.to_string().split(' ').nth(2), made.count()), (Some(rights), repairs), "{fen}");
    }
}
