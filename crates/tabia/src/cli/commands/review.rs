//! `tabia review`.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::io::{self, Write};
use std::num::NonZero;
use std::path::PathBuf;
use std::thread;

use crate::engine::StockEvaluator;
use anyhow::{Result, ensure};
use serde_json::{Map, Value};
use tabia_board::Color;
use tabia_formats::Cause;
use tabia_formats::pgn::{Game, Passage, PassageReader};
use tabia_lab::review::{self, Mark, Review, ReviewerOf};
use tabia_search::Limits;
use tabia_uci::BoxedEngine;

use crate::cli::console;
use crate::cli::evaluator::EvaluatorArguments;
use crate::cli::files::Output;
use crate::cli::input::{self, Skipped};
use crate::cli::limits::SearchArguments;
use crate::cli::program::Program;

const USUAL_NODES: u64 = 100_000;
/// A picture of more games would be too long to look through.
const MOST_PLOTTED: usize = 100;

/// Score every move of a PGN file's games, mark the mistakes, and say what each one lost
///
/// The file is written to standard output as it is, with the review added. Scores are from White's view. With no limit,
/// each position gets 100,000 nodes.
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  tabia review games.pgn --plot games.svg > reviewed.pgn")]
#[command(mut_arg("movetime", |argument| argument.help("Search each position for at most this long")))]
#[command(mut_arg("evaluator", |argument| argument.help("Search with the evaluation machine or with a network [default: nnue, unless the engine has terms on top of a network]")))]
pub(crate) struct Arguments {
    /// A PGN file, or - for standard input
    file: PathBuf,
    /// Print one JSON object for each game, and no PGN
    #[arg(long)]
    json: bool,
    /// Also draw the score through each of the first 100 games, in an SVG file
    #[arg(long, value_name = "FILE", value_parser = Output::parser())]
    plot: Option<Output>,
    /// How many games to review at once [default: as many as the cores allow]
    #[arg(short, long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    jobs: Option<u16>,
    #[command(flatten)]
    search: SearchArguments,
    #[command(flatten)]
    evaluator: EvaluatorArguments,
}

pub(crate) fn run(mut arguments: Arguments, program: Program<'_>) -> Result<()> {
    arguments.evaluator.prefer_network(&program);
    ensure!(!console::is_output_taken(), "the plot needs a file of its own: the games go to standard output");
    let reviewers = reviewers(&arguments, program)?;
    let counter = console::progress_counter();
    let monitor = console::monitor(&counter)?;
    // The passages under review, in order. A passage with no game is reviewed as an empty game, which keeps the output
    // in order.
    let passages = RefCell::new(VecDeque::new());
    let games = PassageReader::new(input::open(&arguments.file)?).map_while(|passage| {
        let game = passage.game().cloned().unwrap_or_default();
        let has_no_pgn = passage.error().is_some_and(|error| matches!(error.cause(), Cause::NoRecord));
        passages.borrow_mut().push_back(passage);
        (!has_no_pgn).then_some(game)
    });

    let (mut count, mut plotted, mut skipped, mut written) = (0, Vec::new(), Skipped::default(), Ok(()));
    let mut finish = |passage: Passage, review: Review| -> Result<()> {
        write(&passage, &review, arguments.json)?;
        skipped.report(&arguments.file, passage.error(), passage.warnings())?;
        let Some(game) = passage.game() else { return Ok(()) };
        count += 1;
        let title = title(passage.line(), game);
        console::note(format_args!("{title}: {}", summary(&review)));
        if arguments.plot.is_some() && count <= MOST_PLOTTED {
            plotted.push((title, review));
        }
        Ok(())
    };
    review::review_all(reviewers, games, &monitor, |_, review| {
        let passage = passages.borrow_mut().pop_front();
        if let Some(passage) = passage.filter(|_| written.is_ok()) {
            written = counter.suspend(|| finish(passage, review)).inspect_err(|_| monitor.stop());
        }
    })?;
    counter.finish_and_clear();

    if let Some(plot) = arguments.plot.as_ref().filter(|_| count > 0) {
        plot.write(review::plot(&plotted))?;
        if count > MOST_PLOTTED {
            console::warn(format_args!("{plot}: only the first {MOST_PLOTTED} games are drawn"));
        }
    }
    written?;
    ensure!(!monitor.is_stopped(), "stopped before the end");
    skipped.into_result()?;
    ensure!(count > 0, "{} holds no game in PGN", input::name(&arguments.file));
    Ok(())
}

fn reviewers(arguments: &Arguments, program: Program<'_>) -> Result<Vec<ReviewerOf<BoxedEngine>>> {
    let cores = thread::available_parallelism().map_or(1, NonZero::get);
    let jobs = arguments.jobs.map_or((cores / arguments.search.threads().max(1)).max(1), usize::from);
    let limits = arguments.search.limits_or(Limits::new().nodes(USUAL_NODES));
    let evaluation = arguments.evaluator.fixed(&program)?;
    let evaluator = evaluation.clone().use_network(false).build()?;
    let reviewer = |searcher| match &evaluator {
        StockEvaluator::Machine(machine) => {
            ReviewerOf::new(searcher, limits.clone()).explained_by(machine.clone())
        }
        _ => ReviewerOf::new(searcher, limits.clone()),
    };
    Ok(arguments.search.engines(program, evaluation, jobs)?.into_iter().map(reviewer).collect())
}

fn write(passage: &Passage, review: &Review, as_json: bool) -> io::Result<()> {
    let is_text = passage.error().is_none_or(|error| !matches!(error.cause(), Cause::NotText));
    if !as_json && is_text {
        let mut output = io::stdout().lock();
        return output.write_all(&review.annotate_passage(passage)).and_then(|()| output.flush());
    }
    let Some(game) = passage.game() else { return Ok(()) };
    let mut object = serde_json::to_value(review)?;
    object["tags"] =
        Map::from_iter(game.tags().map(|(name, value)| (name.into_owned(), Value::from(value)))).into();
    writeln!(io::stdout(), "{object}")
}

fn title(line: u64, game: &Game) -> String {
    let name = |tag| game.tag(tag).map_or("?".to_owned(), |name| name.replace(char::is_control, " "));
    format!("{} - {}, {} (line {line})", name("White"), name("Black"), game.result())
}

fn summary(review: &Review) -> String {
    let of_side = |side: Color| {
        let [inaccuracies, mistakes, blunders] =
            [Mark::Inaccuracy, Mark::Mistake, Mark::Blunder].map(|mark| review.count(side, mark));
        match review.accuracy[side] {
            Some(accuracy) => {
                format!("{side} {accuracy:.1}% ({inaccuracies} ?!, {mistakes} ?, {blunders} ??)")
            }
            None => format!("{side} made no move"),
        }
    };
    Color::ALL.map(of_side).join(", ")
}
