//! A whole UCI engine from one idea, with every option and command of the `tabia` program that applies to it.
//!
//! ```no_run
//! use tabia::EngineBuilder;
//! use tabia::search::policy::{MoveView, NodeView, Policy};
//!
//! #[derive(Clone)]
//! struct Careful;
//!
//! impl Policy for Careful {
//!     fn reduce(&mut self, _: &NodeView<'_>, mv: &MoveView<'_>, stock: i32) -> i32 {
//!         if mv.gives_check() { 0 } else { stock }
//!     }
//! }
//!
//! fn main() -> std::process::ExitCode {
//!     EngineBuilder::new("Careful", "Your name").policy(Careful).run()
//! }
//! ```

mod builder;
mod evaluation;
#[cfg(feature = "nnue")]
mod network_options;
mod options;
mod stock;
#[cfg(feature = "syzygy")]
mod syzygy;

pub use builder::{BuildError, EngineBuilder};
pub use evaluation::Evaluation;
pub use stock::StockEvaluator;

/// The bytes of the network that OpenBench built the engine with, or `None`: for
/// [`EngineBuilder::evalfile`](crate::EngineBuilder), or for an evaluator that reads a format of its own.
///
/// Use it in the engine's binary crate. Tabia's `openbench/Makefile` passes `EVALFILE` on to that crate alone.
#[doc(alias = "EVALFILE")]
#[macro_export]
macro_rules! evalfile {
    () => {{
        #[allow(unexpected_cfgs)]
        mod evalfile {
            #[cfg(tabia_evalfile)]
            pub(super) const BYTES: Option<&[u8]> = Some(include_bytes!(env!("TABIA_EVALFILE")));
            #[cfg(not(tabia_evalfile))]
            pub(super) const BYTES: Option<&[u8]> = None;
        }
        evalfile::BYTES
    }};
}
