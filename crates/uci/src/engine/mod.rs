//! What the protocol needs of an engine.

mod boxed;

use std::sync::Arc;

use tabia_board::{Board, Game};
use tabia_engine::{Limits, Report, Score, Tablebase};

pub use self::boxed::BoxedEngine;
use crate::{EngineOption, Reporter};

/// A chess engine that the UCI server can drive. Only [`search`](Self::search) is required.
///
/// ```
/// use tabia_board::Game;
/// use tabia_uci::{Limits, Line, Report, Reporter, Score, TimeManager};
///
/// struct Greedy;
///
/// impl tabia_uci::Engine for Greedy {
///     fn search(&mut self, game: &Game, limits: &Limits, reporter: &mut Reporter<'_>) -> Report {
///         let (board, mut time) = (game.board(), TimeManager::start(limits));
///         let (moves, mut report) = (limits.moves(board), Report::default());
///         loop {
///             // A real search goes deeper each time, and asks `time.must_stop(nodes)` as it goes.
///             let lines = moves.iter().map(|&mv| Line::new(Score::new(board.see(mv)), vec![mv]));
///             report.lines = lines.max_by_key(|line| line.score).into_iter().collect();
///             report.depth += 1;
///             report.nodes += moves.len() as u64;
///             reporter.report(&report);
///             if !time.should_deepen(&report) {
///                 return report;
///             }
///         }
///     }
/// }
///
/// let mut server = tabia_uci::Server::new("Greedy", "Your name", Greedy);
/// let replies = server.run(&b"position startpos moves e2e4 d7d5 d1g4\ngo wtime 90 btime 90"[..], Vec::new())?;
/// assert!(replies.ends_with(b"bestmove c8g4\n"));
/// # Ok::<(), tabia_uci::RunError>(())
/// ```
pub trait Engine {
    /// Searches the game's last position, and may tell `reporter` what it has found so far. The server sends the
    /// returned report too, unless its lines are those of the last report.
    ///
    /// The moves to choose from are [`limits.moves`](Limits::moves), of which there is at least one. A
    /// [`TimeManager`](tabia_engine::TimeManager) applies the limits, `stop` and `ponderhit` included. If the
    /// search panics or gives no legal move, the server says so and still plays one.
    fn search(&mut self, game: &Game, limits: &Limits, reporter: &mut Reporter<'_>) -> Report;

    /// The static score of a position for the side to move, which answers the command `eval`. If this returns `None`,
    /// as it does by default, the server answers with a search of one ply.
    fn evaluate(&mut self, board: &Board) -> Option<Score> {
        let _ = board;
        None
    }

    /// Clears whatever the engine has kept from earlier searches.
    fn new_game(&mut self) {}

    /// The engine's own options, such as `Hash` and `Threads`. A server calls this once, when it is created.
    fn options(&self) -> Vec<EngineOption<Self>>
    where
        Self: Sized,
    {
        Vec::new()
    }

    /// Creates another engine that plays as this one does, with its options for threads and memory at their defaults.
    /// The commands `suite`, `review` and `datagen` need one for each thread. An engine that is `Clone` and `Send` can
    /// return `Some(BoxedEngine::new(self.clone()))`.
    fn duplicate(&self) -> Option<BoxedEngine> {
        None
    }

    /// The depth of `bench`, which should take a few seconds.
    fn bench_depth(&self) -> u32 {
        4
    }

    /// Sets or removes the tablebase that later searches probe in the tree. A search whose limits
    /// [ignore it](Limits::ignores_tablebase) must not probe.
    fn set_tablebase(&mut self, tablebase: Option<Arc<dyn Tablebase>>) {
        let _ = tablebase;
    }

    /// Whether the engine filters its own root moves by its tablebase. If not, which is the default, the builder in the
    /// crate `tabia` filters them through the limits.
    fn filters_root_moves(&self) -> bool {
        false
    }
}
