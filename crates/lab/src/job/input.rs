//! An input whose size must be known before it is read.

use std::fs::File;
use std::io::{self, Read, Seek};
use std::path::Path;

use tabia_formats::Input;

use super::{At, JobError, Monitor};

/// How many bytes are copied between checks of the monitor.
const CHUNK: u64 = 1 << 20;

/// Opens `path`, and returns the file with its size. A pipe or a compressed file is first copied to an anonymous file
/// in `folder`, so that the job gives exactly the result that it would for a plain file. If the monitor is stopped, the
/// copy is left unfinished.
pub(crate) fn open_sized(path: &Path, folder: &Path, monitor: &Monitor) -> Result<(File, u64), JobError> {
    let mut input = Input::open(path).at(path)?;
    if path.is_file() && !input.is_packed() {
        let mut file = File::open(path).at(path)?;
        // On some systems `/dev/stdin` shares its file offset with the reader above.
        file.rewind().at(path)?;
        let size = file.metadata().at(path)?.len();
        return Ok((file, size));
    }
    let (mut copy, mut size, mut chunk) = (tempfile::tempfile_in(folder).at(folder)?, 0, Vec::new());
    while !monitor.is_stopped() && (&mut input).take(CHUNK).read_to_end(&mut chunk).at(path)? > 0 {
        size += io::copy(&mut &chunk[..], &mut copy).at(folder)?;
        chunk.clear();
    }
    copy.rewind().at(folder)?;
    Ok((copy, size))
}
