//! `tabia suite`.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use tabia_board::Move;
use tabia_formats::epd::{Record, Verdict};
use tabia_formats::{AnyRecord, Variant};
use tabia_lab::analyse_all;
use tabia_search::Report;

use crate::cli::console::{self, say};
use crate::cli::evaluator::EvaluatorArguments;
use crate::cli::input::{self, Skipped};
use crate::cli::limits::SearchArguments;
use crate::cli::program::Program;

/// Run an EPD test suite (bm, am, mate distances), and list the misses
///
/// Each position is searched from a cleared searcher, so --jobs changes no result under a depth or node limit.
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  tabia suite wac.epd --nodes 100000 --jobs 2")]
pub(crate) struct Arguments {
    /// An EPD file, or - for standard input
    file: PathBuf,
    /// How many positions to search at once
    #[arg(short, long, value_name = "N", default_value_t = 1)]
    #[arg(value_parser = clap::value_parser!(u16).range(1..=1024))]
    jobs: u16,
    /// Read every position as Chess960, and not only those that plainly are
    #[arg(long)]
    chess960: bool,
    #[command(flatten)]
    search: SearchArguments,
    #[command(flatten)]
    evaluator: EvaluatorArguments,
}

/// An EPD record that poses a problem, with its line number.
type Problem = (u64, Record);

pub(crate) fn run(arguments: Arguments, program: Program<'_>) -> Result<()> {
    let (problems, skipped) = read(&arguments.file, input::variant(arguments.chess960))?;
    let evaluation = arguments.evaluator.fixed(&program)?;
    let searchers =
        arguments.search.engines(program, evaluation, problems.len().min(arguments.jobs.into()))?;

    let bar = console::progress_bar();
    let monitor = console::monitor(&bar)?;
    let boards: Vec<_> = problems.iter().map(|(_, record)| *record.board()).collect();
    let (mut tally, mut written) = (Tally::default(), Ok(()));
    analyse_all(searchers, &boards, &arguments.search.limits(), &monitor, |index, report| {
        if let Some(note) = tally.add(&problems[index], &report) {
            written = bar.suspend(|| say!("{note}")).inspect_err(|_| monitor.stop());
        }
        bar.set_message(format!("({} solved)", tally.solved()));
    })?;
    written?;
    bar.finish_and_clear();
    tally.print()?;
    ensure!(tally.verdicts.len() == problems.len(), "stopped before the end of {} positions", problems.len());
    skipped.into_result()
}

fn read(path: &Path, variant: Variant) -> Result<(Vec<Problem>, Skipped)> {
    let (mut problems, name) = (Vec::new(), input::name(path));
    let skipped = input::read_records(path, Some(variant), |record, line| {
        match record {
            AnyRecord::Epd(record) if record.is_problem() => problems.push((line, record)),
            AnyRecord::Epd(_) => {
                console::warn(format_args!("{name}: line {line}: no bm, am or mate to find"))
            }
            _ => bail!("{name} holds games, and a suite must be EPD"),
        }
        Ok(())
    })?;
    ensure!(!problems.is_empty(), "{name} holds no position with a bm, an am or a mate distance");
    Ok((problems, skipped))
}

#[derive(Default)]
struct Tally {
    verdicts: Vec<Verdict>,
    mates: usize,
    nodes: u64,
}

impl Tally {
    /// Counts a result. Returns a line to print unless the verdict is a plain `Solved`.
    fn add(&mut self, (line, record): &Problem, report: &Report) -> Option<String> {
        let verdict = record.judge(report.best_move(), report.score().mate_moves());
        self.verdicts.push(verdict);
        self.mates += usize::from(record.mate_moves().is_some());
        self.nodes += report.nodes;
        if verdict == Verdict::Solved {
            return None;
        }
        let san = |moves: &[Move]| moves.iter().map(|&mv| format!(" {}", record.board().san(mv))).collect();
        let asked =
            |word, moves: &[Move]| (!moves.is_empty()).then(|| format!("{word}{}", &san(moves) as &String));
        let wanted = [
            asked("bm", record.best_moves()),
            asked("am", record.avoid_moves()),
            record.mate_moves().map(|moves| format!("#{moves}")),
        ];
        let wanted = wanted.into_iter().flatten().collect::<Vec<_>>().join(", ");
        let id = record.id().map(|id| format!(" {id:?}")).unwrap_or_default();
        let played: String = san(report.best_move().as_slice());
        Some(format!("{verdict}: line {line}{id}: wanted {wanted}; found{played} {}", report.score()))
    }

    fn solved(&self) -> usize {
        self.verdicts.iter().filter(|verdict| verdict.is_solved()).count()
    }

    fn print(&self) -> Result<()> {
        let count = |wanted| self.verdicts.iter().filter(|&&verdict| verdict == wanted).count();
        if self.mates > 0 {
            let [shorter, longer, wrong] =
                [Verdict::ShorterMate, Verdict::LongerMate, Verdict::WrongSideMate].map(count);
            say!("mates: {shorter} shorter than known, {longer} longer, {wrong} for the wrong side")?;
        }
        say!("{} nodes", self.nodes)?;
        Ok(say!("solved {} of {}", self.solved(), self.verdicts.len())?)
    }
}
