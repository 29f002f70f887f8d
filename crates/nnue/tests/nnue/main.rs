//! The network evaluator, against a plain reading of the formula.

mod evaluation;
mod loading;
mod reference;
