//! What the page calls. Values cross to JavaScript as JSON, in their `serde` forms where they have one.

mod engine;
mod games;
mod position;
mod review;
