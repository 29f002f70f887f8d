//! Scores, the evaluator contract and its conformance check, through the public API.

mod conformance;
mod contract;
mod score;
