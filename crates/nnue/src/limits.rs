//! The most that a network's file may hold.

use crate::layout::HIDDEN_ONE;

/// In bytes.
pub(crate) const MAX_SIZE: usize = 256 << 20;
/// The largest output weight of a starter network, whose product with an activation fits 16 bits.
pub(crate) const MAX_OUTPUT_WEIGHT: i16 = i16::MAX / HIDDEN_ONE;
