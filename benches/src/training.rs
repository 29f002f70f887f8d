//! One pass of training a network, on two threads.

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::Command;
use std::rc::Rc;
use std::time::Duration;

use tabia_eval::Evaluator;
use tabia_lab::Monitor;
use tabia_lab::data::{Record, Sample};
use tabia_lab::train::Trainer;
use tabia_nnue::{Layout, Network, NetworkEvaluator};
use tempfile::NamedTempFile;

use crate::{Contestant, Lap, sample};

const RECORDS: usize = 1 << 20;

/// A file of the sample games' positions, over and over, with the embedded network's scores.
#[derive(Clone, Debug)]
pub struct Data(Rc<NamedTempFile>);

impl Data {
    /// Writes it.
    ///
    /// # Errors
    /// If it cannot be written.
    pub fn new() -> io::Result<Self> {
        let mut teacher = NetworkEvaluator::new(Network::embedded());
        let records = Vec::from_iter(sample::laps(|board, _| *board).flatten().map(|board| {
            let score = teacher.evaluate(&board).centipawns() as i16;
            *Record::from(&Sample::new(board, Some(score), None)).as_bytes()
        }));
        let mut file = NamedTempFile::new()?;
        file.write_all(Vec::from_iter(records.into_iter().cycle().take(RECORDS)).as_flattened())?;
        Ok(Self(Rc::new(file)))
    }

    /// This build's trainer.
    pub fn trainer(&self, name: &'static str, layout: Layout) -> Contestant {
        let (data, trainer) = (self.clone(), Trainer::new().layout(layout).epochs(1).threads(2));
        Contestant::self_timed(name, 1, move |_| {
            let training = trainer.run(data.0.path(), &Monitor::new(), |_| {}).ok().flatten();
            lap(training.expect("the sample games can be learnt").positions_per_second)
        })
    }

    /// The `train` command of another build, on the starter network.
    ///
    /// # Errors
    /// If it does not run, or gives no speed.
    pub fn command(&self, name: &'static str, program: PathBuf, width: usize) -> io::Result<Contestant> {
        let (data, output) = (self.clone(), NamedTempFile::new()?);
        let run = move || {
            let mut command = Command::new(&program);
            command.arg("train").arg(data.0.path()).arg("--output").arg(output.path());
            let said =
                command.args(["--epochs=1", "--threads=2", &format!("--width={width}")]).output()?.stdout;
            let millions = String::from_utf8_lossy(&said)
                .lines()
                .last()
                .and_then(|line| line.split(' ').next()?.parse::<f64>().ok());
            millions.map(|millions| lap(1e6 * millions)).ok_or(io::Error::other("it gave no speed"))
        };
        run()?;
        Ok(Contestant::self_timed(name, 1, move |_| run().expect("the other build trains again")))
    }
}

/// The trainer times itself, which leaves out reading the data.
fn lap(positions_per_second: f64) -> Lap {
    Lap { work: positions_per_second as u64, time: Duration::from_secs(1) }
}
