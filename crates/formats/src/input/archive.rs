//! Decompressing and unpacking a stream. The entries of a tar borrow from its reader, so a separate thread iterates
//! over them and sends their bytes through a channel.

use std::cell::Cell;
use std::io::{self, BufReader, Cursor, Read};
use std::path::Path;
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::thread;

use bzip2::read::MultiBzDecoder;
use flate2::read::MultiGzDecoder;

use super::packing::{Packing, plain_extension};
use super::zstd::ZstdDecoder;
use crate::text::without_utf16;

/// The limit on nesting, needed because a file can be crafted to unpack to itself. A compressed tar of compressed files
/// is three levels deep.
const MAX_DEPTH: usize = 4;
/// The limit on a tar header, needed because the `tar` crate reads a file's name and attributes into memory, however
/// long they are.
const MAX_HEADER_BYTES: u64 = 16 << 20;
const CHUNK_BYTES: usize = 1 << 16;
const CHUNKS_AHEAD: usize = 4;

/// A piece of the unpacked stream. An empty chunk marks the end.
type Chunk = io::Result<Vec<u8>>;

/// A reader of the unpacked bytes. Once it is dropped, the thread exits when it next sends a chunk.
pub(super) struct Unpacked {
    chunks: Receiver<Chunk>,
    chunk: Cursor<Vec<u8>>,
    has_ended: bool,
}

impl Unpacked {
    pub(super) fn start(mut stream: impl Read + Send + 'static) -> io::Result<Self> {
        let (sender, chunks) = mpsc::sync_channel(CHUNKS_AHEAD);
        thread::Builder::new().name("unpack".into()).spawn(move || {
            let ending = unpack(&mut stream, 0, false, &sender).map(|()| Vec::new());
            _ = sender.send(ending);
        })?;
        Ok(Self { chunks, chunk: Cursor::default(), has_ended: false })
    }
}

impl Read for Unpacked {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if !self.has_ended && self.chunk.position() == self.chunk.get_ref().len() as u64 {
            let chunk =
                self.chunks.recv().map_err(|_| io::Error::other("the file cannot be unpacked further"))??;
            (self.has_ended, self.chunk) = (chunk.is_empty(), Cursor::new(chunk));
        }
        self.chunk.read(buffer)
    }
}

/// `is_text` is set for a text file inside a tar, since each such file may be in UTF-16.
fn unpack(stream: &mut dyn Read, depth: usize, is_text: bool, sender: &SyncSender<Chunk>) -> io::Result<()> {
    let (packing, mut stream) = Packing::of(stream)?;
    let Some(packing) = packing else {
        return if is_text {
            send_all(&mut without_utf16(stream), sender)
        } else {
            send_all(&mut stream, sender)
        };
    };
    if depth == MAX_DEPTH {
        return Err(io::Error::other(format!("it is packed more than the limit of {MAX_DEPTH} times over")));
    }
    let mut contents: Box<dyn Read> = match packing {
        Packing::Gzip => Box::new(MultiGzDecoder::new(stream)),
        Packing::Zstandard => Box::new(ZstdDecoder::new(BufReader::new(stream))),
        Packing::Bzip2 => Box::new(MultiBzDecoder::new(stream)),
        Packing::Tar => {
            return unpack_tar(&mut stream, depth, sender).map_err(|error| within(packing, &error));
        }
    };
    unpack(&mut contents, depth + 1, is_text, sender).map_err(|error| within(packing, &error))
}

fn unpack_tar(stream: &mut dyn Read, depth: usize, sender: &SyncSender<Chunk>) -> io::Result<()> {
    let allowance = Cell::new(MAX_HEADER_BYTES);
    let mut archive = tar::Archive::new(Limited { stream, allowance: &allowance });
    // Read past the end marker: tars may have been concatenated, and the checksum of a compressed tar comes after the
    // marker.
    archive.set_ignore_zeros(true);
    for entry in archive.entries()? {
        let mut entry = entry?;
        allowance.set(u64::MAX);
        let name = String::from_utf8_lossy(&entry.path_bytes()).into_owned();
        let is_hidden = name.rsplit('/').next().is_some_and(|file| file.starts_with('.'));
        if entry.header().entry_type().is_file() && !is_hidden {
            let size = entry.size();
            unpack_member((&mut entry).take(size), &name, depth, sender)
                .map_err(|error| io::Error::new(error.kind(), format!("{name:?}: {error}")))?;
        }
        // Reject a sparse file, which can expand to any number of zeros.
        if entry.header().entry_type().is_gnu_sparse() {
            return Err(io::Error::other(format!("{name:?} is stored as a sparse file, which is not read")));
        }
        io::copy(&mut entry, &mut io::sink())?;
        allowance.set(MAX_HEADER_BYTES);
    }
    Ok(())
}

/// A tar's stream, which returns an error once a header exceeds its limit in bytes.
struct Limited<'a> {
    stream: &'a mut dyn Read,
    allowance: &'a Cell<u64>,
}

impl Read for Limited<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.stream.read(buffer)?;
        let too_long = || {
            io::Error::other(format!("a header is longer than the limit of {} MiB", MAX_HEADER_BYTES >> 20))
        };
        self.allowance.set(self.allowance.get().checked_sub(count as u64).ok_or_else(too_long)?);
        Ok(count)
    }
}

fn unpack_member(
    mut member: io::Take<impl Read>,
    name: &str,
    depth: usize,
    sender: &SyncSender<Chunk>,
) -> io::Result<()> {
    let extension = plain_extension(Path::new(name));
    let is_text = matches!(extension.as_deref(), Some("pgn" | "epd" | "fen" | "txt" | "csv" | "book"));
    unpack(&mut member, depth + 1, is_text, sender)?;
    if member.limit() > 0 {
        return Err(io::Error::new(io::ErrorKind::UnexpectedEof, "the file is cut short"));
    }
    // Add a newline, in case the file's last line has none.
    if is_text { send_all(&mut &b"\n"[..], sender) } else { Ok(()) }
}

fn send_all(contents: &mut dyn Read, sender: &SyncSender<Chunk>) -> io::Result<()> {
    let mut buffer = vec![0; CHUNK_BYTES];
    loop {
        match contents.read(&mut buffer) {
            Ok(0) => return Ok(()),
            Ok(count) => sender.send(Ok(buffer[..count].to_vec())).map_err(|_| io::ErrorKind::BrokenPipe)?,
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            Err(error) => return Err(error),
        }
    }
}

fn within(packing: Packing, error: &io::Error) -> io::Error {
    io::Error::new(error.kind(), format!("unpacking {packing}: {error}"))
}
