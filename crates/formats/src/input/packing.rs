//! Detecting a file's compression or archive format.

use std::fmt;
use std::io::{self, Read};
use std::path::Path;

/// How many bytes detection needs: the size of a tar header, whose signature lies furthest into the file.
const HEAD_BYTES: usize = 512;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Packing {
    Gzip,
    Zstandard,
    Bzip2,
    Tar,
}

/// The bytes that were read for detection, followed by the rest of the stream.
type Rejoined<R> = io::Chain<io::Cursor<Vec<u8>>, io::Take<R>>;

impl Packing {
    /// Detects the format from the start of a stream, and returns a reader that still yields the whole stream.
    pub(super) fn of<R: Read>(mut stream: R) -> io::Result<(Option<Self>, Rejoined<R>)> {
        let (mut head, mut has_ended) = (Vec::new(), false);
        // Stop after a complete line of text: the writer may be waiting for a reply, so another read could block.
        let is_line = |head: &[u8]| matches!(head, [.., b'\n' | b'\r']) && !head.contains(&0);
        while head.len() < HEAD_BYTES && !has_ended && !is_line(&head) {
            let mut buffer = [0; HEAD_BYTES];
            match stream.read(&mut buffer) {
                Ok(0) => has_ended = true,
                Ok(count) => head.extend_from_slice(&buffer[..count]),
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => return Err(error),
            }
        }
        // Do not read again after the end of input, because on a terminal that would block.
        let rest = stream.take(if has_ended { 0 } else { u64::MAX });
        Ok((Self::of_head(&head), io::Cursor::new(head).chain(rest)))
    }

    fn of_head(head: &[u8]) -> Option<Self> {
        match head {
            // Training data can begin with gzip's three magic bytes. But its ninth byte is then never below 16, which
            // would encode a pawn on its first rank.
            [0x1f, 0x8b, 8, _, _, _, _, _, ..16, ..] => Some(Self::Gzip),
            // The second pattern is a skippable frame, with which a file that was compressed in parallel begins.
            [0x28, 0xb5, 0x2f, 0xfd, ..] | [0x50..=0x5f, 0x2a, 0x4d, 0x18, ..] => Some(Self::Zstandard),
            [b'B', b'Z', b'h', b'1'..=b'9', 0x31 | 0x17, ..] => Some(Self::Bzip2),
            _ => matches!(head.get(257..263), Some(b"ustar\0" | b"ustar ") if head.contains(&0))
                .then_some(Self::Tar),
        }
    }
}

impl fmt::Display for Packing {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Gzip => "gzip",
            Self::Zstandard => "Zstandard",
            Self::Bzip2 => "bzip2",
            Self::Tar => "tar",
        })
    }
}

/// The last extension that is not that of a compression or archive format, in lower case.
pub(super) fn plain_extension(path: &Path) -> Option<String> {
    let name = path.file_name()?.to_string_lossy().to_lowercase();
    let is_packing = |extension: &&str| matches!(*extension, "gz" | "zst" | "bz2" | "tar" | "tgz");
    name.split_once('.')?.1.rsplit('.').find(|extension| !is_packing(extension)).map(str::to_owned)
}
