//! How games are played: what `match` and `tune-search` have in common.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Result, bail};
use tabia_lab::data::Skipped;
use tabia_lab::play::{Adjudication, Book, EngineCommand, Match, Pace};

use crate::cli::{console, files, input};

/// How often progress is printed where there is no terminal for the bar.
pub(crate) const LOG_INTERVAL: Duration = Duration::from_secs(10);

/// The word that stands for the running program in an engine's command.
pub(crate) const THIS_PROGRAM: &str = "self";

const DEFAULT_CLOCK: Pace = Pace::clock(Duration::from_secs(1), Duration::from_millis(10));

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Games")]
pub(crate) struct GameArguments {
    /// The clock: [MOVES/][MINUTES:]SECONDS[+INCREMENT], or hgSECONDS for an hourglass [default: 1+0.01]
    #[arg(long, value_name = "CLOCK", value_parser = parse_clock)]
    tc: Option<TimeControl>,
    /// Seconds for each move, in place of a clock
    #[arg(long, value_name = "SECONDS", value_parser = parse_move_time, group = "pace")]
    st: Option<Pace>,
    /// Nodes for each move, in place of a clock
    #[arg(short, long, value_name = "N", group = "pace")]
    nodes: Option<u64>,
    /// Plies for each move, in place of a clock
    #[arg(short, long, value_name = "PLIES", group = "pace")]
    depth: Option<u32>,
    /// Openings, as EPD or PGN [default: random balanced ones]
    #[arg(short, long, value_name = "FILE", value_parser = files::input())]
    book: Option<PathBuf>,
    /// The seed for every random choice, such as that of the openings
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// How many games to play at once
    #[arg(short, long, value_name = "N", default_value_t = 1)]
    concurrency: usize,
    /// Play Chess960
    #[arg(long)]
    chess960: bool,
    /// End a game once both engines agree that it is won or drawn
    #[arg(long)]
    adjudicate: bool,
    /// How far an engine may overstep its clock
    #[arg(long, value_name = "MILLISECONDS", default_value_t = 100)]
    margin: u64,
    /// How long a move may take when there is no clock. An engine gets the same time, but at least 30, to get ready
    #[arg(long, value_name = "SECONDS", default_value_t = 60)]
    timeout: u64,
}

#[derive(Clone, Copy, Debug)]
enum TimeControl {
    /// `inf`, which is how other match runners say that there is no clock.
    Infinite,
    Finite(Pace),
}

/// Parses an engine's command.
pub(crate) fn engine(text: &str) -> Result<EngineCommand> {
    let command: EngineCommand = text.parse()?;
    Ok(if command.program() == THIS_PROGRAM {
        command.with_program(std::env::current_exe()?)
    } else {
        command
    })
}

fn parse_clock(text: &str) -> Result<TimeControl> {
    Ok(if Pace::is_infinite(text) { TimeControl::Infinite } else { TimeControl::Finite(text.parse()?) })
}

fn parse_move_time(text: &str) -> Result<Pace> {
    format!("st={text}").parse().or_else(|_| bail!("expected seconds above zero, such as 0.1"))
}

impl GameArguments {
    fn pace(&self) -> Result<Pace> {
        match (self.tc, self.st.or(self.nodes.map(Pace::Nodes)).or(self.depth.map(Pace::Depth))) {
            (None, None) => Ok(DEFAULT_CLOCK),
            (Some(TimeControl::Finite(pace)), None) | (None | Some(TimeControl::Infinite), Some(pace)) => {
                Ok(pace)
            }
            (Some(TimeControl::Infinite), None) => bail!("--tc inf needs --nodes, --depth or --st beside it"),
            (Some(TimeControl::Finite(clock)), Some(limit)) => {
                bail!("games can have one limit, not both {clock} and {limit}")
            }
        }
    }

    pub(crate) fn contest(&self) -> Result<Match> {
        let mut contest = Match::new(self.pace()?)
            .seed(self.seed)
            .concurrency(self.concurrency)
            .chess960(self.chess960)
            .time_margin(Duration::from_millis(self.margin))
            .move_timeout(Duration::from_secs(self.timeout));
        if let Some(path) = &self.book {
            contest = contest.book(load_book(path, self.chess960)?);
        }
        Ok(if self.adjudicate { contest.adjudication(Adjudication::new()) } else { contest })
    }
}

/// Reads a book, and warns of any entries that were skipped.
pub(crate) fn load_book(path: &Path, is_chess960: bool) -> Result<Book> {
    let book = Book::load_as(path, input::variant(is_chess960))?;
    if *book.skipped() != Skipped::default() {
        console::warn(format_args!("{}: {}", path.display(), book.skipped()));
    }
    Ok(book)
}
