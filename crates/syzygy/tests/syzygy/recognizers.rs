use tabia_board::{BoardBuilder, Color, Piece, PieceKind, Square};
use tabia_eval::Score;
use tabia_eval_machine::EvalMachine;
use tabia_search::{Tablebase, Wdl};

use crate::{random_position, with_tables};

#[test]
#[ignore = "needs ../shared"]
fn king_and_pawn_against_king_agrees_with_the_tables_on_every_position() {
    with_tables(|tables| {
        let (machine, mut compared) = (EvalMachine::default(), 0);
        for index in 0..64 * 64 * 64 * 4 {
            let [pawn, escort, defender] = [0, 6, 12].map(|shift| Square::ALL[(index >> shift) % 64]);
            let [strong, mover] = [18, 19].map(|shift| Color::ALL[(index >> shift) % 2]);
            let mut builder = BoardBuilder::new();
            builder
                .put(pawn, Piece::new(strong, PieceKind::Pawn))
                .put(escort, Piece::new(strong, PieceKind::King))
                .put(defender, Piece::new(!strong, PieceKind::King))
                .side_to_move(mover);
            let Some(board) = builder.build().ok().filter(|board| board.occupied().len() == 3) else {
                continue;
            };
            let sign = (machine.recognize(&board).unwrap().1.centipawns() * mover.sign()).signum();
            let result = [Wdl::Loss, Wdl::Draw, Wdl::Win][(sign + 1) as usize];
            assert_eq!(tables.probe(&board), Some(result), "{board}");
            compared += 1;
        }
        assert_eq!(compared, 2 * 331_352);
    });
}

#[test]
#[ignore = "needs ../shared"]
fn a_king_that_holds_the_corner_has_never_lost() {
    with_tables(|tables| {
        let (machine, mut random, mut compared) = (EvalMachine::default(), fastrand::Rng::with_seed(1), 0);
        for index in 0..400_000 {
            let (material, mover) = (["KBPvK", "KPPvK"][index % 2], Color::ALL[index / 2 % 2]);
            let board = random_position(material, Color::White, mover, &mut random);
            if machine.recognize(&board).is_some_and(|(by, score)| {
                ["wrong rook's pawn", "fortress in the corner"].contains(&by.name()) && score == Score::DRAW
            }) {
                assert_eq!(tables.probe(&board), Some(Wdl::Draw), "{board}");
                compared += 1;
            }
        }
        assert!(compared > 1000);
    });
}
