//! Every way for a game to end.
#![cfg(feature = "alloc")]

use tabia_board::{Color, Ending, Game, Move, MoveKind, Outcome, Square};

use crate::board;

fn play(game: &mut Game, moves: &str) {
    for text in moves.split_whitespace() {
        game.play(game.board().parse_san(text).unwrap()).unwrap();
    }
}

fn played(fen: &str, moves: &str) -> Game {
    let mut game = Game::new(board(fen));
    play(&mut game, moves);
    game
}

#[test]
fn mate_outranks_the_move_counters() {
    for clock in [99, 149] {
        let game = played(&format!("7k/8/6K1/8/8/8/8/R7 w - - {clock} 90"), "Ra8");
        assert_eq!(game.outcome(), Some(Outcome::win(Color::White, Ending::Checkmate)));
    }
}

#[test]
fn a_side_with_no_move_and_no_check_is_stalemated() {
    assert_eq!(played("7k/8/6K1/8/8/8/8/5Q2 w - -", "Qf7").outcome(), Some(Outcome::draw(Ending::Stalemate)));
}

#[test]
fn fifty_moves_may_be_claimed_and_seventy_five_need_no_claim() {
    let endings = |clock| {
        let game = played(&format!("7k/8/6K1/8/8/8/8/R7 w - - {clock} 90"), "Ra2");
        [game.outcome(), game.forced_outcome()].map(|outcome| outcome.map(|outcome| outcome.ending))
    };
    assert_eq!(endings(98), [None, None]);
    assert_eq!([endings(99), endings(148)], [[Some(Ending::FiftyMoves), None]; 2]);
    assert_eq!(endings(149), [Some(Ending::SeventyFiveMoves); 2]);
}

#[test]
fn a_third_repetition_may_be_claimed_and_a_fifth_needs_no_claim() {
    let mut game = Game::default();
    let (third, fifth) = (Some(Ending::ThreefoldRepetition), Some(Ending::FivefoldRepetition));
    for (times, claimed, forced) in [(2, None, None), (3, third, None), (4, third, None), (5, fifth, fifth)] {
        play(&mut game, "Nf3 Nf6 Ng1 Ng8");
        assert_eq!(game.repetitions(), times);
        assert_eq!(
            (game.outcome(), game.forced_outcome()),
            (claimed.map(Outcome::draw), forced.map(Outcome::draw))
        );
    }
}

#[test]
fn a_lost_right_makes_a_position_new() {
    let repetitions = |fen| played(fen, "Kd1 Kh8 Ke1 Kg8").repetitions();
    assert_eq!(repetitions("6k1/8/8/8/8/8/8/R3K3 w Q -"), 1);
    assert_eq!(repetitions("6k1/8/8/3pP3/8/8/8/4K3 w - d6"), 1);
    assert_eq!(repetitions("4r1k1/8/8/3pP3/8/8/8/4K3 w - d6"), 2);
}

#[test]
fn material_is_insufficient_only_if_no_mate_can_be_built() {
    let ending = |rank| played(&format!("4k3/8/8/8/8/8/{rank}/7K w - -"), "").outcome();
    for rank in ["8", "N7", "B7", "B1b5", "B1B5"] {
        assert_eq!(ending(rank), Some(Outcome::draw(Ending::InsufficientMaterial)), "{rank}");
    }
    for rank in ["P7", "R7", "NN6", "Nn6", "Bb6", "Bn6", "BB6"] {
        assert_eq!(ending(rank), None, "{rank}");
    }
}

#[test]
fn running_out_of_time_loses_unless_the_other_side_cannot_mate() {
    for (side, winner) in [(Color::Black, Some(Color::White)), (Color::White, None)] {
        let mut game = played("7k/8/8/8/8/8/8/R6K w - -", "");
        game.time_out(side);
        assert_eq!(game.outcome(), Some(Outcome { winner, ending: Ending::Timeout }));
    }
}

#[test]
fn a_minor_piece_can_mate_only_with_help_from_the_other_side() {
    let can_mate = |rank| board(&format!("4k3/8/8/8/8/8/{rank}/3K4 w - -")).has_mating_material(Color::White);
    for rank in ["8", "B7", "1B6", "B1b5", "1B1b4", "Br6", "1Br5", "N7", "Nq6"] {
        assert!(!can_mate(rank), "{rank}");
    }
    for rank in ["Bb6", "BB6", "Bn6", "Bp6", "Nr6", "Nb6", "NN6", "BN6", "P7"] {
        assert!(can_mate(rank), "{rank}");
    }
}

#[test]
fn a_game_is_made_from_a_board_or_from_a_game() {
    let game = played("7k/8/8/8/8/8/8/R6K w - -", "Ra2");
    assert_eq!(Game::from(&game), game);
    for fresh in [Game::from(game.board()), Game::from(*game.board())] {
        assert_eq!(fresh.boards(), [*game.board()]);
    }
}

#[test]
fn a_declared_end_stands_until_play_goes_on() {
    let mut game = Game::default();
    game.declare(Outcome::win(Color::Black, Ending::Resignation));
    assert_eq!(game.outcome().unwrap().to_string(), "Black wins by resignation");
    play(&mut game, "e4");
    assert_eq!(game.outcome(), None);
}

#[test]
fn an_illegal_or_undone_move_leaves_the_game_as_it_was() {
    let mut game = Game::default();
    let error = game.play(Move::new(Square::E2, Square::E5, MoveKind::Normal)).unwrap_err();
    assert_eq!(error.to_string(), "e2e5 is not a legal move for White at move 1");
    play(&mut game, "e4");
    assert_eq!((game.undo().unwrap().to_string().as_str(), game.undo()), ("e2e4", None));
    assert_eq!(game, Game::default());
}

#[test]
fn a_transposition_is_equal_without_its_counters() {
    let (start, again) =
        (tabia_board::Board::start(), crate::after(Default::default(), "g1f3 g8f6 f3g1 f6g8"));
    assert_ne!(again, start);
    assert_eq!(again.without_counters(), start);
}
