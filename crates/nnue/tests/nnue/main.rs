//! The network evaluator, against a plain reading of the formula.

mod evaluation;
mod headers;
mod layouts;
mod loading;
mod odds;
mod reference;
mod shapes;
