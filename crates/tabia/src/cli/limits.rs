//! The arguments of commands that search.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
use tabia_search::{Limits, TunableValues};
use tabia_uci::{BoxedEngine, Engine};

use crate::cli::console::At;
use crate::cli::program::{self, AnyServer, Program, Resources};
use crate::cli::tablebases::TablebaseArgument;
use crate::engine::Evaluation;

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Search")]
pub(crate) struct SearchArguments {
    /// Search each position to this depth, in plies
    #[arg(short, long, value_name = "PLIES")]
    depth: Option<u32>,
    /// Search each position for at most this many nodes
    #[arg(short, long, value_name = "N")]
    nodes: Option<u64>,
    /// Search each position for at most this long [default: 1000, if there is no other limit]
    #[arg(short, long, value_name = "MILLISECONDS")]
    movetime: Option<u64>,
    /// Threads for each search
    #[arg(short, long, value_name = "N", default_value_t = Resources::USUAL.threads)]
    threads: usize,
    /// The size of the transposition table
    #[arg(long, value_name = "MIB", default_value_t = Resources::USUAL.hash_mebibytes)]
    hash: usize,
    #[command(flatten)]
    tunables: TunablesArgument,
    #[command(flatten)]
    tablebases: TablebaseArgument,
}

#[derive(Debug, Default, clap::Args)]
pub(crate) struct TunablesArgument {
    /// Take the search's numbers from this file, as tune-search writes it
    #[arg(long, value_name = "FILE", help_heading = "Search")]
    tunables: Option<PathBuf>,
}

impl TunablesArgument {
    /// Gives the server the file's values, if there is a file.
    pub(crate) fn apply(&self, server: Box<dyn AnyServer>) -> Result<Box<dyn AnyServer>> {
        let Some(path) = &self.tunables else { return Ok(server) };
        server.with_values(&TunableValues::load(path)?).at(path.display())
    }
}

impl SearchArguments {
    pub(crate) fn limits(&self) -> Limits {
        self.limits_or(Limits::new().time(Duration::from_secs(1)))
    }

    /// The limits that were given, or these if none was.
    pub(crate) fn limits_or(&self, usual: Limits) -> Limits {
        if (self.depth, self.nodes, self.movetime) == (None, None, None) {
            return usual;
        }
        let mut limits = Limits::new();
        (limits.depth, limits.nodes) = (self.depth, self.nodes);
        limits.time = self.movetime.map(Duration::from_millis);
        limits
    }

    pub(crate) fn threads(&self) -> usize {
        self.threads
    }

    /// Makes `count` engines, or fails if they would not fit in memory together.
    pub(crate) fn engines(
        &self,
        program: Program<'_>,
        evaluation: Evaluation,
        count: usize,
    ) -> Result<Vec<BoxedEngine>> {
        /// A new searcher has a transposition table of 16 MiB, and needs a few MiB more for itself.
        const LEAST_MEBIBYTES: usize = 20;
        if count > 1 {
            let bytes = (self.hash.max(LEAST_MEBIBYTES) as u64).saturating_mul((count as u64) << 20);
            tabia_lab::check_memory(bytes, || format!("searching {count} positions at a time"))?;
        }
        let original = self.tunables.apply(program.builder.server(evaluation)?)?.engine(Resources::USUAL)?;
        let duplicate = |_| {
            let mut engine = self.resources().give(program::duplicate(&*original)?)?;
            self.tablebases.give(&mut engine).map(|()| engine)
        };
        (0..count).map(duplicate).collect()
    }

    pub(crate) fn engine(&self, program: Program<'_>, evaluation: Evaluation) -> Result<Box<dyn Engine>> {
        let mut engine =
            self.tunables.apply(program.builder.server(evaluation)?)?.engine(self.resources())?;
        self.tablebases.give(&mut *engine).map(|()| engine)
    }

    fn resources(&self) -> Resources {
        Resources { threads: self.threads, hash_mebibytes: self.hash }
    }
}
