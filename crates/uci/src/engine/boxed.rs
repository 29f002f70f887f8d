//! An engine whose type is chosen at run time.

use std::any::Any;
use std::fmt;
use std::sync::Arc;

use tabia_board::{Board, Game};
use tabia_engine::{Analyser, Limits, Report, Score, Tablebase};

use super::Engine;
use crate::{EngineOption, Reporter};

/// A type-erased engine, for choosing an engine at run time. Unlike a `Box<dyn Engine>`, it keeps the engine's options.
///
/// ```
/// use tabia_eval::{Score, from_fn};
/// use tabia_search::Searcher;
/// use tabia_uci::{BoxedEngine, Server};
///
/// let likes_moves = std::env::var_os("MOBILITY").is_some();
/// let engine = if likes_moves {
///     BoxedEngine::new(Searcher::new(from_fn(|board| Score::new(board.count_moves() as i32))))
/// } else {
///     BoxedEngine::new(Searcher::new(from_fn(|_| Score::DRAW)))
/// };
/// let replies = Server::new("Either", "Your name", engine).run_arguments(["uci"], Vec::new())?;
/// assert!(String::from_utf8(replies)?.contains("option name Hash"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct BoxedEngine(Box<dyn Erased>);

trait Erased: Engine + Any + Send {
    fn boxed_options(&self) -> Vec<EngineOption<BoxedEngine>>;
}

impl<E: Engine + Send + 'static> Erased for E {
    fn boxed_options(&self) -> Vec<EngineOption<BoxedEngine>> {
        let unbox = |option: EngineOption<E>| {
            option.within_some(|boxed: &mut BoxedEngine| (&mut *boxed.0 as &mut dyn Any).downcast_mut())
        };
        self.options().into_iter().map(unbox).collect()
    }
}

impl BoxedEngine {
    /// Boxes an engine.
    pub fn new(engine: impl Engine + Send + 'static) -> Self {
        Self(Box::new(engine))
    }
}

impl Engine for BoxedEngine {
    fn search(&mut self, game: &Game, limits: &Limits, reporter: &mut Reporter<'_>) -> Report {
        self.0.search(game, limits, reporter)
    }

    fn evaluate(&mut self, board: &Board) -> Option<Score> {
        self.0.evaluate(board)
    }

    fn new_game(&mut self) {
        self.0.new_game();
    }

    fn options(&self) -> Vec<EngineOption<Self>> {
        self.0.boxed_options()
    }

    fn duplicate(&self) -> Option<BoxedEngine> {
        self.0.duplicate()
    }

    fn bench_depth(&self) -> u32 {
        self.0.bench_depth()
    }

    fn set_tablebase(&mut self, tablebase: Option<Arc<dyn Tablebase>>) {
        self.0.set_tablebase(tablebase);
    }

    fn filters_root_moves(&self) -> bool {
        self.0.filters_root_moves()
    }
}

impl Analyser for BoxedEngine {
    fn analyse(&mut self, game: &Game, limits: &Limits) -> Report {
        // `Engine::search` is only ever called on a position with a legal move.
        Report::game_over(game.board()).unwrap_or_else(|| self.search(game, limits, &mut Reporter::default()))
    }

    fn clear(&mut self) {
        self.new_game();
    }
}

impl fmt::Debug for BoxedEngine {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("BoxedEngine").finish_non_exhaustive()
    }
}
