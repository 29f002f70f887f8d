//! Resolves a trainer's width, layout and starting network into one shape.

use tabia_nnue::{Activation, Layout, NetworkFile, check_inputs};

use super::settings::Settings;
use super::shape::Shape;
use super::tile::NEURONS;

const DEFAULT_WIDTH: usize = 128;

pub(super) struct Plan {
    pub(super) shape: Shape,
    /// The number of threads that have work to do.
    pub(super) threads: usize,
    /// The network to begin with.
    pub(super) start: Option<NetworkFile>,
}

impl Plan {
    pub(super) fn new(settings: &Settings) -> Result<Self, String> {
        let stated = settings.layout.as_ref();
        let start = settings.start_from.as_ref().map(|path| NetworkFile::open(path, stated, None));
        let start = start.transpose().map_err(|cause| cause.to_string())?;
        let layout: Layout =
            start.as_ref().map(|file| file.network().layout()).or(stated).cloned().unwrap_or_default();
        let width = match (settings.width, layout.width()) {
            (Some(width), Some(other)) if width != other => {
                return Err(format!("the width is given as {width}, and is {other} in \"{layout}\""));
            }
            (width, stated) => width.or(stated).unwrap_or(DEFAULT_WIDTH),
        };
        if !(16..=2048).contains(&width) || !width.is_multiple_of(16) {
            return Err("the width must be a multiple of 16, from 16 to 2,048".into());
        } else if layout.activation() == Activation::Relu {
            return Err(format!("\"{layout}\" is left to bullet: here the hidden layer is clipped"));
        } else if layout.lacks_inputs() {
            return Err(format!(
                "\"{layout}\" only names its inputs: train it from your own program, with `Layout::with_inputs`"
            ));
        }
        layout
            .other_inputs()
            .iter()
            .try_for_each(|inputs| check_inputs(&**inputs))
            .map_err(|cause| cause.to_string())?;
        let threads = settings.threads.min(width.div_ceil(NEURONS).max(2));
        Ok(Self { shape: Shape::new(&layout, width), threads, start })
    }
}
