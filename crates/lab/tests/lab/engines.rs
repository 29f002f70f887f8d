//! Matches and teachers in real child processes.

use std::fs;
use std::panic::{self, AssertUnwindSafe};
use std::path::PathBuf;
use std::time::Duration;

use rustix::process::{Pid, test_kill_process};
use tabia_board::Board;
use tabia_lab::data::{Label, SideResult};
use tabia_lab::play::{Adjudication, Book, EngineCommand, Entrant, Match, Pace, Standing};
use tabia_lab::spsa::{Parameter, Spsa};
use tabia_lab::stats::Sprt;
use tabia_lab::{JobError, Monitor};
use tempfile::TempDir;

use crate::support::{read_games, read_samples};

/// Long enough for a healthy mock on a busy machine, and shorter than a late one takes.
const PATIENCE: Duration = Duration::from_secs(2);

struct Bench(TempDir);

impl Bench {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    fn mock(&self, log: &str, fault: &str) -> EngineCommand {
        let script = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/lab/mock_engine.sh");
        EngineCommand::new("sh").argument(script).argument(self.path(log).to_str().unwrap()).argument(fault)
    }

    fn play(&self, contest: Match, first: EngineCommand) -> Result<Standing, JobError> {
        let entrants = [first, self.mock("second", "")].map(Entrant::uci);
        contest.pgn(self.path("games.pgn")).run(entrants, &Monitor::new(), |_| {})
    }

    /// How many processes wrote this log, once it is sure that none is left, even as a zombie.
    fn reaped(&self, log: &str) -> usize {
        let text = self.read(log);
        let pids = text.lines().filter_map(|line| Pid::from_raw(line.strip_prefix("pid ")?.parse().ok()?));
        pids.inspect(|&pid| assert!(test_kill_process(pid).is_err(), "{pid:?} lives")).count()
    }
}

/// Two positions in which the mock's moves are legal.
fn two_openings() -> [Board; 2] {
    ["P7/1PPPPPPP", "1P6/P1PPPPPP"]
        .map(|pawns| format!("rnbqkbnr/pppppppp/8/8/8/{pawns}/RNBQKBNR w KQkq -").parse().unwrap())
}

fn contest(pace: Pace) -> Match {
    Match::new(pace).book(Book::from_positions(two_openings()).unwrap())
}

fn assert_loses_one_game(fault: &str, pace: Pace, reason: &str) {
    let bench = Bench::new();
    let standing =
        bench.play(contest(pace).move_timeout(PATIENCE).pairs(2), bench.mock("first", fault)).unwrap();
    assert_eq!((standing.wins, standing.draws, standing.losses, standing.faults), (0, 3, 1, [1, 0]));
    let text = bench.read("games.pgn").replace('\n', " ");
    assert!(text.contains(reason), "{text}");
    let results: Vec<_> =
        read_games(&bench.path("games.pgn")).iter().map(|game| game.result().to_string()).collect();
    assert_eq!(results, ["0-1", "1/2-1/2", "1/2-1/2", "1/2-1/2"]);
    assert_eq!((bench.reaped("first"), bench.reaped("second")), (2, 1));
}

#[test]
fn an_engine_that_crashes_loses_that_game_and_is_restarted() {
    assert_loses_one_game("crash", Pace::Nodes(1), "White crashed (exit status: 7; it said: out of cheese)");
}

#[test]
fn an_engine_that_hangs_loses_that_game_and_is_restarted() {
    assert_loses_one_game("hang", Pace::Nodes(1), "White gave no answer within 2.00 s");
}

#[test]
fn an_engine_that_plays_an_illegal_move_loses_that_game_and_is_restarted() {
    assert_loses_one_game("illegal", Pace::Nodes(1), "White played the illegal move \"e2e5\"");
}

#[test]
fn an_engine_that_floods_either_stream_in_place_of_moving_loses_that_game() {
    assert_loses_one_game("flood", Pace::Nodes(1), "gave no answer");
    assert_loses_one_game("babble", Pace::Nodes(1), "gave no answer");
}

#[test]
fn a_late_move_loses_on_time_and_never_enters_the_next_game() {
    assert_loses_one_game("late", "2+0.1".parse().unwrap(), "[Termination \"time forfeit\"]");
}

#[test]
fn an_engine_that_prints_megabytes_of_noise_and_then_moves_plays_on() {
    let bench = Bench::new();
    let contest = contest(Pace::Nodes(1)).pairs(1);
    assert_eq!(bench.play(contest, bench.mock("first", "noisy")).unwrap().draws, 2);
}

#[test]
fn an_engine_that_cannot_start_or_lacks_an_option_is_an_error_that_says_why() {
    let bench = Bench::new();
    let fails = |contest, engine| bench.play(contest, engine).unwrap_err().to_string();
    let nodes = || contest(Pace::Nodes(1));
    assert!(fails(nodes(), bench.mock("first", "stillborn")).contains("no network file"));
    assert!(fails(nodes(), EngineCommand::new(bench.path("missing"))).contains("missing: cannot be started"));
    assert!(fails(nodes(), bench.mock("first", "").option("Hush", 1)).contains("no option \"Hush\""));
    assert!(fails(nodes().chess960(true), bench.mock("first", "")).contains("no option \"UCI_Chess960\""));
}

#[test]
fn fair_options_are_set_where_an_engine_has_them_unless_the_user_sets_them() {
    let bench = Bench::new();
    let first = bench.mock("first", "").option("hash", 64).option("own style", "very bold");
    bench.play(contest("5+0.25".parse().unwrap()).pairs(1), first).unwrap();
    let options = |log| {
        let text = bench.read(log);
        text.lines().filter_map(|line| line.strip_prefix("setoption name ")).collect::<Vec<_>>().join("; ")
    };
    assert_eq!(options("first"), "OwnBook value false; Hash value 64; Own Style value very bold");
    assert_eq!(options("second"), "Hash value 16; OwnBook value false");
    assert!(bench.read("second").contains("go wtime 5250 btime 5250 winc 250 binc 250"));
    assert!(bench.read("games.pgn").contains("+0.25/4"));
}

#[test]
fn engines_that_run_out_of_openings_and_draw_every_game_get_a_warning_and_no_verdict() {
    let bench = Bench::new();
    let contest = contest(Pace::Nodes(1)).sprt(Sprt::new(0.0, 100.0).unwrap());
    let standing = bench.play(contest, bench.mock("first", "")).unwrap();
    assert_eq!((standing.pairs, standing.repeated_openings, standing.repeated_pairs), (22, 20, 20));
    assert_eq!((standing.pentanomial.counts(), standing.verdict()), ([0, 0, 2, 0, 0], None));
    assert!(!standing.to_string().contains("NaN"), "{standing}");
}

#[test]
fn a_game_is_adjudicated_only_when_both_engines_agree() {
    let terminations = |rules: Adjudication| {
        let bench = Bench::new();
        bench.play(contest(Pace::Nodes(1)).adjudication(rules).pairs(1), bench.mock("first", "")).unwrap();
        read_games(&bench.path("games.pgn"))[0].tag("Termination").unwrap().into_owned()
    };
    // Each mock thinks that it is 25 ahead.
    assert_eq!(terminations(Adjudication::new().win(20, 1)), "normal");
    assert_eq!(terminations(Adjudication::new().draw(24, 2, 0)), "normal");
    assert_eq!(terminations(Adjudication::new().draw(25, 2, 0)), "adjudication");
}

#[test]
fn a_command_is_split_into_words_and_options() {
    let expected =
        EngineCommand::new("my engine").argument("uci").option("Use NNUE", false).option("A", "b=c");
    assert_eq!("'my engine' uci, Use NNUE = false,A=b=c,".parse(), Ok(expected));
    for text in ["", ",Hash=1", "engine,Hash", "'engine"] {
        assert!(text.parse::<EngineCommand>().is_err(), "{text}");
    }
}

fn teach(bench: &Bench, fault: &str, threads: usize) -> Result<tabia_lab::data::LabelSummary, JobError> {
    let black = two_openings()[0].mirrored();
    fs::write(bench.path("in.txt"), format!("{black} | 7 | 1.0\n{}\n", Board::start()).repeat(100)).unwrap();
    let job = Label::with_teacher(bench.mock("teacher", fault), Pace::Depth(4)).threads(threads);
    job.run(bench.path("in.txt"), bench.path("out.bin"), &Monitor::new())
}

#[test]
fn a_teacher_scores_every_position_in_order_and_a_rerun_adds_only_what_is_missing() {
    let bench = Bench::new();
    let summary = teach(&bench, "", 2).unwrap();
    assert_eq!((summary.positions, summary.without_result), (200, 100));
    let whole = read_samples(&bench.path("out.bin"));
    let labels: Vec<_> = whole.iter().map(|sample| (sample.score, sample.result)).collect();
    assert_eq!(labels, [(Some(25), Some(SideResult::Loss)), (Some(25), None)].repeat(100));

    fs::File::options().write(true).open(bench.path("out.bin")).unwrap().set_len(130 * 32 + 5).unwrap();
    let summary = teach(&bench, "", 1).unwrap();
    assert_eq!((summary.positions, summary.resumed_positions), (200, 128));
    assert_eq!(read_samples(&bench.path("out.bin")), whole);
    assert_eq!(bench.read("teacher").matches("go depth 4").count(), 200 + 72);
}

#[test]
fn a_teacher_that_fails_once_costs_one_position_and_one_that_always_fails_is_an_error() {
    let summary = teach(&Bench::new(), "crash", 1).unwrap();
    assert_eq!((summary.positions, summary.teacher_faults), (199, 1));
    let summary = teach(&Bench::new(), "mate", 1).unwrap();
    assert_eq!((summary.positions, summary.skipped.mate_scores), (199, 1));
    assert!(teach(&Bench::new(), "mute!", 1).unwrap_err().to_string().contains("gave no score"));
}

#[test]
fn the_end_of_each_variation_is_kept_with_the_score_for_its_mover() {
    let (bench, start) = (Bench::new(), Board::start());
    fs::write(bench.path("in.txt"), start.to_string()).unwrap();
    let job =
        Label::with_teacher(bench.mock("teacher", ""), Pace::Depth(1)).variations(2.try_into().unwrap());
    job.run(bench.path("in.txt"), bench.path("out.bin"), &Monitor::new()).unwrap();
    let samples = read_samples(&bench.path("out.bin"));
    let kept: Vec<_> = samples.iter().map(|sample| (sample.board.occupied(), sample.score)).collect();
    // A record is stored from the mover's view. The mock's second variation has no moves.
    let end = start.play_unchecked(start.parse_san("Nf3").unwrap()).mirrored();
    assert_eq!(kept, [(end.occupied(), Some(-25)), (start.occupied(), Some(-900))]);
    assert!(bench.read("teacher").contains("setoption name MultiPV value 2"));
}

fn heard(bench: &Bench, command: &str) -> Vec<String> {
    bench.read("first").lines().filter_map(|line| Some(line.strip_prefix(command)?.to_owned())).collect()
}

#[test]
fn a_value_that_an_engine_does_not_offer_is_an_error_that_names_what_it_does() {
    let bench = Bench::new();
    let play = |engine| bench.play(contest(Pace::Nodes(1)).pairs(1), engine);
    for (name, value, reason) in [
        ("skill level", "25", "\"Skill Level\" takes a whole number from -5 to 20, not \"25\""),
        ("Skill Level", "-6", "from -5 to 20"),
        ("Skill Level", "2.5", "from -5 to 20"),
        ("Skill Level", "", "from -5 to 20"),
        ("Mood", "Wild", "\"Mood\" takes one of [Calm, Very Bold], not \"Wild\""),
        ("OwnBook", "1", "\"OwnBook\" takes one of [true, false]"),
    ] {
        let error = play(bench.mock("first", "").option(name, value)).unwrap_err().to_string();
        assert!(error.contains(reason), "{error}");
    }
    play(
        bench
            .mock("first", "")
            .option("mood", "very bold")
            .option("OwnBook", "True")
            .option("Skill Level", 20),
    )
    .unwrap();
    assert_eq!(
        heard(&bench, "setoption name ")[1..],
        ["Mood value Very Bold", "OwnBook value true", "Skill Level value 20"]
    );
}

#[test]
fn a_value_can_be_quoted_as_in_a_shell_and_needs_no_quotes_for_a_backslash_or_an_apostrophe() {
    let engine = || EngineCommand::new("engine");
    for (text, expected) in [
        (
            r#"engine,Devices="(gpu=0),(gpu=1)",A=1"#,
            engine().option("Devices", "(gpu=0),(gpu=1)").option("A", 1),
        ),
        (
            r#"engine, A = ' a,"b ' ,B="\",",C="""#,
            engine().option("A", r#" a,"b "#).option("B", "\",").option("C", ""),
        ),
        (r#"engine,"A b=1,2",'C d'=3"#, engine().option("A b", "1,2").option("C d", 3)),
        (r#"engine --gpus "0,1",A=1"#, engine().argument("--gpus").argument("0,1").option("A", 1)),
        (
            r"engine,A=C:\tb\,B=O'Kelly,C=d'Or",
            engine().option("A", r"C:\tb\").option("B", "O'Kelly").option("C", "d'Or"),
        ),
    ] {
        assert_eq!(text.parse(), Ok(expected));
    }
    assert!(r#"engine,A="1,B=2"#.parse::<EngineCommand>().is_err());
}

#[test]
fn an_engine_is_sent_its_own_clock_or_limit_unless_it_has_an_option_of_that_name() {
    for (options, go) in [
        (&[("tc", "40/1:00+1")][..], "wtime 61000 btime 5250 winc 1000 binc 250 movestogo 40"),
        (&[("st", "2.5")], "movetime 2500"),
        (&[("tc", "inf"), ("Nodes", "77")], "nodes 77"),
        (&[("plies", "3")], "depth 3"),
        (&[("depth", "3")], "wtime 5250 btime 5250 winc 250 binc 250"),
    ] {
        let bench = Bench::new();
        let first =
            options.iter().fold(bench.mock("first", ""), |engine, &(name, value)| engine.option(name, value));
        bench.play(contest("5+0.25".parse().unwrap()).pairs(1), first).unwrap();
        assert_eq!(heard(&bench, "go ")[0], go);
        assert_eq!(bench.read("first").contains("setoption name Depth value 3"), options[0].0 == "depth");
    }
    let bench = Bench::new();
    let fails = |engine| bench.play(contest(Pace::Nodes(1)), engine).unwrap_err().to_string();
    assert!(fails(bench.mock("first", "").option("tc", "inf")).contains("tc=inf needs"));
    assert!(fails(bench.mock("first", "").option("tc", 5).option("nodes", 5)).contains("one limit"));
}

#[test]
fn any_engine_takes_a_file_of_values_and_a_match_is_not_resumed_once_they_change() {
    let bench = Bench::new();
    let play = |values: &str| {
        fs::write(bench.path("tuned"), format!("tabia-tunables 1\n{values}")).unwrap();
        let first = bench.mock("first", "").option("TunablesFile", bench.path("tuned").display());
        bench.play(contest(Pace::Nodes(1)).pairs(1), first).map_err(|error| error.to_string())
    };
    play("skill level = 7\nOwn Style = 0.25").unwrap();
    assert_eq!(heard(&bench, "setoption name ")[2..], ["Skill Level value 7", "Own Style value 0.25"]);
    assert!(play("skill level = 8").unwrap_err().contains("it was made with"));
    assert!(play("skill level = 21").unwrap_err().contains("from -5 to 20"));
    assert!(play("skill = 1").unwrap_err().contains("no option \"skill\""));
}

#[test]
fn a_spin_option_is_tuned_from_where_the_command_sets_it_and_is_set_again_after_a_crash() {
    let bench = Bench::new();
    let spsa = Spsa::new(contest(Pace::Nodes(1)).pairs(1)).iterations(1);
    let tune = |spsa: Spsa, engine| spsa.run(Entrant::uci(engine), &Monitor::new(), |_| {});
    let paths =
        tune(spsa.clone().only("skill level"), bench.mock("first", "crash!").option("Skill Level", 9))
            .unwrap();
    assert_eq!((paths.parameters, paths.faults), (vec![Parameter::new("Skill Level", 9, -5..=20)], 2));
    let log = bench.read("first");
    let games: Vec<_> =
        log.lines().zip(log.lines().skip(1)).filter(|&(_, next)| next == "ucinewgame").collect();
    assert!(
        games.len() == 4 && games.iter().all(|(before, _)| before.starts_with("setoption name Skill")),
        "{log}"
    );
    assert_eq!(bench.reaped("first"), 3);

    let error = tune(spsa, bench.mock("second", "")).unwrap_err().to_string();
    assert!(error.contains("lists no parameters") && error.contains("Skill Level"), "{error}");
}

#[test]
fn a_panic_in_the_job_ends_its_engines() {
    let bench = Bench::new();
    let entrants = ["first", "second"].map(|log| Entrant::uci(bench.mock(log, "")));
    let run = || contest(Pace::Nodes(1)).run(entrants, &Monitor::new(), |_| panic!("a bug in the caller"));
    assert!(panic::catch_unwind(AssertUnwindSafe(run)).is_err());
    assert_eq!((bench.reaped("first"), bench.reaped("second")), (1, 1));
}

#[test]
fn an_engine_that_ignores_its_limit_on_nodes_ends_the_match_and_is_not_scored() {
    let play = |pace| {
        let bench = Bench::new();
        bench.play(contest(pace).pairs(1), bench.mock("first", "greedy!"))
    };
    let error = play(Pace::Nodes(1000)).unwrap_err();
    assert!(error.to_string().contains("9000000 nodes under a limit of 1000"), "{error}");
    for pace in [Pace::Nodes(8_000_000), Pace::Depth(1)] {
        assert_eq!(play(pace).unwrap().draws, 2);
    }
}
