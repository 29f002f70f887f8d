//! A bare file's weights, checked and arranged for play.

use std::sync::OnceLock;

use tabia_eval::Stamp;

use crate::error::{LoadError, MAX_OUTPUT_WEIGHT};
use crate::head::Head;
use crate::header;
use crate::layout::{Layout, MAX_WIDTH, Number};
use crate::stored::Stored;
use crate::transformer::Transformer;

pub(crate) struct Weights {
    /// It states the width.
    pub(crate) layout: Layout,
    pub(crate) transformer: Transformer,
    pub(crate) head: Head,
    /// The hidden layer's quantisation scale: `qa`, or a multiple of it for a file of floats.
    hidden_one: i16,
    /// The bytes of the layers after the hidden one, kept so that other layouts can be tried on them.
    pub(crate) head_bytes: Box<[u8]>,
    pub(crate) stamp: Stamp,
    /// The suggested scale, kept because it takes thousands of evaluations to find.
    pub(crate) eval_scale: OnceLock<Option<u16>>,
}

/// The width of a file that is `bytes` long. Any size is near that of some width, so a width that the layout does not
/// state must be a multiple of 16.
fn width_for(layout: &Layout, bytes: usize) -> Result<usize, LoadError> {
    let width = layout.nearest_width(bytes, 16);
    let wrong = || LoadError::WrongLayout { layout: Box::new(layout.clone()), bytes };
    if layout.fits(width, bytes) { Ok(width) } else { Err(wrong()) }
}

impl Weights {
    /// Reads a file that has no header and no stated layout.
    pub(crate) fn read_starter(bytes: &[u8]) -> Result<Self, LoadError> {
        let layout = Layout::default();
        let width = width_for(&layout, bytes.len()).map_err(|_| {
            let is_beyond = bytes.len() > layout.padded_size(MAX_WIDTH);
            let is_hopeless = is_beyond && Layout::shapes_of_size(bytes.len()).is_none();
            if is_hopeless { LoadError::TooLarge } else { LoadError::Size(bytes.len()) }
        })?;
        let outputs = bytes[..layout.size(width)].as_chunks().0.iter().rev().skip(1).take(2 * width).rev();
        let mut outputs = outputs.map(|&weight| i16::from_le_bytes(weight)).enumerate();
        match outputs.find(|(_, weight)| !(-MAX_OUTPUT_WEIGHT..=MAX_OUTPUT_WEIGHT).contains(weight)) {
            Some((index, weight)) => Err(LoadError::OutputOverflow { index, weight }),
            None => Self::read(bytes, &layout),
        }
    }

    pub(crate) fn read(bytes: &[u8], layout: &Layout) -> Result<Self, LoadError> {
        if let Some(name) = layout.missing_inputs() {
            return Err(LoadError::UnknownInputs(name));
        }
        let width = width_for(layout, bytes.len())?;
        let (layout, bytes) = (layout.with_width(width), &bytes[..layout.size(width)]);
        let [features, biases] = &Stored::layers(bytes, &layout, 0)[0];
        let head_bytes = &bytes[features.bytes.len() + biases.bytes.len()..];
        let (transformer, hidden_one) = read_transformer(&layout, features, biases)?;
        Ok(Self {
            head: Head::read(&layout, head_bytes, hidden_one)?,
            stamp: Stamp::default().with_name(&layout.to_string()).with_number(header::checksum(bytes)),
            eval_scale: OnceLock::new(),
            head_bytes: head_bytes.into(),
            layout,
            transformer,
            hidden_one,
        })
    }

    /// The later layers as a layout of the same sizes would read them.
    pub(crate) fn head_as(&self, layout: &Layout) -> Result<Head, LoadError> {
        let one = if layout.qa == self.layout.qa { self.hidden_one } else { layout.qa };
        Head::read(layout, &self.head_bytes, one)
    }
}

/// Reads the hidden layer, and returns it with its quantisation scale. A network that was never quantised is rounded as
/// finely as 16 bits allow.
fn read_transformer(
    layout: &Layout,
    features: &Stored<'_>,
    biases: &Stored<'_>,
) -> Result<(Transformer, i16), LoadError> {
    let read = |one: i16| {
        let [features, biases] =
            [features, biases].map(|stored| stored.blocks(one.into(), false, layout.part()));
        Ok((Transformer::new(layout, features?, biases?)?, one))
    };
    let is_float = layout.tensors[..2].iter().all(|[weights, _]| weights.number == Number::F32);
    // Only the piece-squares' sums have a known bound.
    let finer = [16, 8, 4, 2].into_iter().filter(|_| is_float && layout.other_inputs().is_none());
    let mut finer = finer.filter_map(|times| layout.qa.checked_mul(times));
    finer.find_map(|one| read(one).ok()).map_or_else(|| read(layout.qa), Ok)
}
