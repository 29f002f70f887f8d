//! What the machine's bounds save in a search that has only the pruning of 1997, when Heinz described them.

use std::io;
use std::path::Path;

use tabia_board::Board;
use tabia_eval_machine::{MachineEvaluator, StandardOracle, Weights};
use tabia_formats::{Input, epd};
use tabia_search::{Heuristics, Limits, Searcher};

use crate::{Contestant, Lap};

const POSITIONS: usize = 40;
const DEPTH: u32 = 7;

/// The oracle's wide bounds would cut little, so it fits them to each root.
const NARROWING: &str = "tabia-weights 1\nnarrowing.eval = (450, 450)\nnarrowing.posn = (250, 250)";

const OF_1997: Heuristics = Heuristics::QUIESCENCE
    .union(Heuristics::QUIESCENCE_PRUNING)
    .union(Heuristics::TABLE_CUTOFFS)
    .union(Heuristics::NULL_MOVE)
    .union(Heuristics::CHECK_EXTENSION);

const BY_BOUNDS: Heuristics = Heuristics::LAZY_EVALUATION
    .union(Heuristics::FUTILITY)
    .union(Heuristics::EXTENDED_FUTILITY)
    .union(Heuristics::LIMITED_RAZORING);

/// Searches of the first positions of `ecm.epd` to a fixed depth, with the rules that use the bounds and without them; and
/// the nodes that each takes. Both count the second's nodes as their work, so their rates compare their times.
///
/// # Errors
/// If the suite cannot be read.
pub fn with_and_without() -> io::Result<([Contestant; 2], [u64; 2])> {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../shared/data/suites/ecm.epd");
    let named = |error: &dyn std::fmt::Display| io::Error::other(format!("{}: {error}", path.display()));
    let records = epd::Reader::new(Input::open(&path).map_err(|error| named(&error))?).take(POSITIONS);
    let boards = records.map(|record| record.map(|record| *record.board()).map_err(|error| named(&error)));
    let boards = boards.collect::<io::Result<Vec<_>>>()?;

    let mut oracle = StandardOracle::default();
    NARROWING.parse::<Weights>().and_then(|weights| weights.apply(&mut oracle)).map_err(io::Error::other)?;
    let mut with = search("Tabia", oracle.clone(), OF_1997 | BY_BOUNDS, boards.clone());
    let mut without = search("without the bounds", oracle, OF_1997, boards);
    let work = Vec::from_iter((0..without.laps).map(|lap| without.run(lap).work));
    let nodes = [with.run_all().work, work.iter().sum()];
    let with =
        Contestant::self_timed(with.name, with.laps, move |lap| Lap { work: work[lap], ..with.run(lap) });
    Ok(([with, without], nodes))
}

fn search(
    name: &'static str,
    oracle: StandardOracle,
    heuristics: Heuristics,
    boards: Vec<Board>,
) -> Contestant {
    let mut searcher = Searcher::new(MachineEvaluator::new(oracle));
    searcher.set_heuristics(heuristics);
    Contestant::self_timed(name, boards.len(), move |lap| {
        searcher.clear();
        Lap::of(|| searcher.search(boards[lap], &Limits::new().depth(DEPTH)).nodes)
    })
}
