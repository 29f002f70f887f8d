//! A game while it is being read.

use std::ops::Range;

use tabia_board::{Board, Color};

use super::game::Tag;
use super::turn::Turn;
use super::{Game, GameResult, MAX_ELEMENTS, MAX_TEXT_BYTES, MAX_WARNINGS, symbols};
use crate::error::excerpt;
use crate::{Cause, ReadError, Variant, Warning};

/// Where a game's movetext stands in its file, in bytes.
#[derive(Clone, Debug, Default)]
pub(super) struct Spans {
    /// One span for each token, except for a comment after the result.
    pub(super) tokens: Vec<Range<u64>>,
    /// The start of the number of the first move, if it has one.
    pub(super) first_number: Option<u64>,
}

#[derive(Debug)]
pub(super) struct Draft {
    pub(super) game: Game,
    /// The variant to use if the game has no `Variant` tag.
    pub(super) variant: Variant,
    /// Recorded only for a `PassageReader`.
    pub(super) spans: Option<Spans>,
    pub(super) turn: Turn,
    pub(super) first_line: u64,
    /// The line of each tag.
    pub(super) tag_lines: Vec<u64>,
    /// How many tags stand before the last blank line among them.
    pub(super) earlier_tags: usize,
    pub(super) in_movetext: bool,
    /// How many parentheses are open, and the line of the outermost.
    pub(super) depth: usize,
    pub(super) variation_line: u64,
    /// An error has been reported, so the reader only has to find the end of this game.
    pub(super) spoiled: bool,
    /// The error was in a line that sets up the game, such as a `FEN` tag, so the moves that follow must not be read as
    /// a separate game.
    pub(super) awaits_movetext: bool,
    /// How many tokens there were at the last move number.
    pub(super) last_number: Option<usize>,
    is_double_forfeit: bool,
    /// The error to report if the last doubtful comment turns out to have ended at another comment's closing brace.
    pub(super) doubtful_comment: Option<ReadError>,
    pub(super) warnings: Vec<Warning>,
}

impl Draft {
    pub(super) fn new(start: Board, variant: Variant, has_spans: bool) -> Self {
        // Reserve room for a typical game, so that the buffers need not grow while it is read.
        let mut game = Game::new(start);
        game.text.reserve(2048);
        game.tags.reserve(24);
        game.tokens.reserve(256);
        Self {
            game,
            variant,
            spans: has_spans.then(Spans::default),
            turn: Turn::default(),
            first_line: 0,
            tag_lines: Vec::with_capacity(24),
            earlier_tags: 0,
            in_movetext: false,
            depth: 0,
            variation_line: 0,
            spoiled: false,
            awaits_movetext: false,
            last_number: None,
            is_double_forfeit: false,
            doubtful_comment: None,
            warnings: Vec::new(),
        }
    }

    /// Comments or a result with neither tags nor moves belong to no game.
    pub(super) fn is_game(&self) -> bool {
        !self.game.tags.is_empty() || self.game.main_line().next().is_some() || self.is_double_forfeit
    }

    pub(super) fn follows_number(&self) -> bool {
        self.last_number == Some(self.game.tokens.len())
    }

    pub(super) fn warn(&mut self, warning: Warning) {
        if self.warnings.len() < MAX_WARNINGS {
            self.warnings.push(warning);
        }
    }

    #[inline]
    pub(super) fn is_too_long(&self) -> bool {
        self.game.tokens.len() > MAX_ELEMENTS || self.game.text.len() > MAX_TEXT_BYTES
    }

    /// Detects that a tag belongs to the next game, since nothing else separates games that have no moves. If a name is
    /// repeated after a blank line, the tags since that line belong to the next game. A second `Event` tag always
    /// starts a new game. Returns how many tags belong to this game.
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

    /// The game, with its warnings moved to `warnings`; or its error, if that has not been reported yet. `None` if
    /// there is neither.
    pub(super) fn finish(mut self, warnings: &mut Vec<Warning>) -> Option<Result<Game, ReadError>> {
        if self.spoiled || !self.is_game() {
            return None;
        }
        if self.depth > 0 {
            return Some(Err(
                ReadError::new(self.variation_line, Cause::UnclosedVariation).at(self.game.end())
            ));
        }
        let started = if self.in_movetext { Ok(()) } else { self.apply_tags() };
        Some(started.map(|()| {
            *warnings = self.warnings;
            self.game
        }))
    }

    /// Acts on the tags that say how the game is played and how it ended.
    pub(super) fn apply_tags(&mut self) -> Result<(), ReadError> {
        let [variant, result, fen, set_up] = self.find_tags(["Variant", "Result", "FEN", "SetUp"]);
        if let Some((line, name)) = self.value(variant)
            && self.game.variant().is_none()
        {
            return Err(ReadError::new(line, Cause::Variant(excerpt(name))));
        }
        if let Some((line, fen)) = self.value(fen) {
            let stated = self.game.variant().filter(|&variant| variant != Variant::Unstated);
            let read = stated.unwrap_or(self.variant).read_fen(&String::from_utf8_lossy(fen));
            let (start, repairs) = read.map_err(|error| ReadError::new(line, Cause::Fen(error)))?;
            repairs.for_each(|repair| self.warn(Warning::of_repair(line, repair)));
            self.game.set_start(start);
        } else if let Some((line, b"1")) = self.value(set_up) {
            self.warn(Warning::new(
                line,
                "tag",
                "SetUp has no FEN tag, so the game is played from the standard start",
            ));
        }
        if let Some((line, value)) = self.value(result) {
            match GameResult::parse(value) {
                Some(result) => self.game.set_result(result),
                None if value == b"?" || symbols::is_two_zeros(value) => {}
                None => self.warn(Warning::new(
                    line,
                    "result",
                    format_args!("the Result tag {:?} is not a result", excerpt(value)),
                )),
            }
        }
        Ok(())
    }

    /// The index of the first tag with each name. It warns if a later tag of that name has a different value.
    fn find_tags<const COUNT: usize>(&mut self, names: [&str; COUNT]) -> [Option<usize>; COUNT] {
        let mut found = [None; COUNT];
        for index in 0..self.game.tags.len() {
            let name = self.game.bytes(&self.game.tags[index].name);
            let Some(which) = names.iter().position(|wanted| name.eq_ignore_ascii_case(wanted.as_bytes()))
            else {
                continue;
            };
            let first = *found[which].get_or_insert(index);
            let [first, this] = [first, index].map(|index| self.game.bytes(&self.game.tags[index].value));
            if first != this {
                let message =
                    format_args!("a second {} tag differs from the first, and is not used", names[which]);
                self.warn(Warning::new(self.tag_lines[index], "tag", message));
            }
        }
        found
    }

    /// A tag's line and value, unless that is blank.
    fn value(&self, index: Option<usize>) -> Option<(u64, &[u8])> {
        let value = self.game.bytes(&self.game.tags[index?].value).trim_ascii();
        (!value.is_empty()).then_some((self.tag_lines[index?], value))
    }

    /// Uses the result that follows the moves, unless it is unknown, and warns if the `Result` tag disagrees.
    pub(super) fn settle_result(&mut self, line: u64, result: GameResult) {
        let tagged = self.game.result();
        if result == GameResult::Unknown || result == tagged {
            return;
        }
        if tagged != GameResult::Unknown {
            let message = format_args!("the game ends {result}, so its Result tag of {tagged} is not used");
            self.warn(Warning::new(line, "result", message));
        }
        self.game.set_result(result);
    }

    /// Decides whether a `0-0` that is the game's last word means a double forfeit or castling.
    pub(super) fn ends_in_double_forfeit(
        &mut self,
        line: u64,
        can_castle: bool,
        follows_number: bool,
    ) -> bool {
        let is_tagged =
            self.game.tag_bytes("Result").is_some_and(|value| symbols::is_two_zeros(value.trim_ascii()));
        let lacks_number = self.last_number.is_some() && self.game.board().side_to_move() == Color::White;
        self.is_double_forfeit = if is_tagged {
            !(can_castle && follows_number)
        } else {
            self.game.result() == GameResult::Unknown && !follows_number && (!can_castle || lacks_number)
        };
        if self.is_double_forfeit && !is_tagged && self.game.main_line().next().is_some() {
            self.warn(Warning::new(
                line,
                "result",
                "the last 0-0 is read as a double forfeit, and not as castling",
            ));
        }
        self.is_double_forfeit
    }
}
