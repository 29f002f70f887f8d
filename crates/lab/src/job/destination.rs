//! What a path that is to be written really leads to.

use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf, is_separator};

/// Linux's own limit on a chain of symbolic links.
const MAX_LINKS: usize = 40;

/// Where the bytes written to a path end up, once symbolic links have been followed.
#[derive(Clone, Debug, PartialEq, Eq)]
#[doc(hidden)]
pub enum Destination {
    /// A plain file, which need not exist yet. Its folder does.
    File(PathBuf),
    /// A pipe, a device or an open descriptor: it can be written to, but not replaced or read back.
    Stream(PathBuf),
}

impl Destination {
    /// Follows `path`, without opening or making anything.
    ///
    /// # Errors
    /// If it is a folder, is in no folder, or is a loop of links.
    pub fn of(path: &Path) -> io::Result<Self> {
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

    /// A folder for temporary files: the file's own, since that is where there is room for it.
    pub(crate) fn scratch_folder(&self) -> PathBuf {
        match self {
            Self::File(path) => folder_of(path).to_owned(),
            Self::Stream(_) => std::env::temp_dir(),
        }
    }
}

/// Opens a [`Destination::Stream`], and keeps whatever is already behind it.
pub(super) fn open_stream(path: &Path) -> io::Result<File> {
    // Opened anew, a redirected output would not share the shell's place in the file, and a socket would refuse.
    #[cfg(unix)]
    if is_descriptor(path) && path.ends_with("1") {
        return std::os::fd::AsFd::as_fd(&io::stdout()).try_clone_to_owned().map(File::from);
    }
    File::options().append(true).open(path)
}

/// Whether it is one of this process's open files, as `/dev/stdout` leads to. Linux shows those as links.
fn is_descriptor(path: &Path) -> bool {
    let Ok(folder) = folder_of(path).canonicalize() else { return false };
    ["/dev/fd", "/proc/self/fd"].iter().any(|own| fs::canonicalize(own).is_ok_and(|own| own == folder))
}

/// The folder that holds `path`.
pub(super) fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}
