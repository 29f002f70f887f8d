//! `tabia explain`.

use std::any::Any;
use std::io;

use crate::engine::StockEvaluator;
use anyhow::{Context, Result, ensure};
use serde_json::json;
use tabia_board::{Board, Color, PerSide, Piece, PieceKind, Square};
use tabia_eval::{Evaluator, Score, piece_worth};
use tabia_eval_machine::{Bounds, ExplainedTerm, Explanation, MachineEvaluator};
use tabia_formats::svg::{Diagram, HeatMaps, Tone};

use crate::cli::console::say;
use crate::cli::evaluator::EvaluatorArguments;
use crate::cli::files::Output;
use crate::cli::input::Source;
use crate::cli::program::Program;

/// Show what the oracle chose and why, and each term of the static score for each side
///
/// Scores are centipawns from White's view. A network or another evaluator has no terms, so for one it shows what each
/// piece is worth to its owner.
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  tabia explain 8/5pk1/6p1/1P6/8/6P1/r4PK1/1R6 w - - --svg board.svg")]
pub(crate) struct Arguments {
    #[command(flatten)]
    source: Source,
    /// Print JSON, in which the terms sum to the total
    #[arg(long)]
    json: bool,
    /// Also draw the board, with what each piece is worth there
    #[arg(long, value_name = "FILE", value_parser = Output::parser())]
    svg: Option<Output>,
    /// Also print the oracle's piece-square tables
    #[arg(long)]
    tables: bool,
    /// Also draw those tables, as heat maps in an SVG file
    #[arg(long, value_name = "FILE", value_parser = Output::parser())]
    heat_maps: Option<Output>,
    #[command(flatten)]
    evaluator: EvaluatorArguments,
}

/// A piece stands out if it is this many centipawns from the mean of its kind.
const NOTABLE: i32 = 20;

pub(crate) fn run(arguments: Arguments, program: Program<'_>) -> Result<()> {
    let board = arguments.source.board()?;
    let evaluation = arguments.evaluator.fixed(&program)?;
    let name = if program.evaluation.is_some() { "network" } else { "evaluator" };
    let evaluator = program.builder.evaluator(evaluation)?;
    let mut evaluator =
        evaluator.context("this engine was not built with an evaluator, so there is none to explain")?;
    ensure!(
        as_machine(&*evaluator).is_some() || !(arguments.tables || arguments.heat_maps.is_some()),
        "--tables and --heat-maps are for the machine: this {name} has no piece-square tables"
    );
    evaluator.prepare(&board);
    let total = evaluator.evaluate(&board).centipawns() * board.side_to_move().sign();
    if let Some(svg) = &arguments.svg {
        svg.write(draw(&mut evaluator, &board, total).to_string())?;
    }
    let Some(machine) = as_machine(&*evaluator) else {
        return Ok(print_worths(&mut evaluator, name, &board, total, arguments.json)?);
    };
    let explanation = machine.explain(&board);
    if let Some(svg) = &arguments.heat_maps {
        svg.write(heat_maps(&board, &explanation).to_string())?;
    }
    if arguments.json {
        return Ok(say!("{}", to_json(&explanation))?);
    }
    print_table(&board, &explanation)?;
    Ok(if arguments.tables { print_squares(&explanation) } else { Ok(()) }?)
}

fn as_machine(evaluator: &dyn Any) -> Option<&MachineEvaluator> {
    match evaluator.downcast_ref() {
        Some(StockEvaluator::Machine(machine)) => Some(machine),
        _ => evaluator.downcast_ref(),
    }
}

fn heat_maps(board: &Board, explanation: &Explanation) -> HeatMaps {
    let add = |maps: HeatMaps, piece| maps.map(piece, explanation.piece_squares(piece));
    Piece::ALL.into_iter().fold(HeatMaps::new(*board), add)
}

fn print_squares(explanation: &Explanation) -> io::Result<()> {
    for kind in PieceKind::ALL {
        say!("\n   {:<43}Black {kind}", format!("White {kind}"))?;
        let tables = Color::ALL.map(|side| explanation.piece_squares(Piece::new(side, kind)));
        for rank in (0..8).rev() {
            let row = |table: [i32; 64]| {
                String::from_iter(table[8 * rank..][..8].iter().map(|value| format!("{value:>5}")))
            };
            say!("{}{}   {}", rank + 1, row(tables[0]), row(tables[1]))?;
        }
    }
    Ok(())
}

fn print_table(board: &Board, explanation: &Explanation) -> io::Result<()> {
    say!("{}\n{board}\n", board.diagram())?;
    explanation.reasons.iter().try_for_each(|reason| say!("Oracle: {reason}"))?;
    let plugins = explanation.plugins.iter().filter(|&name| name != "NoTerms");
    say!("Plug-ins: {}", Vec::from_iter(plugins.map(ToString::to_string)).join(", "))?;
    let Bounds { max_eval_score: PerSide(eval), max_posn_score: PerSide(posn), .. } = explanation.bounds;
    say!(
        "Bounds: White can lead by {} beyond material, and by {} from the positional plug-ins;",
        eval[0],
        posn[0]
    )?;
    say!("        Black by {} and {}", eval[1], posn[1])?;
    let width = explanation.terms.iter().map(|term| term.name.len()).max().unwrap_or(0).max("total".len());
    say!("\n{:width$} {:>7} {:>7} {:>7}", "term", "White", "Black", "net")?;
    // A recogniser's term is the only one, and explains a score of zero too.
    for term in
        explanation.terms.iter().filter(|term| explanation.terms.len() == 1 || term.scores != PerSide([0, 0]))
    {
        let (white, black) = (term.scores[Color::White], term.scores[Color::Black]);
        say!("{:width$} {white:>7} {black:>7} {:>+7}", term.name, term.net())?;
    }
    say!("{:width$} {:>+23}", "total", explanation.total)
}

fn to_json(explanation: &Explanation) -> serde_json::Value {
    let term_to_json = |term: &ExplainedTerm| {
        let (white, black) = (term.scores[Color::White], term.scores[Color::Black]);
        json!({ "name": term.name, "cp": term.net(), "white": white, "black": black })
    };
    let sides = |PerSide([white, black]): PerSide<i32>| json!({ "white": white, "black": black });
    let squares = |piece: Piece| (piece.to_char().to_string(), json!(explanation.piece_squares(piece)[..]));
    json!({
        "terms": explanation.terms.iter().map(term_to_json).collect::<Vec<_>>(),
        "total": explanation.total,
        "oracle": explanation.reasons,
        "plugins": explanation.plugins,
        "max_eval_score": sides(explanation.bounds.max_eval_score),
        "max_posn_score": sides(explanation.bounds.max_posn_score),
        "piece_squares": serde_json::Map::from_iter(Piece::ALL.map(squares)),
    })
}

fn print_worths(
    evaluator: &mut impl Evaluator,
    name: &str,
    board: &Board,
    total: i32,
    json: bool,
) -> io::Result<()> {
    let with_worth = |(piece, square)| Some((piece, square, piece_worth(evaluator, board, square)?));
    let mut worths: Vec<(Piece, Square, i32)> = board.placement().filter_map(with_worth).collect();
    worths.sort_by_key(|&(piece, _, worth)| (piece.color(), -worth));
    if json {
        let pieces = worths.iter().map(|(piece, square, worth)| {
            json!({ "piece": piece.to_char(), "square": square.to_string(), "cp": worth })
        });
        let terms = [json!({ "name": name, "cp": total })];
        return say!("{}", json!({ "terms": terms, "total": total, "pieces": Vec::from_iter(pieces) }));
    }
    say!("{}\n{board}\n\nWhat its side loses, to the {name}, if a piece is taken off:", board.diagram())?;
    for (piece, square, worth) in worths {
        say!("{} {square} {worth:>7}", piece.to_char())?;
    }
    say!("\ntotal {total:>+6}")
}

fn draw(evaluator: &mut impl Evaluator, board: &Board, total: i32) -> Diagram {
    let mut diagram = Diagram::new(*board)
        .title(format_args!("{} to move, {} from White's view", board.side_to_move(), Score::new(total)))
        .note("Each number is what the piece's side loses, in pawns, if the piece is taken off.")
        .note("Green and red are well above and below the mean for that kind of piece on this board.");
    for kind in PieceKind::ALL {
        let with_worth = |square| Some((square, piece_worth(evaluator, board, square)?));
        let worths: Vec<(Square, i32)> = board.by_kind(kind).into_iter().filter_map(with_worth).collect();
        let mean = worths.iter().map(|(_, worth)| worth).sum::<i32>() / worths.len().max(1) as i32;
        for (square, worth) in worths {
            let tone = match worth - mean {
                NOTABLE.. => Tone::Good,
                lead if lead <= -NOTABLE => Tone::Bad,
                _ => Tone::Plain,
            };
            diagram = diagram.label(square, format_args!("{:.2}", f64::from(worth) / 100.0), tone);
        }
    }
    diagram
}
