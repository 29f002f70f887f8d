//! Prints Tabia's speed beside other programs', as a Markdown table.
//!
//! `cargo run --release -p tabia-benches --features peers`

mod builds;
mod chart;
mod comparison;
mod rows;

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use clap::{Parser, ValueEnum};
use tabia_benches::program;
use tabia_search::Searcher;
use tabia_uci::Server;

use crate::builds::{Peer, Workload};
use crate::comparison::HEADING;
use crate::rows::Row;

/// Prints Tabia's speed beside other programs', as a Markdown table.
///
/// Contestants take turns in short laps, and each one's best run of every lap counts. Some rows
/// first compile this program in another way, which takes a minute or two each.
#[derive(Parser)]
struct Arguments {
    /// The rows to measure [default: all]
    rows: Vec<Row>,
    /// Seconds for each line of the table; searches get eight times as long
    #[arg(long, default_value_t = 4)]
    seconds: u16,
    /// Stockfish 15.1 [default: `stockfish` on the PATH, or in /usr/games]
    #[arg(long, value_name = "PATH")]
    stockfish: Option<PathBuf>,
    /// Another build of `tabia`, to compare perft, the search and the trainer with
    #[arg(long, value_name = "PATH")]
    released: Option<PathBuf>,
    /// Draw the ratios, as SVG
    #[arg(long, value_name = "FILE")]
    chart: Option<PathBuf>,
    /// Run laps of a workload for another build of this program
    #[arg(long, hide = true)]
    serve: Option<Workload>,
    /// The library to run them on
    #[arg(long, hide = true, requires = "serve")]
    peer: Option<Peer>,
    /// Be the engine whose `go perft` and `go nodes` are timed
    #[arg(long, hide = true)]
    uci: bool,
}

fn main() -> ExitCode {
    let arguments = Arguments::parse();
    let result = match arguments.serve {
        Some(workload) => workload
            .contestant(arguments.peer)
            .and_then(|contestant| program::serve(contestant, io::stdin().lock(), io::stdout())),
        None if arguments.uci => {
            let mut server = Server::new("Tabia", "Tabia", Searcher::default());
            server.run(io::stdin(), io::stdout()).map(drop).map_err(io::Error::other)
        }
        None => print_table(&arguments),
    };
    result.inspect_err(|error| eprintln!("error: {error}")).map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

/// A row that cannot be measured is named, and the others are still printed.
fn print_table(arguments: &Arguments) -> io::Result<()> {
    if cfg!(debug_assertions) {
        return Err(io::Error::other("timings of a debug build mean nothing: add --release"));
    }
    let rows = if arguments.rows.is_empty() { Row::value_variants() } else { &arguments.rows };
    let (mut outcomes, mut missing) = (Vec::new(), Vec::new());
    writeln!(io::stdout(), "{HEADING}")?;
    for row in rows {
        match row.comparisons(arguments.stockfish.as_deref(), arguments.released.as_deref()) {
            Ok(comparisons) => {
                for comparison in comparisons {
                    let outcome = comparison.run(Duration::from_secs(arguments.seconds.into()));
                    writeln!(io::stdout(), "{outcome}")?;
                    outcomes.push(outcome);
                }
            }
            Err(error) => missing.push(format!("{row:?}: {error}")),
        }
    }
    if let Some(path) = &arguments.chart {
        chart::draw(&outcomes, path)
            .map_err(|error| io::Error::other(format!("{}: {error}", path.display())))?;
    }
    if missing.is_empty() {
        Ok(())
    } else {
        Err(io::Error::other(format!("not measured:\n{}", missing.join("\n"))))
    }
}
