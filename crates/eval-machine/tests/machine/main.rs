//! The evaluation machine, through the public API. Nothing here depends on the values of the standard weights.

mod agreement;
mod bounds;
mod caching;
mod conformance;
mod family;
mod network;
mod oracle;
mod plugins;
mod probe;
mod weights;
