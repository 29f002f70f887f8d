//! Bitboards, move lists and arrays, against the standard library's containers.

use std::collections::BTreeSet;

use proptest::prelude::*;
use tabia_board::{Bitboard, Board, Color, MoveList, Piece, PieceKind, Square};

use crate::positions::{position, seeded};

fn set(bitboard: Bitboard) -> BTreeSet<Square> {
    Square::ALL.into_iter().filter(|&square| bitboard.contains(square)).collect()
}

/// The items as they come from either end in turn, each with the number that was then left.
fn from_both_ends<I: DoubleEndedIterator + ExactSizeIterator>(mut items: I) -> Vec<(usize, Option<I::Item>)> {
    let take =
        |turn: usize| (items.len(), if turn.is_multiple_of(2) { items.next() } else { items.next_back() });
    (0..=MoveList::CAPACITY).map(take).collect()
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn a_bitboard_behaves_as_a_set_of_squares(bits: u64, other: u64, index in 0..64_usize) {
        let (mut ours, square) = (Bitboard(bits), Square::ALL[index]);
        for theirs in [other, other & bits, other | bits, other & !bits].map(Bitboard) {
            prop_assert_eq!(set(ours - theirs), &set(ours) - &set(theirs));
            prop_assert_eq!(ours.is_subset(theirs), set(ours).is_subset(&set(theirs)));
            prop_assert_eq!(ours.is_superset(theirs), set(ours).is_superset(&set(theirs)));
            prop_assert_eq!(ours.is_disjoint(theirs), set(ours).is_disjoint(&set(theirs)));
        }
        prop_assert_eq!(set(ours.with(square)), &set(ours) | &[square].into());
        prop_assert_eq!(set(ours.without(square)), &set(ours) - &[square].into());
        ours -= Bitboard(other);
        let mut plain = &set(Bitboard(bits)) - &set(Bitboard(other));
        for _ in 0..=Square::COUNT {
            prop_assert_eq!(ours.pop_first(), plain.pop_first());
        }
    }

    #[test]
    fn squares_and_moves_come_from_either_end(board in position()) {
        let (squares, moves) = (board.occupied(), board.legal_moves());
        prop_assert_eq!(from_both_ends(squares.into_iter()), from_both_ends(set(squares).into_iter()));
        prop_assert_eq!(from_both_ends(moves.clone().into_iter()), from_both_ends(moves.iter().copied()));
    }

    #[test]
    fn a_shift_moves_each_square_by_its_index(bits: u64, step in 0..70_u32) {
        let moved = |step| {
            let squares = Bitboard(bits).into_iter();
            squares.filter_map(|square| Square::from_index(square.index().wrapping_add_signed(step))).collect()
        };
        let (mut up, mut down) = (Bitboard(bits), Bitboard(bits));
        up <<= step;
        down >>= step;
        prop_assert_eq!([up, down], [moved(step as isize), moved(-(step as isize))]);
    }

    #[test]
    fn the_subsets_are_all_there_in_order(indices in prop::collection::vec(0..64_usize, 0..9)) {
        let whole: Bitboard = indices.into_iter().map(|index| Square::ALL[index]).collect();
        let chosen = |choice: usize| whole.into_iter().enumerate().filter(move |(bit, _)| choice >> bit & 1 == 1);
        let plain = (0..1 << whole.len()).map(|choice| chosen(choice).map(|(_, square)| square).collect());
        prop_assert_eq!(whole.subsets().collect::<Vec<_>>(), plain.collect::<Vec<Bitboard>>());
    }

    #[test]
    fn a_bitboard_prints_as_the_diagram_of_its_pieces(board in position()) {
        let diagram = board.diagram().to_string();
        let (ranks, files) = diagram.rsplit_once('\n').unwrap();
        prop_assert_eq!(board.occupied().to_string(), format!("{}\n{files}", ranks.replace(char::is_alphabetic, "x")));
    }

    #[test]
    fn a_move_list_is_edited_as_a_vector_is(edits in prop::collection::vec((0..16, any::<usize>()), 0..60)) {
        let moves = Board::start().legal_moves();
        let (mut list, mut plain) = (MoveList::new(), Vec::new());
        for (edit, number) in edits {
            let (mv, index) = (moves[number % moves.len()], number % (plain.len() + 1));
            macro_rules! on_both {
                ($($call:tt)*) => { prop_assert_eq!(list.$($call)*, plain.$($call)*) };
            }
            match edit {
                0 => on_both!(clear()),
                1 => on_both!(truncate(index)),
                2 => on_both!(pop()),
                3 | 4 if index < plain.len() => on_both!(remove(index)),
                5 | 6 if index < plain.len() => on_both!(swap_remove(index)),
                7..10 => on_both!(insert(index, mv)),
                10..13 => on_both!(extend([mv, moves[0]])),
                _ => on_both!(push(mv)),
            }
            prop_assert_eq!(&list[..], &plain[..]);
        }
        prop_assert_eq!(list, plain.into_iter().collect::<MoveList>());
    }
}

#[test]
fn an_array_is_indexed_by_each_enumeration_of_its_length() {
    let mut table = [[[None; Square::COUNT]; PieceKind::COUNT]; Color::COUNT];
    for (piece, square) in Piece::ALL.into_iter().flat_map(|piece| Square::ALL.map(|square| (piece, square)))
    {
        table[piece.color()][piece.kind()][square] = Some((piece, square));
        assert_eq!(table[piece.color().index()][piece.kind().index()][square.index()], Some((piece, square)));
        assert_eq!((Piece::ALL[piece], Square::ALL[square]), (piece, square));
    }
}

/// An operator with a `Square` on its right would take this away.
#[test]
fn an_operand_is_inferred_to_be_a_bitboard() {
    assert_eq!(Bitboard::EMPTY | Square::B1.into(), Bitboard(2));
}
