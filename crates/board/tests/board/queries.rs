//! The board's short answers, against the long way to each.

use proptest::prelude::*;
use tabia_board::zobrist::{self, NonPawnKeys};
use tabia_board::{
    Bitboard, Board, Color, ExchangeValues, Move, MoveKind, MoveSet, Piece, PieceKind, Rank, Square,
};

use crate::positions::{game, position, seeded};
use crate::{board, reference};

type Worths = [i32; 5];

fn worth(worths: Worths, kind: PieceKind) -> i32 {
    worths.get(kind.index()).copied().unwrap_or(0)
}

/// What `side` gains by capturing on a square for as long as it pays.
fn recapture(
    board: &Board,
    square: Square,
    side: Color,
    occupied: Bitboard,
    at_stake: i32,
    worths: Worths,
) -> i32 {
    let promotes = |kind| kind == PieceKind::Pawn && matches!(square.rank(), Rank::First | Rank::Eighth);
    let gain = |kind| if promotes(kind) { (worths[4] - worths[0]).max(0) } else { 0 };
    let men = reference::attackers(board, side, square, occupied)
        .into_iter()
        .map(|at| (board.kind_on(at).unwrap(), at));
    let cheapest = men.min_by_key(|&(kind, at)| {
        (kind == PieceKind::King, worth(worths, kind) + gain(kind), kind, at.relative_to(side))
    });
    let Some((kind, from)) = cheapest else { return 0 };
    let occupied = occupied.without(from);
    if kind == PieceKind::King && reference::attackers(board, !side, square, occupied).any() {
        return 0;
    }
    (at_stake + gain(kind)
        - recapture(board, square, !side, occupied, worth(worths, kind) + gain(kind), worths))
    .max(0)
}

fn exchange(board: &Board, mv: Move, worths: Worths) -> i32 {
    if mv.kind() == MoveKind::Castling {
        return 0;
    }
    let (mover, after) = (board.moved_piece(mv).kind(), board.play_unchecked(mv));
    let at_stake = worth(worths, mv.promotion().unwrap_or(mover));
    let gain = board.captured(mv).map_or(0, |kind| worth(worths, kind)) + at_stake - worth(worths, mover);
    gain - recapture(
        board,
        mv.to(),
        after.side_to_move(),
        after.occupied().without(mv.to()),
        at_stake,
        worths,
    )
}

fn key_of(board: &Board, counts: impl Fn(Piece) -> bool) -> u64 {
    let men = board.placement().filter(|&(piece, _)| counts(piece));
    men.fold(0, |key, (piece, square)| key ^ zobrist::piece(piece, square))
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn masked_generation_equals_filtering(boards in game(), origins: u64, targets: u64) {
        for (board, set) in boards.iter().flat_map(|board| [MoveSet::All, MoveSet::Noisy, MoveSet::Quiet].map(|set| (board, set))) {
            for (origins, targets) in [(origins, targets), (!0, !targets), (!origins, !0)] {
                let (origins, targets, mut filtered) = (Bitboard(origins), Bitboard(targets), board.moves(set));
                filtered.retain(|mv| origins.contains(mv.from()) && targets.contains(mv.to()));
                prop_assert_eq!(board.masked_moves(set, origins, targets), filtered, "{}", board);
            }
        }
    }

    #[test]
    fn the_zobrist_numbers_make_up_every_key(boards in game()) {
        for board in boards {
            let turn = if board.side_to_move() == Color::Black { zobrist::BLACK_TO_MOVE } else { 0 };
            let rights = zobrist::castling(board.castling_rooks()) ^ board.en_passant().map_or(0, zobrist::en_passant);
            prop_assert_eq!(board.key(), key_of(&board, |_| true) ^ turn ^ rights);
            let keys = NonPawnKeys::of(&board);
            for side in Color::ALL {
                prop_assert_eq!(keys[side], key_of(&board, |piece| piece.color() == side && piece.kind() != PieceKind::Pawn));
            }
            for mv in board.legal_moves() {
                prop_assert_eq!(keys.after(&board, mv), NonPawnKeys::of(&board.play_unchecked(mv)), "{} {}", board, mv);
            }
        }
    }

    #[test]
    fn an_exchange_with_any_values_equals_playing_it_out(board in position(), worths in prop::array::uniform5(0..12)) {
        let values = ExchangeValues::new(worths);
        for mv in board.legal_moves() {
            let value = exchange(&board, mv, worths);
            prop_assert_eq!(board.see_with(mv, &values), value, "{} {}", board, mv);
            prop_assert!(board.see_at_least_with(mv, value, &values) && !board.see_at_least_with(mv, value + 1, &values));
            prop_assert_eq!(board.see(mv), exchange(&board, mv, [100, 300, 300, 500, 900]));
        }
    }

    #[test]
    fn what_is_on_a_square_and_who_attacks_it_agree_with_walking_the_board(board in position()) {
        for square in Square::ALL {
            prop_assert_eq!(board.color_on(square), Color::ALL.into_iter().find(|&side| board.by_side(side).contains(square)));
            prop_assert_eq!(board.kind_on(square), PieceKind::ALL.into_iter().find(|&kind| board.by_kind(kind).contains(square)));
            for side in Color::ALL {
                prop_assert_eq!(board.is_attacked_by(square, side), reference::attackers(&board, side, square, board.occupied()).any());
            }
        }
        let moves = reference::legal_moves(&board);
        prop_assert_eq!(board.is_stalemate(), moves.is_empty() && !board.in_check());
        prop_assert!(moves.into_iter().all(|mv| Some(board.moved_piece(mv)) == board.piece_on(mv.from())));
    }
}

#[test]
fn only_a_side_with_no_move_and_no_check_is_stalemated() {
    let fens = [
        "7k/5Q2/6K1/8/8/8/8/8 b - - 0 1",
        "7k/6Q1/6K1/8/8/8/8/8 b - - 0 1",
        "7k/5Q2/6K1/p7/8/8/8/8 b - - 0 1",
    ];
    assert_eq!(fens.map(|fen| board(fen).is_stalemate()), [true, false, false]);
}

#[test]
fn exchange_values_are_held_to_their_range() {
    let values = ExchangeValues::new([i32::MIN, -1, 3, 1_000_001, i32::MAX]);
    assert_eq!(PieceKind::ALL.map(|kind| values.of(kind)), [0, 0, 3, 1_000_000, 1_000_000, 0]);
}

#[test]
fn a_board_is_three_cache_lines() {
    assert_eq!(size_of::<Board>(), 192);
}

#[test]
fn only_a_king_or_a_castling_rook_off_its_usual_file_needs_chess960() {
    for (fen, expected) in [
        ("r3k2r/8/8/8/8/8/8/R3K2R w KQkq - 0 1", false),
        ("r3k2r/8/8/8/8/8/8/1R2K2R w Kq - 0 1", false),
        ("1r1k4/8/8/8/8/8/8/R3K2R w KQ - 0 1", false),
        ("r3k2r/8/8/8/8/8/8/1R2K2R w HBha - 0 1", true),
        ("r2k3r/8/8/8/8/8/8/R3K2R w HAha - 0 1", true),
    ] {
        assert_eq!(board(fen).needs_chess960(), expected, "{fen}");
    }
}

#[test]
fn the_likely_key_is_the_key_after_any_plain_move_or_capture() {
    let start = board("r3k2r/p1ppqpb1/bn2pnp1/3PN3/4P3/2N2Q1p/PPPBBPPP/R3K2R w - - 0 1");
    assert!(start.legal_moves().iter().any(|&mv| start.captured(mv).is_some()));
    for mv in start.legal_moves() {
        assert_eq!(start.likely_key_after(mv), start.play_unchecked(mv).key(), "{mv:?}");
    }
}
