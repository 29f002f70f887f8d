//! Data from any player, from books, and as viriformat.

use std::collections::HashSet;
use std::fs::{self, File};
use std::path::Path;
use std::sync::mpsc;

use tabia_board::{Board, Game};
use tabia_eval::Score;
use tabia_lab::data::{Datagen, DatagenSummary, Format, viriformat};
use tabia_lab::play::{Book, Choice, Entrant, Fault, GameSetup, Player, Turn};
use tabia_lab::{JobError, Monitor};
use tabia_uci::{Limits, Line, Report, Reporter};

use crate::support::{material, read_samples, searcher};

/// An engine with a search of its own, one ply deep.
struct Greedy;

impl tabia_uci::Engine for Greedy {
    fn search(&mut self, game: &Game, limits: &Limits, _: &mut Reporter<'_>) -> Report {
        let (board, mut report) = (game.board(), Report::default());
        let moves = limits.moves(board);
        let lines = moves.iter().map(|&mv| Line::new(-material(&board.play_unchecked(mv)), vec![mv]));
        report.lines = lines.max_by_key(|line| line.score).into_iter().collect();
        report
    }
}

/// A player that gives no scores, and crashes in the games that `crashes` picks by their number.
struct Mute {
    games: u32,
    crashes: fn(u32) -> bool,
}

impl Player for Mute {
    fn new_game(&mut self, _: &GameSetup) -> Result<(), Fault> {
        self.games += 1;
        Ok(())
    }

    fn choose(&mut self, turn: &Turn<'_>) -> Result<Choice, Fault> {
        let (board, moves) = (turn.game().board(), turn.game().board().legal_moves());
        if (self.crashes)(self.games) && turn.game().moves().len() > 12 {
            return Err(Fault::Crash("on purpose".into()));
        }
        Ok(Choice::new(moves[board.key() as usize % moves.len()]))
    }
}

fn mute(crashes: fn(u32) -> bool) -> Entrant<'static> {
    Entrant::new("mute", move || Mute { games: 0, crashes })
}

/// What a job gave, and what it warned of.
fn with_warnings<T>(job: impl FnOnce(&Monitor) -> T) -> (T, Vec<String>) {
    let (sender, warnings) = mpsc::channel();
    let result = job(&Monitor::new().on_warning(move |text| sender.send(text.to_owned()).unwrap()));
    (result, warnings.try_iter().collect())
}

fn by_greedy(job: &Datagen, path: &Path) -> Result<DatagenSummary, JobError> {
    job.run_with(Entrant::engine("greedy", || Greedy), path, &Monitor::new())
}

fn games(path: &Path) -> Vec<viriformat::Game> {
    viriformat::Reader::new(File::open(path).unwrap()).map(Result::unwrap).collect()
}

fn book(fens: &[&str]) -> Book {
    Book::from_positions(fens.iter().map(|fen| fen.parse().unwrap())).unwrap()
}

#[test]
fn an_engine_of_ones_own_gives_its_own_scores_whatever_the_threads() {
    let folder = tempfile::tempdir().unwrap();
    let [one, three] = [1, 3].map(|threads| {
        let path = folder.path().join(threads.to_string());
        by_greedy(&Datagen::new(1000).threads(threads), &path).unwrap();
        read_samples(&path)
    });
    assert!(one.len() >= 1000 && one == three);
    // Its best move is quiet, so it leaves the material as it is.
    let is_material =
        |score: Option<i16>, board| score.map(|score| Score::new(score.into())) == Some(material(board));
    assert!(one.iter().all(|sample| is_material(sample.score, &sample.board) && sample.result.is_some()));
}

#[test]
fn viriformat_holds_the_same_positions_as_records_and_resumes_after_a_cut_at_any_byte() {
    let folder = tempfile::tempdir().unwrap();
    let [records, path] = ["records", "games"].map(|name| folder.path().join(name));
    let job = Datagen::new(600).chess960(true);
    let summary = by_greedy(&job, &records).unwrap();
    assert!(matches!(
        by_greedy(&job.clone().format(Format::Viriformat), &records),
        Err(JobError::Occupied(..))
    ));
    let job = job.format(Format::Viriformat);
    assert_eq!(by_greedy(&job, &path).unwrap().positions, summary.positions);
    let as_record = |sample| tabia_lab::data::Record::from(&sample);
    assert!(
        read_samples(&path).into_iter().map(as_record).eq(read_samples(&records).into_iter().map(as_record))
    );

    let (whole, mut random) = (fs::read(&path).unwrap(), fastrand::Rng::with_seed(1));
    for _ in 0..10 {
        fs::write(&path, &whole[..random.usize(..whole.len())]).unwrap();
        by_greedy(&job, &path).unwrap();
        assert_eq!(fs::read(&path).unwrap(), whole);
    }
}

#[test]
fn each_opening_of_a_book_is_played_as_it_is_once_and_then_varied() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("games");
    let fens = ["r3k3/ppp5/8/8/8/8/PPP5/R3K3 w - - 0 1", "2b1k3/5ppp/8/8/8/8/5PPP/1N2K2R b - - 0 1"];
    let openings: HashSet<_> = fens.iter().map(|fen| fen.parse::<Board>().unwrap().key()).collect();
    let job = Datagen::new(500).book(book(&fens)).format(Format::Viriformat);
    by_greedy(&job, &path).unwrap();
    let starts: Vec<_> = games(&path).iter().map(|game| *game.start()).collect();
    assert_eq!(HashSet::from_iter(starts[..2].iter().map(Board::key)), openings);
    assert!(starts.len() > 6 && starts.iter().all(|start| start.occupied().len() <= 11));
    assert_eq!(starts.iter().map(Board::key).collect::<HashSet<_>>().len(), starts.len());

    let error = by_greedy(&job.clone().book(book(&fens[..1])), &path).unwrap_err().to_string();
    assert!(error.contains("a book of 2 openings"), "{error}");
    fs::remove_file(&path).unwrap();
    by_greedy(&job.book_plies(4), &path).unwrap();
    assert!(games(&path).iter().all(|game| game.start().move_number() >= 3));
}

#[test]
fn a_book_whose_games_end_at_once_still_ends_the_job() {
    let folder = tempfile::tempdir().unwrap();
    // The one legal move takes the last piece.
    let job = Datagen::new(10).book(book(&["8/8/8/8/8/8/1q6/K6k w - - 0 1"]));
    assert!(matches!(by_greedy(&job, &folder.path().join("data")), Err(JobError::Settings(_))));
}

#[test]
fn a_player_with_no_scores_gives_records_with_results_alone() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("data");
    let (summary, warnings) =
        with_warnings(|monitor| Datagen::new(900).run_with(mute(|_| false), &path, monitor));
    assert!(summary.unwrap().games > 1 && warnings.len() == 1 && warnings[0].contains("no scores"));
    assert!(read_samples(&path).iter().all(|sample| sample.score.is_none() && sample.result.is_some()));
    let job = Datagen::new(900).format(Format::Viriformat);
    let result = job.run_with(mute(|_| false), folder.path().join("games"), &Monitor::new());
    assert!(matches!(result, Err(JobError::Engine(_, Fault::NoScore))), "{result:?}");
}

#[test]
fn a_game_with_a_fault_is_left_out_and_three_in_a_row_end_the_job() {
    let folder = tempfile::tempdir().unwrap();
    let [rare, lasting, first] = ["rare", "lasting", "first"].map(|name| folder.path().join(name));
    let job = Datagen::new(1000);
    let (summary, warnings) = with_warnings(|monitor| job.run_with(mute(|game| game == 2), &rare, monitor));
    assert_eq!(summary.unwrap().faults, 1);
    assert!(warnings.contains(&"game 2 is left out: mute crashed (on purpose)".to_owned()), "{warnings:?}");

    let result = job.run_with(mute(|game| game > 1), &lasting, &Monitor::new());
    assert!(matches!(result, Err(JobError::Engine(_, Fault::Crash(_)))), "{result:?}");
    Datagen::new(1).run_with(mute(|_| false), &first, &Monitor::new()).unwrap();
    assert_eq!(read_samples(&lasting), read_samples(&first));
}

#[test]
fn a_job_goes_on_with_another_evaluation_after_a_warning_but_never_with_another_entrant() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("data");
    let extend = |evaluate: fn(&Board) -> Score| {
        let job = Datagen::new(fs::metadata(&path).map_or(0, |file| file.len() / 32) + 1).nodes(50);
        with_warnings(|monitor| job.run(|| searcher(evaluate), &path, monitor).unwrap().games)
    };
    assert_eq!([extend(material), extend(material)], [(1, vec![]), (2, vec![])]);
    let (games, warnings) = extend(|board| Score::new(material(board).centipawns() / 2));
    assert!(games == 3 && warnings[0].contains("another version or evaluation"), "{warnings:?}");
    assert!(
        by_greedy(&Datagen::new(9000).nodes(50), &path).unwrap_err().to_string().contains("player greedy")
    );
}
