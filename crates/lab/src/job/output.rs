//! The one way to a file that is to be written, and so the one place for the rules that outputs follow.

use std::fs::File;
use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::{Path, PathBuf};

use atomic_write_file::AtomicWriteFile;

use super::destination::{Destination, is_same_file, open_stream};
use super::lock::{self, NameLock};
use super::{At, JobError, resume_file};

/// A file that is reserved for writing. While this lives, no other job can reserve it, in any process.
///
/// Every job reserves its outputs before it changes anything. Reserve your own results before the work too, to hear of
/// a wrong path then, and not hours later.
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
    /// Reserves `path`, which is left as it is. `others` are the job's other files, which it must not overwrite.
    ///
    /// # Errors
    /// If it is one of `others` by any name, is the output of a running job, or cannot be written.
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
        // A pipe is not tried: opening it would wait for its reader, and closing it would send the reader away.
        let lock = destination.file().map(claim).transpose().map_err(refusal)?;
        Ok(Self { path: path.to_owned(), destination, _lock: lock })
    }

    /// The path that was reserved.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Whether it is a plain file. A pipe or a device gets all that is written, one piece after another.
    pub fn is_file(&self) -> bool {
        self.destination.file().is_some()
    }

    /// Makes the file hold `contents`. Until they have reached the disk, an earlier file of that name is untouched, and
    /// the new one gets its permissions. A symbolic link is written through.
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

    /// The resume file of a job that adds to the file at `path`. A pipe or a device has none.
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
    // A job that adds to a file holds that and its resume file, and not the name.
    if lock::is_held(file) || lock::is_held(&resume_file::path_for(file)) {
        return Err(ErrorKind::ResourceBusy.into());
    }
    // Renaming needs only the right to write in the folder, so it would replace a file that is protected from writing.
    match File::options().write(true).open(file) {
        Err(error) if error.kind() != ErrorKind::NotFound => Err(error),
        _ => Ok(name_lock),
    }
}
