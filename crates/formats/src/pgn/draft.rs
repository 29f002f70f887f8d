//! A game while it is being read.

use tabia_board::Board;

use super::game::Tag;
use super::{Game, GameResult, MAX_ELEMENTS, MAX_TEXT_BYTES};
use crate::error::excerpt;
use crate::{Cause, ReadError};

#[derive(Debug)]
pub(super) struct Draft {
    pub(super) game: Game,
    pub(super) first_line: u64,
    /// The line of each tag.
    pub(super) tag_lines: Vec<u64>,
    /// How many tags stand before the last blank line among them.
    pub(super) earlier_tags: usize,
    pub(super) in_movetext: bool,
    /// Parentheses that are open, and the line of the outermost.
    pub(super) depth: usize,
    pub(super) variation_line: u64,
    /// A fault has been reported, and all that is left to do is to find the game's end.
    pub(super) spoiled: bool,
}

impl Draft {
    pub(super) fn new(start: Board) -> Self {
        // Room for an ordinary game, so that reading one allocates only here.
        let mut game = Game::new(start);
        game.text.reserve(2048);
        game.tags.reserve(24);
        game.tokens.reserve(256);
        Self {
            game,
            first_line: 0,
            tag_lines: Vec::with_capacity(24),
            earlier_tags: 0,
            in_movetext: false,
            depth: 0,
            variation_line: 0,
            spoiled: false,
        }
    }

    /// Comments or a result with neither tags nor moves belong to no game.
    fn is_game(&self) -> bool {
        !self.game.tags.is_empty() || self.game.main_line().next().is_some()
    }

    #[inline]
    pub(super) fn is_too_long(&self) -> bool {
        self.game.tokens.len() > MAX_ELEMENTS || self.game.text.len() > MAX_TEXT_BYTES
    }

    /// Games with no moves run together. A name that comes again after a blank line shows that the tags
    /// since that line are the next game's, and a second `Event` always does. Returns how many are ours.
    pub(super) fn end_of_tags(&self, name: &[u8]) -> Option<usize> {
        let is_event = name.eq_ignore_ascii_case(b"Event");
        if self.earlier_tags == 0 && !is_event {
            return None;
        }
        if self.game.tag_index(name)? < self.earlier_tags {
            Some(self.earlier_tags)
        } else {
            is_event.then_some(self.game.tags.len())
        }
    }

    /// Moves the tags from `first` on to the next game.
    pub(super) fn hand_over_tags(&mut self, first: usize, next: &mut Self) {
        next.tag_lines.extend(self.tag_lines.drain(first..));
        for tag in self.game.tags.split_off(first) {
            let [name, value] = [tag.name, tag.value].map(|range| next.game.append(self.game.bytes(&range)));
            next.game.tags.push(Tag { name, value });
        }
    }

    /// The game, or its fault if that is still to be reported. `None` if there is neither.
    pub(super) fn finish(mut self) -> Option<Result<Game, ReadError>> {
        if self.spoiled || !self.is_game() {
            return None;
        }
        if self.depth > 0 {
            return Some(Err(ReadError::new(self.variation_line, Cause::UnclosedVariation)));
        }
        let started = if self.in_movetext { Ok(()) } else { self.apply_tags() };
        Some(started.map(|()| self.game))
    }

    /// Acts on the tags that say how the game is played and how it ended.
    pub(super) fn apply_tags(&mut self) -> Result<(), ReadError> {
        let game = &mut self.game;
        let tag = |name: &[u8]| {
            game.tag_index(name).map(|index| (self.tag_lines[index], game.bytes(&game.tags[index].value)))
        };
        if let Some((line, name)) = tag(b"Variant")
            && game.variant().is_none()
        {
            return Err(ReadError::new(line, Cause::Variant(excerpt(name))));
        }
        let result = tag(b"Result").and_then(|(_, value)| GameResult::parse(value.trim_ascii()));
        if let Some((line, fen)) = tag(b"FEN").filter(|(_, fen)| !fen.trim_ascii().is_empty()) {
            let start = Board::from_fen_lenient(&String::from_utf8_lossy(fen));
            game.set_start(start.map_err(|error| ReadError::new(line, Cause::Fen(error)))?);
        }
        game.set_result(result.unwrap_or_default());
        Ok(())
    }
}
