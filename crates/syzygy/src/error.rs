//! Why tables could not be opened or probed.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use tabia_board::MaterialKey;

use crate::material::MAX_PIECES;

/// Why a set of tables, or one file of it, could not be opened.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum OpenError {
    /// A folder or a table is missing, or may not be read.
    #[error("cannot read {}: {cause}", path.display())]
    #[non_exhaustive]
    Unreadable {
        /// The folder or the table.
        path: PathBuf,
        /// The underlying I/O error.
        #[source]
        cause: io::Error,
    },
    /// A table's length is impossible for a complete table, or is less than its header says.
    #[error("{} is incomplete at {length} bytes: fetch it again, or remove it", path.display())]
    #[non_exhaustive]
    Truncated {
        /// The table.
        path: PathBuf,
        /// Its length in bytes.
        length: u64,
    },
    /// A file is named as a table, but does not begin with the magic bytes of that kind of table.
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
        /// The folders that were searched.
        folders: Vec<PathBuf>,
    },
    /// A table's contents are corrupt.
    #[error("{} is damaged, since {cause}: fetch it again, or remove it", path.display())]
    #[non_exhaustive]
    Damaged {
        /// The table.
        path: PathBuf,
        /// What is wrong with it.
        cause: String,
    },
}

impl OpenError {
    pub(crate) fn unreadable(path: &Path) -> impl Fn(io::Error) -> Self {
        move |cause| Self::Unreadable { path: path.to_owned(), cause }
    }
}

/// Why a position could not be probed.
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ProbeError {
    /// A side may still castle.
    #[error("Syzygy tables hold no position with castling rights")]
    Castling,
    /// There are more pieces than the format allows.
    #[error("Syzygy tables hold at most {MAX_PIECES} pieces, and the position has {pieces}")]
    #[non_exhaustive]
    TooManyPieces {
        /// How many there are, kings included.
        pieces: usize,
    },
    /// A WDL table is missing: either the position's own, or one that a capture or a promotion leads to.
    #[error("the table {material}.rtbw is missing")]
    #[non_exhaustive]
    MissingWdl {
        /// The table's material, in the order of its file's name.
        material: MaterialKey,
    },
    /// The position's DTZ table is missing.
    #[error("the table {material}.rtbz is missing")]
    #[non_exhaustive]
    MissingDtz {
        /// The table's material, in the order of its file's name.
        material: MaterialKey,
    },
    /// The position is stored as won, but no move wins. Values are damaged in its table or a smaller one.
    #[error("{material}.rtbw contradicts itself or a smaller table: verify the files' checksums")]
    #[non_exhaustive]
    Inconsistent {
        /// The position's material, in the order of its file's name.
        material: MaterialKey,
    },
    /// The bitboards of a [`Position`](crate::Position) are not a valid position, for this reason.
    #[error("this is no position: {0}")]
    InvalidPosition(String),
    /// A large table that it needs is still being verified in the background. A later probe will be answered.
    #[error("a table of {material} is still being verified")]
    #[non_exhaustive]
    Unverified {
        /// The table's material, in the order of its file's name.
        material: MaterialKey,
    },
    /// A table that the probe needs is truncated, damaged or unreadable.
    #[error(transparent)]
    BadFile(Arc<OpenError>),
}
