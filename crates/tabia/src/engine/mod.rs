//! Builds a whole UCI engine around your own plug-in, evaluator, policy or search. The engine gets every UCI option and
//! UCI command of the `tabia` program that applies to it.
//!
//! ```no_run
//! use tabia::search::policy::{MoveView, NodeView, Policy};
//! use tabia::{EngineBuilder, TunableMut};
//!
//! tabia::tunables! {
//!     struct Careful;
//!     check_relief = 512 in 0..=2048;
//! }
//!
//! impl Policy for Careful {
//!     fn reduce(&mut self, _: &NodeView<'_>, mv: &MoveView<'_>, stock: i32) -> i32 {
//!         if mv.gives_check() { stock - self.check_relief } else { stock }
//!     }
//!
//!     fn tunables(&mut self) -> Vec<TunableMut<'_>> {
//!         self.lend()
//!     }
//! }
//!
//! fn main() -> std::process::ExitCode {
//!     EngineBuilder::new("Careful", "Your name").policy(Careful::default()).run()
//! }
//! ```
//!
//! With the feature `cli`, the engine has the commands of `tabia` too. The commands below tune the example's parameter,
//! test it against the stock search, and write the result into its source. Without `--only`, the stock search's
//! parameters are tuned too, and [`EngineBuilder::tunable_values`] builds their values in.
//!
//! ```sh
//! ./careful tune-search --only check_relief --nodes 4000 --output tuned.tunables
//! ./careful match self,TunablesFile=tuned.tunables self,check_relief=0 --nodes 4000 --sprt
//! ./careful set-defaults tuned.tunables src/main.rs
//! ```

mod builder;
mod error;
mod evaluation;
#[cfg(feature = "nnue")]
mod network_options;
mod options;
mod recipe;
mod stock;
#[cfg(feature = "syzygy")]
mod syzygy;

#[cfg(feature = "cli")]
pub(crate) use builder::AnyEvaluator;
pub use builder::EngineBuilder;
pub use error::BuildError;
pub use evaluation::Evaluation;
pub use stock::StockEvaluator;
#[doc(inline)]
pub use tabia_engine::*;

/// Expands to the bytes of the network that OpenBench built the engine with, or to `None`. Pass them to
/// [`EngineBuilder::evalfile`](crate::EngineBuilder), or to an evaluator that reads a format of its own.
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
