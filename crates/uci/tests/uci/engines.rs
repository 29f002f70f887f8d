use std::io;
use std::time::Duration;

use tabia_board::{Board, Game};
use tabia_eval::Score;
use tabia_search::{Clock, Line, Report, Searcher};
use tabia_uci::{RunError, Server};

use crate::{replies, scripted};

fn report(game: &Game, moves: &str) -> Report {
    let mut game = game.clone();
    let play = |text| game.board().parse_uci(text).inspect(|&mv| game.play(mv).unwrap()).unwrap();
    Report::new(1, vec![Line::new(Score::new(40), moves.split(' ').map(play).collect())])
}

#[test]
fn a_panicking_evaluator_still_gives_one_move_for_each_go_on_any_number_of_threads() {
    let evaluator = tabia_eval::from_fn(|board: &Board| {
        assert!(board.move_number() < 3, "too\ndeep");
        Score::DRAW
    });
    let mut server = Server::new("Test", "Nobody", Searcher::new(evaluator));
    let output = replies(&mut server, "go depth 9\nsetoption name Threads value 3\ngo depth 9");
    assert_eq!(output.matches("info string error: the engine panicked: too deep\n").count(), 2, "{output}");
    assert_eq!((output.matches("bestmove").count(), output.matches("bestmove 0000").count()), (2, 0));
}

#[test]
fn after_a_panic_the_last_reported_move_is_played() {
    let mut server = scripted(|game, _, reporter| {
        reporter.report(&report(game, "d2d4 d7d5"));
        panic!("lost")
    });
    assert!(replies(&mut server, "go depth 2").ends_with("bestmove d2d4 ponder d7d5\n"));
}

#[test]
fn an_illegal_move_from_the_search_is_reported_and_replaced() {
    let mut server = scripted(|_, _, _| report(&Game::default(), "e2e4"));
    let output = replies(&mut server, "position startpos moves e2e4\ngo depth 1 searchmoves h7h6");
    assert!(output.contains("no legal move") && output.ends_with("bestmove h7h6\n"), "{output}");
}

#[test]
fn a_line_ends_at_a_draw_by_rule() {
    let mut server = scripted(|game, _, _| report(game, "g1f3 g8f6 f3g1 f6g8 e2e4"));
    assert!(replies(&mut server, "go depth 1").contains(" f6g8 e2e4\n"));
    let repeated = replies(&mut server, "position startpos moves g1f3 g8f6 f3g1 f6g8\ngo depth 1");
    assert!(repeated.contains(" pv g1f3 g8f6 f3g1 f6g8\n"), "{repeated}");
    let late = replies(&mut server, "position fen 4k1n1/8/8/8/8/8/4P3/4K1N1 w - - 98 80\ngo depth 1");
    assert!(late.contains(" pv g1f3 g8f6\n"), "{late}");
}

#[test]
fn the_search_gets_the_movers_clock_with_the_overhead() {
    let mut clocks = Vec::new();
    let mut server = scripted(|game, limits, _| {
        clocks.push(limits.clock);
        report(game, "e7e5")
    });
    let commands = "setoption name Move Overhead value 30\nposition startpos moves e2e4\n\
                    go wtime 1 btime 2 winc 3 binc 4 movestogo 5";
    replies(&mut server, commands);
    drop(server);
    let millis = Duration::from_millis;
    assert_eq!(
        clocks,
        [Some(Clock::new(millis(2)).increment(millis(4)).moves_to_go(5).overhead(millis(30)))]
    );
}

#[test]
fn a_game_sent_move_by_move_is_the_game_sent_at_once() {
    let mut games = Vec::new();
    let mut server = scripted(|game, _, _| {
        games.push(game.clone());
        Report::default()
    });
    let long = "g1f3 g8f6 f3g1 f6g8 ".repeat(300);
    for moves in ["", "g1f3", "g1f3 g8f6 f3g1", &long, "e2e4", &long, "g1f3"] {
        replies(&mut server, format!("position startpos moves {moves}\ngo depth 1"));
    }
    drop(server);
    assert_eq!(games.iter().map(|game| game.moves().len()).collect::<Vec<_>>(), [0, 1, 3, 1200, 1, 1200, 1]);
    assert_eq!((&games[3], &games[1]), (&games[5], &games[6]));
}

#[test]
fn a_search_of_ones_own_gets_bench_and_genfens() {
    let mut server = scripted(|game, _, _| {
        let mut report = Report::new(1, vec![Line::new(Score::DRAW, vec![game.board().legal_moves()[0]])]);
        report.nodes = 10;
        report
    });
    assert!(replies(&mut server, "bench").lines().last().unwrap().starts_with("240 nodes "));
    assert_eq!(replies(&mut server, "genfens 5 seed 1 book None").matches("info string genfens ").count(), 5);
}

#[test]
fn help_lists_the_commands_and_hides_none() {
    let mut server = scripted(|game, _, _| report(game, "e2e4"));
    for word in ["help", "--help", "-h"] {
        assert!(replies(&mut server, word).contains("\n  uci all "), "{word}");
    }
    assert_eq!(replies(&mut server, "help isready").trim(), "readyok");
}

#[test]
fn show_wdl_is_declared_only_with_a_model_and_used_only_when_set() {
    let mut server = scripted(|game, _, _| report(game, "e2e4"));
    assert!(!replies(&mut server, "uci").contains("UCI_ShowWDL"));
    let mut server = server.wdl_model(|score, _| [score.centipawns() as u32, 950, 10]);
    let output = replies(&mut server, "uci\ngo depth 1");
    assert!(output.contains("UCI_ShowWDL type check") && !output.contains(" wdl "));
    assert!(
        replies(&mut server, "setoption name UCI_ShowWDL value true\ngo depth 1").contains(" wdl 40 950 10 ")
    );
}

#[test]
fn failed_streams_and_failed_arguments_are_errors() {
    struct Failing;
    impl io::Read for Failing {
        fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
            Err(io::ErrorKind::TimedOut.into())
        }
    }
    let mut server = scripted(|_, _, _| Report::default());
    assert!(matches!(server.run(Failing, io::sink()), Err(RunError::Input(_))));
    assert!(matches!(server.run(&b"uci"[..], io::Cursor::new([0; 4])), Err(RunError::Output(_))));
    assert!(matches!(server.run_arguments(["--what"], io::sink()), Err(RunError::Command(_))));
    assert!(server.run_arguments(["isready"], io::sink()).is_ok());
}

#[test]
fn a_remark_stays_on_one_line_and_in_its_place() {
    let mut server = scripted(|game, _, reporter| {
        reporter.report(&report(game, "d2d4"));
        reporter.remark("second\nthoughts");
        report(game, "e2e4")
    });
    let output = replies(&mut server, "go depth 2");
    assert!(output.contains(" pv d2d4\ninfo string second thoughts\ninfo depth "), "{output}");
}
