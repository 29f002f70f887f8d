//! FEN, SAN and UCI text, sound and unsound.

use fastrand::Rng;
use tabia_board::{Board, FenError, MaterialKey, ParseMoveErrorKind, Rank};

use crate::board;
use crate::positions::set_up;

#[test]
fn a_bad_fen_is_refused_with_its_field() {
    for (fen, error, words) in [
        ("", FenError::MissingField("placement"), "placement"),
        ("4k3/8/8/8/8/8/8/4K3 w", FenError::MissingField("castling"), "castling"),
        ("4k3/8/8/8/8/8/8/4K2é w - -", FenError::Piece('é'), "placement"),
        ("4k4/8/8/8/8/8/8/4K3 w - -", FenError::RankLength(Rank::Eighth), "rank 8"),
        ("4k3/8/8/8/8/7/8/4K3 w - -", FenError::RankLength(Rank::Third), "rank 3"),
        ("4k3/8/8/8/8/8/8/4K3R w - -", FenError::RankLength(Rank::First), "rank 1"),
        ("4k3/8/8/8/8/8/4K3 w - -", FenError::RankCount(7), "7 ranks"),
        ("4k3/8/8/8/8/8/8/8/4K3 w - -", FenError::RankCount(9), "9 ranks"),
        ("4k3/8/8/8/8/8/8/4K3 x - -", FenError::SideToMove, "side to move"),
        ("4k3/8/8/8/8/8/8/4K3 w x -", FenError::Castling('x'), "castling"),
        ("4k3/8/8/8/8/8/8/4K3 w - e", FenError::EnPassant, "en passant"),
        ("4k3/8/8/8/8/8/8/4K3 w - - -1 1", FenError::HalfmoveClock, "halfmove clock"),
        ("4k3/8/8/8/8/8/8/4K3 w - - 0 4294967296", FenError::MoveNumber, "move number"),
        ("4k3/8/8/8/8/8/8/4K3 w - - 0 1 1", FenError::ExtraField, "six fields"),
    ] {
        assert!(error.to_string().contains(words), "{error}");
        assert_eq!(Board::from_fen(fen), Err(error), "{fen}");
    }
}

#[test]
fn rights_without_a_rook_are_refused_or_leniently_dropped() {
    let fen = "4k2r/8/8/8/8/8/8/R3K3 w KQkq - 0 1";
    assert_eq!(Board::from_fen(fen), Err(FenError::CastlingWithoutRook('K')));
    assert_eq!(Board::from_fen_with_repairs(fen).unwrap().0.to_string(), "4k2r/8/8/8/8/8/8/R3K3 w Qk - 0 1");
}

#[test]
fn a_fen_may_lack_counters_and_be_spaced_as_people_type_it() {
    for text in ["# w - -", "# w - - 0", "# w - - 0 0", "\u{feff} #\tW  -  - 0 1\r\n"] {
        let read = board(&text.replace('#', "4k3/8/8/8/8/8/8/R3K3"));
        assert_eq!(read.to_string(), "4k3/8/8/8/8/8/8/R3K3 w - - 0 1");
    }
}

#[test]
fn x_fen_names_a_file_only_for_an_inner_rook() {
    let board = board("r3k3/8/8/8/8/8/8/4K1RR w Ga - 0 1");
    assert!(board.to_string().contains(" Gq ") && board.shredder_fen().to_string().contains(" Ga "));
}

#[test]
fn san_says_no_more_and_no_less_than_it_must() {
    for (fen, uci, san) in [
        ("4rkr1/4p1p1/8/8/8/8/8/4K2R w K - 0 1", "e1g1", "O-O#"),
        ("3k4/8/8/8/8/8/8/R3K3 w Q - 0 1", "e1c1", "O-O-O+"),
        ("4k3/8/8/b7/8/2N5/8/4K1N1 w - - 0 1", "g1e2", "Ne2"),
        ("4k3/8/8/8/8/2N5/8/4K1N1 w - - 0 1", "g1e2", "Nge2"),
        ("4k3/8/8/8/8/6N1/8/4K1N1 w - - 0 1", "g1e2", "N1e2"),
        ("1k6/8/8/8/8/Q7/1r6/Q1Q4K w - - 0 1", "a1b2", "Qa1xb2#"),
        ("3r3k/4P3/8/8/8/8/8/4K3 w - - 0 1", "e7d8q", "exd8=Q+"),
        ("4k3/8/8/3pP3/8/8/8/4K3 w - d6 0 2", "e5d6", "exd6"),
    ] {
        let (board, mv) = (board(fen), board(fen).parse_uci(uci).unwrap());
        assert_eq!(board.san(mv), san);
        assert_eq!(board.parse_san(san), Ok(mv));
    }
}

#[test]
fn san_is_read_as_people_write_it() {
    assert!(board("4k3/8/8/b7/8/2N5/8/4K1N1 w - - 0 1").parse_san("Nge2").is_ok());
    let board = board("r3k3/1P6/8/3pP3/8/2p5/1P1B4/1N2K2R w K d6 0 2");
    for (uci, spellings) in [
        ("b1a3", &["Na3", "Nb1-a3", "b1a3", "na3", " Na3!?\r\n"][..]),
        ("e1g1", &["O-O", "0-0", "o-o", "OO", "e1g1"]),
        ("e5d6", &["exd6", "ed6", "exd6 e.p.", "exd6ep"]),
        ("b7a8q", &["bxa8=Q+", "bxa8Q", "ba8q"]),
        ("b2c3", &["bxc3"]),
        ("d2c3", &["Bxc3", "B:c3"]),
    ] {
        for text in spellings {
            assert_eq!(board.parse_san(text).unwrap().to_string(), uci, "{text}");
        }
    }
}

#[test]
fn a_bad_move_is_refused_with_its_cause_and_its_text() {
    use ParseMoveErrorKind::{Ambiguous, Illegal, Syntax};
    let board = board("4k3/P7/8/8/8/2N5/8/4K1N1 w - - 0 1");
    for (text, kind) in [
        ("Ne2", Ambiguous),
        ("Ne5", Illegal),
        ("a8", Illegal),
        ("a8=K", Illegal),
        ("O-O", Illegal),
        ("Ne9", Syntax),
        ("", Syntax),
    ] {
        let error = board.parse_san(text).unwrap_err();
        assert!(error.kind() == kind && error.to_string().contains(text), "{error}");
    }
    for (text, kind) in [("a7a8", Illegal), ("g1f3q", Illegal), ("0000", Syntax), ("a7a8qq", Syntax)] {
        assert_eq!(board.parse_uci(text).unwrap_err().kind(), kind, "{text}");
    }
}

#[test]
fn a_material_signature_needs_one_king_and_few_enough_pieces() {
    assert_eq!("KQRRBBNNPPPPPPPPvKQRRBBNNPPPPPPPP".parse(), Ok(Board::start().material_key()));
    for text in ["", "KQ", "KvQ", "KKvK", "KXvK", "KQQQQQQQQQQQQQQQQvK"] {
        assert!(text.parse::<MaterialKey>().is_err(), "{text}");
    }
}

fn mutated(text: &str, random: &mut Rng) -> Vec<u8> {
    let mut bytes = text.as_bytes().to_vec();
    for _ in 0..random.usize(1..4) {
        let likely = *random.choice(b"0123456789abcdefghpnrqkPNBRQKOHwx/-=+# ").unwrap();
        let (at, byte) =
            (random.usize(..=bytes.len()), if random.u8(..8) == 0 { random.u8(..) } else { likely });
        let end = bytes.len().min(at + random.usize(..2));
        bytes.splice(at..end, (random.u8(..4) > 0).then_some(byte));
    }
    bytes
}

#[test]
fn a_mutated_fen_is_refused_or_gives_a_sound_board() {
    let (mut random, mut accepted) = (Rng::with_seed(1), 0);
    for seed in 0..50_000 {
        let bytes = mutated(&set_up(seed / 50).to_string(), &mut random);
        let text = String::from_utf8_lossy(&bytes);
        let lenient = Board::from_fen_with_repairs(&text).map(|(board, _)| board);
        if let Ok(strict) = Board::from_fen(&text) {
            assert_eq!(lenient, Ok(strict), "{text}");
        }
        if let Ok(read) = lenient {
            assert_eq!(board(&read.to_string()), read, "{text}");
            assert_eq!(read.perft(2), read.mirrored().perft(2), "{text}");
            accepted += 1;
        }
    }
    assert!(accepted > 1000, "only {accepted} mutants were accepted");
}

#[test]
fn a_mutated_move_is_refused_or_legal() {
    let (mut random, mut accepted) = (Rng::with_seed(1), 0);
    for board in (0..3000).map(set_up) {
        let moves = board.legal_moves();
        for text in moves.iter().flat_map(|&mv| [board.san(mv), mv.uci(Default::default())]) {
            let bytes = mutated(&text, &mut random);
            for mv in [board.parse_san(&bytes), board.parse_uci(&bytes)].into_iter().flatten() {
                assert!(moves.contains(&mv), "{board} {}", bytes.escape_ascii());
                accepted += 1;
            }
        }
    }
    assert!(accepted > 1000, "only {accepted} mutants were accepted");
}

#[test]
fn the_error_for_a_mistyped_move_says_what_is_wrong() {
    let board: Board = "4k3/P7/8/8/8/8/8/4K3 w - - 0 1".parse().unwrap();
    for error in
        [board.parse_san("a8"), board.parse_san("a7a8"), board.parse_uci("a7a8")].map(Result::unwrap_err)
    {
        assert_eq!(error.kind(), ParseMoveErrorKind::Illegal);
        assert!(error.to_string().ends_with("does not say what the pawn becomes"), "{error}");
    }
    let san = |text: &str| board.parse_san(text).unwrap_err().to_string();
    assert_eq!(san("b8"), "`b8` is an illegal move");
    assert_eq!(san("a8=K"), "`a8=K` is an illegal move");
    assert_eq!(san("♔e2\x1b"), "`♔e2\\u{1b}` is not written like a move, such as Nf3");
    assert!(board.parse_san(b"R\xe9e2").unwrap_err().to_string().starts_with("`R\\xe9e2` is not"));
    assert!(board.parse_uci("Ke2").unwrap_err().to_string().ends_with("in UCI notation, such as g1f3"));
}
