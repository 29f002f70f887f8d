//! Statistics and filters for training data, in one pass and constant memory.

mod distinct;
#[cfg(feature = "plot")]
mod plot;
mod survey;

use std::io::{self, Write};
use std::ops::{Bound, RangeBounds};
use std::path::{Path, PathBuf};

use tabia_board::Color;
use tabia_formats::Input;

pub use survey::{Duplicates, Fit, Survey};

use super::source::Source;
use super::{ReadError, Reader, Record, Sample, Skipped, viriformat};
use crate::job::At;
use crate::{JobError, Monitor, Output};

type Range = (Bound<i64>, Bound<i64>);

/// How many positions are read between checks of the monitor.
const REPORT_INTERVAL: u64 = 1 << 14;

/// Filters training data and collects statistics on the positions that pass. It reads files of records, viriformat, PGN
/// or text in one pass.
///
/// ```
/// use tabia_lab::data::Inspect;
/// use tabia_lab::{JobError, Monitor};
///
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("positions.txt");
/// std::fs::write(&path, "4k3/8/8/8/8/8/8/R3K3 w - - | 650 | 1.0\n4k3/p7/8/8/8/8/P7/4K3 w - - | 5 | 0.5")?;
/// let found = Inspect::new().score(-300..=300).run(&[path], &Monitor::new(), |_| Ok::<_, JobError>(()))?.unwrap();
/// assert_eq!((found.read, found.survey.positions()), (2, 1));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Inspect {
    score: Option<Range>,
    ply: Option<Range>,
    men: Option<Range>,
    output: Option<PathBuf>,
}

/// What an [`Inspect`] found.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Inspection {
    /// The positions that were read, whether or not they passed the filters.
    pub read: u64,
    /// The games that were read, for inputs that hold whole games.
    pub games: u64,
    /// The statistics of the positions that passed the filters.
    pub survey: Survey,
    /// What was skipped in each input. Inputs with nothing to report are not listed.
    pub skipped: Vec<(PathBuf, Skipped)>,
}

fn bounds(range: impl RangeBounds<i64>) -> Option<Range> {
    Some((range.start_bound().cloned(), range.end_bound().cloned()))
}

impl Inspect {
    /// Creates a job with no filters.
    pub fn new() -> Self {
        Self::default()
    }

    /// Passes only positions that have a score in this range, in centipawns for the side to move.
    #[must_use]
    pub fn score(self, range: impl RangeBounds<i64>) -> Self {
        Self { score: bounds(range), ..self }
    }

    /// Passes only positions whose ply, computed from the move number, is in this range. Records store no move number,
    /// so with this filter a file of records is an error.
    #[must_use]
    pub fn ply(self, range: impl RangeBounds<i64>) -> Self {
        Self { ply: bounds(range), ..self }
    }

    /// Passes only positions whose number of pieces, kings and pawns included, is in this range.
    #[must_use]
    pub fn men(self, range: impl RangeBounds<i64>) -> Self {
        Self { men: bounds(range), ..self }
    }

    /// Writes the positions that pass to this file, as records. An existing file is replaced only when the job
    /// finishes.
    #[must_use]
    pub fn output(self, path: impl Into<PathBuf>) -> Self {
        Self { output: Some(path.into()), ..self }
    }

    /// Reads `inputs`, and calls `visit` with each position that passes. Returns `None` if the job was stopped, in
    /// which case it has changed nothing.
    ///
    /// # Errors
    /// If a file cannot be read or written, the output is one of the inputs, or `visit` fails. Damaged data is counted
    /// as skipped, and is not an error.
    pub fn run<E: From<JobError>>(
        &self,
        inputs: &[impl AsRef<Path>],
        monitor: &Monitor,
        mut visit: impl FnMut(&Sample) -> Result<(), E>,
    ) -> Result<Option<Inspection>, E> {
        let (inputs, mut found) = (Vec::from_iter(inputs.iter().map(AsRef::as_ref)), Inspection::default());
        let output = self.output.as_ref().map(|path| Output::reserve(path, &inputs)).transpose()?;
        let mut read_all = |file: &mut dyn Write| {
            inputs.iter().try_for_each(|input| {
                self.read(input, monitor, &mut found, |sample, record| {
                    file.write_all(record.as_bytes())?;
                    visit(sample).map_err(Abort::Failed)
                })
            })
        };
        let result = match &output {
            Some(output) => output.write_with(read_all),
            None => read_all(&mut io::sink()),
        };
        match result {
            Ok(()) => Ok(Some(found)),
            Err(Abort::Stopped) => Ok(None),
            Err(Abort::Failed(error)) => Err(error),
            Err(Abort::Output(error)) => {
                Err(JobError::File(self.output.clone().unwrap_or_default(), error).into())
            }
        }
    }

    /// Calls `visit` with each game of a viriformat file in which some position passes. Returns what was damaged.
    ///
    /// # Errors
    /// If the file cannot be read or is not viriformat, or `visit` fails.
    pub fn games<E: From<JobError>>(
        &self,
        input: impl AsRef<Path>,
        mut visit: impl FnMut(&viriformat::Game) -> Result<(), E>,
    ) -> Result<Skipped, E> {
        let (input, mut skipped) = (input.as_ref(), Skipped::default());
        let Some(games) = Input::open(input).and_then(|file| Reader::new(file).into_games()).at(input)?
        else {
            return Err(JobError::Settings(format!(
                "{}: only viriformat has games to print",
                input.display()
            ))
            .into());
        };
        for game in games {
            match game {
                Ok(game) if game.moves().any(|(sample, _)| self.passes(&sample)) => visit(&game)?,
                Ok(_) => {}
                Err(ReadError::Io(error)) => return Err(JobError::File(input.to_owned(), error).into()),
                Err(error) => skipped.note_bad(error),
            }
        }
        Ok(skipped)
    }

    fn read<E: From<JobError>>(
        &self,
        input: &Path,
        monitor: &Monitor,
        found: &mut Inspection,
        mut keep: impl FnMut(&Sample, &Record) -> Result<(), Abort<E>>,
    ) -> Result<(), Abort<E>> {
        let failed = |error: JobError| Abort::Failed(error.into());
        let mut source = Source::open(input, false).at(input).map_err(failed)?;
        if self.ply.is_some() && !source.has_move_numbers().at(input).map_err(failed)? {
            let reason = "records keep no move number, so they cannot be chosen by ply";
            return Err(failed(JobError::Settings(format!("{}: {reason}", input.display()))));
        }
        let size = input.metadata().map_or(0, |metadata| metadata.len());
        while let Some(sample) = source.next().at(input).map_err(failed)? {
            if found.read.is_multiple_of(REPORT_INTERVAL) {
                monitor.set(source.bytes_read(), size, "bytes");
                if monitor.is_stopped() {
                    return Err(Abort::Stopped);
                }
            }
            found.read += 1;
            if self.passes(&sample) {
                let record = Record::from(&sample);
                found.survey.add(&sample, &record);
                keep(&sample, &record)?;
            }
        }
        found.games += source.games();
        if *source.skipped() != Skipped::default() {
            found.skipped.push((input.to_owned(), source.skipped().clone()));
        }
        Ok(())
    }

    fn passes(&self, Sample { board, score, .. }: &Sample) -> bool {
        let holds = |range: Option<Range>, value: Option<i64>| {
            range.is_none_or(|range| value.is_some_and(|value| range.contains(&value)))
        };
        let ply =
            2 * (i64::from(board.move_number()).max(1) - 1) + i64::from(board.side_to_move() == Color::Black);
        holds(self.score, score.map(i64::from))
            && holds(self.ply, Some(ply))
            && holds(self.men, Some(board.occupied().len() as i64))
    }
}

/// Why a pass ended early. Any of these leaves the output as it was.
enum Abort<E> {
    Stopped,
    Failed(E),
    Output(io::Error),
}

impl<E> From<io::Error> for Abort<E> {
    fn from(error: io::Error) -> Self {
        Self::Output(error)
    }
}
