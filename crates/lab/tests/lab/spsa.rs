//! Tuning by SPSA, on players in this process.

use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;
use std::sync::Mutex;

use tabia_board::{Board, Game};
use tabia_lab::play::{Book, Choice, Entrant, Fault, GameSetup, Match, Pace, Player, Turn};
use tabia_lab::spsa::{Parameter, Spsa, SpsaSummary, set_defaults};
use tabia_lab::{JobError, Monitor};
use tabia_search::TunableValues;
use tabia_uci::{Engine, EngineOption, Limits, Line, Report, Reporter, Score};

use crate::support::{material, searcher};

/// Moves a knight out and back, and gives up the more often the further `x` and `y` are from 70 and 0.2.
#[derive(Default)]
struct Toy<'a> {
    x: f64,
    y: f64,
    /// Hears `x` and `y` at each new game.
    log: Option<&'a Mutex<Vec<[f64; 2]>>>,
}

impl Player for Toy<'_> {
    fn new_game(&mut self, _: &GameSetup) -> Result<(), Fault> {
        self.log.inspect(|log| log.lock().unwrap().push([self.x, self.y]));
        Ok(())
    }

    fn choose(&mut self, turn: &Turn<'_>) -> Result<Choice, Fault> {
        let (ply, mut luck) = (turn.game().moves().len(), DefaultHasher::new());
        (ply, self.x.to_bits(), self.y.to_bits()).hash(&mut luck);
        let error = (self.x - 70.0).abs() / 100.0 + (self.y - 0.2).abs();
        if fastrand::Rng::with_seed(luck.finish()).f64() < error / 4.0 {
            return Err(Fault::NoScore);
        }
        Ok(Choice::new(turn.game().board().parse_uci(["g1f3", "g8f6", "f3g1", "f6g8"][ply % 4]).unwrap()))
    }

    fn parameters(&mut self) -> Vec<Parameter> {
        ["x, int, 20, 0, 100, 5, 0.02", "y, float, 0.8, 0, 1, 0.05, 0.02"]
            .map(|line| line.parse().unwrap())
            .into()
    }

    fn set_parameter(&mut self, name: &str, value: f64) -> Result<(), Fault> {
        *(if name == "x" { &mut self.x } else { &mut self.y }) = value;
        Ok(())
    }
}

fn games() -> Match {
    Match::new(Pace::Nodes(1)).book(Book::from_positions([Board::start()]).unwrap()).pairs(2)
}

fn tune(spsa: &Spsa) -> Result<SpsaSummary, JobError> {
    spsa.run(Entrant::new("toy", Toy::default), &Monitor::new(), |_| {})
}

#[test]
fn parameters_that_start_far_off_end_near_their_best_values() {
    // The toy's luck is a hash of its values, so probes that were clamped to one corner would always have the same.
    let lines = ["x, int, 20, -100, 200, 15, 0.005", "y, float, 0.8, -1, 2, 0.15, 0.005"];
    for seed in 0..3 {
        let spsa = Spsa::new(games().seed(seed)).parameters(lines.map(|line| line.parse().unwrap()));
        let values = tune(&spsa.iterations(2000)).unwrap().values();
        let [x, y] = ["x", "y"].map(|name| values.get(name).unwrap());
        assert!((x - 70.0).abs() < 10.0 && x.fract() == 0.0 && (y - 0.2).abs() < 0.1, "{values}");
    }
}

#[test]
fn perturbations_and_steps_follow_openbenchs_schedule() {
    let (log, iterations) = (Mutex::new(Vec::new()), 40.0_f64);
    let lines = ["x, int, 50, 0, 100, 0.1, 0.002", "y, float, 0.6, -9, 9, 0.05, 0.01"];
    let spsa = Spsa::new(games().pairs(1)).iterations(40).parameters(lines.map(|line| line.parse().unwrap()));
    let toy = Entrant::new("toy", || Toy { log: Some(&log), ..Toy::default() });
    let summary = spsa.run(toy, &Monitor::new(), |_| {}).unwrap();

    let (path, stability) = (summary.paths().nth(1).unwrap().1, 0.1 * iterations);
    let mut leads = Vec::new();
    for (done, &[first, second, third, fourth]) in log.lock().unwrap().as_chunks().0.iter().enumerate() {
        assert_eq!((first, second), (fourth, third), "the colours are reversed");
        assert_eq!((first[0] - second[0]).abs(), 1.0, "whole numbers are at least one apart");
        let k = done as f64 + 1.0;
        let c = 0.05 * iterations.powf(0.101) / k.powf(0.101);
        let r =
            0.01 * 0.05 * 0.05 * (stability + iterations).powf(0.602) / (stability + k).powf(0.602) / (c * c);
        assert!(((first[1] - path[done]).abs() - c).abs() < 1e-12);
        assert!((first[1].midpoint(second[1]) - path[done]).abs() < 1e-12);
        let lead = (path[done + 1] - path[done]).abs() / (r * c);
        assert!((lead - lead.round()).abs() < 1e-9 && lead < 2.5, "{lead}");
        leads.push(lead.round());
    }
    assert!(leads.len() == 40 && leads.contains(&1.0), "{leads:?}");
}

#[test]
fn a_run_that_is_stopped_and_torn_at_random_ends_with_the_bytes_of_an_unbroken_one() {
    let (folder, mut random) = (tempfile::tempdir().unwrap(), fastrand::Rng::with_seed(1));
    let spsa = |name: &str, threads| {
        Spsa::new(games().concurrency(threads)).iterations(30).output(folder.path().join(name))
    };
    let read = |name: &str| fs::read_to_string(folder.path().join(name)).unwrap();
    let whole = tune(&spsa("whole", 1)).unwrap();
    for stop_at in [3, 4, 11, 25] {
        let monitor = Monitor::new();
        let stop = |summary: &SpsaSummary| _ = (summary.iterations == stop_at).then(|| monitor.stop());
        spsa("broken", 2).run(Entrant::new("toy", Toy::default), &monitor, stop).unwrap();
        let torn = ["broken.csv", "broken.csv.resume"][random.usize(..2)];
        let file = fs::File::options().write(true).open(folder.path().join(torn)).unwrap();
        file.set_len(read(torn).len() as u64 - random.u64(1..20)).unwrap();
    }
    let resumed = tune(&spsa("broken", 1)).unwrap();
    assert_eq!((resumed.resumed_iterations, resumed.faults), (24, whole.faults));
    assert_eq!((read("broken"), read("broken.csv")), (read("whole"), read("whole.csv")));
    assert!(read("whole.csv").starts_with("iteration,\"x\",\"y\"\n0,20,0.8\n1,"));
    let stored = TunableValues::load(folder.path().join("whole")).unwrap();
    assert_eq!(stored.to_string(), whole.values().to_string());
}

#[test]
fn another_run_is_not_mixed_in_and_a_file_from_elsewhere_is_not_replaced() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("tuned");
    let spsa = Spsa::new(games()).iterations(2).output(&path);
    fs::write(&path, "mine").unwrap();
    assert!(matches!(tune(&spsa), Err(JobError::Occupied(..))));
    assert_eq!(fs::read_to_string(&path).unwrap(), "mine");

    fs::remove_file(&path).unwrap();
    tune(&spsa).unwrap();
    for other in [spsa.clone().iterations(3), spsa.clone().r_end(0.5), spsa.clone().only("x")] {
        assert!(tune(&other).unwrap_err().to_string().contains("it was made with"));
    }
    fs::remove_file(&path).unwrap();
    assert_eq!(tune(&spsa.iterations(3)).unwrap().resumed_iterations, 0);
}

#[test]
fn more_games_at_a_time_than_an_iteration_has_pairs_still_give_every_iteration() {
    let summary = tune(&Spsa::new(games().concurrency(5)).iterations(10)).unwrap();
    assert!(summary.paths().all(|(_, path)| path.len() == 11));
}

#[test]
fn unsound_runs_are_refused_with_the_reason() {
    let spsa = || Spsa::new(games());
    for (spsa, reason) in [
        (spsa().iterations(0), "iterations, not 0"),
        (spsa().alpha(f64::NAN), "alpha is from 0 to 1"),
        (spsa().r_end(0.0), "must be above 0"),
        (spsa().c_end_share(20.0), "at most 1, not 20"),
        (spsa().only("z"), "no parameter \"z\", only [x, y]"),
        (spsa().only("x").only("X"), "named twice"),
        (Spsa::new(games().pairs(0)), "pairs, not 0"),
    ] {
        let error = tune(&spsa).unwrap_err().to_string();
        assert!(error.contains(reason), "{error}");
    }
}

#[test]
fn a_searcher_is_tuned_with_no_process_between_and_only_within_its_ranges() {
    let tune = |spsa: Spsa| spsa.run(Entrant::new("greedy", || searcher(material)), &Monitor::new(), |_| {});
    let spsa = || Spsa::new(Match::new(Pace::Nodes(200)).pairs(1)).iterations(6);
    let summary = tune(spsa()).unwrap();
    assert!(summary.parameters.iter().any(|parameter| parameter.name == "razoring_margin"));
    assert!(summary.paths().all(|(_, path)| path.iter().any(|&value| value != path[0])));
    let error = tune(spsa().parameters([Parameter::new("razoring_margin", 200, 0..=300)])).unwrap_err();
    assert!(error.to_string().contains("razoring_margin takes 100 to 800, not 0"), "{error}");
}

/// Takes what it can with a chance of `greed` in 100, and else plays at random.
struct Grabber {
    greed: i32,
}

impl Engine for Grabber {
    fn search(&mut self, game: &Game, _: &Limits, _: &mut Reporter<'_>) -> Report {
        let (board, mut random) = (game.board(), fastrand::Rng::with_seed(game.board().key()));
        let mut moves = board.legal_moves().to_vec();
        random.shuffle(&mut moves);
        if random.i32(0..100) < self.greed {
            moves.sort_by_key(|&mv| (!board.play_unchecked(mv).is_checkmate(), -board.see(mv)));
        }
        Report::new(1, vec![Line::new(Score::DRAW, vec![moves[0]])])
    }

    fn options(&self) -> Vec<EngineOption<Self>> {
        vec![EngineOption::tunable("greed", self.greed, 0..=100, |this: &mut Self, greed| {
            this.greed = greed;
            Ok(())
        })]
    }
}

#[test]
fn an_authors_engine_is_tuned_by_its_own_options() {
    let start = Board::start();
    let book = Book::from_positions(start.legal_moves().iter().map(|&mv| start.play_unchecked(mv))).unwrap();
    let spsa = Spsa::new(games().book(book)).iterations(40).c_end_share(0.2).r_end(0.05);
    let summary =
        spsa.run(Entrant::engine("grabber", || Grabber { greed: 10 }), &Monitor::new(), |_| {}).unwrap();
    assert!(summary.values().get("greed").unwrap() > 50.0, "{}", summary.values());
}

#[cfg(feature = "plot")]
#[test]
fn the_plot_has_a_chart_for_each_parameter_and_its_name_stays_text() {
    let parameters = [Parameter::new("x", 5, 5..=5), Parameter::new("<y> & z", 0, 0..=1)];
    let svg = tune(&Spsa::new(games()).iterations(3).parameters(parameters)).unwrap().plot();
    assert_eq!(svg.matches("iteration").count(), 2);
    assert!(svg.contains("&lt;y&gt; &amp; z"), "{svg}");
}

#[test]
fn a_file_of_parameters_is_read_as_people_save_it_or_refused_with_its_line() {
    let folder = tempfile::tempdir().unwrap();
    let load = |text: &str| {
        fs::write(folder.path().join("in.txt"), text).unwrap();
        Parameter::load_all(folder.path().join("in.txt")).map_err(|error| error.to_string())
    };
    let saved = "\u{feff}name,type,value,min,max,c_end,R_end\r\n\r\n\"Own  Style\",INT,70.0,20,220,10,2e-3,, # ours\r\n,,,\r\n";
    assert_eq!(load(saved), Ok(vec![Parameter::new("Own Style", 70, 20..=220)]));
    assert_eq!(load("Own Style,70,20,220,10,0.0020"), load(saved));
    for (text, reason) in [
        ("# none", "it has no line of"),
        ("\na, int, 5, 0, 9, 1", "line 2: expected seven fields"),
        ("a, 5, 0, 9, -1, 0.002", "line 1: a: c_end and r_end must be above 0"),
        ("a, bool, 5, 0, 9, 1, 0.002", "line 1: a: \"bool\" is not int or float"),
        ("a, int, 15, 0, 9, 1, 0.002", "line 1: a: 15 is outside its range, 0 to 9"),
        ("a, int, 5, 0, inf, 1, 0.002", "line 1: a: its numbers must be"),
        ("a, int, 5, 0, 9, 1, 0.002\nA, int, 5, 0, 9, 1, 0.002", "line 2: A was already given on line 1"),
    ] {
        assert!(load(text).is_err_and(|error| error.contains(reason)), "{text}: {:?}", load(text));
    }
}

#[test]
fn values_become_the_defaults_in_the_source_or_nothing_changes() {
    let folder = tempfile::tempdir().unwrap();
    let sources = ["ours.rs", "theirs.rs"].map(|name| folder.path().join(name));
    let ours =
        fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("../search/src/tunables.rs")).unwrap();
    let theirs =
        "// margin = 1 in 0..=9;\r\ntunables! {\r\n    margin = 1_000 in -2_000..=2_000; // Why.\r\n}";
    let set = |values: &[(&str, f64)]| {
        sources.iter().zip([&*ours, theirs]).for_each(|(path, text)| fs::write(path, text).unwrap());
        let changed = set_defaults(&values.iter().copied().collect(), &sources).ok();
        (changed, sources.each_ref().map(|path| fs::read_to_string(path).unwrap()))
    };
    let (changed, [new, their_new]) = set(&[("Razoring_Margin", 799.0), ("margin", -7.0)]);
    assert_eq!((changed, their_new), (Some(2), theirs.replace("1_000", "-7")));
    let differing: Vec<_> = new.lines().zip(ours.lines()).filter(|(new, old)| new != old).collect();
    assert!(matches!(differing[..], [(line, _)] if line.trim() == "razoring_margin = 799 in 100..=800;"));

    let built_in = searcher(material).all_tunables();
    let in_this_file = built_in.iter().filter(|each| !each.name.starts_with("time_"));
    assert_eq!(set(&Vec::from_iter(in_this_file.map(|each| (each.name, each.value.into())))).0, Some(0));
    for wrong in [("margin", 2001.0), ("margin", 0.5), ("no_such_margin", 1.0)] {
        assert_eq!(set(&[("razoring_margin", 799.0), wrong]), (None, [ours.clone(), theirs.to_owned()]));
    }
}

#[test]
fn the_values_of_a_second_stage_include_those_of_the_first() {
    let after_first_stage = || {
        let mut searcher = crate::support::searcher(crate::support::material);
        searcher.set_tunable("reduction_base", 777).unwrap();
        searcher
    };
    let second = Spsa::new(games().pairs(1)).iterations(1).only("razoring_margin");
    let values =
        second.run(Entrant::new("staged", after_first_stage), &Monitor::new(), |_| {}).unwrap().values();
    assert_eq!(Vec::from_iter(values.iter().map(|(name, _)| name)), ["razoring_margin", "reduction_base"]);
    assert_eq!(values.get("reduction_base"), Some(777.0));
}

#[test]
fn a_parameter_whose_c_end_is_0_is_held_still_while_the_others_move() {
    let log = Mutex::default();
    let parameters =
        ["x,20,0,100,0,0.0020", "y, float, 0.8, 0, 1, 0.05, 0.02"].map(|line| line.parse().unwrap());
    let spsa = Spsa::new(games()).parameters(parameters).iterations(20).c_end_share(0.1);
    let toy = Entrant::new("toy", || Toy { log: Some(&log), ..Toy::default() });
    let summary = spsa.run(toy, &Monitor::new(), |_| {}).unwrap();
    let log = log.lock().unwrap();
    assert!(log.iter().all(|&[x, _]| x == 20.0) && log.iter().any(|&[_, y]| y != 0.8), "{log:?}");
    let values = summary.values();
    assert!(values.get("x") == Some(20.0) && values.get("y") != Some(0.8), "{values}");
}
