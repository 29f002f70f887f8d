//! The weights.

use std::fmt;
use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::sync::Arc;

use crate::LoadError;
use crate::file;
use crate::layers::Layers;

/// A network whose weights are known not to overflow in any position. Clones share the weights.
#[derive(Clone)]
pub struct Network(pub(crate) Arc<Layers>);

impl Network {
    /// The most neurons that the hidden layer may have for each side.
    pub const MAX_WIDTH: usize = 8192;

    /// The network in the bytes of a `quantised.bin`, with or without its padding. The size gives the width.
    ///
    /// # Errors
    /// If no network has that size, or the weights could overflow.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, LoadError> {
        file::parse(bytes).map(|layers| Self(Arc::new(layers)))
    }

    /// The network in a file.
    ///
    /// # Errors
    /// A [`LoadError::File`], if the file cannot be read, or as [`from_bytes`](Self::from_bytes).
    pub fn load(path: impl AsRef<Path>) -> Result<Self, LoadError> {
        Self::read(path.as_ref()).map_err(|cause| LoadError::File(path.as_ref().to_owned(), Box::new(cause)))
    }

    fn read(path: &Path) -> Result<Self, LoadError> {
        let mut bytes = Vec::new();
        File::open(path)?.take(file::MAX_SIZE as u64 + 1).read_to_end(&mut bytes)?;
        Self::from_bytes(&bytes)
    }

    /// Tabia's own small network, trained on positions that Stockfish scored. Each call reads it anew.
    #[cfg(feature = "embedded")]
    pub fn embedded() -> Self {
        Self::from_bytes(include_bytes!("../networks/tabia.bin")).expect("the embedded network is sound")
    }

    /// The neurons in the hidden layer for each side: a multiple of 16.
    pub fn width(&self) -> usize {
        self.0.width()
    }
}

impl fmt::Debug for Network {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Network").field("width", &self.width()).finish_non_exhaustive()
    }
}
