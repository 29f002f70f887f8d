//! The programs are in `examples/`. This library only compiles and runs the code in the manual.

#[cfg(doctest)]
#[doc = include_str!("../../docs/plugins.md")]
struct PluginsPage;

#[cfg(doctest)]
#[doc = include_str!("../../README.md")]
struct Readme;
