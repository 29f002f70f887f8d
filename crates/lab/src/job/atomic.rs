//! Replacing a file so that it is never seen half written.
//!
//! The new contents go to a draft in the same folder, which is then renamed. A draft is locked while its
//! writer lives, so one that is not locked was left by a kill, and the next writer in that folder removes it.

use std::fs::{self, File, TryLockError};
use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::Path;

use tempfile::NamedTempFile;

use super::destination::{Destination, folder_of, open_stream};
use super::resume_file;

const DRAFT_PREFIX: &str = ".tabia-draft-";
const DRAFT_LETTERS: usize = 8;

/// Makes `path` hold what `write` writes. Until that has succeeded and reached the disk, an earlier file
/// of that name is untouched. A symbolic link is written through, and a pipe or a device is written to.
///
/// # Errors
/// If `write` fails, or the file cannot be written or is the output of a running job.
#[doc(hidden)]
pub fn write_atomically<E: From<io::Error>>(
    path: impl AsRef<Path>,
    write: impl FnOnce(&mut dyn Write) -> Result<(), E>,
) -> Result<(), E> {
    let fill = |file: &File| {
        let mut output = BufWriter::with_capacity(1 << 16, file);
        write(&mut output).and_then(|()| Ok(output.flush()?))
    };
    match Destination::of(path.as_ref())? {
        Destination::Stream(path) => fill(&open_stream(&path)?),
        Destination::File(path) => {
            let draft = draft_for(&path)?;
            fill(draft.as_file())?;
            draft.as_file().sync_all()?;
            Ok(draft.persist(path).map(drop).map_err(|failure| failure.error)?)
        }
    }
}

/// Tells before the work whether [`write_atomically`] could keep its result. It changes no file.
///
/// # Errors
/// As that function would give.
#[doc(hidden)]
pub fn check_replaceable(path: &Path) -> io::Result<()> {
    match Destination::of(path)? {
        Destination::File(path) => draft_for(&path).map(drop),
        // Opening a pipe would wait for its reader, and closing it again would send the reader away.
        Destination::Stream(_) => Ok(()),
    }
}

/// An empty draft with the permissions and, if that is allowed, the owner of the file that it is to replace.
fn draft_for(path: &Path) -> io::Result<NamedTempFile> {
    if resume_file::is_in_use(path) {
        return Err(io::Error::new(ErrorKind::ResourceBusy, "it is being written by another job"));
    }
    // A rename asks only the folder's leave, and would replace a file that is protected from writing.
    let earlier = match File::options().write(true).open(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => None,
        file => Some(file?.metadata()?),
    };
    remove_dead_drafts(folder_of(path));
    let mut names = tempfile::Builder::new();
    let draft =
        names.prefix(DRAFT_PREFIX).rand_bytes(DRAFT_LETTERS).make_in(folder_of(path), create_locked)?;
    if let Some(earlier) = earlier {
        #[cfg(unix)]
        {
            use std::os::unix::fs::{MetadataExt, fchown};
            let _ = fchown(draft.as_file(), Some(earlier.uid()), Some(earlier.gid()));
        }
        draft.as_file().set_permissions(earlier.permissions())?;
    }
    Ok(draft)
}

/// Made with `File` so that it gets the usual permissions, and not the private ones of a temporary file.
fn create_locked(path: &Path) -> io::Result<File> {
    let file = File::create_new(path)?;
    // Before it was locked, another writer may have taken it for dead. This error asks for another name.
    let is_lost = matches!(file.try_lock(), Err(TryLockError::WouldBlock)) || !path.exists();
    if is_lost { Err(ErrorKind::AlreadyExists.into()) } else { Ok(file) }
}

fn remove_dead_drafts(folder: &Path) {
    let is_draft = |entry: &fs::DirEntry| {
        let name = entry.file_name();
        let letters = name.to_str().and_then(|name| name.strip_prefix(DRAFT_PREFIX));
        letters.is_some_and(|letters| letters.len() == DRAFT_LETTERS)
            && entry.file_type().is_ok_and(|kind| kind.is_file())
    };
    for entry in fs::read_dir(folder).into_iter().flatten().flatten().filter(is_draft) {
        if let Ok(draft) = File::open(entry.path())
            && draft.try_lock_shared().is_ok()
        {
            let _ = fs::remove_file(entry.path());
        }
    }
}
