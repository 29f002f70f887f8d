//! A network with the bytes that it was read from.

use std::fmt;
use std::path::Path;
use std::sync::Arc;

use crate::error::{LoadError, MAX_SIZE};
use crate::header;
use crate::inputs::Inputs;
use crate::layout::Layout;
use crate::network::{Network, read_file};
use crate::stored::Stored;

/// A network together with its weights as they are stored, for a program that trains or converts networks.
#[derive(Clone)]
pub struct NetworkFile {
    network: Network,
    bare: Vec<u8>,
}

impl NetworkFile {
    /// Reads a file as [`Network::load`] does, or with a layout as [`Network::load_as`] does. `inputs` are used only if
    /// the network's layout names them.
    ///
    /// # Errors
    /// As for `Network::load` or `Network::load_as`.
    pub fn open(
        path: impl AsRef<Path>,
        layout: Option<&Layout>,
        inputs: Option<Arc<dyn Inputs>>,
    ) -> Result<Self, LoadError> {
        read_file(path.as_ref(), |bytes| Self::from_bytes(bytes, layout, inputs))
    }

    /// Reads a network from the bytes of a file, with the same `layout` and `inputs` as `open` takes.
    ///
    /// # Errors
    /// As [`Network::from_bytes`] or [`Network::from_bytes_as`].
    pub fn from_bytes(
        mut bytes: Vec<u8>,
        layout: Option<&Layout>,
        inputs: Option<Arc<dyn Inputs>>,
    ) -> Result<Self, LoadError> {
        let network = Network::read(&bytes, layout, inputs)?;
        if header::is_present(&bytes) {
            bytes.drain(..bytes.len() - header::read(&bytes)?.1.len());
        }
        Ok(Self { network, bare: bytes })
    }

    /// Rounds [real weights](Self::weights) to the types and scales of a layout, which must state its width.
    ///
    /// # Errors
    /// If the layout has a different number of weights, or a weight is too large for its type.
    pub fn quantise(layout: &Layout, weights: &[f32]) -> Result<Self, LoadError> {
        let width = layout.width.unwrap_or_default();
        let expected = layout.dimensions(width).map(|(inputs, outputs)| (inputs + 1).saturating_mul(outputs));
        let expected = expected.fold(0, usize::saturating_add);
        if layout.size(width) > MAX_SIZE {
            return Err(LoadError::TooLarge);
        } else if layout.width.is_none() || weights.len() != expected {
            return Err(LoadError::WeightCount { actual: weights.len(), expected });
        }
        let blank = vec![0; layout.padded_size(width)];
        let (mut bare, mut start, mut weights) = (blank.clone(), 0, weights.iter());
        for stored in Stored::layers(&blank, layout, 0).as_flattened() {
            for (index, &weight) in stored.usual_order().zip(&mut weights) {
                stored.write(&mut bare[start..], index, weight)?;
            }
            start += stored.bytes.len();
        }
        let whole = [&header::write(layout, &bare)[..], &bare].concat();
        Ok(Self { network: Network::read(&whole, Some(layout), None)?, bare })
    }

    /// The network.
    pub fn network(&self) -> &Network {
        &self.network
    }

    /// Each layer's weights and then its biases, as real numbers with the quantisation undone. The first layer's
    /// weights are grouped by feature. The other layers' are grouped by neuron, and the neurons by output bucket.
    pub fn weights(&self) -> Vec<f32> {
        let layers = Stored::layers(&self.bare, self.network.layout(), 0);
        let tensors = layers.as_flattened().iter();
        tensors.flat_map(|stored| stored.usual_order().map(|index| stored.value(index) as f32)).collect()
    }

    /// The file without a header, as bullet would write it.
    pub fn bare(&self) -> &[u8] {
        &self.bare
    }

    /// The file with a header.
    pub fn to_bytes(&self) -> Vec<u8> {
        [&header::write(self.network.layout(), &self.bare)[..], &self.bare].concat()
    }
}

impl fmt::Debug for NetworkFile {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("NetworkFile").field("network", &self.network).finish_non_exhaustive()
    }
}
