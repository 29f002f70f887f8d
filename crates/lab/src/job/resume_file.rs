//! The format of `FILE.resume`, which says how `FILE` was made.
//!
//! The first line is a title and the job's settings, separated by tabs. Each later line is an entry: the output's
//! length, a hash and the job's own note. The first entry says where the job began, with a hash of the bytes just
//! before that point. The other entries are finished steps, each with a hash of all that the step wrote.
//!
//! In version 1 a step's hash also covers only the last bytes of the output. When a version 1 job is resumed, a line
//! that holds only the new title marks where version 2 begins.

use std::fs::File;
use std::io::{BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};

use super::lock::FileLock;
use super::{At, JobError};

const NAME: &str = "tabia resume file ";

/// How many bytes a hash covers if it is not of a whole step.
pub(super) const TAIL: u64 = 256;

/// Far above any line that a job writes.
const MAX_LINE: u64 = 16 << 20;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Version {
    One = 1,
    Two = 2,
}

impl Version {
    fn title(self) -> String {
        format!("{NAME}{}", self as u8)
    }
}

/// Where a step ended, or the job began.
pub(super) struct Entry {
    pub(super) length: u64,
    pub(super) hash: u64,
    pub(super) note: String,
}

/// A resume file that this process has locked.
pub(super) struct ResumeFile {
    path: PathBuf,
    file: BufReader<File>,
    _lock: FileLock,
    /// The end of the lines that have been read.
    pub(super) place: Place,
}

/// The offset of the end of a line, with the format version in force there.
#[derive(Clone, Copy)]
pub(super) struct Place {
    offset: u64,
    pub(super) version: Version,
}

impl ResumeFile {
    /// Opens or creates the resume file of `output`. `link` is the path as the user gave it, which may be a symbolic
    /// link. If a resume file already exists beside the link, that file is used.
    pub(super) fn open(output: &Path, link: &Path) -> Result<Self, JobError> {
        let path = Some(path_for(link)).filter(|path| path.exists()).unwrap_or_else(|| path_for(output));
        if path.metadata().is_ok_and(|metadata| !metadata.is_file()) {
            return Err(JobError::Occupied(path, "it is not a resume file".into()));
        }
        let file = File::options().read(true).append(true).create(true).open(&path).at(&path)?;
        let lock = FileLock::take(&file).map_err(|_| JobError::Busy(link.to_owned()))?;
        Ok(Self {
            path,
            file: BufReader::new(file),
            _lock: lock,
            place: Place { offset: 0, version: Version::Two },
        })
    }

    /// Reads the settings from the first line, if that line is complete. A file of this name that is not a resume file
    /// is an error, so that it is never overwritten.
    pub(super) fn read_settings(&mut self) -> Result<Option<Vec<String>>, JobError> {
        let head = self.file.fill_buf().at(&self.path)?;
        if !head.iter().zip(NAME.as_bytes()).all(|(found, wanted)| found == wanted) {
            return Err(self.refusal("it is not a resume file"));
        }
        let Some(line) = self.read_line()? else { return Ok(None) };
        let mut fields = line.split('\t').map(str::to_owned);
        let title = fields.next().unwrap_or_default();
        let version = [Version::One, Version::Two].into_iter().find(|version| version.title() == title);
        self.place.version = version.ok_or_else(|| self.refusal("it is from a later version of Tabia"))?;
        Ok(Some(fields.collect()))
    }

    /// Reads the next entry, if its line is complete.
    pub(super) fn read_entry(&mut self) -> Result<Option<Entry>, JobError> {
        let mut line = self.read_line()?;
        if line == Some(Version::Two.title()) {
            self.place.version = Version::Two;
            line = self.read_line()?;
        }
        let parse = |line: String| {
            let mut fields = line.splitn(3, ' ');
            let (length, hash) = (fields.next()?.parse().ok()?, fields.next()?.parse().ok()?);
            Some(Entry { length, hash, note: fields.next()?.to_owned() })
        };
        line.map(|line| parse(line).ok_or_else(|| self.refusal("the resume file is damaged"))).transpose()
    }

    /// Empties the file, and writes its first line.
    pub(super) fn restart(&self, settings: &[String]) -> Result<(), JobError> {
        shorten(self.file.get_ref(), &self.path, 0)?;
        self.write_line([&[Version::Two.title()], settings].concat().join("\t"))
    }

    /// Drops what follows `place`, and makes ready for more entries.
    pub(super) fn cut(&self, place: Place) -> Result<(), JobError> {
        shorten(self.file.get_ref(), &self.path, place.offset)?;
        if place.version == Version::Two { Ok(()) } else { self.write_line(Version::Two.title()) }
    }

    pub(super) fn write_entry(&self, Entry { length, hash, note }: &Entry) -> Result<(), JobError> {
        self.write_line(format!("{length} {hash} {note}"))
    }

    /// Deletes the file if it is empty, so that a refused job leaves nothing behind.
    pub(super) fn remove_if_empty(&self) {
        if self.file.get_ref().metadata().is_ok_and(|metadata| metadata.len() == 0) {
            let _ = std::fs::remove_file(&self.path);
        }
    }

    fn read_line(&mut self) -> Result<Option<String>, JobError> {
        let mut line = Vec::new();
        self.place.offset +=
            (&mut self.file).take(MAX_LINE).read_until(b'\n', &mut line).at(&self.path)? as u64;
        let whole = line.strip_suffix(b"\n").map(|line| line.strip_suffix(b"\r").unwrap_or(line));
        Ok(whole.map(|line| String::from_utf8_lossy(line).into_owned()))
    }

    fn write_line(&self, line: String) -> Result<(), JobError> {
        self.file.get_ref().write_all((line + "\n").as_bytes()).at(&self.path)
    }

    fn refusal(&self, reason: &str) -> JobError {
        JobError::Occupied(self.path.clone(), reason.to_owned())
    }
}

/// The name of the resume file of `output`.
pub(super) fn path_for(output: &Path) -> PathBuf {
    output.with_added_extension("resume")
}

/// Truncates a file that is open for appending. Windows allows that only through another handle.
pub(super) fn shorten(file: &File, path: &Path, length: u64) -> Result<(), JobError> {
    let reopened = cfg!(windows).then(|| File::options().write(true).open(path)).transpose().at(path)?;
    reopened.as_ref().unwrap_or(file).set_len(length).at(path)
}
