//! An output file that a killed job can go on with.
//!
//! Beside `FILE` lies `FILE.resume`. Its first line holds the job's settings. Each later line stands for
//! one finished step: the output's length after it, a hash of the output's last bytes, and the job's own
//! note. A step is written first and logged second, so the log never promises too much.

use std::fs::{File, TryLockError};
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use super::{At, JobError, stable_hash};

const FORMAT: &str = "tabia resume file 1";

/// What to do with an output that exists but is not this job's.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Existing {
    Append,
    Refuse,
}

pub(crate) struct Journal {
    path: PathBuf,
    output: File,
    length: u64,
    /// A pipe or a device has none.
    log: Option<File>,
}

/// Where the last whole step ended.
struct Mark {
    length: u64,
    tail_hash: u64,
    log_length: u64,
}

impl Journal {
    /// Opens the output, and calls `replay` with the note of each step that is already in it. `replay`
    /// returns `None` for a note that it cannot read.
    pub(crate) fn open(
        path: &Path,
        settings: &[String],
        existing: Existing,
        replay: impl FnMut(&str) -> Option<()>,
    ) -> Result<Self, JobError> {
        let is_file = path.metadata().map_or(true, |metadata| metadata.is_file());
        let open = |path: &Path| File::options().read(is_file).append(true).create(true).open(path).at(path);
        let mut journal = Self { path: path.to_owned(), output: open(path)?, length: 0, log: None };
        if is_file {
            let log = open(&journal.log_path())?;
            // A file system with no locks is no reason to refuse the job.
            if let Err(TryLockError::WouldBlock) = log.try_lock() {
                return Err(JobError::Busy(journal.path.clone()));
            }
            journal.log = Some(log.try_clone().at(path)?);
            journal.length = journal.output.metadata().at(path)?.len();
            let settings = settings.iter().map(|setting| setting.replace(char::is_control, " "));
            let header =
                [FORMAT.to_owned()].into_iter().chain(settings).collect::<Vec<_>>().join("\t") + "\n";
            match journal.read_log(&log, &header, replay)? {
                Some(mark) => journal.rewind(&log, &mark)?,
                None => journal.start(&log, &header, existing)?,
            }
        }
        Ok(journal)
    }

    /// Adds one step. If that fails, the output is as it was.
    pub(crate) fn commit(&mut self, bytes: &[u8], note: &str) -> Result<(), JobError> {
        let end = self.length + bytes.len() as u64;
        let written = self.output.write_all(bytes).at(&self.path).and_then(|()| self.log_step(end, note));
        match written {
            Ok(()) => self.length = end,
            // Should this fail too, the next run trims the file.
            Err(_) => drop(self.output.set_len(self.length)),
        }
        written
    }

    fn log_path(&self) -> PathBuf {
        self.path.with_added_extension("resume")
    }

    fn occupied(&self, reason: impl Into<String>) -> JobError {
        JobError::Occupied(self.path.clone(), reason.into())
    }

    fn log_step(&self, end: u64, note: &str) -> Result<(), JobError> {
        let Some(mut log) = self.log.as_ref() else { return Ok(()) };
        let line = format!("{end} {} {note}\n", self.tail_hash(end).at(&self.path)?);
        log.write_all(line.as_bytes()).at(&self.log_path())
    }

    fn tail_hash(&self, end: u64) -> io::Result<u64> {
        let mut tail = vec![0; end.min(256) as usize];
        (&self.output).seek(SeekFrom::Start(end - tail.len() as u64))?;
        (&self.output).read_exact(&mut tail)?;
        Ok(stable_hash(0, &tail))
    }

    fn start(&self, mut log: &File, header: &str, existing: Existing) -> Result<(), JobError> {
        if self.length > 0 && existing == Existing::Refuse {
            if log.metadata().is_ok_and(|metadata| metadata.len() == 0) {
                let _ = std::fs::remove_file(self.log_path());
            }
            return Err(self.occupied("it exists, and no resume file says how it was made"));
        }
        log.set_len(0).and_then(|()| log.write_all(header.as_bytes())).at(&self.log_path())?;
        self.log_step(self.length, "")
    }

    /// Replays the steps that the output still holds. `None` means that there is nothing to go on with.
    fn read_log(
        &self,
        log: &File,
        header: &str,
        mut replay: impl FnMut(&str) -> Option<()>,
    ) -> Result<Option<Mark>, JobError> {
        if self.length == 0 {
            return Ok(None);
        }
        let mut log = BufReader::new(log);
        let mut next_line = || {
            let mut line = String::new();
            log.read_line(&mut line).at(&self.log_path()).map(|_| line.ends_with('\n').then_some(line))
        };
        let Some(logged) = next_line()? else { return Ok(None) };
        let damaged = || self.occupied("its resume file is damaged");
        let (mut mark, mut log_length) = (None, logged.len() as u64);
        while let Some(line) = next_line()? {
            let (length, tail_hash, note) = parse_step(&line).ok_or_else(damaged)?;
            if length > self.length {
                break;
            }
            // The first line is no step: it only says where the job began.
            if mark.is_some() {
                if logged != header {
                    return Err(self.occupied(difference(&logged, header)));
                }
                replay(note).ok_or_else(damaged)?;
            }
            log_length += line.len() as u64;
            mark = Some(Mark { length, tail_hash, log_length });
        }
        Ok(mark.filter(|_| logged == header))
    }

    /// Cuts both files back to the mark. Whatever the output loses is kept in `FILE.trimmed`, since it
    /// may be the user's own and not half a step.
    fn rewind(&mut self, log: &File, mark: &Mark) -> Result<(), JobError> {
        if self.tail_hash(mark.length).at(&self.path)? != mark.tail_hash {
            return Err(self.occupied("it has been changed since the job wrote it"));
        }
        if self.length > mark.length {
            let aside = self.path.with_added_extension("trimmed");
            let mut file = File::options().append(true).create(true).open(&aside).at(&aside)?;
            self.output.seek(SeekFrom::Start(mark.length)).at(&self.path)?;
            io::copy(&mut self.output, &mut file).at(&aside)?;
            self.output.set_len(mark.length).at(&self.path)?;
            self.length = mark.length;
        }
        log.set_len(mark.log_length).at(&self.log_path())
    }
}

impl Drop for Journal {
    fn drop(&mut self) {
        // Closing is not enough while a child that another thread is starting shares the descriptor.
        let _ = self.log.as_ref().map(File::unlock);
    }
}

fn parse_step(line: &str) -> Option<(u64, u64, &str)> {
    let mut fields = line.splitn(3, ' ');
    Some((fields.next()?.parse().ok()?, fields.next()?.parse().ok()?, fields.next()?.trim_end()))
}

fn difference(logged: &str, wanted: &str) -> String {
    let mut settings = logged.split('\t').zip(wanted.split('\t'));
    let (then, now) = settings.find(|(then, now)| then != now).unwrap_or((logged, wanted));
    format!("it was made with `{}`, and this run has `{}`", then.trim_end(), now.trim_end())
}
