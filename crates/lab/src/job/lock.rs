//! Locks that keep two jobs from one output. The system frees them when their process ends, however it ends.

use std::ffi::OsString;
use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

/// An open file that is locked until this is dropped.
#[derive(Debug)]
pub(super) struct FileLock(File);

impl FileLock {
    /// Fails with [`ErrorKind::ResourceBusy`] if the file is locked already. A file system with no locks is no reason
    /// to refuse a job, so there it succeeds.
    pub(super) fn take(file: &File) -> io::Result<Self> {
        let file = file.try_clone()?;
        match file.try_lock() {
            Err(TryLockError::WouldBlock) => Err(ErrorKind::ResourceBusy.into()),
            _ => Ok(Self(file)),
        }
    }
}

impl Drop for FileLock {
    fn drop(&mut self) {
        // Closing is not enough while a child that another thread is starting shares the descriptor.
        let _ = self.0.unlock();
    }
}

/// Whether `path` is a file that is locked.
pub(super) fn is_held(path: &Path) -> bool {
    let is_locked = |file: File| {
        let attempt = file.try_lock_shared();
        let _ = file.unlock();
        matches!(attempt, Err(TryLockError::WouldBlock))
    };
    path.is_file() && File::open(path).is_ok_and(is_locked)
}

/// The lock on a file's name. The file itself may not exist yet, or may be replaced, so what is locked is an empty
/// `.NAME.tabia-lock` beside it.
#[derive(Debug)]
pub(super) struct NameLock {
    path: PathBuf,
    _lock: FileLock,
}

impl NameLock {
    /// Takes over the lock file of a job that was killed.
    pub(super) fn take(file: &Path) -> io::Result<Self> {
        let name = [".".as_ref(), file.file_name().unwrap_or_default(), ".tabia-lock".as_ref()];
        let path = file.with_file_name(OsString::from_iter(name));
        let lock = FileLock::take(&File::options().write(true).create(true).truncate(false).open(&path)?)?;
        // A holder that has removed it between the opening and the locking was running until just now.
        #[cfg(unix)]
        if std::os::unix::fs::MetadataExt::nlink(&lock.0.metadata()?) == 0 {
            return Err(ErrorKind::ResourceBusy.into());
        }
        Ok(Self { path, _lock: lock })
    }
}

impl Drop for NameLock {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.path);
    }
}
