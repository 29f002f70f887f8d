//! What a path that is to be written really leads to.

use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf, is_separator};

use file_id::FileId;

/// Linux's own limit on a chain of symbolic links.
const MAX_LINKS: usize = 40;

/// Where the bytes written to a path end up, once symbolic links have been followed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Destination {
    /// A plain file, which need not exist yet. Its folder does.
    File(PathBuf),
    /// A pipe, a device or an open descriptor: it can be written to, but not replaced or read back.
    Stream(PathBuf),
}

impl Destination {
    /// Follows `path`, without opening or making anything.
    /// It fails for a folder, a path in no folder, and a loop of links.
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

    /// A folder for temporary files: the file's own, since that is where there is room for it.
    pub(crate) fn scratch_folder(&self) -> PathBuf {
        match self {
            Self::File(path) => folder_of(path).to_owned(),
            Self::Stream(_) => std::env::temp_dir(),
        }
    }
}

/// Whether two paths lead to one file or pipe, by any link, or will once it exists. What any number of programs may
/// use at once, such as a terminal or `/dev/null`, is the same as nothing.
pub fn is_same_file(one: &Path, other: &Path) -> bool {
    identity(one).is_some_and(|one| Some(one) == identity(other))
}

/// That of a file, or that of its folder with the name that it will have there.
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
fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}
