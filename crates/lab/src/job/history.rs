//! Reads back the steps that earlier runs of a job finished, and verifies each against the output.

use super::resume_file::{Entry, Place, Version};
use super::{JobError, Journal, Monitor, Output, stable_hash};

/// What to do with an output that exists but is not this job's.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Existing {
    /// Append to it, provided that it is plain text.
    Append,
    Refuse,
}

/// An output that is being read back. The output is not modified before [`go_on`](Self::go_on), so a job that is
/// refused leaves it intact.
pub(crate) struct History {
    journal: Journal,
    existing: Existing,
    settings: Vec<String>,
    logged_settings: Vec<String>,
    /// The end of the latest step that was read, or `None` if there is nothing to resume.
    end: Option<Mark>,
    /// The start of the latest step that was read.
    start: Option<Mark>,
}

/// A finished step.
pub(crate) struct Step {
    pub(crate) note: String,
    /// The bytes that the step wrote to the output.
    pub(crate) bytes: Vec<u8>,
}

/// Corresponding offsets in the output and in the resume file.
#[derive(Clone, Copy)]
struct Mark {
    length: u64,
    place: Place,
}

impl History {
    pub(crate) fn open(output: Output, settings: &[String], existing: Existing) -> Result<Self, JobError> {
        let mut journal = Journal::lock(output)?;
        let logged = journal.log.as_mut().map(|log| log.read_settings()).transpose()?.flatten();
        // An output that has been deleted or emptied is begun again.
        let has_begun = logged.is_some() && journal.length > 0;
        let mut logged_settings = logged.unwrap_or_default();
        // Version 1 resume files identify `label`'s input by its size and first bytes. Ignore that setting, since each
        // step's input is verified separately.
        logged_settings.retain(|setting| !setting.starts_with("an input of "));
        let settings = settings.iter().map(|setting| setting.replace(char::is_control, " ")).collect();
        let mut history = Self { journal, existing, settings, logged_settings, end: None, start: None };
        if has_begun && let Some((entry, mark)) = history.next_entry()? {
            if history.settings == history.logged_settings {
                history.check(&entry, &history.journal.tail_at(entry.length)?)?;
            }
            history.end = Some(mark);
        }
        Ok(history)
    }

    /// Returns the next step that the output still holds. Do not call this again after it returns `None`.
    pub(crate) fn next_step(&mut self) -> Result<Option<Step>, JobError> {
        let Some(start) = self.end else { return Ok(None) };
        let Some((entry, end)) = self.next_entry()? else { return Ok(None) };
        if self.settings != self.logged_settings {
            return Err(self.refusal(difference(&self.logged_settings, &self.settings)));
        }
        if end.length < start.length {
            return Err(self.damaged());
        }
        let bytes = self.journal.read(start.length..end.length)?;
        match end.place.version {
            Version::One => self.check(&entry, &self.journal.tail_at(end.length)?)?,
            Version::Two => self.check(&entry, &bytes)?,
        }
        (self.start, self.end) = (Some(start), Some(end));
        Ok(Some(Step { note: entry.note, bytes }))
    }

    /// Calls `replay` with the note of each step. `replay` returns `None` for a note that it cannot parse.
    pub(crate) fn replay(&mut self, mut replay: impl FnMut(&str) -> Option<()>) -> Result<(), JobError> {
        while let Some(step) = self.next_step()? {
            replay(&step.note).ok_or_else(|| self.damaged())?;
        }
        Ok(())
    }

    /// Moves what earlier runs wrote to a file of its own, and begins again.
    pub(crate) fn start_afresh(mut self, monitor: &Monitor) -> Result<Journal, JobError> {
        if self.end.is_some() {
            self.journal.set_aside(0, "of an earlier run", monitor)?;
        }
        self.begin()
    }

    /// Resumes the job: truncates the output and the resume file after the last step that was read.
    pub(crate) fn go_on(self, monitor: &Monitor) -> Result<Journal, JobError> {
        let end = self.end;
        self.go_on_from(end, monitor)
    }

    /// Like `go_on`, but also drops the last step that was read, so that it is done again.
    pub(crate) fn redo_last(self, monitor: &Monitor) -> Result<Journal, JobError> {
        let start = self.start.or(self.end);
        self.go_on_from(start, monitor)
    }

    /// The error for an output that this job must not add to.
    pub(crate) fn refusal(&self, reason: impl Into<String>) -> JobError {
        self.journal.occupied(reason)
    }

    /// The error for a note that cannot be read.
    pub(crate) fn damaged(&self) -> JobError {
        self.refusal("its resume file is damaged")
    }

    fn next_entry(&mut self) -> Result<Option<(Entry, Mark)>, JobError> {
        let Some(log) = &mut self.journal.log else { return Ok(None) };
        let held = log.read_entry()?.filter(|entry| entry.length <= self.journal.length);
        Ok(held.map(|entry| {
            let mark = Mark { length: entry.length, place: log.place };
            (entry, mark)
        }))
    }

    fn check(&self, entry: &Entry, bytes: &[u8]) -> Result<(), JobError> {
        let is_same = stable_hash(0, bytes) == entry.hash;
        if is_same { Ok(()) } else { Err(self.refusal("it has been changed since the job wrote it")) }
    }

    fn go_on_from(mut self, mark: Option<Mark>, monitor: &Monitor) -> Result<Journal, JobError> {
        let Some((mark, end)) = mark.zip(self.end).filter(|_| self.settings == self.logged_settings) else {
            return self.begin();
        };
        if self.journal.length > end.length {
            self.journal.set_aside(end.length, "after the job's last whole step", monitor)?;
        }
        if self.journal.length > mark.length {
            self.journal.cut(mark.length)?;
        }
        self.journal.log.iter().try_for_each(|log| log.cut(mark.place))?;
        Ok(self.journal)
    }

    /// The reason, if any, why the job cannot append to what the output already holds.
    fn objection(&self) -> Result<Option<&'static str>, JobError> {
        let tail = self.journal.tail()?;
        Ok(match self.existing {
            Existing::Refuse => {
                (!tail.is_empty()).then_some("it exists, and no resume file says how it was made")
            }
            // Training data, networks, archives and UTF-16 all contain such control bytes, and appended text would
            // corrupt them.
            Existing::Append => tail.iter().any(|&byte| byte < b'\t').then_some("it is not plain text"),
        })
    }

    fn begin(self) -> Result<Journal, JobError> {
        if let Some(log) = &self.journal.log {
            if let Some(reason) = self.objection()? {
                log.remove_if_empty();
                return Err(self.refusal(reason));
            }
            log.restart(&self.settings)?;
            let hash = stable_hash(0, &self.journal.tail()?);
            log.write_entry(&Entry { length: self.journal.length, hash, note: String::new() })?;
        }
        Ok(self.journal)
    }
}

fn difference(logged: &[String], wanted: &[String]) -> String {
    let first_not_in = |these: &[String], those: &[String]| {
        these.iter().find(|setting| !those.contains(setting)).map(|setting| format!("`{setting}`"))
    };
    let [then, now] = [first_not_in(logged, wanted), first_not_in(wanted, logged)]
        .map(|setting| setting.unwrap_or("no such setting".into()));
    format!("it was made with {then}, and this run has {now}")
}
