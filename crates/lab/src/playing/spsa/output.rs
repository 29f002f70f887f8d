//! The files of a run: the values, and beside them the table of iterations from which it is resumed.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use super::SpsaSummary;
use crate::job::{At, Existing, Journal};
use crate::{Destination, JobError, Monitor, resume_file_of, write_atomically};

pub(super) struct Output {
    values: PathBuf,
    table: Journal,
}

impl Output {
    /// Adds the iterations of an earlier run to `paths`.
    pub(super) fn open(
        values: &Path,
        settings: &[String],
        summary: &mut SpsaSummary,
        monitor: &Monitor,
    ) -> Result<Self, JobError> {
        let Destination::File(_) = Destination::of(values).at(values)? else {
            return Err(io::Error::other("it is rewritten after each iteration, so it must be a file"))
                .at(values);
        };
        let table = values.with_added_extension("csv");
        let is_ours = table.exists() && resume_file_of(&table).exists();
        if values.exists() && !is_ours {
            let reason = "it exists, and no resume file says how it was made";
            return Err(JobError::Occupied(values.to_owned(), reason.into()));
        }
        // As with every job, deleting the output starts it afresh.
        if is_ours && !values.exists() {
            fs::remove_file(&table).at(&table)?;
        }
        let journal =
            Journal::open(&table, settings, Existing::Refuse, monitor, |note| replay(note, summary));
        let table = journal.map_err(|error| match error {
            JobError::Occupied(_, reason) if is_ours => JobError::Occupied(values.to_owned(), reason),
            error => error,
        })?;
        let output = Self { values: values.to_owned(), table };
        output.write_values(summary)?;
        Ok(output)
    }

    /// Keeps the latest iteration.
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
        let text = format!("# After {} iterations of SPSA.\n{}", summary.iterations, summary.values());
        write_atomically::<io::Error>(&self.values, |file| file.write_all(text.as_bytes())).at(&self.values)
    }
}

/// A note is the iteration's faults and then its values.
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
