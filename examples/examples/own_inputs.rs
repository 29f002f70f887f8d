//! A network with extra input features, passed pawns, beside the usual pieces on their squares.
//!
//! `cargo run --release --example own_inputs -- train games.bin` trains it on records from `tabia datagen`, and writes
//! `passers.nnue`. With no arguments it is a UCI engine, which plays with that file if it is there.

use std::error::Error;
use std::path::Path;
use std::process::ExitCode;
use std::{env, fs};

use tabia::EngineBuilder;
use tabia::engine::Evaluation;
use tabia_lab::Monitor;
use tabia_lab::train::Trainer;
use tabia_nnue::{Color, Inputs, Layout, Network, PieceKind, Position};

const FILE: &str = "passers.nnue";

/// A feature for each square of a side's own passed pawns, and one for each of the other side's.
struct Passers;

impl Inputs for Passers {
    fn name(&self) -> &str {
        "passers"
    }

    fn count(&self) -> usize {
        128
    }

    fn active(&self, position: &Position, side: Color, features: &mut Vec<usize>) {
        for (first, owner) in [(0, side), (64, !side)] {
            let fronts = position.pieces(!owner, PieceKind::Pawn).ahead(!owner);
            let passers = position.pieces(owner, PieceKind::Pawn) & !(fronts | fronts.east() | fronts.west());
            features.extend(passers.into_iter().map(|square| first + square.relative_to(side).index()));
        }
    }

    /// An optional speed-up: returns true, with no features changed, if no pawn has moved or been captured.
    fn changes(&self, before: &Position, after: &Position, _: Color, _: &mut tabia_nnue::Changes) -> bool {
        let pawns = before.by_kind(PieceKind::Pawn) | after.by_kind(PieceKind::Pawn);
        before.differences(after).is_disjoint(pawns)
    }
}

/// The trainer first checks the inputs, as `tabia_nnue::check_inputs` does.
fn train(data: &str) -> Result<ExitCode, Box<dyn Error>> {
    let trainer = Trainer::new().layout(Layout::default().with_extra_inputs(Passers)).width(64).epochs(10);
    let report = |epoch: &tabia_lab::Epoch| println!("held-out loss {:.6}", epoch.held_out_loss);
    fs::write(FILE, trainer.run(data, &Monitor::new(), report)?.ok_or("stopped")?.network)?;
    Ok(ExitCode::SUCCESS)
}

fn play() -> Result<ExitCode, Box<dyn Error>> {
    // The UCI option `EvalFile` can then load other networks that were trained with these inputs.
    let mut evaluation = Evaluation::new().inputs(Passers);
    if Path::new(FILE).exists() {
        evaluation = evaluation.network(Network::load_with(FILE, Passers)?);
    } else {
        eprintln!("there is no {FILE} here yet, so the evaluation machine plays");
    }
    Ok(EngineBuilder::new("Passers", "Me").evaluation(evaluation).run())
}

fn main() -> ExitCode {
    let outcome = match &Vec::from_iter(env::args())[..] {
        [_, command, data] if command == "train" => train(data),
        _ => play(),
    };
    outcome.inspect_err(|error| eprintln!("error: {error}")).unwrap_or(ExitCode::FAILURE)
}
