//! Matches and training data, with the binary as engine and teacher, and with real kills.

use std::fs;
use std::path::Path;
use std::process::{Child, Command};
use std::thread;
use std::time::Duration;

use tabia_formats::pgn;

use crate::{Run, command, tabia};

const ENGINE: &str = env!("CARGO_BIN_EXE_tabia");

fn succeed(arguments: &[&str]) -> Run {
    let run = tabia(arguments, "");
    assert!(run.succeeded, "{run:?}");
    run
}

fn size(path: &str) -> u64 {
    fs::metadata(path).map_or(0, |metadata| metadata.len())
}

/// Starts a job, and returns once it has finished two steps of `output`.
fn under_way(arguments: &[&str], output: &str) -> Child {
    let mut child = command(arguments).spawn().unwrap();
    while fs::read_to_string(format!("{output}.resume")).unwrap_or_default().lines().count() < 4 {
        assert_eq!(child.try_wait().unwrap(), None);
        thread::sleep(Duration::from_millis(2));
    }
    child
}

fn paths<const N: usize>(folder: &Path, names: [&str; N]) -> [String; N] {
    names.map(|name| folder.join(name).to_str().unwrap().to_owned())
}

fn games(path: &str) -> Vec<pgn::Game> {
    pgn::Reader::new(&fs::read(path).unwrap()[..]).map(Result::unwrap).collect()
}

#[test]
fn a_match_sets_hidden_tunables_and_refuses_an_option_that_the_engine_refuses() {
    let contest = |options: &str| {
        tabia(&["match", ENGINE, &format!("{ENGINE},{options}"), "-p", "1", "-d", "1", "--sprt", "-5,0"], "")
    };
    assert!(contest("use_null_move=false").succeeded);
    let run = contest("WeightsFile=no-such-file");
    assert!(
        !run.succeeded && run.errors.contains("refused an option") && run.errors.contains("no-such-file"),
        "{run:?}"
    );
}

#[test]
fn a_match_is_not_resumed_after_an_engines_weights_have_changed() {
    let folder = tempfile::tempdir().unwrap();
    let [games, weights] = paths(folder.path(), ["games.pgn", "my.weights"]);
    let contest =
        ["match", ENGINE, &format!("{ENGINE},WeightsFile={weights}"), "-p", "1", "-d", "1", "--pgn", &games];
    fs::write(&weights, "tabia-weights 1").unwrap();
    succeed(&contest);
    fs::write(&weights, "tabia-weights 1\nbase.posn.tempo = (9, 9)").unwrap();
    assert!(tabia(&contest, "").errors.contains("second player"));
}

#[test]
fn tuning_writes_weights_that_load_and_bad_data_leaves_every_file_as_it_was() {
    let folder = tempfile::tempdir().unwrap();
    let [data, weights, plot, text] =
        paths(folder.path(), ["games.bin", "my.weights", "loss.svg", "games.txt"]);
    succeed(&["datagen", &data, "--positions", "400", "--nodes", "200"]);
    succeed(&[
        "tune",
        &data,
        "--output",
        &weights,
        "--plot",
        &plot,
        "--only",
        "base.material",
        "--epochs",
        "2",
    ]);
    assert_eq!(succeed(&["explain", "--weights", &weights]).errors, "");
    assert!(fs::read_to_string(&plot).unwrap().starts_with("<svg"));

    // The file has what was tuned, and keeps what it had changed before.
    let tables = |flags: &[&str]| {
        fs::write(&weights, "tabia-weights 1\nbase.material.bishop_pair = (1, 2)").unwrap();
        let files = ["tune", &data, "--weights", &weights, "--output", &weights];
        succeed(&[&files[..], &["--only", "base.posn.tempo", "--epochs", "1"], flags].concat());
        let text = fs::read_to_string(&weights).unwrap();
        Vec::from_iter(text.lines().filter_map(|line| Some(line.split_once(" =")?.0.to_owned())))
    };
    assert_eq!(tables(&[]), ["base.material.bishop_pair", "base.posn.tempo"]);
    assert!(tables(&["--write-all"]).len() > 1000);

    let before = [&data, &weights].map(|path| fs::read(path).unwrap());
    for (contents, cause) in [("", "0 of 0 records"), ("8/8/8/8/8/8/8/K6k w - - [0.5]", "tabia label")] {
        fs::write(&text, contents).unwrap();
        let run = tabia(&["tune", &text, "--output", &weights], "");
        assert!(!run.succeeded && run.errors.contains(cause), "{run:?}");
    }
    assert!(tabia(&["tune", &data, "--output", &data], "").errors.contains("named twice"));
    assert_eq!([&data, &weights].map(|path| fs::read(path).unwrap()), before);
}

#[test]
fn a_killed_match_resumes_with_no_pair_lost_or_repeated() {
    let folder = tempfile::tempdir().unwrap();
    let [path] = paths(folder.path(), ["games.pgn"]);
    let contest =
        ["match", ENGINE, ENGINE, "--nodes", "200", "--chess960", "-c", "2", "--pgn", &path, "--pairs"];
    let mut child = under_way(&[&contest[..], &["100000"]].concat(), &path);
    child.kill().unwrap();
    child.wait().unwrap();

    let pairs = fs::read_to_string(&path).unwrap().matches("[Round").count() / 2 + 2;
    let run = succeed(&[&contest[..], &[&pairs.to_string()]].concat());
    assert!(
        run.output.contains("resumed after") && run.output.contains("faults: 0 by the first engine, 0 by")
    );
    assert!(run.last_line().starts_with(&format!("{pairs} pairs")), "{run:?}");
    let rounds = (1..=pairs).flat_map(|pair| [format!("{pair}.1"), format!("{pair}.2")]);
    assert!(games(&path).iter().map(|game| game.tag("Round").unwrap().into_owned()).eq(rounds));
}

#[test]
fn a_match_that_runs_out_of_openings_warns_and_gives_no_verdict() {
    let folder = tempfile::tempdir().unwrap();
    let [book] = paths(folder.path(), ["book.epd"]);
    fs::write(&book, "4k3/8/8/p2p2p1/P2P2P1/8/8/4K3 w - - 90 80\n").unwrap();
    let run = succeed(&["match", ENGINE, ENGINE, "--depth", "2", "--book", &book, "--sprt=-5,0"]);
    assert!(
        run.errors.contains("openings have run out") && run.last_line().ends_with("no verdict"),
        "{run:?}"
    );
}

#[test]
fn killed_data_generation_goes_on_to_the_same_file_as_an_unbroken_run() {
    let folder = tempfile::tempdir().unwrap();
    let [whole, broken] = paths(folder.path(), ["whole.bin", "broken.bin"]);
    let mut child = under_way(&["datagen", &broken, "--nodes", "100", "--threads", "2"], &broken);
    child.kill().unwrap();
    child.wait().unwrap();
    let positions = (size(&broken) / 32 + 200).to_string();
    let run = succeed(&["datagen", &broken, "--nodes", "100", "--positions", &positions]);
    assert!(run.output.contains("resumed after"), "{run:?}");
    succeed(&["datagen", &whole, "--nodes", "100", "--positions", &positions]);
    assert_eq!(fs::read(whole).unwrap(), fs::read(broken).unwrap());
}

#[cfg(unix)]
#[test]
fn data_generation_that_runs_out_of_room_says_so_and_a_rerun_repeats_no_game() {
    let folder = tempfile::tempdir().unwrap();
    let [whole, broken] = paths(folder.path(), ["whole.bin", "broken.bin"]);
    let job = |path| ["datagen", path, "--nodes", "100", "--positions", "1500"];
    let with_little_room = ["-c", "trap '' XFSZ; ulimit -f 30; exec \"$0\" \"$@\"", ENGINE];
    let run = Command::new("sh").args(with_little_room).args(job(&broken)).output().unwrap();
    assert!(
        !run.status.success() && String::from_utf8_lossy(&run.stderr).contains("broken.bin: File too large")
    );
    assert!(size(&broken) > 0 && size(&broken).is_multiple_of(32));
    succeed(&job(&broken));
    succeed(&job(&whole));
    assert_eq!(fs::read(whole).unwrap(), fs::read(broken).unwrap());
}

#[cfg(unix)]
#[test]
fn an_interrupted_match_gives_its_score_so_far_and_blames_no_engine() {
    let folder = tempfile::tempdir().unwrap();
    let [path] = paths(folder.path(), ["games.pgn"]);
    let child =
        under_way(&["match", ENGINE, ENGINE, "--nodes", "200", "--pairs", "100000", "--pgn", &path], &path);
    assert!(
        Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap().success()
    );
    let output = String::from_utf8(child.wait_with_output().unwrap().stdout).unwrap();
    assert!(output.contains("faults: 0 by the first engine, 0 by"), "{output}");
    assert!(output.contains(&format!("\n{} pairs:", games(&path).len() / 2)), "{output}");
}

#[test]
fn games_are_labelled_and_shuffled_into_training_data() {
    let folder = tempfile::tempdir().unwrap();
    let [games, labelled, shuffled] = paths(folder.path(), ["games.pgn", "labelled.bin", "shuffled.bin"]);
    fs::write(&games, "1. e4 e5 2. Nf3 1-0\n\n1. e4 c5 2. Nf3 0-1\n\n1. e5 1-0\n").unwrap();
    let run = succeed(&["label", &games, "--output", &labelled, "--teacher", ENGINE, "--depth", "3"]);
    assert!(run.last_line().starts_with("6 positions") && run.errors.contains("line 5"), "{run:?}");
    assert!(
        succeed(&["shuffle", &labelled, "--output", &shuffled]).last_line().ends_with("2 duplicates removed")
    );
    assert_eq!(size(&shuffled), 4 * 32);
}
