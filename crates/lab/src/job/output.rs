//! Reserving and writing output files. Every output goes through this module, so the rules for outputs are in one
//! place.

use std::fs::File;
use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::{Path, PathBuf};

use atomic_write_file::AtomicWriteFile;

use super::destination::{Destination, is_same_file, open_stream};
use super::lock::{self, NameLock};
use super::{At, JobError, resume_file};

/// A file that is reserved for writing. While this lives, no other job can reserve it, in any process.
///
/// Every job reserves its outputs before it changes anything. Reserve the files for your own results before the work
/// too, so that a wrong path fails at once and not hours later.
///
/// ```
/// use tabia_lab::{JobError, Output};
///
/// # let folder = tempfile::tempdir()?;
/// # let [data, weights] = ["games.bin", "tuned.weights"].map(|name| folder.path().join(name));
/// let output = Output::reserve(&weights, &[&data])?;
/// assert!(matches!(Output::reserve(&weights, &[&data]), Err(JobError::Busy(_))));
/// output.write("tabia-weights 1\n")?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct Output {
    path: PathBuf,
    destination: Destination,
    _lock: Option<NameLock>,
}

impl Output {
    /// Reserves `path` without modifying it. `others` are the job's other files, which the output must not overwrite.
    ///
    /// # Errors
    /// If `path` is one of `others` under any name, is the output of a running job, or cannot be written.
    pub fn reserve(path: impl AsRef<Path>, others: &[&Path]) -> Result<Self, JobError> {
        let path = path.as_ref();
        if let Some(other) = others.iter().find(|other| is_same_file(path, other)) {
            return Err(JobError::NamedTwice(path.to_owned(), other.to_path_buf()));
        }
        let refusal = |cause: io::Error| match cause.kind() {
            ErrorKind::ResourceBusy => JobError::Busy(path.to_owned()),
            kind => JobError::File(
                path.to_owned(),
                io::Error::new(kind, format!("no file can be written there: {cause}")),
            ),
        };
        let destination = Destination::of(path).map_err(refusal)?;
        // Do not test a pipe by opening it: that would block until it has a reader, and closing it would give the
        // reader end of file.
        let lock = destination.file().map(claim).transpose().map_err(refusal)?;
        Ok(Self { path: path.to_owned(), destination, _lock: lock })
    }

    /// The path that was reserved.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Whether the output is a plain file, which each write replaces. A pipe or a device receives every write in turn.
    pub fn is_file(&self) -> bool {
        self.destination.file().is_some()
    }

    /// Replaces the file's contents atomically. An existing file is untouched until `contents` have reached the disk,
    /// and the new file gets its permissions. If the path is a symbolic link, the link's target is written.
    ///
    /// # Errors
    /// If it cannot be written.
    pub fn write(&self, contents: impl AsRef<[u8]>) -> Result<(), JobError> {
        self.write_with(|file| file.write_all(contents.as_ref())).at(&self.path)
    }

    /// As [`write`](Self::write), for contents that come in pieces.
    ///
    /// # Errors
    /// If `write` fails or the file cannot be written. An earlier file is then as it was.
    pub fn write_with<E: From<io::Error>>(
        &self,
        write: impl FnOnce(&mut dyn Write) -> Result<(), E>,
    ) -> Result<(), E> {
        let fill = |file: &File| {
            let mut output = BufWriter::with_capacity(1 << 16, file);
            write(&mut output).and_then(|()| Ok(output.flush()?))
        };
        match &self.destination {
            Destination::Stream(path) => fill(&open_stream(path)?),
            Destination::File(path) => {
                let draft = AtomicWriteFile::open(path)?;
                fill(draft.as_file())?;
                Ok(draft.commit()?)
            }
        }
    }

    /// The path of the resume file for a job that appends to `path`, or `None` for a pipe or a device.
    pub fn resume_file_of(path: &Path) -> Option<PathBuf> {
        Destination::of(path).ok()?.file().map(resume_file::path_for)
    }

    pub(crate) fn destination(&self) -> &Destination {
        &self.destination
    }
}

/// Locks the name of a plain file, and checks that the file can be replaced.
fn claim(file: &Path) -> io::Result<NameLock> {
    let name_lock = NameLock::take(file)?;
    // A job that appends to a file locks the file and its resume file, and not the name.
    if lock::is_held(file) || lock::is_held(&resume_file::path_for(file)) {
        return Err(ErrorKind::ResourceBusy.into());
    }
    // A rename needs only write permission on the folder, so it would replace a read-only file. Check the file's own
    // permission first.
    match File::options().write(true).open(file) {
        Err(error) if error.kind() != ErrorKind::NotFound => Err(error),
        _ => Ok(name_lock),
    }
}
