//! Choosing, explaining and training a network.

use std::fs;
use std::path::Path;

use crate::client::{Client, field};
use crate::tabia;

/// A file of a network that gives the mover 100 centipawns in any position.
fn constant_network(folder: &Path) -> String {
    let mut bytes = vec![0; 1542 * 16];
    bytes.extend(4080_i16.to_le_bytes());
    let path = folder.join("constant.bin");
    fs::write(&path, bytes).unwrap();
    path.display().to_string()
}

#[test]
fn the_options_change_the_evaluator_and_a_bad_file_does_not() {
    let folder = tempfile::tempdir().unwrap();
    let (constant, bad) = (constant_network(folder.path()), folder.path().join("bad.bin"));
    fs::write(&bad, [0; 1000]).unwrap();
    let mut client = Client::start();
    let mut score_after = |option: &str| {
        let commands = format!("setoption name {option}\nucinewgame\nposition startpos\ngo depth 1");
        let lines = client.send(commands).until("bestmove");
        let info = lines.iter().rfind(|line| line.contains(" cp ")).unwrap();
        (field(info, "cp").parse::<i32>().unwrap(), lines.join("\n"))
    };
    let machine = score_after("Evaluator value machine").0;
    assert_eq!(score_after(&format!("EvalFile value {constant}")).0, machine);
    let from_file = score_after("Evaluator value NNUE").0;
    assert!(from_file < -90, "{from_file}");
    let (kept, replies) = score_after(&format!("EvalFile value {}", bad.display()));
    assert!(kept == from_file && replies.contains("1000 bytes is not the size"), "{replies}");
    assert!(score_after("EvalFile value <empty>").0 > -50);
    assert_eq!(score_after("Evaluator value machine").0, machine);
}

#[test]
fn explain_gives_what_each_piece_is_worth_to_the_network() {
    let explain = |option, value| {
        let run = tabia(&["explain", "4k3/p7/8/8/8/8/P7/3QK3 b - -", "--json", option, value], "");
        serde_json::from_str::<serde_json::Value>(&run.output).expect(&run.errors)
    };
    let built_in = explain("--evaluator", "nnue");
    assert_eq!(built_in["pieces"][0]["square"], "d1");
    assert!(built_in["pieces"][0]["cp"].as_i64() > Some(300), "{built_in}");
    let folder = tempfile::tempdir().unwrap();
    assert_eq!(explain("--eval-file", &constant_network(folder.path()))["total"], -100);
}

#[test]
fn a_trained_network_can_be_searched_with() {
    use tabia_lab::data::{Record, Sample};
    let folder = tempfile::tempdir().unwrap();
    let [data, network, plot] =
        ["data", "net", "svg"].map(|name| folder.path().join(name).display().to_string());
    let sample: Sample = "4k3/8/8/8/8/8/8/R3K3 b - - 0 1 | 650 | 1.0".parse().unwrap();
    fs::write(&data, Record::from(&sample).as_bytes().repeat(200)).unwrap();
    let run = tabia(&["train", &data, "-o", &network, "--plot", &plot, "--width", "16", "--epochs", "2"], "");
    assert!(run.succeeded && run.last_line().ends_with("positions a second"), "{run:?}");
    assert!(fs::read_to_string(plot).unwrap().contains("<svg"));
    let run = tabia(&["uci", "--eval-file", &network], "setoption name Threads value 2\ngo depth 3\n");
    assert!(run.last_line().starts_with("bestmove"), "{run:?}");
    assert!(tabia(&["bench", "--eval-file", &data], "").errors.contains("6400 bytes is not the size"));
}
