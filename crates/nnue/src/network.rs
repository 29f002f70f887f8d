//! The weights.

use std::fmt;
use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::sync::Arc;

use crate::file::Weights;
use crate::limits::MAX_SIZE;
use crate::{HeaderError, Layout, LoadError, file, header};

/// A network whose weights are known not to overflow in any position. Clones share the weights.
#[derive(Clone)]
pub struct Network {
    pub(crate) weights: Arc<Weights>,
    /// Whether it was read from a file with no header.
    pub(crate) is_bare: bool,
}

impl Network {
    /// The most neurons that the hidden layer may have for each side: 8,192.
    pub const MAX_WIDTH: usize = crate::layout::MAX_WIDTH;

    /// The network in the bytes of a file with a header, or else of bullet's starter network, whose size gives its
    /// width. See [`warning`](Self::warning) for a bare file that may be of another kind.
    ///
    /// # Errors
    /// If the file is damaged, no network has its size, or the weights could overflow.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, LoadError> {
        Self::parse(bytes, None)
    }

    /// The network in the bytes of a bare file, with or without its padding, as `layout` describes it.
    ///
    /// # Errors
    /// If the layout does not fit the file or is not that of its header, or as [`from_bytes`](Self::from_bytes).
    pub fn from_bytes_as(bytes: &[u8], layout: &Layout) -> Result<Self, LoadError> {
        Self::parse(bytes, Some(layout))
    }

    /// The network in a file.
    ///
    /// # Errors
    /// A [`LoadError::File`], if the file cannot be read, or as [`from_bytes`](Self::from_bytes).
    pub fn load(path: impl AsRef<Path>) -> Result<Self, LoadError> {
        Self::open(path.as_ref(), None).map(|(network, _)| network)
    }

    /// The network in a bare file, as `layout` describes it.
    ///
    /// ```no_run
    /// use tabia_nnue::Network;
    ///
    /// let network = Network::load_as("quantised.bin", &"crelu output-buckets=8".parse()?)?;
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// A [`LoadError::File`], if the file cannot be read, or as [`from_bytes_as`](Self::from_bytes_as).
    pub fn load_as(path: impl AsRef<Path>, layout: &Layout) -> Result<Self, LoadError> {
        Self::open(path.as_ref(), Some(layout)).map(|(network, _)| network)
    }

    /// A bare file with a header put before it, so that it needs no layout. A file that has one stays as it is.
    ///
    /// # Errors
    /// As [`from_bytes_as`](Self::from_bytes_as).
    pub fn add_header(bytes: &[u8], layout: &Layout) -> Result<Vec<u8>, LoadError> {
        let network = Self::from_bytes_as(bytes, layout)?;
        let header = if network.is_bare { header::write(network.layout(), bytes) } else { Vec::new() };
        Ok([&header, bytes].concat())
    }

    /// Tabia's own network, trained on positions that Stockfish scored. Each call reads it anew.
    #[cfg(feature = "embedded")]
    pub fn embedded() -> Self {
        Self::from_bytes(include_bytes!("../networks/tabia.bin")).expect("the embedded network is sound")
    }

    /// The neurons in the hidden layer for each side.
    pub fn width(&self) -> usize {
        self.layout().width.unwrap_or_default()
    }

    /// Its shape and scales, with the width.
    pub fn layout(&self) -> &Layout {
        &self.weights.layout
    }

    /// The network in a file, and the file's bytes after any header. For the other crates, of the same version.
    #[doc(hidden)]
    pub fn open(path: &Path, layout: Option<&Layout>) -> Result<(Self, Vec<u8>), LoadError> {
        let read = || {
            let (file, mut bytes) = (File::open(path)?, Vec::new());
            if file.metadata()?.len() > MAX_SIZE as u64 {
                return Err(LoadError::TooLarge);
            }
            file.take(MAX_SIZE as u64 + 1).read_to_end(&mut bytes)?;
            let network = Self::parse(&bytes, layout)?;
            if !network.is_bare {
                bytes = header::read(&bytes)?.1.to_vec();
            }
            Ok((network, bytes))
        };
        read().map_err(|cause| LoadError::File(path.to_owned(), Box::new(cause)))
    }

    fn parse(bytes: &[u8], stated: Option<&Layout>) -> Result<Self, LoadError> {
        let is_bare = !header::is_present(bytes);
        let weights = match stated {
            _ if bytes.len() > MAX_SIZE => return Err(LoadError::TooLarge),
            None if is_bare => file::parse_starter(bytes)?,
            Some(layout) if is_bare => file::parse(bytes, layout)?,
            _ => {
                let (own, bare) = header::read(bytes)?;
                if stated.is_some_and(|stated| {
                    Layout { width: stated.width.or(own.width), ..stated.clone() } != own
                }) {
                    return Err(HeaderError::OtherLayout(Box::new(own)).into());
                }
                file::parse(bare, &own)?
            }
        };
        Ok(Self { weights: Arc::new(weights), is_bare })
    }
}

impl fmt::Debug for Network {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Network").field("layout", &self.layout().to_string()).finish_non_exhaustive()
    }
}
