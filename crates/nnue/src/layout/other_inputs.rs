//! The inputs that a layout has beside the piece-squares, or in their place.

use std::fmt;
use std::sync::Arc;

use crate::inputs::{Inputs, MAX_FEATURES};

pub(super) const MAX_NAME: usize = 64;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum OtherInputs {
    Threats,
    Own(OwnInputs),
}

/// Custom inputs, identified by their name and count.
#[derive(Clone)]
pub(crate) struct OwnInputs {
    pub(super) name: String,
    pub(super) count: usize,
    /// The implementation, or `None` if the inputs were only named in a layout's text.
    pub(super) code: Option<Arc<dyn Inputs>>,
}

impl OwnInputs {
    pub(super) fn of(code: Arc<dyn Inputs>) -> Self {
        let plain =
            |letter: char| if letter.is_ascii_alphanumeric() { letter.to_ascii_lowercase() } else { '-' };
        let name: String = code.name().chars().map(plain).take(MAX_NAME).collect();
        let (name, count) = (if name.is_empty() { "-".into() } else { name }, code.count());
        Self { name, count: count.clamp(1, MAX_FEATURES), code: Some(code) }
    }
}

impl PartialEq for OwnInputs {
    fn eq(&self, other: &Self) -> bool {
        (&self.name, self.count) == (&other.name, other.count)
    }
}

impl Eq for OwnInputs {}

impl fmt::Display for OwnInputs {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}*{}", self.name, self.count)
    }
}

impl fmt::Debug for OwnInputs {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}
