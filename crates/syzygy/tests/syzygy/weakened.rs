//! A weakened player finishes a won game, and takes no help from the tables.

use fastrand::Rng;
use tabia_board::{Board, Color, Game};
use tabia_search::{Limits, Searcher, Skill, Tablebase, Wdl};

use crate::{best_moves, board, random_position, with_tables};

#[test]
#[ignore = "needs ../shared"]
fn from_a_rating_of_1000_the_basic_mates_are_given_against_the_longest_defence() {
    with_tables(|tables| {
        let mut random = Rng::with_seed(1);
        for (material, elo) in [("KQvK", 1000), ("KRvK", 1200), ("KBBvK", 1000), ("KQvKN", 1400)] {
            let positions =
                std::iter::repeat_with(|| random_position(material, Color::White, Color::White, &mut random));
            let starts: Vec<Board> =
                positions.filter(|start| tables.probe(start) == Some(Wdl::Win)).take(2).collect();
            for start in starts {
                let (mut searcher, mut game) = (Searcher::default(), Game::new(start));
                while game.outcome().is_none() {
                    let mv = if game.board().side_to_move() == Color::White {
                        Skill::elo(elo)
                            .play(game.board(), &Limits::new(), |limits| searcher.search(&game, limits))
                            .best_move()
                    } else {
                        random.choice(best_moves(tables, &game).1)
                    };
                    game.play(mv.unwrap()).unwrap();
                }
                assert_eq!(game.outcome().unwrap().winner, Some(Color::White), "{elo}: {start}");
            }
        }
    });
}

#[test]
#[ignore = "needs ../shared"]
fn a_weakened_player_plays_the_same_with_tables_even_after_a_full_search() {
    with_tables(|tables| {
        let root = board("8/8/1k6/8/2r5/8/3KP3/8 b - - 0 1");
        let play = |searcher: &mut Searcher<_>| {
            Skill::elo(1400).seed(3).play(&root, &Limits::new(), |limits| searcher.search(root, limits))
        };
        let mut helped = Searcher::default();
        helped.set_tablebase(Some(tables.clone()));
        assert_eq!(play(&mut helped).lines, play(&mut Searcher::default()).lines);

        assert!(helped.search(root, &Limits::new().depth(6)).score().is_win());
        let report = play(&mut helped);
        assert!(report.tablebase_hits == 0 && !report.score().is_decisive(), "{report:?}");
    });
}
