//! From a search's numbers to a tuned and tested engine, with the binary as that engine.

use std::path::Path;
use std::time::Duration;
use std::{fs, thread};

use tabia_search::TunableValues;

use crate::{Run, command, tabia};

const ENGINE: &str = env!("CARGO_BIN_EXE_tabia");

fn succeed(arguments: &[&str]) -> Run {
    let run = tabia(arguments, "");
    assert!(run.succeeded, "{run:?}");
    run
}

fn paths<const N: usize>(folder: &Path, names: [&str; N]) -> [String; N] {
    names.map(|name| folder.join(name).to_str().unwrap().to_owned())
}

#[test]
fn a_killed_run_goes_on_to_the_same_values_which_a_match_and_the_source_take() {
    let folder = tempfile::tempdir().unwrap();
    let [whole, broken, plot, source] = paths(folder.path(), ["whole", "broken", "paths.svg", "main.rs"]);
    let engine = format!("{ENGINE},Hash=1,reverse_futility_margin=50");
    let settings =
        "--only reverse_futility_margin,reduction_base -i 6 --pairs-per 1 -n 300 --r-end 0.2 --adjudicate -o";
    let tune = |output| [vec!["tune-search", &*engine], settings.split(' ').collect(), vec![output]].concat();
    let run = succeed(&tune(&whole));
    assert!(run.output.starts_with("reverse_futility_margin: from 50 to "), "{run:?}");

    let mut child = command(&tune(&broken)).spawn().unwrap();
    while fs::read_to_string(format!("{broken}.csv")).unwrap_or_default().lines().count() < 4 {
        assert_eq!(child.try_wait().unwrap(), None);
        thread::sleep(Duration::from_millis(2));
    }
    child.kill().unwrap();
    child.wait().unwrap();
    assert!(succeed(&[tune(&broken), vec!["--plot", &plot]].concat()).output.starts_with("resumed after"));
    assert_eq!(fs::read_to_string(&broken).unwrap(), fs::read_to_string(&whole).unwrap());
    assert!(fs::read_to_string(&plot).unwrap().contains("reduction_base"));

    succeed(&["match", &format!("{ENGINE},TunablesFile={whole}"), ENGINE, "-p", "1", "-d", "1"]);
    fs::write(&source, "reverse_futility_margin = 0 in 0..=999;\nreduction_base = -1 in -1..=9999;\n")
        .unwrap();
    assert_eq!(succeed(&["set-defaults", &whole, &source]).last_line(), "changed 2 of 2 defaults");
}

#[test]
fn a_match_names_the_model_of_its_test() {
    let contest =
        ["match", ENGINE, &format!("{ENGINE},depth=2"), "--tc", "inf", "-d", "1", "-p", "1", "--sprt"];
    assert!(succeed(&contest).last_line().contains("for logistic Elo [0, 5]"));
    let run = succeed(&[&contest[..], &["-3,1", "--sprt-model", "normalized"]].concat());
    assert!(run.last_line().contains("for normalized Elo [-3, 1]"), "{run:?}");
}

#[test]
fn games_need_exactly_one_limit() {
    for (limits, reason) in
        [(&["--tc", "inf"][..], "needs --nodes"), (&["--tc", "40/1", "-n", "5"], "one limit")]
    {
        let run = tabia(&[&["match", ENGINE, ENGINE], limits].concat(), "");
        assert!(!run.succeeded && run.errors.contains(reason), "{run:?}");
    }
}

#[test]
fn the_output_of_a_later_stage_has_all_that_the_engine_was_given() {
    let folder = tempfile::tempdir().unwrap();
    let [one, two, three, four] = paths(folder.path(), ["one", "two", "three", "four"]);
    let tune = |engine: &str, only, output: &str| {
        succeed(&[
            "tune-search",
            engine,
            "--only",
            only,
            "-i",
            "1",
            "--pairs-per",
            "1",
            "-n",
            "1",
            "-o",
            output,
        ]);
        let values = TunableValues::load(output).unwrap();
        Vec::from_iter(values.iter().skip(1).map(|(name, value)| format!("{name}={value}")))
    };
    fs::write(&one, "tabia-tunables 1\nreduction_base = 777\nreduction_factor = 444\n").unwrap();
    let engine =
        format!("{ENGINE},Hash=1,TunablesFile={one},reduction_factor=400,reverse_futility_margin=50");
    let expected = ["reduction_base=777", "reduction_factor=400", "reverse_futility_margin=50"];
    assert_eq!(tune(&engine, "razoring_margin", &two), expected);
    let by_flag = tune(&format!("{ENGINE} --tunables {one}"), "Move Overhead", &three);
    assert_eq!(by_flag, ["reduction_base=777", "reduction_factor=444"]);
    // An option that is no tunable was tuned there.
    let later = tune(&format!("{ENGINE},TunablesFile={three}"), "reduction_base", &four);
    assert!(later[0].starts_with("Move Overhead=") && later[1] == "reduction_factor=444", "{later:?}");
}

#[test]
fn the_word_self_and_a_missing_engine_are_this_program() {
    let run = succeed(&["match", "self --frozen,Hash=1", "-p", "1", "-d", "1"]);
    assert!(run.output.starts_with(&format!("{ENGINE} against {ENGINE} --frozen,Hash=1\n")), "{run:?}");
}
