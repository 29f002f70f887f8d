//! The one shape that a trainer's settings agree on.

use tabia_nnue::{Layout, Network};

use super::Trainer;
use super::tile::NEURONS;

const DEFAULT_WIDTH: usize = 128;

pub(super) struct Plan {
    /// It states the width.
    pub(super) layout: Layout,
    pub(super) width: usize,
    /// Those that have work.
    pub(super) threads: usize,
    /// The bare file of the network to begin with.
    pub(super) start: Option<Vec<u8>>,
}

impl Plan {
    pub(super) fn new(trainer: &Trainer) -> Result<Self, String> {
        let opened = trainer.start_from.as_ref().map(|path| Network::open(path, trainer.layout.as_ref()));
        let (network, start) = opened.transpose().map_err(|cause| cause.to_string())?.unzip();
        let layout =
            network.as_ref().map(Network::layout).or(trainer.layout.as_ref()).cloned().unwrap_or_default();
        let width = match (trainer.width, layout.stated_width()) {
            (Some(width), Some(other)) if width != other => {
                return Err(format!("the width is given as {width}, and is {other} in \"{layout}\""));
            }
            (width, stated) => width.or(stated).unwrap_or(DEFAULT_WIDTH),
        };
        if !(16..=2048).contains(&width) || !width.is_multiple_of(16) {
            Err("the width must be a multiple of 16, from 16 to 2,048".into())
        } else if !layout.adds_only_buckets() {
            Err(format!(
                "\"{layout}\" is left to bullet: this trainer takes width, king-buckets, mirrored and output-buckets"
            ))
        } else {
            let threads = trainer.threads.min(width.div_ceil(NEURONS).max(2));
            Ok(Self { layout: layout.with_width(width), width, threads, start })
        }
    }
}
