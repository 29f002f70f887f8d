//! Training data: positions with a score and a result. A *sample* is one such position, and a *record* is a sample
//! packed into the 32 bytes of `bulletformat`.
//!
//! [`Datagen`] makes data by self-play, [`Label`] imports it or has a UCI engine score it, and [`Shuffle`] shuffles it
//! and removes duplicates. [`Inspect`] shows what it holds.
//!
//! ```
//! use tabia_lab::data::{SideResult, Reader, Sample, Writer};
//!
//! // Text gives White's view, and a sample the mover's.
//! let sample: Sample = "4k3/8/8/8/8/8/8/R3K3 b - - 0 1 | 650 | 1.0".parse()?;
//! assert_eq!((sample.score, sample.result), (Some(-650), Some(SideResult::Loss)));
//!
//! let mut writer = Writer::new(Vec::new());
//! writer.write(&sample)?;
//! let bytes = writer.finish()?;
//! let read = Reader::new(&bytes[..]).next().unwrap()?;
//! assert_eq!((read.board.key(), read.score), (sample.board.mirrored().key(), Some(-650)));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod datagen;
mod fields;
mod inspect;
mod label;
mod line_error;
mod played;
mod record;
mod sample;
mod shuffle;
mod source;
mod stream;
mod teacher;
mod text;
pub mod viriformat;

pub use datagen::{Datagen, DatagenSummary, Format};
pub use inspect::{Duplicates, Fit, Inspect, Inspection, Survey};
pub use label::{Label, LabelSummary};
pub use line_error::LineError;
pub use record::Record;
pub use sample::Sample;
pub use shuffle::{Labels, Shuffle, ShuffleSummary};
pub use stream::{Batch, Reader, Writer};
pub use text::TextReader;

pub use crate::error::{ReadError, RecordError, Skipped};
pub use crate::stats::side_result::SideResult;
