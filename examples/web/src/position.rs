//! One position: its moves, and the machine's view of it.

use serde_json::{Value, json};
use tabia::board::CastlingNotation;
use tabia::eval_machine::{Explanation, MachineEvaluator};
use tabia::formats::pgn::GameResult;
use tabia::formats::svg::HeatMaps;
use tabia::{Board, Evaluator, Game, Move, Piece, Square};
use wasm_bindgen::prelude::*;

/// What the page shows of the position that a game has reached, and its legal moves.
#[wasm_bindgen]
pub fn describe(game: &str) -> Result<String, JsError> {
    let game: Game = serde_json::from_str(game)?;
    let (board, outcome) = (game.board(), game.outcome());
    let step = |mv| describe_move(board, Some(mv), &board.play_unchecked(mv));
    let description = json!({
        "pieces": Vec::from_iter(Square::ALL.map(|square| board.piece_on(square).map(Piece::to_char))),
        "turn": board.side_to_move(),
        "check": board.in_check().then(|| board.king(board.side_to_move()).to_string()),
        "moves": Vec::from_iter(board.legal_moves().into_iter().map(step)),
        "outcome": outcome.map(|outcome| outcome.to_string()),
        "result": outcome.map_or(GameResult::Unknown, GameResult::from).to_string(),
    });
    Ok(description.to_string())
}

/// A move between two positions. `None` is a null move.
pub fn describe_move(before: &Board, mv: Option<Move>, after: &Board) -> Value {
    let notation =
        if before.needs_chess960() { CastlingNotation::Chess960 } else { CastlingNotation::Standard };
    json!({
        "number": before.move_number(),
        "side": before.side_to_move(),
        "san": mv.map_or("--".into(), |mv| before.san(mv).to_string()),
        "uci": mv.map(|mv| mv.uci(notation).to_string()),
        "fen": after,
    })
}

/// The machine's explanation of a position.
#[wasm_bindgen]
pub fn explain(fen: &str) -> Result<String, JsError> {
    Ok(serde_json::to_string(&explanation(&fen.parse()?))?)
}

/// The oracle's tables for a position, as an SVG picture.
#[wasm_bindgen]
pub fn heat_maps(fen: &str) -> Result<String, JsError> {
    let board = fen.parse()?;
    let explanation = explanation(&board);
    let add = |maps: HeatMaps, piece| maps.map(piece, explanation.piece_squares(piece));
    Ok(Piece::ALL.into_iter().fold(HeatMaps::new(board), add).to_string())
}

fn explanation(board: &Board) -> Explanation {
    let mut machine = MachineEvaluator::default();
    machine.prepare(board);
    machine.explain(board)
}
