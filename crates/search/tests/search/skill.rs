//! Playing below full strength.

use std::collections::HashSet;

use tabia_board::{Board, Move};
use tabia_eval::Score;
use tabia_search::{Limits, Line, Report, Searcher, Skill};

fn play(skill: Skill, board: &Board, limits: &Limits) -> Report {
    let mut searcher = Searcher::default();
    skill.play(board, limits, |limits| searcher.search(board, limits))
}

fn choices(skill: Skill, fen: &str) -> HashSet<String> {
    let board: Board = fen.parse().unwrap();
    let choice = |seed| play(skill.seed(seed), &board, &Limits::new()).best_move().unwrap();
    (0..40).map(|seed| board.san(choice(seed)).to_string()).collect()
}

#[test]
fn a_seed_repeats_a_choice_and_other_seeds_vary_it() {
    let choose = || play(Skill::elo(1000).seed(5), &Board::start(), &Limits::new()).lines;
    assert_eq!(choose(), choose());
    assert!(choices(Skill::elo(1000), &Board::start().to_string()).len() > 2);
}

#[test]
fn a_beginner_saves_a_queen_that_is_attacked() {
    let board: Board = "rnb1kbnr/pppp1ppp/8/4p1q1/3PP3/8/PPP2PPP/RNBQKBNR b KQkq - 0 3".parse().unwrap();
    for san in choices(Skill::level(0), &board.to_string()) {
        let after = board.play(board.parse_san(&san).unwrap()).unwrap();
        assert!(after.legal_moves().iter().all(|&reply| after.see(reply) < 400), "{san} loses the queen");
    }
}

#[test]
fn a_beginner_plays_a_mate_in_one() {
    assert_eq!(choices(Skill::level(0), "7k/8/6K1/8/8/8/8/R7 w - - 0 1"), HashSet::from(["Ra8#".to_owned()]));
}

#[test]
fn a_search_that_is_cut_short_at_once_still_plays_the_best_move_that_it_found() {
    let board: Board =
        "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P1Q1/2N4p/PPPBBPPP/R3K2R w KQkq - 0 1".parse().unwrap();
    for nodes in [50, 100, 200, 400] {
        let (limits, mut searcher) = (Limits::new().nodes(nodes), Searcher::default());
        let first = searcher.search(board, &limits.clone().depth(1)).best_move();
        let reports = (0..5).map(|seed| play(Skill::level(19).seed(seed), &board, &limits));
        let cut: Vec<_> =
            reports.filter(|report| report.depth == 0).map(|report| report.best_move()).collect();
        assert!(cut.iter().all(|&mv| mv == first) && (nodes > 50 || !cut.is_empty()), "{nodes}: {cut:?}");
    }
}

#[test]
fn each_level_may_look_further_than_the_last_and_the_top_one_has_no_limit() {
    let budget = |level| {
        let mut nodes = None;
        Skill::level(level).play(&Board::start(), &Limits::new(), |limits| {
            nodes = limits.soft_nodes;
            Report::default()
        });
        nodes
    };
    assert!((1..Skill::MAX_LEVEL).all(|level| budget(level) > budget(level - 1)));
    assert_eq!(budget(Skill::MAX_LEVEL), None);
    assert_eq!((Skill::elo(0), Skill::elo(u32::MAX)), (Skill::elo(600), Skill::elo(3000)));
}

#[test]
fn the_callers_limits_still_hold() {
    let board = Board::start();
    let moves = ["a3", "h4"].map(|san| board.parse_san(san).unwrap());
    let report = play(Skill::elo(3000), &board, &Limits::new().root_moves(moves).depth(2));
    assert!(moves.contains(&report.best_move().unwrap()));
    assert_eq!((report.depth, report.lines.len()), (2, 1));
    assert_eq!(play(Skill::elo(1400), &board, &Limits::new().multi_pv(7)).lines.len(), 7);
    assert!(play(Skill::elo(1400), &board, &Limits::new().nodes(0)).best_move().is_some());
}

#[test]
fn a_search_that_finds_one_line_is_asked_for_the_others() {
    let board = Board::start();
    let first_move =
        |limits: &Limits| Report::new(1, vec![Line::new(Score::DRAW, vec![limits.moves(&board)[0]])]);
    let choice =
        |seed| Skill::elo(1400).seed(seed).play(&board, &Limits::new(), first_move).best_move().unwrap();
    assert_eq!((0..100).map(choice).collect::<HashSet<Move>>().len(), 5);
}

#[test]
fn from_1000_up_a_player_thinks_longer_once_only_the_mate_is_left() {
    let budget = |elo, fen: &str| {
        let mut nodes = 0;
        Skill::elo(elo).play(&fen.parse().unwrap(), &Limits::new(), |limits| {
            assert!(limits.ignores_tablebase);
            nodes = limits.soft_nodes.unwrap();
            Report::default()
        });
        nodes
    };
    for fen in ["8/8/3k4/8/8/8/8/R3K3 w - - 0 1", "8/p7/P2k4/8/8/8/8/R3K3 w - - 0 1"] {
        assert!(budget(1000, fen) == 100_000 && budget(999, fen) < 100, "{fen}");
    }
    for fen in ["8/8/3k4/8/8/8/8/R3K3 b - - 0 1", "8/n7/3k4/8/8/8/8/R3K3 w - - 0 1"] {
        assert!(budget(1000, fen) < 100, "{fen}");
    }
}
