//! The files of a run: the values, and beside them the table of iterations from which it is resumed.

use std::io;
use std::path::Path;

use tabia_search::TunableValues;

use super::SpsaSummary;
use crate::job::{At, Existing, History, Journal, Output};
use crate::{JobError, Monitor};

pub(super) struct Files {
    values: Output,
    table: Journal,
}

impl Files {
    /// Opens the files, and adds the iterations of any earlier run to `summary`.
    pub(super) fn open(
        path: &Path,
        inputs: &[&Path],
        settings: &[String],
        summary: &mut SpsaSummary,
        monitor: &Monitor,
    ) -> Result<Self, JobError> {
        let values = Output::reserve(path, inputs)?;
        if !values.is_file() {
            return Err(io::Error::other("it is rewritten after each iteration, so it must be a file"))
                .at(path);
        }
        let table = Output::reserve(path.with_added_extension("csv"), &[inputs, &[path]].concat())?;
        let table = if path.exists() {
            resume(table, path, settings, summary, monitor).map_err(|error| match error {
                JobError::Occupied(_, reason) => JobError::Occupied(path.to_owned(), reason),
                error => error,
            })
        } else {
            // As with every job, deleting the output starts it afresh.
            History::open(table, settings, Existing::Refuse)?.start_afresh(monitor)
        }?;
        let files = Self { values, table };
        files.write_values(summary)?;
        Ok(files)
    }

    /// Writes the latest iteration to both files.
    pub(super) fn commit(&mut self, summary: &SpsaSummary) -> Result<(), JobError> {
        let values: Vec<_> = summary.latest().map(|(_, value)| value.to_string()).collect();
        let mut rows = String::new();
        if summary.iterations == 1 {
            let (names, starts): (String, String) = (summary.parameters.iter())
                .map(|parameter| {
                    (format!(",\"{}\"", parameter.name.replace('"', "\"\"")), format!(",{}", parameter.value))
                })
                .unzip();
            rows = format!("iteration{names}\n0{starts}\n");
        }
        rows += &format!("{},{}\n", summary.iterations, values.join(","));
        self.table
            .commit(rows.as_bytes(), &format!("{} {}", summary.latest_faults.len(), values.join(" ")))?;
        self.write_values(summary)
    }

    fn write_values(&self, summary: &SpsaSummary) -> Result<(), JobError> {
        self.values.write(format!("# After {} iterations of SPSA.\n{}", summary.iterations, summary.values()))
    }
}

fn resume(
    table: Output,
    values: &Path,
    settings: &[String],
    summary: &mut SpsaSummary,
    monitor: &Monitor,
) -> Result<Journal, JobError> {
    if !table.path().exists() || !Output::resume_file_of(table.path()).is_some_and(|log| log.exists()) {
        let reason = "it exists, and no resume file says how it was made";
        return Err(JobError::Occupied(values.to_owned(), reason.into()));
    }
    let mut history = History::open(table, settings, Existing::Refuse)?;
    history.replay(|note| replay(note, summary))?;
    if !is_from_run(values, summary) {
        return Err(history.refusal("it has been changed since the job wrote it"));
    }
    history.go_on(monitor)
}

/// Whether a file of values holds nothing that would be lost if this run replaced it.
fn is_from_run(path: &Path, summary: &SpsaSummary) -> bool {
    let iterations = |text: String| text.strip_prefix("# After ")?.split(' ').next()?.parse::<u64>().ok();
    let Ok(stored) = TunableValues::load(path) else { return false };
    match std::fs::read_to_string(path).ok().and_then(iterations) {
        // The table has lost its last rows, so the run will reach these values again.
        Some(iterations) if iterations > summary.iterations => summary.iterations > 0 || iterations == 1,
        // Before the first iteration, the file holds only the entrant's starting values.
        Some(0) if summary.iterations == 0 => true,
        Some(iterations) => {
            let values = summary.values_after(iterations);
            stored.iter().all(|(name, value)| values.get(name) == Some(value))
        }
        None => false,
    }
}

/// Adds the iteration in a resume note to `summary`. A note is the number of faults and then the values.
fn replay(note: &str, summary: &mut SpsaSummary) -> Option<()> {
    let (faults, values) = note.split_once(' ')?;
    let values: Vec<f64> = values.split(' ').map(|value| value.parse().ok()).collect::<Option<_>>()?;
    let fits = values.len() == summary.parameters.len()
        && summary
            .parameters
            .iter()
            .zip(&values)
            .all(|(parameter, value)| (parameter.min..=parameter.max).contains(value));
    let faults = faults.parse().ok().filter(|_| fits)?;
    summary.push(values, faults);
    Some(())
}
