//! A job that is called from the caller's own rayon pool runs nothing of the caller's.

use std::fs::File;
use std::sync::atomic::{AtomicBool, Ordering};

use tabia_eval_machine::StandardOracle;
use tabia_lab::Monitor;
use tabia_lab::data::Datagen;
use tabia_lab::play::{Entrant, Match, Pace};
use tabia_lab::train::Trainer;
use tabia_lab::tune::Tuner;

use crate::support::{material, searcher};

/// The caller's only thread has another job waiting, which could start early only from inside `job`.
fn assert_runs_alone(job: impl FnOnce() + Send) {
    let (callers, has_started) =
        (rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap(), AtomicBool::new(false));
    callers.scope(|scope| {
        scope.spawn(|_| has_started.store(true, Ordering::SeqCst));
        job();
        assert!(!has_started.load(Ordering::SeqCst));
    });
}

#[test]
fn no_job_runs_the_callers_other_work_while_it_waits() {
    let (folder, monitor) = (tempfile::tempdir().unwrap(), &Monitor::new());
    let data = &folder.path().join("data.bin");
    assert_runs_alone(|| {
        Datagen::new(500).nodes(20).threads(2).run(|| searcher(material), data, monitor).unwrap();
    });
    assert_runs_alone(|| {
        let entrants = ["one", "other"].map(|name| Entrant::new(name, || searcher(material)));
        Match::new(Pace::Nodes(1)).pairs(1).concurrency(2).run(entrants, monitor, |_| {}).unwrap();
    });
    assert_runs_alone(|| {
        let (tuner, mut oracle) =
            (Tuner::new().only("base.material").epochs(1).threads(2), StandardOracle::frozen());
        tuner.run(&mut oracle, File::open(data).unwrap(), monitor, |_| {}).unwrap();
    });
    assert_runs_alone(|| {
        Trainer::new().width(16).epochs(1).threads(2).run(data, monitor, |_| {}).unwrap();
    });
}
