//! Reading and writing PGN. The page holds a game as its tags and elements, and never parses the text itself.

use serde::Deserialize;
use serde_json::{Value, json};
use tabia::Board;
use tabia::formats::pgn::{self, Element, GameResult};
use tabia::formats::{AnyReader, AnyRecord};
use wasm_bindgen::prelude::*;

use crate::position::describe_move;

/// The most games, good or bad, that are listed for one file.
const MAX_GAMES: usize = 100_000;
/// The most moves and annotations of a game that a browser can lay out without a long wait.
const MAX_ELEMENTS: usize = 50_000;
/// The tags by which a game is known in a list.
const LISTED_TAGS: [&str; 4] = ["White", "Black", "Event", "Date"];

/// The games of a file, each as clean PGN, and the faults of those that could not be read. A FEN or a line of EPD is
/// a game with no moves.
#[wasm_bindgen]
pub fn read_games(file: &[u8]) -> Result<String, JsError> {
    let mut reader = AnyReader::new(file)?;
    let (mut games, mut faults) = (Vec::new(), Vec::new());
    while let Some(record) = reader.next() {
        if games.len() + faults.len() == MAX_GAMES {
            return Err(JsError::new(&format!("it has more than the page's limit of {MAX_GAMES} games")));
        }
        let game = match record {
            Ok(AnyRecord::Pgn(game)) => game,
            Ok(position) => pgn::Game::new(*position.start()),
            Err(error) => {
                faults.push(error.to_string());
                continue;
            }
        };
        if game.elements().len() > MAX_ELEMENTS {
            let limit = format!("the page's limit of {MAX_ELEMENTS} moves and annotations");
            faults.push(format!("line {}: the game is past {limit}", reader.line()));
            continue;
        }
        games.push(json!({
            "pgn": game.to_string(),
            "tags": Vec::from_iter(LISTED_TAGS.iter().filter_map(|&name| Some((name, game.tag(name)?)))),
            "result": game.result().to_string(),
            "warnings": Vec::from_iter(reader.warnings().iter().map(ToString::to_string)),
        }));
    }
    Ok(json!({ "games": games, "faults": faults }).to_string())
}

/// The PGN of a game that starts from this FEN.
#[wasm_bindgen]
pub fn start_game(fen: &str) -> Result<String, JsError> {
    Ok(pgn::Game::new(fen.parse()?).to_string())
}

/// The start, tags, result and elements of one game's PGN.
#[wasm_bindgen]
pub fn parse_game(text: &str) -> Result<String, JsError> {
    let game = first_game(text)?;
    // A copy that is built up element by element knows the position in each variation.
    let mut replay = pgn::Game::new(*game.start());
    let mut elements = Vec::new();
    for element in game.elements() {
        let before = *replay.board();
        replay.push(element.clone())?;
        elements.push(match element {
            Element::Move(mv) => json!({ "move": describe_move(&before, Some(mv), replay.board()) }),
            Element::NullMove => json!({ "move": describe_move(&before, None, replay.board()) }),
            Element::Glyph(glyph) => json!({ "glyph": glyph }),
            Element::Comment(text) => json!({ "comment": text }),
            Element::StartVariation => Value::from("start_variation"),
            Element::EndVariation => Value::from("end_variation"),
            _ => return Err(JsError::new("the game has an element that the page does not know")),
        });
    }
    let (tags, result) = (Vec::from_iter(game.tags()), game.result().to_string());
    Ok(json!({ "start": game.start(), "tags": tags, "result": result, "elements": elements }).to_string())
}

/// A game as [`parse_game`] gives it.
#[derive(Deserialize)]
struct PageGame {
    start: Board,
    tags: Vec<(String, String)>,
    result: String,
    elements: Vec<PageElement>,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum PageElement {
    Move { uci: Option<String> },
    Glyph(u8),
    Comment(String),
    StartVariation,
    EndVariation,
}

/// The reverse of [`parse_game`].
#[wasm_bindgen]
pub fn write_game(game: &str) -> Result<String, JsError> {
    let PageGame { start, tags, result, elements } = serde_json::from_str(game)?;
    let mut game = pgn::Game::new(start);
    tags.iter().for_each(|(name, value)| game.set_tag(name, value));
    let results = [GameResult::WhiteWins, GameResult::BlackWins, GameResult::Draw];
    game.set_result(results.into_iter().find(|known| known.to_string() == result).unwrap_or_default());
    for element in elements {
        game.push(match element {
            PageElement::Move { uci: Some(uci) } => Element::Move(game.board().parse_uci(uci)?),
            PageElement::Move { uci: None } => Element::NullMove,
            PageElement::Glyph(glyph) => Element::Glyph(glyph),
            PageElement::Comment(text) => Element::Comment(text.into()),
            PageElement::StartVariation => Element::StartVariation,
            PageElement::EndVariation => Element::EndVariation,
        })?;
    }
    Ok(game.to_string())
}

pub fn first_game(text: &str) -> Result<pgn::Game, JsError> {
    Ok(pgn::Reader::new(text.as_bytes()).next().ok_or_else(|| JsError::new("there is no game"))??)
}
