//! The lab, used as an engine author uses it.

mod data;
mod stats;
