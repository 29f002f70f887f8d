//! Choosing, explaining and training a network.

use std::fs;
use std::path::Path;

use crate::client::{Client, field};
use crate::shell::Shell;
use crate::tabia;

/// A file of a network that gives the mover 100 centipawns in any position.
fn constant_network(folder: &Path) -> String {
    let mut bytes = vec![0; 1542 * 16];
    bytes.extend(4080_i16.to_le_bytes());
    let path = folder.join("constant.bin");
    fs::write(&path, bytes).unwrap();
    path.display().to_string()
}

/// An engine whose search leaves the static scores of the start position as the evaluator gives them.
fn unscaled_engine() -> Client {
    let mut client = Client::start();
    client.send("setoption name material_scale value 0");
    client
}

#[test]
fn the_options_change_the_evaluator_and_a_bad_file_does_not() {
    let folder = tempfile::tempdir().unwrap();
    let (constant, bad) = (constant_network(folder.path()), folder.path().join("bad.bin"));
    fs::write(&bad, [0; 1000]).unwrap();
    let mut client = unscaled_engine();
    let mut score_after = |option: &str| {
        let commands = format!("setoption name {option}\nucinewgame\nposition startpos\ngo depth 1");
        let lines = client.send(commands).until("bestmove");
        let info = lines.iter().rfind(|line| line.contains(" cp ")).unwrap();
        (field(info, "cp").parse::<i32>().unwrap(), lines.join("\n"))
    };
    let unset = score_after("Hash value 16").0;
    assert!(score_after(&format!("EvalFile value {constant}")).0 < -90);
    assert_eq!(score_after("EvalFile value <empty>").0, unset);
    assert!(score_after(&format!("EvalFile value {constant}")).0 < -90);
    let machine = score_after("Evaluator value machine").0;
    assert_eq!(machine, unset);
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

/// With `bare.bin`, a network of two output buckets that gives the mover 200 centipawns at the start.
fn with_bare_file() -> Shell {
    let shell = Shell::with("games.bin net.bin");
    let biases = [0, 8160_i16].map(i16::to_le_bytes).concat();
    fs::write(shell.path("bare.bin"), [vec![0; 1546 * 16], biases].concat()).unwrap();
    shell
}

#[test]
fn a_bare_file_is_read_by_its_layout_scaled_and_wrapped() {
    let shell = with_bare_file();
    let total = |flags: &str| {
        let run = shell.succeed(&format!("tabia explain --json {flags}"));
        (
            serde_json::from_str::<serde_json::Value>(&run.output).unwrap()["total"].as_i64().unwrap(),
            run.errors,
        )
    };
    shell.refuse("tabia explain --eval-file bare.bin", "\"width=16 output-buckets=2\"");
    shell.refuse("tabia network bare.bin --layout output-buckets=8 -o bare.bin", "do not fit the layout");
    shell.refuse("tabia explain --eval-scale 50", "for a network");
    let (score, warning) = total("--eval-file bare.bin --eval-layout 'Output-Buckets 2' --eval-scale 25");
    assert!(score == 50 && warning.starts_with("warning: bare.bin: the network may be misread"), "{warning}");
    let run = shell.succeed("tabia network bare.bin --layout output-buckets=2 -o whole.nnue");
    assert!(run.output.starts_with("layout: width=16 screlu output-buckets=2\n"), "{run:?}");
    assert_eq!(total("--eval-file whole.nnue"), (200, String::new()));
}

#[test]
fn the_file_and_its_layout_may_come_in_either_order_and_no_fault_changes_the_evaluator() {
    let shell = with_bare_file();
    shell.succeed(
        "tabia network bare.bin --layout output-buckets=2 -o whole.nnue
         head -c 20000 whole.nnue > cut.nnue; { printf T; tail -c +2 whole.nnue; } > damaged.nnue",
    );
    let mut client = unscaled_engine();
    let mut set = |name: &str, value: &str| {
        let value =
            if name == "EvalFile" { shell.path(value).display().to_string() } else { value.to_owned() };
        let lines = client
            .send(format!("setoption name {name} value {value}\nucinewgame\ngo depth 1"))
            .until("bestmove");
        let info = lines.iter().rfind(|line| line.contains(" cp ")).unwrap();
        (field(info, "cp").parse::<i32>().unwrap(), lines.join("\n"))
    };
    let built_in = set("Evaluator", "nnue").0;
    assert_eq!(set("EvalFile", "bare.bin").0, built_in);
    let (loaded, replies) = set("EvalLayout", "output-buckets=2");
    assert!(
        loaded < -180 && replies.contains("info string warning: the network may be misread"),
        "{replies}"
    );
    for (name, value, cause) in [
        ("EvalLayout", "buckets=2", "no word"),
        ("EvalLayout", "output-buckets=4", "do not fit the layout"),
        ("EvalLayout", "<empty>", "needs its layout"),
        ("EvalFile", "cut.nnue", "cut short"),
        ("EvalFile", "damaged.nnue", "header is damaged"),
    ] {
        let (score, replies) = set(name, value);
        assert!(score == loaded && replies.contains("error") && replies.contains(cause), "{replies}");
    }
    assert!((set("EvalScale", "50").0 - loaded / 2).abs() < 5);
}

#[test]
fn a_file_that_waited_for_its_layout_is_selected_too() {
    let shell = with_bare_file();
    let file = format!("setoption name EvalFile value {}", shell.path("bare.bin").display());
    let layout = "setoption name EvalLayout value output-buckets=2".to_owned();
    for commands in [[&file, &layout], [&layout, &file]] {
        let lines =
            unscaled_engine().send(format!("{}\n{}\ngo depth 1", commands[0], commands[1])).until("bestmove");
        let info = lines.iter().rfind(|line| line.contains(" cp ")).unwrap();
        assert!(field(info, "cp").parse::<i32>().unwrap() < -180, "{lines:?}");
    }
}

#[test]
fn ctrl_c_never_replaces_the_file_of_a_finished_run() {
    for job in ["train games.bin --width 16", "tune games.bin"] {
        let shell = Shell::with("games.bin");
        shell.succeed(&format!("tabia {job} --epochs 3 --threads 1 -o out; cp out finished"));
        for beside in ["out.stopped", "out.stopped-2"] {
            shell.succeed(&format!(
                ": > log; \"$TABIA\" {job} --epochs 100000 --threads 1 -o out >> log & \
                 until grep -q 'epoch   1' log; do sleep 0.05; done; kill -INT $!; wait; cmp out finished; test -s {beside}"
            ));
        }
    }
}

#[test]
fn what_is_shuffled_for_bullet_has_no_mark_for_a_missing_label() {
    use tabia_lab::data::{Reader, SideResult};
    let shell = Shell::with("explored-whole.bin games.bin");
    let samples = |name| Vec::from_iter(Reader::new(&shell.read(name)[..]).map(Result::unwrap));
    fs::write(shell.path("won.txt"), "4k3/8/8/8/8/8/8/R3K3 w - - 0 1 [1.0]\n").unwrap();
    shell.succeed("tabia label won.txt -o won.bin; tabia shuffle games.bin -o whole.bin");
    let plain = shell.succeed("tabia shuffle explored-whole.bin -o scored.bin");
    assert!(plain.errors.contains("188 records lack") && plain.errors.contains("--for-bullet"), "{plain:?}");
    let (whole, scored) = (samples("whole.bin").len(), samples("scored.bin").len());
    for (flag, inputs, count) in [
        ("", "scored.bin won.bin games.bin", whole),
        ("=scores", "scored.bin won.bin", scored),
        ("=results", "scored.bin won.bin", 1),
    ] {
        shell.succeed(&format!("tabia shuffle --for-bullet{flag} {inputs} -o out.bin"));
        let written = samples("out.bin");
        assert!(
            written.len() == count && written.iter().all(|sample| sample.score.and(sample.result).is_some())
        );
    }
    assert_eq!(
        (samples("out.bin")[0].score, samples("out.bin")[0].result),
        (Some(800), Some(SideResult::Win))
    );
    shell.refuse("tabia shuffle --for-bullet scored.bin -o none.bin", "scores alone");
    shell.refuse("tabia shuffle --for-bullet games.bin -o games.bin", "games.bin");
}

#[test]
fn training_takes_a_layout_and_a_network_to_start_from() {
    let shell = with_bare_file();
    let run = shell.succeed(
        "tabia train games.bin --layout 'mirrored output-buckets=8' --width 16 --epochs 1 -o first.nnue
         tabia train games.bin --start-from first.nnue --learning-rate 0 --epochs 1 -o same.nnue
         cmp first.nnue same.nnue
         tabia network same.nnue",
    );
    assert!(run.output.contains("layout: width=16 screlu mirrored output-buckets=8\n"), "{run:?}");
    shell.refuse("tabia train games.bin --layout relu -o out", "left to bullet");
    shell.refuse("tabia train games.bin --start-from net.bin --width 32 -o out", "width is given as 32");
}
