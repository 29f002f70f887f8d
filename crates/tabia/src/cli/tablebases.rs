//! The argument that names endgame tablebases.

use std::env;
use std::ffi::OsString;
use std::sync::{Arc, OnceLock};

use anyhow::{Result, ensure};
use tabia_syzygy::Syzygy;
use tabia_uci::Engine;

use crate::cli::console;

#[derive(Debug, clap::Args)]
pub(crate) struct TablebaseArgument {
    /// Probe the Syzygy tablebases in these folders, which are separated as in PATH
    #[arg(long, visible_alias = "syzygy-path", value_name = "FOLDERS", help_heading = "Search")]
    syzygy: Option<OsString>,
    /// The opened tables, which all the searchers of a command share.
    #[arg(skip)]
    opened: OnceLock<Tables>,
}

impl TablebaseArgument {
    /// Hands an engine the tables, if any were named.
    pub(crate) fn give(&self, engine: &mut dyn Engine) -> Result<()> {
        let Some(folders) = &self.syzygy else { return Ok(()) };
        if self.opened.get().is_none() {
            let tables = Syzygy::open_lenient(
                env::split_paths(folders).filter(|folder| !folder.as_os_str().is_empty()),
            )?;
            ensure!(tables.wdl_tables() > 0, "{}: there is no Syzygy table there", folders.display());
            self.opened.get_or_init(|| Tables(Arc::new(tables)));
        }
        engine.set_tablebase(self.opened.get().map(|tables| Arc::clone(&tables.0) as _));
        Ok(())
    }
}

/// Tables that report their damaged files when dropped at the end of the command, since damage is found only when a
/// file is first needed.
#[derive(Debug)]
struct Tables(Arc<Syzygy>);

impl Drop for Tables {
    fn drop(&mut self) {
        self.0
            .take_errors()
            .iter()
            .for_each(|error| console::warn(format_args!("{error}, so it was not used")));
    }
}
