//! Accumulators, driven as an engine with a board of its own would.

use fastrand::Rng;
use tabia_board::{Board, Color, Piece, PieceKind, Square};
use tabia_eval::Step;
use tabia_nnue::{Accumulator, Position, PositionError, RefreshCache};

use crate::evaluation::{any_step, roots};
use crate::reference::Reference;
use crate::shapes::TUTORIAL_3;

fn from_bitboards(board: &Board) -> Position {
    let (sides, kinds) =
        (Color::ALL.map(|side| board.by_side(side).0), PieceKind::ALL.map(|kind| board.by_kind(kind).0));
    Position::new(sides, kinds, board.side_to_move()).unwrap()
}

#[test]
fn every_way_to_an_accumulator_gives_the_references_score() {
    let (reference, mut random) = (Reference::of(TUTORIAL_3, 160, 1), Rng::with_seed(1));
    let (network, other) = (reference.load().unwrap(), Reference::random(16, 2).load().unwrap());
    let mut cache = RefreshCache::new();
    for mut board in roots().repeat(4) {
        let mut line = vec![Accumulator::new(&network, &from_bitboards(&board))];
        let mut alone = line[0].clone();
        while let Some((mv, after)) = any_step(&board, &mut random).filter(|_| line.len() < 150) {
            let (step, position) = (Step::new(&board, mv, &after), from_bitboards(&after));
            let [removed, added] =
                [step.removed(), step.added()].map(|men| Vec::from_iter(men.into_iter().flatten()));
            // Both start as another network's, which also uses the cache.
            let [mut applied, mut distant] = [(); 2].map(|()| Accumulator::new(&other, &position));
            applied.refresh(&position, &mut cache);
            applied.apply(&line[line.len() - 1], &removed, &added, &mut cache).unwrap();
            distant.update(
                &line[random.usize(line.len().saturating_sub(4)..line.len())],
                &position,
                &mut cache,
            );
            alone.refresh(&position, &mut cache);
            let expected = reference.evaluate(&after).centipawns();
            assert_eq!([&applied, &distant, &alone].map(Accumulator::evaluate), [expected; 3], "{after}");
            assert!(
                position.placement().eq(after.placement()) && *applied.position() == Position::from(&after)
            );
            line.push(applied);
            board = after;
        }
    }
}

#[test]
fn pieces_that_are_no_position_are_refused_with_the_cause() {
    let (white, black) = (1 << 4, 1 << 60);
    let new = |sides, pawns, kings| Position::new(sides, [pawns, 0, 0, 0, 0, kings], Color::White);
    for (sides, pawns, kings, error) in [
        ([white | 1, black], 0, white | black, PositionError::Square(Square::A1)),
        ([white, black], white, white | black, PositionError::Square(Square::E1)),
        ([white, black | white], 0, white | black, PositionError::Square(Square::E1)),
        ([white, black], black, white, PositionError::King(Color::Black)),
        ([white | 1, black], 0, white | black | 1, PositionError::King(Color::White)),
        ([white | 0xff_ffff_ff00, black], 0xff_ffff_ff00, white | black, PositionError::Men(34)),
    ] {
        assert_eq!(new(sides, pawns, kings), Err(error));
    }
    let start = Position::from(&Board::start());
    let (pawn, king) = ((Piece::WhitePawn, Square::E2), (Piece::WhiteKing, Square::E1));
    let absent = start.after(&[(Piece::BlackPawn, Square::E2)], &[]).unwrap_err();
    assert_eq!(absent.to_string(), "there is no p on e2 to remove");
    assert_eq!(start.after(&[], &[pawn]), Err(PositionError::Square(Square::E2)));
    assert_eq!(start.after(&[king], &[]), Err(PositionError::King(Color::White)));
}
