//! An output file that a job can resume after being killed.
//!
//! A step is written to the output first and to the [resume file](super::resume_file) second, so the resume file never
//! lists a step that the output lacks.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::path::PathBuf;

use super::destination::{Destination, open_stream};
use super::lock::FileLock;
use super::resume_file::{Entry, ResumeFile, TAIL, shorten};
use super::{At, JobError, Monitor, Output, stable_hash};

pub(crate) struct Journal {
    path: PathBuf,
    output: File,
    /// A lock on the output itself, so that it also covers hard links. It is not taken on Windows, where it would block
    /// readers.
    _lock: Option<FileLock>,
    pub(super) length: u64,
    /// The resume file, or `None` if the output is a pipe or a device.
    pub(super) log: Option<ResumeFile>,
}

impl Journal {
    /// Adds one step. If that fails, the output is as it was.
    pub(crate) fn commit(&mut self, bytes: &[u8], note: &str) -> Result<(), JobError> {
        let Some(log) = &self.log else { return self.output.write_all(bytes).at(&self.path) };
        if self.output.metadata().at(&self.path)?.len() != self.length {
            return Err(JobError::File(
                self.path.clone(),
                io::Error::other("another program has written to it"),
            ));
        }
        let entry = Entry {
            length: self.length + bytes.len() as u64,
            hash: stable_hash(0, bytes),
            note: note.into(),
        };
        let written = self.output.write_all(bytes).at(&self.path).and_then(|()| log.write_entry(&entry));
        match written {
            Ok(()) => self.length = entry.length,
            // Should this fail too, the next run trims the file.
            Err(_) => drop(self.cut(self.length)),
        }
        written
    }

    /// The output's last bytes, up to 256. A pipe or a device has none.
    pub(crate) fn tail(&self) -> Result<Vec<u8>, JobError> {
        self.tail_at(self.length)
    }

    /// Opens and locks the output and its resume file, without reading them. These locks replace the reservation, so
    /// that a killed job leaves no lock file behind.
    pub(super) fn lock(reserved: Output) -> Result<Self, JobError> {
        let path = reserved.path().to_owned();
        match reserved.destination() {
            Destination::Stream(stream) => {
                Ok(Self { output: open_stream(stream).at(&path)?, path, _lock: None, length: 0, log: None })
            }
            Destination::File(file) => {
                let log = Some(ResumeFile::open(file, &path)?);
                let output = File::options().read(true).append(true).create(true).open(file).at(&path)?;
                let lock = cfg!(unix).then(|| FileLock::take(&output)).transpose().at(&path)?;
                Ok(Self { length: output.metadata().at(&path)?.len(), path, output, _lock: lock, log })
            }
        }
    }

    pub(super) fn occupied(&self, reason: impl Into<String>) -> JobError {
        JobError::Occupied(self.path.clone(), reason.into())
    }

    pub(super) fn tail_at(&self, end: u64) -> Result<Vec<u8>, JobError> {
        self.read(end.saturating_sub(TAIL)..end)
    }

    pub(super) fn read(&self, range: Range<u64>) -> Result<Vec<u8>, JobError> {
        let (mut output, mut bytes) = (&self.output, Vec::new());
        if !range.is_empty() {
            output.seek(SeekFrom::Start(range.start)).at(&self.path)?;
            output.take(range.end - range.start).read_to_end(&mut bytes).at(&self.path)?;
        }
        Ok(bytes)
    }

    /// Moves what follows `end` to a new file, since the user may want it. The warning says `what` it is.
    pub(super) fn set_aside(&mut self, end: u64, what: &str, monitor: &Monitor) -> Result<(), JobError> {
        let (aside, mut file) = self.create_aside()?;
        self.output.seek(SeekFrom::Start(end)).at(&self.path)?;
        let copied = io::copy(&mut self.output, &mut file).and_then(|size| file.sync_all().map(|()| size));
        let size = copied.inspect_err(|_| drop(fs::remove_file(&aside))).at(&aside)?;
        self.cut(end)?;
        monitor.warn(&format!(
            "{}: the {size} bytes {what} were moved to {}",
            self.path.display(),
            aside.display()
        ));
        Ok(())
    }

    pub(super) fn cut(&mut self, end: u64) -> Result<(), JobError> {
        shorten(&self.output, &self.path, end)?;
        self.length = end;
        Ok(())
    }

    /// Creates `FILE.trimmed`, or else `FILE.2.trimmed` and so on. It never appends to an existing file, which may end
    /// in a partial record that would misalign the records after it.
    fn create_aside(&self) -> Result<(PathBuf, File), JobError> {
        let (mut aside, mut number) = (self.path.with_added_extension("trimmed"), 1);
        loop {
            match File::create_new(&aside) {
                Err(error) if error.kind() == ErrorKind::AlreadyExists => number += 1,
                file => return Ok((aside.clone(), file.at(&aside)?)),
            }
            aside = self.path.with_added_extension(format!("{number}.trimmed"));
        }
    }
}
