//! The header that makes a file describe itself. The bare file follows it unchanged.
//!
//! It is four lines of text: the title with the version, the layout, the length and XXH64 of the weights, and the
//! XXH64 of those three lines. Version 2 has more words for the layout, and is written only where they are needed.

use twox_hash::XxHash64;

use crate::error::HeaderError;
use crate::layout::Layout;

const TITLE: &str = "tabia-network ";
const VERSION: u32 = 2;
const MAX_LENGTH: usize = 1024;

pub(crate) fn checksum(bytes: &[u8]) -> u64 {
    XxHash64::oneshot(0, bytes)
}

/// The header for these weights. The layout must state the width.
pub(crate) fn write(layout: &Layout, weights: &[u8]) -> Vec<u8> {
    let version = if layout.has_first_words_only() { 1 } else { VERSION };
    let lines = format!("{TITLE}{version}\n{layout}\n{} {:016x}\n", weights.len(), checksum(weights));
    format!("{lines}{:016x}\n", checksum(lines.as_bytes())).into_bytes()
}

/// Whether the bytes begin with a header, even a damaged one. It looks for either half of the title near the start.
/// Weights are small numbers, so a bare file never contains that text there.
pub(crate) fn is_present(bytes: &[u8]) -> bool {
    let head = &bytes[..bytes.len().min(2 * TITLE.len())];
    TITLE.as_bytes().chunks(TITLE.len() / 2).any(|half| head.windows(half.len()).any(|part| part == half))
}

/// Checks the header, and returns its layout and the bare file that follows it.
pub(crate) fn read(bytes: &[u8]) -> Result<(Layout, &[u8]), HeaderError> {
    let mut lines = bytes[..bytes.len().min(MAX_LENGTH)].split_inclusive(|&byte| byte == b'\n');
    let mut line = || str::from_utf8(lines.next()?).ok()?.strip_suffix('\n');
    let title = line().ok_or(HeaderError::Damaged)?;
    let version = title.strip_prefix(TITLE).and_then(|version| version.parse().ok());
    if let Some(later) = version.filter(|&version| version > VERSION) {
        return Err(HeaderError::Version(later));
    }
    let (Some(1..), Some(layout), Some(contents), Some(seal)) = (version, line(), line(), line()) else {
        return Err(HeaderError::Damaged);
    };
    let sealed = title.len() + layout.len() + contents.len() + 3;
    if seal != format!("{:016x}", checksum(&bytes[..sealed])) {
        return Err(HeaderError::Damaged);
    }
    let (length, sum) = contents.split_once(' ').ok_or(HeaderError::Damaged)?;
    let (Ok(layout), Ok(length)) = (layout.parse(), length.parse()) else { return Err(HeaderError::Damaged) };
    let weights = &bytes[sealed + seal.len() + 1..];
    if weights.len() != length {
        Err(HeaderError::Length { actual: weights.len(), expected: length })
    } else if sum != format!("{:016x}", checksum(weights)) {
        Err(HeaderError::Checksum)
    } else {
        Ok((layout, weights))
    }
}
