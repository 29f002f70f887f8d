//! The options that weaken any engine.

use tabia_board::Game;
use tabia_search::{Limits, Searcher};
use tabia_uci::{Line, Report, Reporter, Score, Server};

use crate::{replies, scripted};

/// The nodes that an engine is allowed after these options.
fn budget(options: &[(&str, &str)]) -> String {
    let mut server = scripted(|game: &Game, limits: &Limits, reporter: &mut Reporter<'_>| {
        reporter.remark(format_args!("{:?}", limits.soft_nodes));
        Report::new(1, vec![Line::new(Score::DRAW, vec![limits.moves(game.board())[0]])])
    });
    let commands = options.iter().map(|(name, value)| format!("setoption name {name} value {value}\n"));
    replies(&mut server, commands.collect::<String>() + "go depth 1").lines().next().unwrap().to_owned()
}

#[test]
fn the_rating_counts_only_when_strength_is_limited_and_then_overrides_the_level() {
    assert_eq!(budget(&[("UCI_Elo", "1800")]), "info string None");
    let limited = budget(&[("UCI_Elo", "1800"), ("Skill Level", "0"), ("UCI_LimitStrength", "true")]);
    assert!(limited.starts_with("info string Some("), "{limited}");
    assert_eq!(limited, budget(&[("Skill Level", "10")]));
    assert_ne!(limited, budget(&[("Skill Level", "0")]));
}

#[test]
fn a_weakened_engine_tells_only_of_the_line_that_it_plays_and_a_seed_repeats_it() {
    let answer = |seed| {
        let mut server = Server::new("Test", "Nobody", Searcher::new(tabia_eval::from_fn(|_| Score::DRAW)));
        let options = format!("setoption name Skill Level value 3\nsetoption name Skill Seed value {seed}\n");
        let replies = replies(&mut server, options + "go movetime 60000");
        let [info, best] = replies.lines().collect::<Vec<_>>()[..] else { panic!("{replies}") };
        let mv = best.split(' ').nth(1).unwrap().to_owned();
        assert!(info.contains(&format!(" pv {mv}")), "{replies}");
        mv
    };
    let answers = || (1..=8).map(answer).collect::<Vec<_>>();
    let first = answers();
    assert_eq!(first, answers());
    assert!(first.iter().any(|mv| *mv != first[0]));
}
