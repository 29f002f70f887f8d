use std::collections::BTreeSet;

use tabia_board::{Color, Game, Move};
use tabia_search::{Limits, Searcher, Tablebase, Wdl};
use tabia_syzygy::Syzygy;

use crate::{best_moves, board, public_folders, random_position, wdl_folder, with_tables};

fn played(fen: &str, moves: &str) -> Game {
    let mut game = Game::new(board(fen));
    for text in moves.split_whitespace() {
        game.play(game.board().parse_san(text).unwrap()).unwrap();
    }
    game
}

fn moves(game: &Game, text: &str) -> Vec<Move> {
    text.split_whitespace().map(|text| game.board().parse_san(text).unwrap()).collect()
}

#[test]
#[ignore = "needs ../shared"]
fn the_fifty_move_count_decides_the_result() {
    with_tables(|tables| {
        let at = |mover, clock| Game::new(board(&format!("8/8/8/4k3/8/8/8/KBN5 {mover} - - {clock} 90")));
        for (mover, result) in [('w', Wdl::Win), ('b', Wdl::Loss)] {
            let last_chance = 100 - tables.probe_dtz(at(mover, 0).board()).unwrap().abs();
            assert_eq!(best_moves(tables, &at(mover, last_chance)).0, result);
            for clock in [last_chance + 1, 256] {
                assert_eq!(best_moves(tables, &at(mover, clock)).0, Wdl::Draw);
            }
        }
        let mate_in_one = played("7k/8/6K1/8/8/8/8/R7 w - - 99 90", "");
        assert_eq!(best_moves(tables, &mate_in_one), (Wdl::Win, moves(&mate_in_one, "Ra8#")));
    });
}

#[test]
#[ignore = "needs ../shared"]
fn a_promotion_that_stalemates_is_not_kept() {
    with_tables(|tables| {
        for (king, kept) in [("6K1", "g8=R"), ("K7", "g8=Q g8=R")] {
            let game = played(&format!("8/6P1/7k/8/{king}/8/8/8 w - - 0 1"), "");
            let mut offered = moves(&game, "g8=Q g8=R g8=B g8=N+");
            assert_eq!(tables.filter_root(&game, &mut offered), Some(Wdl::Win));
            assert_eq!(offered, moves(&game, kept));
        }
    });
}

#[test]
#[ignore = "needs ../shared"]
fn the_loser_takes_a_third_repetition_and_the_winner_does_not_allow_it() {
    with_tables(|tables| {
        let start = "8/8/8/4k3/8/8/8/KR6 w - - 0 1";
        let game = played(start, "Rb2 Ke4 Rb1 Ke5 Rb2 Ke4 Rb1");
        assert_eq!(best_moves(tables, &game), (Wdl::Draw, moves(&game, "Ke5")));
        let game = played(start, "Rb2 Ke4 Rb1 Ke5 Rb2 Ke4");
        assert_eq!(tables.filter_root(&game, &mut moves(&game, "Rb1")), Some(Wdl::Draw));
        assert_eq!(best_moves(tables, &game).0, Wdl::Win);
    });
}

#[test]
#[ignore = "needs ../shared"]
fn any_kept_move_wins_a_won_game() {
    with_tables(|tables| {
        let mut random = fastrand::Rng::with_seed(1);
        let mut wins = 0;
        for material in ["KRvK", "KBNvK", "KPvK", "KQvKR", "KRvKP", "KPvKP"].repeat(10) {
            let mut game = Game::new(random_position(material, Color::White, Color::White, &mut random));
            let (start, (result, _)) = (*game.board(), best_moves(tables, &game));
            while game.outcome().is_none() {
                game.play(random.choice(best_moves(tables, &game).1).unwrap()).unwrap();
            }
            let winner = [Some(Color::Black), None, Some(Color::White)][result as usize];
            assert_eq!(game.outcome().unwrap().winner, winner, "{start}");
            wins += usize::from(winner.is_some());
        }
        assert!(wins >= 30);
    });
}

#[test]
#[ignore = "needs ../shared"]
fn a_search_of_one_ply_with_tables_wins_queen_against_rook() {
    with_tables(|tables| {
        let (mut searcher, mut game) = (Searcher::default(), played("8/8/8/4kr2/8/8/8/KQ6 w - - 0 1", ""));
        searcher.set_tablebase(Some(tables.clone()));
        while game.outcome().is_none() {
            game.play(searcher.search(&game, &Limits::new().depth(1)).best_move().unwrap()).unwrap();
        }
        assert_eq!(game.outcome().unwrap().winner, Some(Color::White));
    });
}

#[test]
#[ignore = "needs ../shared"]
fn a_double_step_that_loses_to_en_passant_is_not_kept() {
    with_tables(|tables| {
        let game = played("8/8/8/8/1k1K2p1/8/7P/8 w - - 0 1", "");
        assert_eq!(best_moves(tables, &game).0, Wdl::Draw);
        assert!(!best_moves(tables, &game).1.contains(&moves(&game, "h4")[0]));
        assert_eq!(tables.filter_root(&game, &mut moves(&game, "h4")), Some(Wdl::Loss));
    });
}

#[test]
#[ignore = "needs ../shared"]
fn the_moves_that_are_left_get_their_own_verdict_with_dtz_or_without() {
    let (folder, game) = (wdl_folder(), played("4k3/8/4K3/4P3/8/8/8/8 w - - 0 1", ""));
    let (whole, wdl_only) = (Syzygy::open(public_folders()).unwrap(), Syzygy::open([&folder]).unwrap());
    for (offered, verdict, kept) in
        [("Kd5 Kd6 Kf5 Kf6", Wdl::Win, "Kd6 Kf6"), ("Kd5 Kf5", Wdl::Draw, "Kd5 Kf5")]
    {
        let [mut by_distance, mut by_result] = [(); 2].map(|()| moves(&game, offered));
        assert_eq!(whole.filter_root(&game, &mut by_distance), Some(verdict));
        assert_eq!(wdl_only.filter_root_by_result(&game, &mut by_result), Some(verdict));
        assert_eq!([by_distance, by_result], [(); 2].map(|()| moves(&game, kept)));
    }
    assert_eq!(wdl_only.filter_root(&game, &mut moves(&game, "Kd6")), None);
    assert_eq!(whole.filter_root(&game, &mut Vec::new()), None);
}

#[test]
#[ignore = "needs ../shared"]
fn wdl_alone_still_sees_a_third_repetition_and_the_last_ply_of_the_fifty_moves() {
    let folder = wdl_folder();
    let tables = Syzygy::open([&folder]).unwrap();
    let filter = |game: &Game| {
        let mut moves = game.board().legal_moves().to_vec();
        (tables.filter_root_by_result(game, &mut moves).unwrap(), moves)
    };
    let game = played("8/8/8/4k3/8/8/8/KR6 w - - 0 1", "Rb2 Ke4 Rb1 Ke5 Rb2 Ke4 Rb1");
    assert_eq!(filter(&game), (Wdl::Draw, moves(&game, "Ke5")));
    let game = played("7k/8/6K1/8/8/8/8/R7 w - - 99 90", "");
    assert_eq!(filter(&game), (Wdl::Win, moves(&game, "Ra8#")));
    assert_eq!(filter(&played("8/8/8/4k3/8/8/8/KR6 w - - 99 90", "")).0, Wdl::Draw);
}

#[test]
#[ignore = "needs ../shared"]
fn without_the_fifty_move_rule_the_kept_moves_win_a_cursed_win() {
    let (tables, mut random) = (Syzygy::open(public_folders()).unwrap(), fastrand::Rng::with_seed(1));
    let lawless = tables.clone().fifty_move_rule(false);
    for material in ["KBBvKN", "KNNvKP"].repeat(3) {
        let mut positions =
            std::iter::repeat_with(|| random_position(material, Color::White, Color::White, &mut random));
        let start = positions.find(|board| tables.probe_dtz(board).unwrap() > 100).unwrap();
        let mut game = Game::new(start);
        assert_eq!([&tables, &lawless].map(|tables| best_moves(tables, &game).0), [Wdl::Draw, Wdl::Win]);
        while game.board().count_moves() > 0 {
            assert!(game.moves().len() < 1000, "{start}");
            game.play(random.choice(best_moves(&lawless, &game).1).unwrap()).unwrap();
        }
        assert!(game.board().is_checkmate() && game.board().side_to_move() == Color::Black, "{start}");
    }
}

#[test]
#[ignore = "needs ../shared"]
fn every_winning_move_is_kept_until_a_position_repeats_and_then_only_the_quickest() {
    with_tables(|tables| {
        let start = "8/8/8/4k3/8/8/8/KR6 w - - 0 1";
        let distances = |line| {
            let game = played(start, line);
            let after = |mv| tables.probe_dtz(&game.board().play_unchecked(mv)).unwrap();
            best_moves(tables, &game).1.into_iter().map(after).collect::<BTreeSet<_>>()
        };
        let (all, quickest) = (distances(""), distances("Rb2 Ke4 Rb1 Ke5"));
        assert!(all.len() > 1 && distances("Rb2 Ke4").len() > 1);
        assert_eq!(Vec::from_iter(&quickest), Vec::from_iter(all.last()));
    });
}
