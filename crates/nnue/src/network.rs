//! A network, and the ways to load one.

use std::fmt;
use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::sync::Arc;

use crate::error::{HeaderError, LoadError, MAX_SIZE};
use crate::fit::{self, Fits};
use crate::header;
use crate::inputs::Inputs;
use crate::layout::Layout;
use crate::weights::Weights;

/// A network's weights. Clones share them.
///
/// The sums of its piece-square inputs are known not to overflow in any position.
#[derive(Clone)]
pub struct Network {
    pub(crate) weights: Arc<Weights>,
    source: Source,
}

/// Where the layout came from.
#[derive(Clone, Copy, PartialEq)]
enum Source {
    Header,
    /// The caller stated it, or it is the starter network's.
    Caller,
    /// It fits the weights better than any other.
    Trial,
}

impl Network {
    /// The most neurons that the hidden layer may have for each side: 8,192.
    pub const MAX_WIDTH: usize = crate::layout::MAX_WIDTH;

    /// Reads a network from the bytes of a file with a header, or of a bare file (one with no header) that has no
    /// buckets and no extra layers.
    ///
    /// A bare file's size gives its width. The network is tried on positions of known value, and is read as bullet's
    /// starter network unless another activation, `qa` or mirroring clearly fits better. Show the
    /// [`warning`](Self::warning) to whoever chose the file.
    ///
    /// # Errors
    /// If the file is damaged, no network has its size, its layout is in doubt, or the weights could overflow.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, LoadError> {
        Self::read(bytes, None, None)
    }

    /// Reads a network from the bytes of a bare file, with or without its padding, as `layout` describes it.
    ///
    /// # Errors
    /// If the layout does not fit the file or differs from the one in its header, or as
    /// [`from_bytes`](Self::from_bytes).
    pub fn from_bytes_as(bytes: &[u8], layout: &Layout) -> Result<Self, LoadError> {
        Self::read(bytes, Some(layout), None)
    }

    /// Reads a network from the bytes of a file whose header names these inputs of your own.
    ///
    /// # Errors
    /// If the header names other inputs or none, or as [`from_bytes`](Self::from_bytes).
    pub fn from_bytes_with(bytes: &[u8], inputs: impl Inputs) -> Result<Self, LoadError> {
        let (name, inputs) = (inputs.name().to_owned(), Arc::new(inputs));
        let network = header::is_present(bytes).then(|| Self::read(bytes, None, Some(inputs))).transpose()?;
        network.filter(|network| network.layout().has_own_inputs()).ok_or(LoadError::OtherInputs(name))
    }

    /// Loads a network from a file.
    ///
    /// # Errors
    /// A [`LoadError::File`], if the file cannot be read, or as [`from_bytes`](Self::from_bytes).
    pub fn load(path: impl AsRef<Path>) -> Result<Self, LoadError> {
        read_file(path.as_ref(), |bytes| Self::from_bytes(&bytes))
    }

    /// Loads a network from a bare file, as `layout` describes it.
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
        read_file(path.as_ref(), |bytes| Self::from_bytes_as(&bytes, layout))
    }

    /// Loads a network from a file whose header names these inputs of your own.
    ///
    /// # Errors
    /// A [`LoadError::File`], if the file cannot be read, or as [`from_bytes_with`](Self::from_bytes_with).
    pub fn load_with(path: impl AsRef<Path>, inputs: impl Inputs) -> Result<Self, LoadError> {
        read_file(path.as_ref(), |bytes| Self::from_bytes_with(&bytes, inputs))
    }

    /// Returns the bytes of a bare file with a header in front, so that it loads without a layout. A file that already
    /// has a header is returned unchanged.
    ///
    /// # Errors
    /// As [`from_bytes_as`](Self::from_bytes_as).
    pub fn add_header(bytes: &[u8], layout: &Layout) -> Result<Vec<u8>, LoadError> {
        let network = Self::from_bytes_as(bytes, layout)?;
        let is_bare = network.source != Source::Header;
        Ok([&if is_bare { header::write(network.layout(), bytes) } else { Vec::new() }, bytes].concat())
    }

    /// Tabia's own network, trained on positions that Stockfish scored. Each call reads it anew.
    #[cfg(feature = "embedded")]
    pub fn embedded() -> Self {
        let network =
            Self::from_bytes(include_bytes!("../networks/tabia.bin")).expect("the embedded network is sound");
        // Every other network's scale is measured against this one's.
        network.weights.eval_scale.get_or_init(|| Some(100));
        network
    }

    /// The neurons in the hidden layer for each side.
    pub fn width(&self) -> usize {
        self.layout().width.unwrap_or_default()
    }

    /// The network's shape and scales, including its width.
    pub fn layout(&self) -> &Layout {
        &self.weights.layout
    }

    /// A warning to show the user if the network came from a bare file and may have been misread.
    ///
    /// It says which layout was detected, or which layout fits clearly better than the one that was used, or why the
    /// scores make no sense. Each call tries some layouts on 4,096 positions.
    pub fn warning(&self) -> Option<String> {
        let layout = self.layout();
        match self.source {
            Source::Header => None,
            Source::Trial => Some(format!(
                "the file has no header, and is read as \"{layout}\", which fits its weights best. \
                 Its qb and scale cannot be told, and are taken to be the usual 64 and 400"
            )),
            Source::Caller => {
                let cause = Fits::of(&self.weights).doubt()?;
                let shapes = Layout::shapes_of_size(layout.padded_size(self.width()));
                let shapes = shapes.map(|shapes| format!(". Its size fits {shapes}")).unwrap_or_default();
                Some(format!("the network may be misread as \"{layout}\": {cause}{shapes}"))
            }
        }
    }

    /// The percentage that makes this network's scores as large as the built-in network's, which is what the search's
    /// margins expect. `None` if the scores do not follow the material. The first call scores 4,096 positions.
    pub fn suggested_eval_scale(&self) -> Option<u16> {
        let percent = |size: f64| ((100.0 / size).round() as u16).max(1);
        *self.weights.eval_scale.get_or_init(|| fit::size(&self.weights).map(percent))
    }

    /// `inputs` are used only if the layout names them.
    pub(crate) fn read(
        bytes: &[u8],
        stated: Option<&Layout>,
        inputs: Option<Arc<dyn Inputs>>,
    ) -> Result<Self, LoadError> {
        let inputs = stated.and_then(Layout::other_inputs).or(inputs);
        let (weights, source) = if bytes.len() > MAX_SIZE {
            return Err(LoadError::TooLarge);
        } else if header::is_present(bytes) {
            let (own, bare) = header::read(bytes)?;
            if stated
                .is_some_and(|stated| Layout { width: stated.width.or(own.width), ..stated.clone() } != own)
            {
                return Err(HeaderError::OtherLayout(Box::new(own)).into());
            }
            (Weights::read(bare, &own.given(inputs))?, Source::Header)
        } else if let Some(layout) = stated {
            (Weights::read(bytes, &layout.clone().given(inputs))?, Source::Caller)
        } else {
            let starter = Weights::read_starter(bytes)?;
            match Fits::of(&starter).other_layout()? {
                Some(layout) => (Weights::read(bytes, &layout)?, Source::Trial),
                None => (starter, Source::Caller),
            }
        };
        Ok(Self { weights: Arc::new(weights), source })
    }
}

/// Gives a file's bytes to `read`, and names the file in any error.
pub(crate) fn read_file<T>(
    path: &Path,
    read: impl FnOnce(Vec<u8>) -> Result<T, LoadError>,
) -> Result<T, LoadError> {
    let open = || {
        let (file, mut bytes) = (File::open(path)?, Vec::new());
        if file.metadata()?.len() > MAX_SIZE as u64 {
            return Err(LoadError::TooLarge);
        }
        file.take(MAX_SIZE as u64 + 1).read_to_end(&mut bytes)?;
        read(bytes)
    };
    open().map_err(|cause| LoadError::File(path.to_owned(), Box::new(cause)))
}

impl fmt::Debug for Network {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Network").field("layout", &self.layout().to_string()).finish_non_exhaustive()
    }
}
