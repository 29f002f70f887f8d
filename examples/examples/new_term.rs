//! The whole loop for one idea: add a term, tune it, and play it against the standard machine.
//!
//! `cargo run --release --example new_term`

use std::error::Error;
use std::fs::File;

use tabia_board::{Board, Color, PieceKind, attacks};
use tabia_eval_machine::{
    MachineEvaluator, Oracle, PawnFacts, StandardOracle, Tally, Terms, Weight, Weights, part,
};
use tabia_lab::Monitor;
use tabia_lab::data::Datagen;
use tabia_lab::play::{Entrant, Match, Pace};
use tabia_lab::tune::Tuner;
use tabia_search::Searcher;

part! {
    /// The idea: knights are better in front of enemy passed pawns, and when they defend each other.
    #[derive(Clone, Default)]
    struct Knights {
        blockade: Weight,
        linked: Weight,
    }
}

impl Terms for Knights {
    #[inline(always)]
    fn terms(&self, side: Color, board: &Board, facts: &PawnFacts, tally: &mut impl Tally) {
        let knights = board.pieces(side, PieceKind::Knight);
        let linked = knights.into_iter().any(|knight| (attacks::knight(knight) & knights).any());
        tally.term("knight blockade", self.blockade * (facts.passed[!side].forward(!side) & knights).len());
        tally.term("linked knights", self.linked * linked);
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let (monitor, threads) = (Monitor::new(), std::thread::available_parallelism()?.get());
    let folder = tempfile::tempdir()?;

    println!("Playing games to learn from");
    let games = folder.path().join("games.bin");
    Datagen::new(30_000).nodes(2000).threads(threads).run(Searcher::default, &games, &monitor)?;

    println!("Tuning the new weights, and no others");
    let mut oracle = StandardOracle::default().plus_posn(Knights::default());
    Tuner::new().only("Knights.").run(&mut oracle, File::open(games)?, &monitor, |_| {})?;
    let weights = Weights::of(&oracle).to_string();
    weights.lines().filter(|line| line.starts_with("Knights.")).for_each(|line| println!("  {line}"));

    println!("Playing against the standard machine");
    let entrants = [
        Entrant::new("knights", || Searcher::new(MachineEvaluator::new(oracle.clone()))),
        Entrant::new("standard", Searcher::default),
    ];
    let standing =
        Match::new(Pace::Nodes(2000)).pairs(150).concurrency(threads).run(entrants, &monitor, |_| {})?;
    println!("  {standing}");
    Ok(())
}
