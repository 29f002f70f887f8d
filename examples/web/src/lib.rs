//! What the page calls. Games, limits and explanations cross to JavaScript as JSON, in their `serde` forms.

use std::time::Duration;

use js_sys::Function;
use serde_json::json;
use tabia::board::CastlingNotation;
use tabia::eval_machine::MachineEvaluator;
use tabia::formats::svg::HeatMaps;
use tabia::nnue::{Network, NetworkEvaluator};
use tabia::search::{Line, Skill};
use tabia::{Board, Evaluator, Game, Limits, Move, Piece, Report, Searcher, Square};
use wasm_bindgen::prelude::*;

/// The most that a visitor waits for a move.
const MOVE_TIME: Duration = Duration::from_secs(1);

/// A game that starts from this FEN.
#[wasm_bindgen]
pub fn start_game(fen: &str) -> Result<String, JsError> {
    Ok(serde_json::to_string(&Game::new(fen.parse()?))?)
}

/// What the page shows of a game, and the moves that it offers.
#[wasm_bindgen]
pub fn describe(game: &str) -> Result<String, JsError> {
    let game: Game = serde_json::from_str(game)?;
    let (board, outcome) = (game.board(), game.outcome());
    let moves = board.legal_moves().into_iter().filter(|_| outcome.is_none());
    let description = json!({
        "fen": board,
        "pieces": Vec::from_iter(Square::ALL.map(|square| board.piece_on(square).map(Piece::to_char))),
        "turn": board.side_to_move(),
        "moves": Vec::from_iter(moves.map(|mv| uci(&game, mv))),
        "played": game.start().san_line(game.moves()).to_string(),
        "outcome": outcome.map(|outcome| outcome.to_string()),
    });
    Ok(description.to_string())
}

/// The machine's explanation of a position, and the oracle's tables as an SVG picture.
#[wasm_bindgen]
pub fn explain(fen: &str) -> Result<String, JsError> {
    let (board, mut machine) = (fen.parse()?, MachineEvaluator::default());
    machine.prepare(&board);
    let explanation = machine.explain(&board);
    let add = |maps: HeatMaps, piece| maps.map(piece, explanation.piece_squares(piece));
    let heat_maps = Piece::ALL.into_iter().fold(HeatMaps::new(board), add).to_string();
    Ok(json!({ "explanation": explanation, "heat_maps": heat_maps }).to_string())
}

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
        "move": report.best_move().map(|mv| uci(game, mv)),
        "depth": report.depth,
        "nodes": report.nodes,
        // A browser's clock is coarse.
        "speed": (report.time.as_millis() >= 20).then(|| report.nodes_per_second()),
        "lines": Vec::from_iter(report.lines.iter().map(line)),
    });
    summary.to_string()
}

fn uci(game: &Game, mv: Move) -> String {
    let notation =
        if game.start().needs_chess960() { CastlingNotation::Chess960 } else { CastlingNotation::Standard };
    mv.uci(notation).to_string()
}
