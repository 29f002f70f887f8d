//! Opening a file or a stream that may be compressed or archived.

#[cfg(feature = "archives")]
mod archive;
mod packing;
#[cfg(feature = "archives")]
mod zstd;

use std::fmt;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use self::packing::{Packing, plain_extension};

/// The contents of a file or a stream, for any reader. It does its own buffering.
///
/// With the feature `archives` it unpacks gzip, Zstandard, bzip2 and tar while it is read, on a separate thread. It
/// detects the format from the first bytes, and formats may be nested, as in a tar of `.pgn.bz2` files. The files of a
/// tar are concatenated, and hidden ones are skipped. Without the feature, a file in any of these formats is an error.
///
/// ```no_run
/// use tabia_formats::{Input, pgn};
///
/// let games = pgn::Reader::new(Input::open("games.pgn.zst")?);
/// println!("{} games", games.count());
/// # Ok::<(), std::io::Error>(())
/// ```
pub struct Input {
    contents: BufReader<Box<dyn Read + Send>>,
    is_packed: bool,
    extension: Option<String>,
}

impl Input {
    /// Opens a file.
    ///
    /// # Errors
    /// If the file cannot be opened, or as for [`new`](Self::new). The message does not include the path.
    pub fn open(path: impl AsRef<Path>) -> io::Result<Self> {
        Ok(Self::new(File::open(&path)?)?.named(path))
    }

    /// Takes a stream, such as standard input.
    ///
    /// # Errors
    /// If the first bytes cannot be read. Corruption in a compressed file is reported later, by the read that reaches
    /// it.
    pub fn new(stream: impl Read + Send + 'static) -> io::Result<Self> {
        let (packing, stream) = Packing::of(stream)?;
        let contents: Box<dyn Read + Send> = match packing {
            None => Box::new(stream),
            #[cfg(feature = "archives")]
            Some(_) => Box::new(archive::Unpacked::start(stream)?),
            #[cfg(not(feature = "archives"))]
            Some(packing) => {
                let message = format!("the file is packed by {packing}, which needs the feature `archives`");
                return Err(io::Error::new(io::ErrorKind::Unsupported, message));
            }
        };
        let contents = BufReader::with_capacity(1 << 16, contents);
        Ok(Self { contents, is_packed: packing.is_some(), extension: None })
    }

    /// Gives a stream the name of the file that it comes from, for its [extension](Self::extension).
    #[must_use]
    pub fn named(self, path: impl AsRef<Path>) -> Self {
        Self { extension: plain_extension(path.as_ref()), ..self }
    }

    /// Whether the input is compressed or archived, so that the file's size differs from the size of its contents.
    pub fn is_packed(&self) -> bool {
        self.is_packed
    }

    /// The extension of the contents, in lower case: `pgn` for `Games.PGN.gz`.
    pub fn extension(&self) -> Option<&str> {
        self.extension.as_deref()
    }
}

impl Read for Input {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.contents.read(buffer)
    }
}

impl BufRead for Input {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        self.contents.fill_buf()
    }

    fn consume(&mut self, bytes: usize) {
        self.contents.consume(bytes);
    }
}

impl fmt::Debug for Input {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Input").field("is_packed", &self.is_packed).finish_non_exhaustive()
    }
}
