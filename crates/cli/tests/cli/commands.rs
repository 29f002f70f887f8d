//! The commands other than the protocol.

use std::fs;
use std::io::{BufRead, BufReader};

use serde_json::Value;

use crate::tabia;

const MATE_IN_ONE: &str = "7k/8/6K1/8/8/8/8/R7 w - - 0 1";
const MIDDLEGAME: &str = "r1b2rk1/pp2bppp/1qn1p3/3pP3/3P1P2/1P1B1N2/PB4PP/R2Q1R1K b - - 0 14";

fn json(arguments: &[&str]) -> Value {
    serde_json::from_str(&tabia(arguments, "").output).unwrap()
}

#[test]
fn every_commands_help_shows_an_example() {
    let help = tabia(&["--help"], "").output;
    let listed = help
        .lines()
        .skip_while(|&line| line != "Commands:")
        .skip(1)
        .map_while(|line| line.split_whitespace().next());
    let names: Vec<_> = listed.filter(|&name| name != "help").collect();
    assert!(names.contains(&"analyse") && help.contains("Example"));
    for name in names {
        assert!(tabia(&[name, "--help"], "").output.contains(&format!("tabia {name} ")), "{name}");
        assert!(tabia(&[name, "--help"], "").output.contains("Example"), "{name}");
    }
}

#[test]
fn perft_takes_a_fen_quoted_unquoted_or_on_standard_input() {
    let fen = "4k3/8/8/8/8/8/8/4K2R w K - 0 1";
    let quoted = tabia(&["perft", "3", fen], "");
    assert!(quoted.output.contains("e1g1: ") && quoted.last_line() == "Nodes searched: 1197");
    let unquoted: Vec<_> = ["perft", "3"].into_iter().chain(fen.split(' ')).collect();
    assert_eq!(tabia(&unquoted, "").output, quoted.output);
    assert_eq!(tabia(&["perft", "3", "-"], fen).output, quoted.output);
    assert_eq!(tabia(&["perft", "0"], "").last_line(), "Nodes searched: 1");
}

#[test]
fn bad_input_is_named_on_standard_error_with_a_failing_exit() {
    for (arguments, input, named) in [
        (&["perft", "1", "4k3/8/8/8/8/8/8/4K3 w - e"][..], "", "en passant"),
        (&["analyse", "missing.epd"], "", "missing.epd"),
        (&["analyse", "-"], "", "no position"),
        (&["analyse", "--threads", "0"], "", "threads"),
        (&["explain", "-"], &format!("{MATE_IN_ONE}\n{MIDDLEGAME}"), "only one position"),
        (&["explain", "--svg", "missing/board.svg"], "", "missing/board.svg"),
        (&["suite", "-"], "1. e4 *", "must be EPD"),
        (&["suite", "-"], MATE_IN_ONE, "no bm"),
        (&["bench", "--weights", "missing.txt"], "", "missing.txt"),
        (&["analyes"], "", "analyse"),
    ] {
        let run = tabia(arguments, input);
        assert!(
            !run.succeeded && run.output.is_empty() && run.errors.contains(named),
            "{arguments:?}: {run:?}"
        );
    }
}

#[test]
fn analyse_prints_lines_in_san() {
    let run = tabia(&["analyse", MATE_IN_ONE, "--depth", "2"], "");
    assert!(run.output.contains("1. Ra8#") && run.last_line() == "best move Ra8# (#1)", "{run:?}");
    assert_eq!(tabia(&["analyse", "-"], "1. f3 e5 2. g4 Qh4# 0-1").last_line(), "Black wins by checkmate");
}

#[test]
fn analyse_gives_one_json_object_a_record_with_its_id_as_text() {
    let records = format!("{MATE_IN_ONE} id \"a\\b <é>\";\n{MIDDLEGAME}\n");
    let run =
        tabia(&["analyse", "-", "--json", "--nodes", "3000", "--multipv", "3", "--threads", "2"], records);
    let objects: Vec<Value> = run.output.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!((&objects[0]["id"], &objects[0]["best_move"]), (&"a\\b <é>".into(), &"a1a8".into()));
    assert_eq!(
        (&objects[0]["lines"][0]["mate"], &objects[0]["lines"][0]["san"][0]),
        (&1.into(), &"Ra8#".into())
    );
    assert_eq!((objects.len(), objects[1]["lines"].as_array().unwrap().len()), (2, 3));
}

#[test]
fn explained_terms_sum_to_the_total_from_whites_view() {
    for fen in [MIDDLEGAME, MATE_IN_ONE, "3qk3/8/8/8/8/8/PP6/4K3 b - -"] {
        let explanation = json(&["explain", fen, "--json"]);
        let sum: i64 =
            explanation["terms"].as_array().unwrap().iter().map(|term| term["cp"].as_i64().unwrap()).sum();
        assert_eq!(explanation["total"], sum);
        assert!(tabia(&["explain", fen], "").last_line().ends_with(&format!(" {sum:+}")));
    }
    assert!(json(&["explain", "3qk3/8/8/8/8/8/PP6/4K3 b - -", "--json"])["total"].as_i64().unwrap() < -300);
}

#[test]
fn explain_names_the_recogniser_of_a_draw() {
    let text = tabia(&["explain", "4k3/8/8/8/8/8/8/1N2K1N1 w - -"], "").output;
    assert!(text.contains("too few pieces to force mate"), "{text}");
}

#[test]
fn the_svg_draws_every_piece_and_labels_all_but_the_kings() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("board.svg");
    assert!(tabia(&["explain", "--svg", path.to_str().unwrap()], "").succeeded);
    let svg = fs::read_to_string(path).unwrap();
    assert_eq!((svg.matches("<use ").count(), svg.matches(r#" rx="8" "#).count()), (32, 30));
}

#[test]
fn explain_shows_the_plugins_the_bounds_and_the_square_tables_that_the_oracle_chose() {
    let (fen, folder) = ("8/5pk1/6p1/1P6/8/6P1/r4PK1/1R6 w - -", tempfile::tempdir().unwrap());
    let path = folder.path().join("maps.svg");
    let text = tabia(&["explain", fen, "--tables", "--heat-maps", path.to_str().unwrap()], "").output;
    let explanation = json(&["explain", fen, "--json"]);
    assert!(explanation["plugins"][3] == "RookEnding" && text.contains(", RookEnding, "), "{text}");
    assert!(text.contains(&format!("by {} from the positional", explanation["max_posn_score"]["white"])));

    let entry = |piece: &str, square: usize| explanation["piece_squares"][piece][square].as_i64().unwrap();
    let squares =
        explanation["terms"].as_array().unwrap().iter().find(|term| term["name"] == "piece squares");
    let blacks = entry("p", 53) + entry("p", 46) + entry("k", 54) + entry("r", 8);
    assert!((squares.unwrap()["black"].as_i64().unwrap() - blacks).abs() <= 4);
    assert!(text.ends_with(&format!("{:>5}{:>5}\n", entry("k", 6), entry("k", 7))), "{text}");

    let svg = fs::read_to_string(path).unwrap();
    assert_eq!((svg.matches(" opacity=").count(), svg.matches(r#"rx="4""#).count()), (12 * 64 - 32, 9));
    assert!(tabia(&["explain", "--tables", "--evaluator", "nnue"], "").errors.contains("no piece-square"));
}

#[test]
fn suite_lists_the_misses_in_order_whatever_the_jobs() {
    let position = "7k/8/6K1/8/8/8/8/R7 w - -";
    let asks = ["bm Ra8#", "bm Ra2; id \"wrong\"", "am Ra8#", "am Ra2", "dm 1", "dm 2", "bm #-1"];
    let records = asks.map(|ask| format!("{position} {ask};\n")).concat();
    let run = tabia(&["suite", "-", "--depth", "3"], &records);
    let lines: Vec<_> = run.output.lines().collect();
    let notes = [
        "missed: line 2 \"wrong\": wanted bm Ra2; found Ra8# #1",
        "missed: line 3: wanted am Ra8#; found Ra8# #1",
        "shorter mate: line 6: wanted #2; found Ra8# #1",
        "mate for the wrong side: line 7: wanted #-1; found Ra8# #1",
        "mates: 1 shorter than known, 0 longer, 1 for the wrong side",
    ];
    assert_eq!((&lines[..5], run.last_line(), run.succeeded), (&notes[..], "solved 4 of 7", true));
    assert_eq!(tabia(&["suite", "-", "--depth", "3", "--jobs", "3"], &records).output, run.output);
}

#[test]
fn positions_reports_a_bad_game_with_its_line_and_reads_the_rest() {
    let run = tabia(&["positions", "-"], b"1. e4 {\xe9} (1. d4) e5 *\n\n1. Ke3 *\n\n1. d4 *\n");
    assert_eq!(run.output.lines().count(), 5);
    assert_eq!(run.last_line(), "rnbqkbnr/pppppppp/8/8/3P4/8/PPP1PPPP/RNBQKBNR b KQkq - 0 1");
    assert!(!run.succeeded && run.errors.contains("line 3"), "{run:?}");
}

#[test]
fn a_closed_pipe_is_a_quiet_end() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("many.epd");
    fs::write(&path, format!("{MATE_IN_ONE} bm Ra2;\n").repeat(20_000)).unwrap();
    let file = path.to_str().unwrap();
    for arguments in
        [&["positions", file][..], &["suite", file, "-d1"], &["analyse", "-d99"], &["bench"], &["perft", "6"]]
    {
        let mut child = crate::command(arguments).spawn().unwrap();
        BufReader::new(child.stdout.take().unwrap()).read_line(&mut String::new()).unwrap();
        let run = child.wait_with_output().unwrap();
        assert!(run.status.success() && run.stderr.is_empty(), "{arguments:?}: {run:?}");
    }
}

#[test]
fn bench_ends_with_the_same_node_count_on_every_run() {
    let nodes = |arguments| match tabia(arguments, "").last_line().split(' ').collect::<Vec<_>>()[..] {
        [nodes, "nodes", speed, "nps"] if speed.parse::<u64>().is_ok() => nodes.parse::<u64>().unwrap(),
        ref words => panic!("{words:?}"),
    };
    assert_eq!(nodes(&["bench", "5"]), nodes(&["bench 5", "quit"]));
    assert!(nodes(&["bench", "5"]) > nodes(&["bench", "4"]));
}

/// A change that alters play changes the counts in the manual too.
#[test]
fn bench_counts_the_nodes_that_the_manual_says() {
    let manual =
        fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/performance.md")).unwrap();
    let [machine, network] = ["machine", "nnue"].map(|evaluator| {
        tabia(&["bench", "--evaluator", evaluator], "").last_line().split(' ').next().unwrap().to_owned()
    });
    let sentence = format!("counts {machine} nodes with the machine and {network} with the network");
    assert!(manual.replace(',', "").contains(&sentence), "{sentence}");
}

#[test]
fn weights_and_the_frozen_oracle_are_the_same_by_argument_and_by_option() {
    let folder = tempfile::tempdir().unwrap();
    let (good, bad) = (folder.path().join("good.txt"), folder.path().join("bad.txt"));
    fs::write(&good, "tabia-weights 1\nbase.material.bishop_pair = (400, 400)\nnonesuch = (1, 1)\n").unwrap();
    fs::write(&bad, "tabia-weights 1\nbase.material.bishop_pair = (400,\n").unwrap();
    let (good, bad) = (good.to_str().unwrap(), bad.to_str().unwrap());
    let bench = |arguments: &[&str], options: &[&str]| {
        let options: String = options.iter().map(|option| format!("setoption name {option}\n")).collect();
        let run = tabia(arguments, options + "bench 3");
        (run.last_line().split(' ').next().unwrap().to_owned(), run.output + &run.errors)
    };
    let (load, damage) = (format!("WeightsFile value {good}"), format!("WeightsFile value {bad}"));
    let (by_argument, by_option) = (bench(&["--weights", good], &[]), bench(&[], &[&load, &damage]));
    assert!(by_argument.0 == by_option.0 && by_option.0 != bench(&[], &[]).0);
    assert!(
        by_argument.1.contains("nonesuch")
            && by_option.1.contains("nonesuch")
            && by_option.1.contains("line 2")
    );
    assert_eq!(bench(&[], &[&load, "WeightsFile value <empty>"]).0, bench(&[], &[]).0);
    assert_eq!(bench(&[], &[&load, "Oracle value false"]).0, bench(&["--frozen", "--weights", good], &[]).0);
    let reasons =
        |flags: &[&str]| json(&[&["explain", MATE_IN_ONE, "--json"], flags].concat())["oracle"].clone();
    assert_ne!(reasons(&[]), reasons(&["--frozen"]));
}
