//! Replacing a file so that it is never seen half written.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::Path;

/// Makes `path` hold what `write` writes. Until that has succeeded and reached the disk, an earlier file
/// of that name is untouched.
///
/// # Errors
/// If `write` fails, or the file cannot be written.
pub fn write_atomically<E: From<io::Error>>(
    path: impl AsRef<Path>,
    write: impl FnOnce(&mut dyn Write) -> Result<(), E>,
) -> Result<(), E> {
    let path = path.as_ref();
    // Made with `File` so that it gets the usual permissions, and not the private ones of a temporary file.
    let draft =
        tempfile::Builder::new().prefix(".tabia-").make_in(folder_of(path), |name| File::create_new(name))?;
    if let Ok(earlier) = fs::metadata(path) {
        draft.as_file().set_permissions(earlier.permissions())?;
    }
    let mut output = BufWriter::new(draft.as_file());
    write(&mut output)?;
    output.into_inner().map_err(io::IntoInnerError::into_error)?.sync_all()?;
    draft.persist(path).map_err(|failure| failure.error)?;
    Ok(())
}

/// The folder that holds `path`.
pub(crate) fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}
