//! `bench`: the same searches every time, so that the node count is a signature of how an engine plays.

use std::time::{Duration, Instant};

use tabia_board::{Board, Game};
use tabia_engine::{Limits, Report, StopHandle};

use crate::info::per_second;
use crate::link::Link;
use crate::text::quoted;
use crate::{Engine, Refusal, Reporter};

/// Openings, middlegames and endings from games of Tabia against itself. None is near a mate, where the size
/// of a search swings widely with small changes.
const POSITIONS: &str = include_str!("bench.fen");

pub(crate) fn bench(
    engine: &mut impl Engine,
    arguments: &str,
    stop: &StopHandle,
    link: &Link,
) -> Result<(), Refusal> {
    let depth = match arguments {
        "" => engine.bench_depth(),
        text => text.parse().map_err(|_| format!("bench takes a depth, not {}", quoted(text)))?,
    };
    let (mut nodes, mut elapsed) = (0, Duration::ZERO);
    for fen in POSITIONS.lines().take_while(|_| !link.is_broken()) {
        engine.new_game();
        let start = Instant::now();
        let report =
            search_quietly(engine, fen.parse()?, Limits::new().depth(depth).stop_handle(stop.clone()));
        if stop.is_stopped() {
            // A partial count could be mistaken for the signature, so it is not printed.
            engine.new_game();
            link.remark("bench was stopped");
            return Ok(());
        }
        elapsed += start.elapsed();
        nodes += report.nodes;
        link.say(format_args!("{:>10}  {fen}", report.nodes));
    }
    engine.new_game();
    link.say(format_args!("{nodes} nodes {} nps", per_second(nodes, elapsed)));
    Ok(())
}

/// Searches a position that has a legal move.
pub(crate) fn search_quietly(engine: &mut impl Engine, board: Board, limits: Limits) -> Report {
    engine.search(&Game::new(board), &limits, &mut Reporter::default())
}
