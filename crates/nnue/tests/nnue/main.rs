//! The network evaluator, against a plain reading of the formula.

mod accumulators;
mod bare;
mod evaluation;
mod headers;
mod inputs;
mod layouts;
mod loading;
mod reference;
mod shapes;
