//! Why a long job failed.

use std::io;
use std::path::{Path, PathBuf};

use super::MemoryError;
use crate::error::{Fault, ReadError, Skipped};

/// Why a match or a job on training data failed. What it had written before stays usable.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum JobError {
    /// This file could not be read or written.
    #[error("{0}: {1}")]
    File(PathBuf, #[source] io::Error),
    /// This file of records is damaged.
    #[error("{0}: {1}")]
    Records(PathBuf, #[source] ReadError),
    /// This input holds no usable position.
    #[error("{0} holds no usable position: {1}")]
    NoPositions(PathBuf, Skipped),
    /// This output already holds data that the job must not add to, for the reason given.
    #[error("cannot add to {0}: {1}; delete it or choose another name")]
    Occupied(PathBuf, String),
    /// Another job is writing this output.
    #[error("{0} is being written by another job")]
    Busy(PathBuf),
    /// The output at the first path is the same file as the second path, which the job also uses.
    #[error(
        "{0}: this file is named twice{alias} and would be overwritten",
        alias = if .0 == .1 { String::new() } else { format!(", also as {},", .1.display()) }
    )]
    NamedTwice(PathBuf, PathBuf),
    /// The engine with this name could not be started, or kept failing.
    #[error("{0}: {1}")]
    Engine(String, #[source] Fault),
    /// The job cannot be done with its settings, for the reason given.
    #[error("{0}")]
    Settings(String),
    /// The system would not start another thread.
    #[error("cannot start a thread: {0}")]
    Thread(#[source] io::Error),
    /// The job does not fit in memory.
    #[error(transparent)]
    Memory(#[from] MemoryError),
}

/// Adds the file's path to an error.
pub(crate) trait At<T> {
    fn at(self, path: &Path) -> Result<T, JobError>;
}

impl<T> At<T> for io::Result<T> {
    fn at(self, path: &Path) -> Result<T, JobError> {
        self.map_err(|cause| JobError::File(path.to_owned(), cause))
    }
}

impl<T> At<T> for Result<T, ReadError> {
    fn at(self, path: &Path) -> Result<T, JobError> {
        self.map_err(|cause| JobError::Records(path.to_owned(), cause))
    }
}
