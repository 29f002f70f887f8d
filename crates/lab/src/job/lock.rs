//! Locks that stop two jobs from writing the same output. The operating system releases them however the process ends.

use std::ffi::OsString;
use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

/// An open file that is locked until this is dropped.
#[derive(Debug)]
pub(super) struct FileLock(File);

impl FileLock {
    /// Locks the file, or fails with [`ErrorKind::ResourceBusy`] if it is locked already. On a file system without
    /// locks this succeeds, so that jobs can still run there.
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
        // Unlock explicitly: closing would not release the lock while a child process that another thread is spawning
        // shares the descriptor.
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
    /// Locks the name of `file`. A lock file left by a killed job is reused.
    pub(super) fn take(file: &Path) -> io::Result<Self> {
        let name = [".".as_ref(), file.file_name().unwrap_or_default(), ".tabia-lock".as_ref()];
        let path = file.with_file_name(OsString::from_iter(name));
        let lock = FileLock::take(&File::options().write(true).create(true).truncate(false).open(&path)?)?;
        // The previous holder deleted the lock file between our opening and locking it. A lock on a deleted file
        // excludes nobody, so report the output as busy.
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
