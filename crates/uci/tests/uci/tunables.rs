//! Setting and listing an engine's tunables.

use std::fs;
use std::sync::{Arc, Mutex};

use tabia_search::Searcher;
use tabia_search::policy::{StandardPolicy, Switch};
use tabia_uci::{Engine, EngineOption, Report, Score, Server};

use crate::{replies, scripted};

/// The values of the tunables `a`, `b` and `c`, whose defaults are 1, after these options. A file is given by its text.
fn values_after(options: &[(&str, &str)]) -> [i32; 3] {
    let (values, folder) = (Arc::new(Mutex::new([1; 3])), tempfile::tempdir().unwrap());
    let mut server = scripted(|_, _, _| Report::default());
    for (index, name) in ["a", "b", "c"].into_iter().enumerate() {
        let values = values.clone();
        server = server.option(EngineOption::tunable(name, 1, 0..=9, move |_, value| {
            values.lock().unwrap()[index] = value;
            Ok(())
        }));
    }
    for &(name, text) in options {
        let mut value = text.to_owned();
        if text.contains('=') {
            value = folder.path().join("values").display().to_string();
            fs::write(&value, format!("tabia-tunables 1\n{text}")).unwrap();
        }
        replies(&mut server, format!("setoption name {name} value {value}"));
    }
    *values.lock().unwrap()
}

const FILE: &str = "TunablesFile";

#[test]
fn a_file_leaves_the_tunables_that_it_does_not_name_as_they_are() {
    assert_eq!(values_after(&[("a", "5"), (FILE, "b = 6")]), [5, 6, 1]);
    assert_eq!(values_after(&[(FILE, "a = 5\nb = 2"), (FILE, "b = 6")]), [5, 6, 1]);
}

#[test]
fn a_file_with_a_wrong_line_sets_nothing() {
    assert_eq!(values_after(&[("a", "5"), (FILE, "a = 2\nb = 10")]), [5, 1, 1]);
}

#[test]
fn emptying_the_option_undoes_only_what_files_have_set() {
    assert_eq!(values_after(&[("a", "5"), (FILE, "<empty>")]), [5, 1, 1]);
    assert_eq!(values_after(&[("a", "5"), (FILE, "B = 6\nc = 7"), ("C", "8"), (FILE, "")]), [5, 1, 8]);
}

#[test]
fn the_listing_says_what_each_of_the_searchs_tunables_means() {
    let mut server = Server::new("Test", "Nobody", Searcher::new(tabia_eval::from_fn(|_| Score::DRAW)));
    let listing = replies(&mut server, "tunables");
    assert_eq!(listing.lines().count(), replies(&mut server, "spsa").lines().count());
    assert!(listing.lines().all(|line| line.contains(" # ") && line.ends_with('.')), "{listing}");
    let line = listing.lines().find(|line| line.starts_with("history_kept = ")).unwrap();
    assert!(line.contains(" in 4..=16 ") && line.contains("kept from one search to the next"), "{line}");
}

#[test]
fn a_policys_switch_is_a_hidden_option() {
    let idea = Switch::new("use_idea", StandardPolicy);
    let mut searcher = Searcher::new(tabia_eval::from_fn(|_| Score::DRAW)).with_policy(idea);
    let mut option = searcher.options().into_iter().find(|option| option.name() == "use_idea").unwrap();
    assert_eq!(option.to_string(), "option name use_idea type check default true");
    option.set(&mut searcher, "false").unwrap();
    assert!(!searcher.policy().is_on);
}
