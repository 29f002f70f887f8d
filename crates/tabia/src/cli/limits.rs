//! The arguments of commands that search.

use std::path::PathBuf;
use std::time::Duration;

use crate::engine::StockEvaluator;
use anyhow::Result;
use tabia_search::{Limits, Searcher, TunableValues, TunableValuesError};

use crate::cli::console::At;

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
    #[arg(short, long, value_name = "N", default_value_t = 1)]
    threads: usize,
    /// The size of the transposition table
    #[arg(long, value_name = "MIB", default_value_t = 16)]
    hash: usize,
    #[command(flatten)]
    tunables: TunablesArgument,
}

#[derive(Debug, Default, clap::Args)]
pub(crate) struct TunablesArgument {
    /// Take the search's numbers from this file, as tune-search writes it
    #[arg(long, value_name = "FILE", help_heading = "Search")]
    tunables: Option<PathBuf>,
}

impl TunablesArgument {
    /// Hands the file's values to `take`, if there is a file.
    pub(crate) fn apply<T>(
        &self,
        target: T,
        take: impl FnOnce(T, &TunableValues) -> Result<T, TunableValuesError>,
    ) -> Result<T> {
        let Some(path) = &self.tunables else { return Ok(target) };
        take(target, &TunableValues::load(path)?).at(path.display())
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

    /// Several, if they fit in memory together.
    pub(crate) fn searchers(
        &self,
        evaluator: &StockEvaluator,
        count: usize,
    ) -> Result<Vec<Searcher<StockEvaluator>>> {
        /// A new searcher has a table of 16 MiB, and a few more of its own.
        const LEAST_MEBIBYTES: usize = 20;
        if count > 1 {
            let bytes = (self.hash.max(LEAST_MEBIBYTES) as u64).saturating_mul((count as u64) << 20);
            tabia_lab::check_memory(bytes, || format!("searching {count} positions at a time"))?;
        }
        (0..count).map(|_| self.searcher(evaluator.clone())).collect()
    }

    pub(crate) fn searcher(&self, evaluator: StockEvaluator) -> Result<Searcher<StockEvaluator>> {
        let mut searcher = Searcher::new(evaluator);
        searcher.set_threads(self.threads)?;
        searcher.set_table_size(self.hash)?;
        self.tunables.apply(searcher, |mut searcher, values| {
            values.apply(|name, value| searcher.set_tunable(name, value))?;
            Ok(searcher)
        })
    }
}
