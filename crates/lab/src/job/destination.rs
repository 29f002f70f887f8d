//! Resolves an output path to a plain file or a stream.

use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf, is_separator};

use file_id::FileId;

/// Linux's own limit on a chain of symbolic links.
const MAX_LINKS: usize = 40;

/// Where the bytes written to a path end up, once symbolic links have been followed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Destination {
    /// A plain file. The file need not exist yet, but its folder exists.
    File(PathBuf),
    /// A pipe, a device or an open descriptor: it can be written to, but not replaced or read back.
    Stream(PathBuf),
}

impl Destination {
    /// Resolves `path`, without opening or creating anything. Fails for a folder, a path whose folder does not exist,
    /// and a loop of links.
    pub(super) fn of(path: &Path) -> io::Result<Self> {
        let mut path = path.to_owned();
        for _ in 0..MAX_LINKS {
            if is_descriptor(&path) {
                return Ok(Self::Stream(path));
            }
            let names_folder = path.to_string_lossy().ends_with(is_separator);
            match fs::symlink_metadata(&path) {
                Ok(metadata) if metadata.is_symlink() => path = folder_of(&path).join(fs::read_link(&path)?),
                Ok(metadata) if metadata.is_file() => return Ok(Self::File(path)),
                Ok(metadata) if metadata.is_dir() => return Err(ErrorKind::IsADirectory.into()),
                Ok(_) => return Ok(Self::Stream(path)),
                Err(error) if error.kind() == ErrorKind::NotFound => {
                    let can_be_made =
                        path.file_name().is_some() && !names_folder && folder_of(&path).is_dir();
                    return if can_be_made { Ok(Self::File(path)) } else { Err(error) };
                }
                // Windows will open a device such as `NUL`, but not describe it.
                Err(_) if cfg!(windows) => return Ok(Self::Stream(path)),
                Err(error) => return Err(error),
            }
        }
        Err(io::Error::other("too many levels of symbolic links"))
    }

    pub(super) fn file(&self) -> Option<&Path> {
        if let Self::File(path) = self { Some(path) } else { None }
    }

    /// A folder for temporary files. For a file this is its own folder, whose disk should have room for data of that
    /// size.
    pub(crate) fn scratch_folder(&self) -> PathBuf {
        match self {
            Self::File(path) => folder_of(path).to_owned(),
            Self::Stream(_) => std::env::temp_dir(),
        }
    }
}

/// Whether two paths lead to the same file or pipe, through any kind of link, or will do so once the file exists. A
/// device that many programs can share, such as a terminal or `/dev/null`, never counts as the same file.
pub fn is_same_file(one: &Path, other: &Path) -> bool {
    identity(one).is_some_and(|one| Some(one) == identity(other))
}

/// Identifies a file by its ID or, if it does not exist yet, by its folder's ID and its name.
fn identity(path: &Path) -> Option<(FileId, Option<PathBuf>)> {
    let Ok(metadata) = fs::metadata(path) else {
        let destination = Destination::of(path).ok()?;
        let file = destination.file()?;
        return Some((file_id::get_file_id(folder_of(file)).ok()?, Some(file.file_name()?.into())));
    };
    #[cfg(unix)]
    if std::os::unix::fs::FileTypeExt::is_char_device(&metadata.file_type()) {
        return None;
    }
    Some((file_id::get_file_id(path).ok().filter(|_| !metadata.is_dir())?, None))
}

/// Opens a [`Destination::Stream`] for appending, so that nothing already written there is lost.
pub(super) fn open_stream(path: &Path) -> io::Result<File> {
    // Duplicate standard output instead of reopening it. A reopened file would not share the shell's file offset, and a
    // socket cannot be reopened.
    #[cfg(unix)]
    if is_descriptor(path) && path.ends_with("1") {
        return std::os::fd::AsFd::as_fd(&io::stdout()).try_clone_to_owned().map(File::from);
    }
    File::options().append(true).open(path)
}

/// Whether `path` names one of this process's file descriptors, as the target of `/dev/stdout` does. Linux shows
/// descriptors as symbolic links.
fn is_descriptor(path: &Path) -> bool {
    let Ok(folder) = folder_of(path).canonicalize() else { return false };
    ["/dev/fd", "/proc/self/fd"].iter().any(|own| fs::canonicalize(own).is_ok_and(|own| own == folder))
}

/// The folder that holds `path`.
fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}
