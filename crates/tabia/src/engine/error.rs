//! Why an engine could not be put together.

use tabia_eval_machine::WeightsError;
use tabia_search::TunableValuesError;

/// Why an engine could not be put together.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum BuildError {
    /// The weights do not fit the oracle.
    #[error(transparent)]
    Weights(#[from] WeightsError),
    /// The values do not fit the engine's tunables.
    #[error("tunables: {0}")]
    Tunables(#[from] TunableValuesError),
    /// The embedded bytes are not a valid network.
    #[cfg(feature = "nnue")]
    #[error("EVALFILE: {0}")]
    Network(#[from] tabia_nnue::LoadError),
    /// A network was chosen, and there is none.
    #[error("no network is built in, and none has been loaded")]
    NoNetwork,
}
