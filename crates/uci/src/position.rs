//! The `position` command.

use tabia_board::{Board, CastlingNotation, Game};

use crate::Refusal;
use crate::link::Link;
use crate::text::{Words, quoted, split_at_word};

/// The game that the client has set up.
#[derive(Debug)]
pub(crate) struct Position {
    /// `None` after a `position` command was rejected, since an answer about the old position could be mistaken for one
    /// about the new.
    game: Option<Game>,
    /// The command's text, if it had moves, and the castling notation that `UCI_Chess960` selected at the time.
    source: Option<(String, CastlingNotation)>,
    /// The number of moves in that text. It can exceed the game's: a null move restarts the game, as no repetition can
    /// span one.
    plies: usize,
}

impl Position {
    pub(crate) fn start() -> Self {
        Self { game: Some(Game::default()), source: None, plies: 0 }
    }

    pub(crate) fn game(&self) -> Result<&Game, Refusal> {
        Ok(self.game.as_ref().ok_or("there is no position, as the last one was refused")?)
    }

    pub(crate) fn forget(&mut self) {
        *self = Self { game: None, source: None, plies: 0 };
    }

    pub(crate) fn set(
        &mut self,
        text: String,
        notation: CastlingNotation,
        link: &Link,
    ) -> Result<(), Refusal> {
        // A client sends the whole game for each move. Only the end of it is new.
        let source = self.source.take().filter(|(_, old)| *old == notation);
        let added = source.and_then(|(old, _)| text.strip_prefix(&old).filter(|new| new.starts_with(' ')));
        let (mut game, moves) = match self.game.take().zip(added) {
            Some(continued) => continued,
            None => {
                let (start, moves) = split_at_word(&text, "moves");
                self.plies = 0;
                (Game::new(read_start(start, notation, link)?), moves)
            }
        };
        for word in moves.split_whitespace() {
            self.plies += 1;
            play(&mut game, word).map_err(|cause| format!("position, ply {}: {cause}", self.plies))?;
        }
        self.source = (self.plies > 0).then_some((text, notation));
        self.game = Some(game);
        Ok(())
    }
}

fn play(game: &mut Game, word: &str) -> Result<(), Refusal> {
    if word == "0000" {
        *game = Game::new(game.board().play_null().ok_or("a side that is in check cannot pass")?);
        return Ok(());
    }
    Ok(game.play(game.board().parse_uci(word)?)?)
}

fn read_start(text: &str, notation: CastlingNotation, link: &Link) -> Result<Board, String> {
    let mut words = Words(text);
    match (words.next().unwrap_or_default().to_ascii_lowercase().as_str(), words.0.trim()) {
        ("startpos", "") => Ok(Board::start()),
        ("fen", fen) => {
            let is_chess960 = notation == CastlingNotation::Chess960;
            let read =
                if is_chess960 { Board::from_fen_with_repairs(fen) } else { Board::from_standard_fen(fen) };
            let (board, repairs) = read.map_err(|cause| format!("FEN {}: {cause}", quoted(fen)))?;
            repairs
                .into_iter()
                .for_each(|repair| link.remark(format_args!("warning: FEN {}: {repair}", quoted(fen))));
            Ok(board)
        }
        _ => Err(format!("position takes startpos or fen FEN, and then moves, not {}", quoted(text))),
    }
}
