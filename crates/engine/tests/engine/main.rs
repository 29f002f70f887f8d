//! The parts that need no search.

mod tunable_values;
