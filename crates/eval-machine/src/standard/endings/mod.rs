//! The standard recognisers.

use std::sync::Arc;

use crate::Recognizer;

pub(super) fn recognizers() -> Vec<Arc<dyn Recognizer>> {
    Vec::new()
}
