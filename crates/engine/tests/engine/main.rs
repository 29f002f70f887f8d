//! The parts that need no search.

mod time;
mod tunable_values;
