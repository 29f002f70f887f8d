//! `tabia analyse`.

use std::{io, mem};

use anyhow::{Result, ensure};
use serde_json::json;
use tabia_board::{Board, Game, Move};
use tabia_formats::AnyRecord;
use tabia_search::{Limits, Line, Report, ScoreBound, StopHandle};
use tabia_uci::{Engine, Reporter};

use crate::cli::console::{self, say};
use crate::cli::evaluator::EvaluatorArguments;
use crate::cli::input::{self, Source};
use crate::cli::limits::SearchArguments;
use crate::cli::program::Program;

/// Search a position, each record of an EPD file, or the end of each game of a PGN file
///
/// Scores are for the side to move.
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  tabia analyse --depth 18 --multipv 3 6k1/5ppp/8/8/8/8/5PPP/3R2K1 b - -")]
pub(crate) struct Arguments {
    #[command(flatten)]
    source: Source,
    /// How many lines to find
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u16).range(1..))]
    multipv: u16,
    /// Print one JSON object for each position, when its search has ended
    #[arg(long)]
    json: bool,
    /// Read every position as Chess960, and not only those that plainly are
    #[arg(long)]
    chess960: bool,
    #[command(flatten)]
    search: SearchArguments,
    #[command(flatten)]
    evaluator: EvaluatorArguments,
}

pub(crate) fn run(arguments: Arguments, program: Program<'_>) -> Result<()> {
    let evaluation = arguments.evaluator.fixed(&program)?;
    let mut engine = arguments.search.engine(program, evaluation)?;
    let handle = StopHandle::new();
    let limits = arguments.search.limits().multi_pv(arguments.multipv.into()).stop_handle(handle.clone());
    let interrupted = handle.clone();
    console::on_interrupt(move || interrupted.stop())?;
    let mut count = 0;
    let mut analyse = |game: Game, id: Option<&str>| {
        count += 1;
        engine.new_game();
        if arguments.json {
            say!("{}", to_json(game.board(), id, &search(&mut *engine, &game, &limits, |_| {})))?;
        } else {
            let (gap, id) = (if count > 1 { "\n" } else { "" }, id.map(|id| format!("  {id:?}")));
            say!("{gap}{}{}", game.board(), id.unwrap_or_default())?;
            narrate(&mut *engine, &game, &limits, &handle)?;
        }
        ensure!(!handle.is_stopped(), "stopped before the end");
        Ok(())
    };
    let variant = Some(input::variant(arguments.chess960));
    let Some(path) = arguments.source.file() else {
        return analyse(arguments.source.board_as(variant)?.into(), None);
    };
    let skipped = input::read_records(path, variant, |record, _| {
        let id = if let AnyRecord::Epd(record) = &record { record.id() } else { None };
        analyse(record.history(), id.as_deref())
    });
    skipped?.into_result()?;
    ensure!(count > 0, "{} holds no position", input::name(path));
    Ok(())
}

/// Searches, and calls `progress` with each report and then with the result.
fn search(
    engine: &mut dyn Engine,
    game: &Game,
    limits: &Limits,
    mut progress: impl FnMut(&Report),
) -> Report {
    let report = Report::game_over(game.board())
        .unwrap_or_else(|| engine.search(game, limits, &mut Reporter::new(&mut progress)));
    progress(&report);
    report
}

/// Prints each iteration as it comes.
fn narrate(engine: &mut dyn Engine, game: &Game, limits: &Limits, handle: &StopHandle) -> io::Result<()> {
    let board = game.board();
    if let Some(outcome) = board.outcome().filter(|_| board.count_moves() == 0) {
        return say!("{outcome}");
    }
    say!("depth   score       nodes     time  line")?;
    let (mut written, mut shown) = (Ok(()), Report::default());
    let report = search(engine, game, limits, |report| {
        if written.is_ok() && (report.depth, &report.lines) != (shown.depth, &shown.lines) {
            written = print_rows(board, report).inspect_err(|_| handle.stop());
            shown.clone_from(report);
        }
    });
    written?;
    report.best_move().map_or(Ok(()), |best| say!("best move {} ({})", board.san(best), report.score()))
}

fn print_rows(board: &Board, report: &Report) -> io::Result<()> {
    report.lines.iter().try_for_each(|line| {
        let score = format!("{}{}", if line.bound == ScoreBound::Lower { ">=" } else { "" }, line.score);
        let (depth, nodes, seconds) = (report.depth, report.nodes, report.time.as_secs_f64());
        say!("{depth:>5} {score:>7} {nodes:>11} {seconds:>7.2}s  {}", board.san_line(&line.moves))
    })
}

fn in_san(board: &Board, moves: &[Move]) -> Vec<String> {
    let name = |board: &mut Board, &mv| Some(mem::replace(board, board.play(mv).ok()?).san(mv).to_string());
    moves.iter().scan(*board, name).collect()
}

fn to_json(board: &Board, id: Option<&str>, report: &Report) -> serde_json::Value {
    let line_to_json = |line: &Line| {
        let mate = line.score.mate_moves();
        json!({
            "cp": mate.is_none().then_some(line.score.centipawns()),
            "mate": mate,
            "lower_bound": line.bound == ScoreBound::Lower,
            "san": in_san(board, &line.moves),
            "uci": line.moves.iter().map(Move::to_string).collect::<Vec<_>>(),
        })
    };
    json!({
        "fen": board.to_string(),
        "id": id,
        "best_move": report.best_move().map(|mv| mv.to_string()),
        "depth": report.depth,
        "nodes": report.nodes,
        "time_ms": report.time.as_millis() as u64,
        "lines": report.lines.iter().map(line_to_json).collect::<Vec<_>>(),
    })
}
