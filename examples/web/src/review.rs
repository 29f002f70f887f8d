//! Reviewing a game. The page stores a review in its `serde` form, apart from the game.

use std::ops::ControlFlow;

use js_sys::Function;
use serde_json::json;
use tabia::eval_machine::MachineEvaluator;
use tabia::nnue::{Network, NetworkEvaluator};
use tabia::review::{Review, ReviewedMove, Reviewer, winning_chances};
use tabia::{Evaluator, Searcher};
use wasm_bindgen::prelude::*;

use crate::games::first_game;

/// Reviews a game's PGN with the network of this file or, given none, the evaluation machine. After each move it
/// calls `show` with how many are done and how many there are.
#[wasm_bindgen]
pub fn review(pgn: &str, network: Option<Vec<u8>>, limits: &str, show: &Function) -> Result<String, JsError> {
    match network {
        Some(bytes) => review_with(NetworkEvaluator::new(Network::from_bytes(&bytes)?), pgn, limits, show),
        None => review_with(MachineEvaluator::default(), pgn, limits, show),
    }
}

fn review_with(
    evaluator: impl Evaluator,
    pgn: &str,
    limits: &str,
    show: &Function,
) -> Result<String, JsError> {
    let mut reviewer = Reviewer::new(Searcher::new(evaluator), serde_json::from_str(limits)?);
    let review = reviewer.review_with_progress(&first_game(pgn)?, |done, total| {
        drop(show.call2(&JsValue::NULL, &done.into(), &total.into()));
        ControlFlow::Continue(())
    });
    Ok(serde_json::to_string(&review)?)
}

/// A review as people read it.
#[wasm_bindgen]
pub fn describe_review(review: &str) -> Result<String, JsError> {
    let review: Review = serde_json::from_str(review)?;
    let describe = |mv: &ReviewedMove| {
        json!({
            "ply": mv.ply,
            "san": mv.san,
            "score": mv.score.to_string(),
            "scoreBefore": mv.best_score.to_string(),
            "chances": winning_chances(mv.score),
            "chancesBefore": winning_chances(mv.best_score),
            "mark": mv.mark,
            "reason": mv.comment(),
            "better": mv.better_san,
        })
    };
    let moves = Vec::from_iter(review.moves.iter().map(describe));
    Ok(json!({ "accuracy": review.accuracy, "moves": moves }).to_string())
}

/// A game's PGN with its review written in.
#[wasm_bindgen]
pub fn annotate(pgn: &str, review: &str) -> Result<String, JsError> {
    Ok(serde_json::from_str::<Review>(review)?.annotate(&first_game(pgn)?).to_string())
}
