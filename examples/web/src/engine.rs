//! Analysing and playing.

use std::time::Duration;

use js_sys::Function;
use serde_json::json;
use tabia::eval_machine::MachineEvaluator;
use tabia::nnue::{Network, NetworkEvaluator};
use tabia::search::{Line, Skill};
use tabia::{Board, Evaluator, Game, Limits, Report, Searcher};
use wasm_bindgen::prelude::*;

/// The most that a visitor waits for a move.
const MOVE_TIME: Duration = Duration::from_secs(1);

/// A searcher. It belongs in a worker, as a search does not return until it ends.
#[wasm_bindgen]
pub struct Engine(Box<Search>);

type Search = dyn FnMut(&Game, &Limits, &mut dyn FnMut(&Report)) -> Report;

#[wasm_bindgen]
impl Engine {
    /// With the network of this file or, given none, the evaluation machine.
    #[wasm_bindgen(constructor)]
    pub fn new(network: Option<Vec<u8>>) -> Result<Engine, JsError> {
        Ok(match network {
            Some(bytes) => Self::with(NetworkEvaluator::new(Network::from_bytes(&bytes)?)),
            None => Self::with(MachineEvaluator::default()),
        })
    }

    /// Searches, and calls `show` after each iteration.
    pub fn analyse(&mut self, game: &str, limits: &str, show: &Function) -> Result<String, JsError> {
        let (game, limits) = (serde_json::from_str(game)?, serde_json::from_str(limits)?);
        Ok(summary(&game, &self.search(&game, &limits, show)))
    }

    /// Chooses a move at a level from 0 to 20, and calls `show` after each iteration.
    pub fn play(&mut self, game: &str, level: u32, seed: u32, show: &Function) -> Result<String, JsError> {
        let game: Game = serde_json::from_str(game)?;
        let (skill, limits) = (Skill::level(level).seed(seed.into()), Limits::new().time(MOVE_TIME));
        let report = skill.play(game.board(), &limits, |limits| self.search(&game, limits, show));
        Ok(summary(&game, &report))
    }

    fn search(&mut self, game: &Game, limits: &Limits, show: &Function) -> Report {
        self.0(game, limits, &mut |report| drop(show.call1(&JsValue::NULL, &summary(game, report).into())))
    }

    fn with(evaluator: impl Evaluator + 'static) -> Self {
        let mut searcher = Searcher::new(evaluator);
        Self(Box::new(move |game, limits, progress| searcher.search_with_progress(game, limits, progress)))
    }
}

/// A report as people read it, with scores from White's view.
fn summary(game: &Game, report: &Report) -> String {
    let board: &Board = game.board();
    let line = |line: &Line| {
        let score = line.score * board.side_to_move().sign();
        json!({ "score": score.to_string(), "moves": board.san_line(&line.moves).to_string() })
    };
    let summary = json!({
        "move": report.best_move().map(|mv| board.san(mv).to_string()),
        "depth": report.depth,
        "nodes": report.nodes,
        // A browser's clock is coarse.
        "speed": (report.time.as_millis() >= 20).then(|| report.nodes_per_second()),
        "lines": Vec::from_iter(report.lines.iter().map(line)),
    });
    summary.to_string()
}
