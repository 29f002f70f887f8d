//! The whole of an engine's `main`.

use std::process::ExitCode;

use tabia_uci::Engine;

use crate::engine::EngineBuilder;

impl<E, S: Engine + 'static> EngineBuilder<E, S> {
    /// Runs the engine, and is all that its `main` needs to call. With no arguments the engine speaks UCI, and
    /// arguments such as `bench` or `"go depth 9"` are [run as commands](tabia_uci::Server::run_arguments). An error is
    /// written to standard error.
    ///
    /// With the feature `cli`, the program also has every command and flag of `tabia`, such as `explain`, `datagen`,
    /// `tune` and `match`, and they evaluate and search as this engine does.
    #[must_use = "return it from `main`"]
    pub fn run(self) -> ExitCode {
        #[cfg(feature = "cli")]
        return crate::cli::run(Box::new(self));
        #[cfg(not(feature = "cli"))]
        {
            use std::io::{self, Write};

            let server = self.build().map_err(|error| error.to_string());
            let served =
                server.and_then(|mut server| server.run_process().map_err(|error| error.to_string()));
            let Err(error) = served else { return ExitCode::SUCCESS };
            let _ = writeln!(io::stderr(), "error: {error}");
            ExitCode::FAILURE
        }
    }
}
