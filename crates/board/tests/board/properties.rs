//! What holds in every position.

use std::collections::BTreeSet;

use proptest::prelude::*;
use tabia_board::{
    Bitboard, Board, BoardBuilder, CastlingNotation, Color, Move, MoveSet, Piece, Square, attacks,
};

use crate::positions::{game, position, seeded};
use crate::reference;

fn derived_state(board: &Board) -> impl PartialEq + std::fmt::Debug + use<> {
    let keys = (board.key(), board.pawn_key(), board.material_key());
    let threats = (board.checkers(), board.pinned(Color::White), board.pinned(Color::Black));
    (*board, keys, threats, Square::ALL.map(|square| board.piece_on(square)))
}

fn mirror(mv: Move) -> Move {
    Move::new(mv.from().flip_rank(), mv.to().flip_rank(), mv.kind())
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn incremental_state_equals_fresh_after_every_move_and_null_move(boards in game()) {
        for board in boards {
            let children = board.legal_moves().into_iter().map(|mv| board.play_unchecked(mv));
            for child in children.chain(board.play_null()) {
                prop_assert_eq!(derived_state(&child), derived_state(&BoardBuilder::from(&child).build()?));
            }
            prop_assert_eq!(board.play_null().is_none(), board.in_check());
        }
    }

    #[test]
    fn every_move_leads_to_a_key_of_its_own(board in position()) {
        let keys: BTreeSet<_> = board.legal_moves().iter().map(|&mv| board.play_unchecked(mv).key()).collect();
        prop_assert_eq!(keys.len(), board.count_moves());
    }

    #[test]
    fn both_kinds_of_fen_round_trip(boards in game()) {
        for board in boards {
            for fen in [board.to_string(), board.shredder_fen().to_string()] {
                prop_assert_eq!(derived_state(&fen.parse()?), derived_state(&board));
                prop_assert_eq!(Board::from_fen_with_repairs(&fen)?.0, board);
            }
        }
    }

    #[test]
    fn san_and_uci_round_trip(boards in game()) {
        for board in boards {
            for mv in board.legal_moves() {
                prop_assert_eq!(board.parse_san(board.san(mv).as_str())?, mv);
                for notation in [CastlingNotation::Standard, CastlingNotation::Chess960] {
                    prop_assert_eq!(board.parse_uci(mv.uci(notation).as_str())?, mv);
                }
            }
        }
    }

    #[test]
    fn the_legality_test_agrees_with_generation_for_every_u16(board in position()) {
        let mut generated = board.legal_moves();
        generated.sort_unstable();
        let accepted: Vec<_> = (0..=u16::MAX).filter_map(Move::from_bits).filter(|&mv| board.is_legal(mv)).collect();
        prop_assert_eq!(&accepted[..], &generated[..], "{}", board);
    }

    #[test]
    fn generation_agrees_with_the_plain_rules(boards in game()) {
        for board in boards {
            let mut generated = board.legal_moves();
            generated.sort_unstable();
            prop_assert_eq!(&generated[..], &Vec::from_iter(reference::legal_moves(&board))[..], "{}", board);
        }
    }

    #[test]
    fn noisy_and_quiet_moves_make_up_all_and_the_count_is_theirs(boards in game()) {
        for board in boards {
            let all = board.legal_moves();
            let (noisy, quiet): (Vec<_>, Vec<_>) = all.iter().partition(|&&mv| board.is_noisy(mv));
            for (set, mut expected) in [(MoveSet::All, all.to_vec()), (MoveSet::Noisy, noisy), (MoveSet::Quiet, quiet)] {
                let mut visited = Vec::new();
                board.for_each_move(set, |mv| visited.push(mv));
                prop_assert_eq!(&visited[..], &board.moves(set)[..]);
                visited.sort_unstable();
                expected.sort_unstable();
                prop_assert_eq!(visited, expected);
            }
            prop_assert_eq!(board.count_moves(), all.len(), "{}", board);
        }
    }

    #[test]
    fn perft_counts_what_playing_every_move_finds(board in position()) {
        let replies = |mv| board.play_unchecked(mv).legal_moves().len() as u64;
        prop_assert_eq!(board.perft(2), board.legal_moves().into_iter().map(replies).sum::<u64>());
    }

    #[test]
    fn checks_and_captures_are_foreseen(boards in game()) {
        for board in boards {
            for mv in board.legal_moves() {
                let (next, them) = (board.play_unchecked(mv), !board.side_to_move());
                prop_assert_eq!(board.gives_check(mv), next.in_check(), "{} {}", board, mv);
                let lost = |&kind: &_| next.pieces(them, kind) != board.pieces(them, kind);
                prop_assert_eq!(board.captured(mv), tabia_board::PieceKind::ALL.into_iter().find(lost));
            }
        }
    }

    #[test]
    fn the_exchange_threshold_agrees_with_its_value(boards in game(), threshold in -1000..1000) {
        for board in boards {
            for mv in board.legal_moves() {
                let value = board.see(mv);
                for threshold in [i32::MIN, value - 1, value, value + 1, threshold, i32::MAX] {
                    prop_assert_eq!(board.see_at_least(mv, threshold), value >= threshold, "{} {}", board, mv);
                }
            }
        }
    }

    #[test]
    fn the_mirrored_position_has_the_mirrored_moves_and_exchanges(boards in game()) {
        for board in boards {
            let mirrored = board.mirrored();
            prop_assert_eq!(mirrored.mirrored(), board);
            prop_assert_eq!(mirrored.material_key(), board.material_key().mirrored());
            prop_assert_eq!(mirrored.count_moves(), board.count_moves());
            for mv in board.legal_moves() {
                prop_assert!(mirrored.is_legal(mirror(mv)));
                prop_assert_eq!(mirrored.see(mirror(mv)), board.see(mv));
            }
        }
    }

    #[test]
    fn attacks_agree_with_walking_the_board(dense: u64, mask: u64) {
        for occupied in [dense, dense & mask, dense & mask & mask.rotate_left(17)].map(Bitboard) {
            for (piece, from) in Piece::ALL.into_iter().flat_map(|piece| Square::ALL.map(|from| (piece, from))) {
                prop_assert_eq!(attacks::of(piece, from, occupied), reference::attacks(piece, from, occupied));
            }
        }
    }

    #[test]
    fn threats_agree_with_walking_the_board(board in position()) {
        let (us, occupied) = (board.side_to_move(), board.occupied());
        prop_assert_eq!(board.checkers(), reference::attackers(&board, !us, board.king(us), occupied));
        for side in Color::ALL {
            prop_assert_eq!(board.pinned(side), reference::pinned(&board, side));
            for square in Square::ALL {
                let attackers = reference::attackers(&board, side, square, occupied);
                prop_assert_eq!(board.attackers(square, occupied) & board.by_side(side), attackers);
                prop_assert_eq!(board.attacked_by(side).contains(square), attackers.any());
            }
        }
    }
}

#[test]
fn lines_and_the_squares_between_agree_with_walking_the_board() {
    for (from, to) in Square::ALL.into_iter().flat_map(|from| Square::ALL.map(|to| (from, to))) {
        let (mut between, mut line) = (Bitboard::EMPTY, Bitboard::EMPTY);
        for slider in [Piece::WhiteBishop, Piece::WhiteRook] {
            let shared = |occupied| {
                reference::attacks(slider, from, occupied) & reference::attacks(slider, to, occupied)
            };
            if reference::attacks(slider, from, Bitboard::EMPTY).contains(to) {
                let ends = from.bitboard() | to.bitboard();
                (between, line) = (shared(ends), shared(Bitboard::EMPTY) | ends);
            }
        }
        assert_eq!((attacks::between(from, to), attacks::line(from, to)), (between, line), "{from} {to}");
    }
}
