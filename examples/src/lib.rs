//! The programs are in `examples/`. This library only compiles and runs the code in the manual.
