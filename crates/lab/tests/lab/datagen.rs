use std::fs;
use std::path::Path;

use tabia_board::Board;
use tabia_eval::Score;
use tabia_lab::data::{Datagen, DatagenSummary, Format, SideResult, viriformat};
use tabia_lab::play::Book;
use tabia_lab::{JobError, Monitor};

use crate::support::{material, read_samples, searcher};

fn generate(job: Datagen, path: &Path) -> Result<DatagenSummary, JobError> {
    job.nodes(100).run(|| searcher(material), path, &Monitor::new())
}

#[test]
fn the_data_depends_on_the_seed_and_not_on_the_threads() {
    let folder = tempfile::tempdir().unwrap();
    let [one, three, other] = [(1, 7), (3, 7), (1, 8)].map(|(threads, seed)| {
        let path = folder.path().join(format!("{threads}-{seed}"));
        generate(Datagen::new(500).threads(threads).seed(seed), &path).unwrap();
        fs::read(path).unwrap()
    });
    assert_eq!(one, three);
    assert_ne!(one[..32], other[..32]);
}

#[test]
fn positions_are_quiet_and_their_scores_and_results_are_the_movers() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("data.bin");
    let summary = generate(Datagen::new(3000), &path).unwrap();
    let samples = read_samples(&path);
    assert!(summary.positions >= 3000 && summary.positions == samples.len() as u64);
    assert!(samples.iter().all(|sample| !sample.board.in_check() && !sample.has_mate_score()));
    let ahead: Vec<_> = samples.iter().filter(|sample| sample.score > Some(400)).collect();
    let count = |result| ahead.iter().filter(|sample| sample.result == Some(result)).count();
    assert!(count(SideResult::Win) > 5 * count(SideResult::Loss));
    assert!(2 * ahead.iter().filter(|sample| material(&sample.board) > Score::DRAW).count() > ahead.len());
}

#[test]
fn a_rerun_after_a_cut_at_any_byte_trims_to_whole_games_and_repeats_none() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("data.bin");
    generate(Datagen::new(400), &path).unwrap();
    let whole = fs::read(&path).unwrap();
    for length in [0, 5, whole.len() / 2 + 1, whole.len() - 1, whole.len()] {
        fs::write(&path, &whole[..length]).unwrap();
        let summary = generate(Datagen::new(400).threads(2), &path).unwrap();
        assert_eq!(fs::read(&path).unwrap(), whole);
        assert_eq!(summary.resumed_positions > 0, length > 5);
    }
}

#[test]
fn a_file_that_is_not_the_jobs_own_is_left_alone() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("data.bin");
    fs::write(&path, "precious").unwrap();
    assert!(matches!(generate(Datagen::new(100), &path), Err(JobError::Occupied(..))));
    assert_eq!(fs::read(&path).unwrap(), b"precious");

    fs::remove_file(&path).unwrap();
    generate(Datagen::new(100), &path).unwrap();
    let mut changed = fs::read(&path).unwrap();
    changed.rotate_left(32);
    fs::write(&path, &changed).unwrap();
    assert!(generate(Datagen::new(900), &path).unwrap_err().to_string().contains("has been changed"));
    assert_eq!(fs::read(&path).unwrap(), changed);
}

#[test]
fn an_evaluator_that_gives_nothing_to_keep_is_an_error_and_not_an_endless_job() {
    let folder = tempfile::tempdir().unwrap();
    let extreme = || searcher(|board| Score::new(20_000 * board.side_to_move().sign()));
    let result =
        Datagen::new(1_000_000).nodes(1).run(extreme, folder.path().join("data.bin"), &Monitor::new());
    assert!(matches!(result, Err(JobError::Settings(_))), "{result:?}");
}

#[test]
fn jobs_that_share_a_book_start_from_it_and_play_different_games() {
    let folder = tempfile::tempdir().unwrap();
    let job =
        Datagen::new(1).book(Book::from_positions([Board::start()]).unwrap()).format(Format::Viriformat);
    let [zero, one, two] = [0, 1, 2].map(|seed| {
        let path = folder.path().join(seed.to_string());
        generate(job.clone().seed(seed), &path).unwrap();
        let game = viriformat::Reader::new(fs::File::open(path).unwrap()).next().unwrap().unwrap();
        assert_eq!(*game.start(), Board::start());
        game
    });
    assert!(zero != one && one != two && two != zero);
}
