//! The rules for outputs hold for a program that calls the jobs itself.

use std::fs;
use std::io::{self, Write};

use tabia_board::Board;
use tabia_lab::data::{Datagen, Format, Label, Shuffle};
use tabia_lab::play::{Book, Entrant, Match, Pace};
use tabia_lab::spsa::{Spsa, SpsaSummary};
use tabia_lab::{JobError, Monitor, Output};

use crate::support::{material, searcher};

fn entrant() -> Entrant<'static> {
    Entrant::new("material", || searcher(material))
}

fn games() -> Match {
    Match::new(Pace::Nodes(1)).book(Book::from_positions([Board::start()]).unwrap()).pairs(1)
}

fn spsa() -> Spsa {
    Spsa::new(games()).iterations(2).only("razoring_margin")
}

#[test]
fn a_failed_write_leaves_the_old_file_and_nothing_else() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("weights.txt");
    let output = Output::reserve(&path, &[]).unwrap();
    assert!(!path.exists());
    output.write("old").unwrap();
    let fail = |file: &mut dyn Write| file.write_all(b"new").and(Err(io::Error::other("no")));
    assert!(output.write_with(fail).is_err());
    drop(output);
    assert_eq!(fs::read(&path).unwrap(), b"old");
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
}

#[test]
fn no_job_takes_an_output_that_is_reserved() {
    let (folder, monitor) = (tempfile::tempdir().unwrap(), &Monitor::new());
    let [data, path] = ["data", "taken"].map(|name| folder.path().join(name));
    Datagen::new(1).nodes(10).run(|| searcher(material), &data, monitor).unwrap();
    let _reserved = Output::reserve(&path, &[]).unwrap();
    let errors = [
        Datagen::new(1).run(|| searcher(material), &path, monitor).unwrap_err(),
        Label::import().run(&data, &path, monitor).unwrap_err(),
        Shuffle::new().run(&[&data], &path, monitor).unwrap_err(),
        games().pgn(&path).run([entrant(), entrant()], monitor, |_| {}).unwrap_err(),
        spsa().output(&path).run(entrant(), monitor, |_| {}).unwrap_err(),
    ];
    assert!(errors.iter().all(|error| matches!(error, JobError::Busy(_))), "{errors:?}");
    assert!(!path.exists());
}

#[test]
fn a_run_of_spsa_that_is_refused_leaves_the_running_one_its_table() {
    let folder = tempfile::tempdir().unwrap();
    let [path, table] = ["tuned", "tuned.csv"].map(|name| folder.path().join(name));
    let intrude = |_: &SpsaSummary| {
        fs::remove_file(&path).unwrap();
        let error = spsa().output(&path).run(entrant(), &Monitor::new(), |_| {}).unwrap_err();
        assert!(matches!(error, JobError::Busy(_)), "{error}");
        assert!(matches!(Output::reserve(&table, &[]), Err(JobError::Busy(_))));
    };
    spsa().output(&path).run(entrant(), &Monitor::new(), intrude).unwrap();
    let rows = fs::read_to_string(&table).unwrap();
    assert_eq!(rows.lines().count(), 4);

    // With the values gone, the next run starts afresh.
    spsa().iterations(1).output(&path).run(entrant(), &Monitor::new(), |_| {}).unwrap();
    assert_eq!(fs::read_to_string(folder.path().join("tuned.csv.trimmed")).unwrap(), rows);
}

#[test]
fn values_that_were_added_by_hand_are_not_overwritten() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("tuned");
    let run = || spsa().output(&path).run(entrant(), &Monitor::new(), |_| {});
    run().unwrap();
    let edited = fs::read_to_string(&path).unwrap() + "reduction_base = 5\n";
    fs::write(&path, &edited).unwrap();
    assert!(run().unwrap_err().to_string().contains("has been changed"));
    assert_eq!(fs::read_to_string(&path).unwrap(), edited);
}

#[test]
fn whole_games_are_not_replaced_by_records() {
    let (folder, monitor) = (tempfile::tempdir().unwrap(), &Monitor::new());
    let path = folder.path().join("games");
    Datagen::new(50).nodes(10).format(Format::Viriformat).run(|| searcher(material), &path, monitor).unwrap();
    let before = fs::read(&path).unwrap();
    assert!(Shuffle::new().run(&[&path], &path, monitor).unwrap_err().to_string().contains("whole games"));
    assert_eq!(fs::read(&path).unwrap(), before);
}

#[test]
fn a_match_adds_its_games_neither_to_its_book_nor_to_a_file_that_is_no_text() {
    let folder = tempfile::tempdir().unwrap();
    let [book, records] = ["book.pgn", "records"].map(|name| folder.path().join(name));
    fs::write(&book, "1. e4 *\n").unwrap();
    fs::write(&records, [0; 32]).unwrap();
    let play = |pgn| {
        let contest = games().book(Book::load(&book).unwrap()).pgn(pgn);
        contest.run([entrant(), entrant()], &Monitor::new(), |_| {}).unwrap_err()
    };
    assert!(matches!(play(&book), JobError::NamedTwice(..)));
    assert!(play(&records).to_string().contains("not plain text"));
    assert_eq!([&book, &records].map(|path| path.metadata().unwrap().len()), [8, 32]);
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2);
}
