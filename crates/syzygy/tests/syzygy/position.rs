//! Probing with bitboards, as an engine with a board of its own does.

use tabia_board::{Board, Color, Game, PieceKind};
use tabia_syzygy::{Position, Syzygy, WdlScore};

use crate::{best_moves, board, random_position, wdl_folder, with_tables};

pub(crate) fn position(board: &Board) -> Position {
    Position {
        sides: Color::ALL.map(|side| board.by_side(side).0),
        kinds: PieceKind::ALL.map(|kind| board.by_kind(kind).0),
        white_to_move: board.side_to_move() == Color::White,
        en_passant: board.en_passant().map(|square| square.index() as u8),
        can_castle: board.castling_rooks().any(),
        halfmove_clock: board.halfmove_clock(),
    }
}

#[test]
#[ignore = "needs ../shared"]
fn bitboards_get_the_answers_that_a_board_gets() {
    with_tables(|tables| {
        let mut random = fastrand::Rng::with_seed(1);
        let random_boards = (0..600).map(|index| {
            let [strong, mover] = [index % 2, index / 2 % 2].map(|side| Color::ALL[side]);
            random_position(["KPvKP", "KRvKN", "KQvKP"][index % 3], strong, mover, &mut random)
        });
        let chosen = ["8/8/8/Pp6/8/8/2k5/K7 w - b6 0 1", "8/8/8/4k3/8/8/8/KBN5 w - - 90 90"].map(board);
        for board in random_boards.chain(chosen) {
            let position = position(&board);
            assert_eq!(tables.probe_position_wdl(&position).unwrap(), tables.probe_wdl(&board).unwrap());
            assert_eq!(tables.probe_position_dtz(&position).unwrap(), tables.probe_dtz(&board).unwrap());
            let best = tables.probe_position_root(&position, false).unwrap();
            let moves = best.moves.iter().map(|mv| board.parse_uci(mv.to_string()).unwrap()).collect();
            assert_eq!((best.score.with_fifty_move_rule(), moves), best_moves(tables, &Game::new(board)));
            assert!(best.makes_progress);
        }
    });
}

#[test]
#[ignore = "needs ../shared"]
fn the_root_hurries_after_a_repetition_does_without_dtz_and_has_no_move_when_mated() {
    let won = position(&board("8/8/8/4k3/8/8/8/KR6 w - - 0 1"));
    with_tables(|tables| {
        let count = |has_repeated| tables.probe_position_root(&won, has_repeated).unwrap().moves.len();
        assert!(0 < count(true) && count(true) < count(false));
        let mated = position(&board("R6k/8/6K1/8/8/8/8/8 b - - 0 1"));
        let mated = tables.probe_position_root(&mated, false).unwrap();
        assert_eq!((mated.score, mated.moves.len()), (WdlScore::Loss, 0));
    });
    let folder = wdl_folder();
    let best = Syzygy::open([&folder]).unwrap().probe_position_root(&won, false).unwrap();
    assert_eq!((best.score, best.makes_progress), (WdlScore::Win, false));
}

#[test]
fn bitboards_that_are_no_position_are_refused_with_the_cause() {
    let folder = crate::opening::folder_with(WdlScore::Win);
    let (tables, sound) =
        (Syzygy::open([&folder]).unwrap(), position(&board("8/8/8/4k3/8/8/8/KQ6 w - - 0 1")));
    assert_eq!(tables.probe_position_wdl(&sound).unwrap(), WdlScore::Win);
    for (position, cause) in [
        (Position { sides: [u64::MAX, 0], ..sound }, "at most 7 pieces"),
        (Position { sides: [sound.sides[0]; 2], ..sound }, "one side and one kind"),
        (Position { kinds: [0; 6], ..sound }, "one side and one kind"),
        (Position { sides: [sound.sides[0] | sound.sides[1], 0], ..sound }, "kings"),
        (Position { en_passant: Some(64), ..sound }, "0 to 63"),
        (Position { can_castle: true, ..sound }, "castling"),
    ] {
        let error = tables.probe_position_wdl(&position).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}
