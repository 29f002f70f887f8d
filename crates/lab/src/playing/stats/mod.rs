//! What a match's results say: an Elo difference with its interval, and the sequential test.
//!
//! The unit of evidence is a pair of games from one opening with the colours reversed, since the two
//! results are not independent. Elo is on the logistic scale, unless it is called normalised.
//!
//! ```
//! use tabia_lab::stats::{Pentanomial, Sprt, Verdict};
//!
//! let pairs = Pentanomial::from_counts([40, 380, 1000, 500, 80]);
//! assert!(pairs.elo().is_some_and(|elo| elo.low > 0.0));
//! assert_eq!(Sprt::new(0.0, 5.0)?.verdict(&pairs), Some(Verdict::H1));
//! # Ok::<(), tabia_lab::stats::SprtError>(())
//! ```

mod elo;
mod normalized;
mod pentanomial;
pub(crate) mod side_result;
mod sprt;

pub use elo::Elo;
pub use pentanomial::Pentanomial;
pub use sprt::{EloModel, Sprt, SprtError, Verdict};
