//! The `position` command.

use tabia_board::{Board, Game};

use crate::Refusal;
use crate::command::{Words, quoted, split_at_word};

/// The game that the client has set up.
#[derive(Debug)]
pub(crate) struct Position {
    /// None after a refusal: an answer about the old position could pass for one about the new.
    game: Option<Game>,
    /// The text that made the game, if it had moves.
    source: Option<String>,
}

impl Position {
    pub(crate) fn start() -> Self {
        Self { game: Some(Game::default()), source: None }
    }

    pub(crate) fn game(&self) -> Result<&Game, Refusal> {
        Ok(self.game.as_ref().ok_or("there is no position, as the last one was refused")?)
    }

    pub(crate) fn forget(&mut self) {
        *self = Self { game: None, source: None };
    }

    pub(crate) fn set(&mut self, text: String) -> Result<(), Refusal> {
        // A client sends the whole game for each move. Only the end of it is new.
        let added =
            self.source.take().and_then(|old| text.strip_prefix(&old).filter(|new| new.starts_with(' ')));
        let (mut game, moves) = match self.game.take().zip(added) {
            Some(continued) => continued,
            None => {
                let (start, moves) = split_at_word(&text, "moves");
                (Game::new(read_start(start)?), moves)
            }
        };
        for word in moves.split_whitespace() {
            let ply = game.moves().len() + 1;
            let mv = game.board().parse_uci(word).map_err(|cause| format!("position, ply {ply}: {cause}"))?;
            game.play(mv)?;
        }
        self.source = (!game.moves().is_empty()).then_some(text);
        self.game = Some(game);
        Ok(())
    }
}

fn read_start(text: &str) -> Result<Board, String> {
    let mut words = Words(text);
    match (words.next().unwrap_or_default().to_ascii_lowercase().as_str(), words.0.trim()) {
        ("startpos", "") => Ok(Board::start()),
        ("fen", fen) => Board::from_fen_lenient(fen).map_err(|cause| format!("FEN {}: {cause}", quoted(fen))),
        _ => Err(format!("position takes startpos or fen FEN, and then moves, not {}", quoted(text))),
    }
}
