//! The command `eval`.

use tabia_board::Game;
use tabia_search::Searcher;
use tabia_uci::{BoxedEngine, Line, Report, Score, Server};

use crate::{replies, scripted};

#[test]
fn a_searcher_gives_its_static_score_from_whites_side_and_none_in_check() {
    let engine = BoxedEngine::new(Searcher::new(tabia_eval::from_fn(|_| Score::new(25))));
    let mut server = Server::new("Test", "Nobody", engine);
    let mut after = |moves| replies(&mut server, format!("position startpos moves {moves}\neval"));
    assert_eq!(after(""), "Final evaluation       +0.25 (white side)\n");
    assert_eq!(after("e2e4"), "Final evaluation       -0.25 (white side)\n");
    assert_eq!(after("e2e4 f7f5 d1h5"), "Final evaluation: none (in check)\n");
}

#[test]
fn an_engine_with_no_static_score_answers_by_a_search_unless_the_server_is_given_one() {
    let mut server = scripted(|game: &Game, limits, _| {
        Report::new(1, vec![Line::new(Score::new(40), vec![limits.moves(game.board())[0]])])
    });
    assert_eq!(
        replies(&mut server, "eval"),
        "Final evaluation       +0.40 (white side) [by a search of one ply]\n"
    );
    let mut server = server.evaluate_through(|_, _| Score::new(7));
    assert_eq!(replies(&mut server, "eval"), "Final evaluation       +0.07 (white side)\n");
}
