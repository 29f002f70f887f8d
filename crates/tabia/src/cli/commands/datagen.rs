//! `tabia datagen`.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Result, anyhow, ensure};
use tabia_lab::data::{self, Datagen, DatagenSummary};
use tabia_lab::play::{EngineCommand, Entrant};
use tabia_uci::Engine;

use crate::cli::console::{self, say};
use crate::cli::evaluator::EvaluatorArguments;
use crate::cli::files::{self, JobOutput};
use crate::cli::games::{self, load_book};
use crate::cli::learning::given;
use crate::cli::program::{self, Program, Resources};

/// Make training data by self-play, of this engine or of any other UCI engine
///
/// The same command resumes the job, and one with more --positions extends it. The output depends on the seed,
/// and not on the threads.
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  tabia datagen games.bin --positions 1000000 --nodes 5000 --threads 2 --seed 1
  tabia datagen games.vf --engine ./my-engine,Hash=8 --book openings.epd")]
pub(crate) struct Arguments {
    /// The file to write, or - for standard output; OUTPUT.resume is kept beside a file
    #[arg(value_parser = JobOutput::resumed())]
    output: JobOutput,
    /// What to write [default: viriformat if OUTPUT ends in .vf, .viri or .viriformat, or else bulletformat]
    #[arg(long, ignore_case = true)]
    format: Option<Format>,
    /// End with the game that brings the output to this many positions
    #[arg(short, long, value_name = "N", default_value_t = 1_000_000)]
    positions: u64,
    /// Begin no iteration of a search after this many nodes; an --engine gets them as `go nodes`
    #[arg(short, long, value_name = "N", default_value_t = 5000)]
    nodes: u64,
    /// Search to this depth, in place of a node limit
    #[arg(short, long, value_name = "PLIES", conflicts_with = "nodes")]
    depth: Option<u32>,
    /// How many games to play at once
    #[arg(short, long, value_name = "N", default_value_t = 1)]
    threads: usize,
    /// The seed for the openings
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Start from double Fischer random positions
    #[arg(long)]
    chess960: bool,
    /// Openings, as EPD or PGN; those that come again get random moves [default: random balanced ones]
    #[arg(short, long, value_name = "FILE", value_parser = files::input())]
    book: Option<PathBuf>,
    /// Add at least this many random plies to every opening of the book
    #[arg(long, value_name = "N", requires = "book")]
    book_plies: Option<u8>,
    /// The UCI engine that plays, in place of this one: COMMAND[,Option=value...]
    #[arg(long, value_name = "ENGINE", value_parser = games::engine, conflicts_with = "EvaluatorArguments")]
    engine: Option<EngineCommand>,
    /// How long that engine may take over a move [default: 60]
    #[arg(long, value_name = "SECONDS", requires = "engine")]
    timeout: Option<u64>,
    #[command(flatten)]
    evaluator: EvaluatorArguments,
}

#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
enum Format {
    /// Records of 32 bytes, one for each quiet position
    #[value(alias = "records")]
    Bulletformat,
    /// Whole games, in 4 bytes a move
    Viriformat,
}

impl Format {
    fn by_name(path: &Path) -> Self {
        let extension = path.extension().unwrap_or_default();
        let is_games = ["vf", "viri", "viriformat"].iter().any(|name| extension.eq_ignore_ascii_case(name));
        if is_games { Self::Viriformat } else { Self::Bulletformat }
    }
}

/// Warns if the output has a viriformat extension. This is for the commands that write only records.
pub(crate) fn warn_if_named_viriformat(output: &Path) {
    if Format::by_name(output) == Format::Viriformat {
        console::warn(format_args!("{}: this command writes records, not viriformat", output.display()));
    }
}

impl Arguments {
    fn job(&self) -> Result<Datagen> {
        let format = self.format.unwrap_or(Format::by_name(self.output.path()));
        let job = Datagen::new(self.positions)
            .nodes(self.nodes)
            .threads(self.threads)
            .seed(self.seed)
            .chess960(self.chess960)
            .format(match format {
                Format::Bulletformat => data::Format::Bulletformat,
                Format::Viriformat => data::Format::Viriformat,
            });
        let job = given(job, self.depth, Datagen::depth);
        let job = given(
            job,
            self.book.as_deref().map(|path| load_book(path, self.chess960)).transpose()?,
            Datagen::book,
        );
        let job = given(job, self.book_plies, Datagen::book_plies);
        Ok(given(job, self.timeout.map(Duration::from_secs), Datagen::move_timeout))
    }
}

pub(crate) fn run(arguments: Arguments, program: Program<'_>) -> Result<()> {
    let Arguments { output, engine, evaluator, .. } = &arguments;
    let job = arguments.job()?;
    let bar = console::progress_bar();
    let monitor = console::monitor(&bar)?;
    let summary = match engine {
        Some(engine) => job.run_with(Entrant::uci(engine.clone()), output, &monitor),
        None => {
            let evaluation = evaluator.fixed(&program)?;
            let own = program.builder.server(evaluation)?.engine(Resources::USUAL)?;
            let own = program::duplicate(&*own).map_err(|error| anyhow!("{error}, or else --engine self"))?;
            job.run(|| own.duplicate().expect("a duplicate can be duplicated"), output, &monitor)
        }
    }?;
    bar.finish_and_clear();
    let DatagenSummary { games, positions, resumed_positions, nodes, time, .. } = summary;
    if resumed_positions > 0 {
        say!("resumed after {resumed_positions} positions")?;
    }
    match engine {
        Some(_) => say!("{} new positions in {time:.1?}", positions - resumed_positions),
        None => say!("{nodes} nodes in {time:.1?}, {} nodes a second", summary.nodes_per_second()),
    }?;
    say!("{positions} positions from {games} games in {}", output.path().display())?;
    ensure!(!monitor.is_stopped(), "stopped before the end; the same command goes on from here");
    Ok(())
}
