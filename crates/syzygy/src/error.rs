//! Why tables could not be opened.

use std::io;
use std::path::PathBuf;

/// Why a set of tables could not be opened.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum OpenError {
    /// A folder or a table is missing, or may not be read.
    #[error("cannot read {}: {cause}", path.display())]
    #[non_exhaustive]
    Unreadable {
        /// The folder or the table.
        path: PathBuf,
        /// What the system said.
        #[source]
        cause: io::Error,
    },
    /// The prober has no way to be told of this folder.
    #[error("cannot use {}: a folder's path must be Unicode with no colon, so try a relative one", path.display())]
    #[non_exhaustive]
    UnusablePath {
        /// The folder.
        path: PathBuf,
    },
    /// A table has a length that no whole table has.
    #[error("{} is incomplete at {length} bytes: fetch it again, or remove it", path.display())]
    #[non_exhaustive]
    Truncated {
        /// The table.
        path: PathBuf,
        /// Its length in bytes.
        length: u64,
    },
    /// A file is named as a table, but does not begin as one of its kind.
    #[error("{} is not the kind of Syzygy table that its name says: fetch it again, or remove it", path.display())]
    #[non_exhaustive]
    NotATable {
        /// The file.
        path: PathBuf,
    },
    /// The folders hold no WDL table that can be probed.
    #[error(
        "no usable table in {folders:?}: WDL files are named like KQvK.rtbw, and each needs the smaller ones"
    )]
    #[non_exhaustive]
    NoTables {
        /// Where it looked.
        folders: Vec<PathBuf>,
    },
    /// This process has another set open.
    #[error("another set of Syzygy tables is open, and a process can have only one")]
    AlreadyOpen,
    /// The prober is not built for this machine.
    #[error("Syzygy tables can be probed only on x86-64 and on Apple's processors")]
    Unsupported,
}
