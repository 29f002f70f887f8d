//! Moves that have broken other programs.

use tabia_board::{Board, CastlingNotation, Move, MoveKind, MoveSet, PieceKind, Square};

use crate::{after, board};

#[track_caller]
fn assert_illegal(board: Board, mv: Move) {
    assert!(!board.is_legal(mv) && !board.legal_moves().contains(&mv));
    assert!(board.play(mv).is_err() && board.parse_uci(mv.to_string()).is_err());
}

#[test]
fn the_classic_positions_have_their_published_perft_counts() {
    for (fen, depth, leaves) in [
        ("rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq -", 4, 197_281),
        ("r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq -", 4, 4_085_603),
        ("8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w - -", 5, 674_624),
        ("r2q1rk1/pP1p2pp/Q4n2/bbp1p3/Np6/1B3NBn/pPPP1PPP/R3K2R b KQ -", 4, 422_333),
    ] {
        assert_eq!((board(fen).perft(0), board(fen).perft(depth)), (1, leaves), "{fen}");
    }
}

#[test]
fn a_pinned_pawn_cannot_take_en_passant_so_the_key_ignores_the_square() {
    let named = board("4r1k1/8/8/3pP3/8/8/8/4K3 w - d6 0 2");
    assert_illegal(named, Move::new(Square::E5, Square::D6, MoveKind::EnPassant));
    assert_eq!(named.key(), board("4r1k1/8/8/3pP3/8/8/8/4K3 w - - 0 2").key());
    assert_eq!((named.en_passant(), named.pseudo_legal_en_passant()), (None, Some(Square::D6)));
}

#[test]
fn en_passant_may_not_leave_or_open_a_check() {
    for (fen, from, to) in [
        ("4k3/8/8/2pP4/8/5n2/8/4K3 w - c6 0 2", Square::D5, Square::C6),
        ("b6k/8/8/2Pp4/8/8/6K1/8 w - d6 0 2", Square::C5, Square::D6),
        ("7k/8/8/K1Pp3r/8/8/8/8 w - d6 0 2", Square::C5, Square::D6),
    ] {
        assert_illegal(board(fen), Move::new(from, to, MoveKind::EnPassant));
    }
}

#[test]
fn an_en_passant_square_with_no_pawn_to_capture_is_dropped() {
    let board = board("4k3/8/8/3P4/8/8/8/4K3 w - e6 0 2");
    assert_eq!(board.to_string(), "4k3/8/8/3P4/8/8/8/4K3 w - - 0 2");
    assert_eq!(board.pseudo_legal_en_passant(), None);
}

#[test]
fn a_double_step_beside_a_pawn_offers_en_passant() {
    let offered = after(Board::start(), "e2e4 a7a6 e4e5 d7d5");
    assert!(offered.to_string().ends_with(" w KQkq d6 0 3"));
    assert_eq!(offered.parse_san("exd6").unwrap().kind(), MoveKind::EnPassant);
    assert_ne!(offered.key(), board(&offered.to_string().replace("d6", "-")).key());
}

#[test]
fn the_counters_run_past_a_hundred_and_stop_at_their_limits() {
    let next =
        |counters, moves| after(board(&format!("4k3/8/8/8/8/8/8/R3K3 w - - {counters}")), moves).to_string();
    assert!(next("120 130", "a1a2").ends_with(" 121 130"));
    assert!(next("120 130", "a1a2 e8d8").ends_with(" 122 131"));
    assert!(next("120 130", "a1a8 e8e7 a8a7 e7d6 a7d7 d6d7").ends_with(" 0 133"));
    assert!(next("65535 4294967295", "a1a2 e8d8").ends_with(" 65535 4294967295"));
}

#[test]
fn a_crowd_of_queens_has_all_its_moves() {
    let crowd = board("1Q2Q1bk/5Qpp/6Q1/2Q2N2/4Q3/R7/1Q1Q4/K2Q1R1N w - - 0 1");
    assert_eq!((crowd.legal_moves().len(), crowd.count_moves()), (172, 172));
}

#[test]
fn more_than_sixteen_pieces_a_side_are_refused_with_the_limit() {
    let error = Board::from_fen("QQQQQQbk/Q5pp/Q6Q/Q6Q/Q6Q/Q6Q/Q6Q/KQQQQQQQ w - - 0 1").unwrap_err();
    assert!(error.to_string().contains("limit on material of 16"), "{error}");
}

#[test]
fn a_king_may_castle_without_moving() {
    assert_eq!(
        after(board("4k3/8/8/8/8/8/8/6KR w H - 0 1"), "g1h1"),
        board("4k3/8/8/8/8/8/8/5RK1 b - - 1 1")
    );
}

#[test]
fn a_rook_that_shields_the_king_cannot_castle() {
    assert_illegal(
        board("4k3/8/8/8/8/8/8/qRK5 w B - 0 1"),
        Move::new(Square::C1, Square::B1, MoveKind::Castling),
    );
}

#[test]
fn castling_is_written_as_taking_the_rook_only_in_chess960() {
    let mv = board("4k3/8/8/8/8/8/8/4K2R w K - 0 1").parse_san("O-O").unwrap();
    assert_eq!(mv.to_string(), "e1g1");
    assert_eq!(mv.uci(CastlingNotation::Chess960), "e1h1");
}

#[test]
fn moving_or_losing_a_rook_or_moving_the_king_ends_the_right() {
    let rights = |moves| after(board("r3k2r/8/8/8/8/8/8/R3K2R w KQkq -"), moves).castling_rights().bits();
    assert_eq!(["", "h1h2", "a1a8", "e1e2", "e1g1 e8c8"].map(rights), [0b1111, 0b1110, 0b0101, 0b1100, 0]);
}

#[test]
fn a_move_has_its_documented_encoding() {
    let bits = |kind| Move::new(Square::B7, Square::A8, kind).bits();
    let kinds =
        [MoveKind::Normal, MoveKind::Castling, MoveKind::EnPassant, MoveKind::Promotion(PieceKind::Queen)];
    assert_eq!(kinds.map(bits), [1, 2, 3, 7].map(|flag| flag << 12 | 56 << 6 | 49));
    for mv in (0..=u16::MAX).filter_map(Move::from_bits) {
        assert_eq!(Move::new(mv.from(), mv.to(), mv.kind()), mv);
    }
    assert_eq!((Move::from_bits(0), size_of::<Option<Move>>()), (None, 2));
}

#[test]
fn keys_keep_their_values() {
    let board = after(Board::start(), "e2e4 a7a6 e4e5 d7d5");
    assert_eq!(
        format!("{:016x} {:016x}", board.key(), board.pawn_key()),
        "318546136644dd3f 6eaaa538e6c3431f"
    );
}

#[test]
fn the_most_crowded_lists_hold_what_the_generator_visits_in_its_order() {
    for (fen, count) in [
        ("R6R/3Q4/1Q4Q1/4Q3/2Q4Q/Q4Q2/pp1Q4/kBNN1KB1 w - - 0 1", 218),
        ("7k/8/8/8/8/8/NNNNNNNN/KNNNNNNN w - - 0 1", 39),
        ("nnnnnnnk/PPPPPP1p/8/8/8/8/8/K7 w - - 0 1", 47),
    ] {
        let (board, mut visited) = (fen.parse::<Board>().unwrap(), Vec::new());
        board.for_each_move(MoveSet::All, |mv| visited.push(mv));
        assert_eq!((&board.legal_moves()[..], visited.len()), (&visited[..], count), "{fen}");
    }
}
