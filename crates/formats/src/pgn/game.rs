//! A game in memory: a flat list of elements, with all its text in one buffer.

use std::borrow::Cow;
use std::ops::Range;
use std::{fmt, iter};

use encoding_rs::{Encoding, UTF_8};
use tabia_board::{Board, IllegalMoveError, Move};

use super::cursor::Cursor;
use super::symbols::GameResult;
use super::tag::{is_name_byte, variant_named};
use super::token::Token;
use crate::Variant;
use crate::error::PushError;

/// One item of a game's movetext, in the order in which it is written.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Element<'a> {
    /// A legal move.
    Move(Move),
    /// The side to move passes.
    NullMove,
    /// A numeric annotation glyph: 1 is `!`, 2 is `?`, and so on.
    Glyph(u8),
    /// A comment, without its braces.
    Comment(Cow<'a, str>),
    /// Opens a variation, whose moves are an alternative to the last move.
    StartVariation,
    /// Closes a variation, and returns to the line that it interrupted.
    EndVariation,
}

#[derive(Clone, Debug)]
pub(super) struct Tag {
    pub(super) name: Range<usize>,
    pub(super) value: Range<usize>,
}

/// A game with its tags and annotations. Every move in it is legal. It prints as PGN.
#[derive(Clone)]
pub struct Game {
    start: Board,
    pub(super) cursor: Cursor,
    /// The text of all tags and comments, in UTF-8.
    pub(super) text: Vec<u8>,
    /// The encoding of the file that the game was read from.
    pub(super) encoding: &'static Encoding,
    pub(super) tags: Vec<Tag>,
    pub(super) tokens: Vec<Token>,
    result: GameResult,
}

impl Game {
    /// A game with no tags and no moves.
    pub fn new(start: Board) -> Self {
        Self {
            start,
            cursor: Cursor::new(start),
            text: Vec::new(),
            encoding: UTF_8,
            tags: Vec::new(),
            tokens: Vec::new(),
            result: GameResult::Unknown,
        }
    }

    /// The position before the first move.
    pub fn start(&self) -> &Board {
        &self.start
    }

    /// The position at the end of the main line.
    pub fn end(&self) -> &Board {
        self.cursor.main_line_board()
    }

    /// The position in which the next move is played: the [end](Self::end), unless a variation is open.
    pub fn board(&self) -> &Board {
        self.cursor.board()
    }

    /// The result written after the moves or, if that is missing or `*`, the one in the `Result` tag.
    pub fn result(&self) -> GameResult {
        self.result
    }

    /// Whether the `Variant` tag says Chess960, or the start has castling rights that only Chess960 allows.
    pub fn is_chess960(&self) -> bool {
        self.variant() == Some(Variant::Chess960) || self.start.needs_chess960()
    }

    /// The value of the first tag with this name, in any letter case.
    pub fn tag(&self, name: &str) -> Option<Cow<'_, str>> {
        self.tag_bytes(name).map(String::from_utf8_lossy)
    }

    /// Each tag's name and value, in order.
    pub fn tags(&self) -> impl ExactSizeIterator<Item = (Cow<'_, str>, Cow<'_, str>)> {
        self.tags.iter().map(|tag| (self.string(&tag.name), self.string(&tag.value)))
    }

    /// The whole movetext.
    ///
    /// ```
    /// use tabia_formats::pgn;
    ///
    /// let game = pgn::Reader::new(&b"1. e4 {best by test} (1. d4 {solid}) e5 *"[..]).next().unwrap()?;
    /// let comments = game.elements().filter_map(|element| match element {
    ///     pgn::Element::Comment(text) => Some(text),
    ///     _ => None,
    /// });
    /// assert_eq!(Vec::from_iter(comments), ["best by test", "solid"]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn elements(&self) -> impl ExactSizeIterator<Item = Element<'_>> {
        self.tokens.iter().map(|token| match *token {
            Token::Move(mv) => Element::Move(mv),
            Token::NullMove => Element::NullMove,
            Token::Glyph(glyph) => Element::Glyph(glyph),
            Token::Comment(ref text) => Element::Comment(self.string(text)),
            Token::StartVariation => Element::StartVariation,
            Token::EndVariation => Element::EndVariation,
        })
    }

    /// The moves of the main line, up to a null move if it has one.
    pub fn moves(&self) -> impl Iterator<Item = Move> + '_ {
        self.main_line().map_while(|mv| mv)
    }

    /// The whole main line, in which `None` is a null move.
    pub fn main_line(&self) -> impl Iterator<Item = Option<Move>> + '_ {
        let mut depth = 0;
        self.tokens.iter().filter_map(move |token| {
            depth += token.nesting();
            match *token {
                Token::Move(mv) if depth == 0 => Some(Some(mv)),
                Token::NullMove if depth == 0 => Some(None),
                _ => None,
            }
        })
    }

    /// The start, and the position after each move of the main line, null moves included.
    ///
    /// ```
    /// use tabia_formats::pgn;
    ///
    /// let game = pgn::Reader::new(&b"1. e4 e5 2. Nf3 *"[..]).next().unwrap()?;
    /// let moves = game.positions().zip(game.moves()).map(|(board, mv)| board.san(mv).to_string());
    /// assert_eq!(Vec::from_iter(moves), ["e4", "e5", "Nf3"]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn positions(&self) -> impl Iterator<Item = Board> + '_ {
        let later = self.main_line().scan(self.start, |board, mv| {
            *board = mv.map_or_else(|| board.play_null(), |mv| Some(board.play_unchecked(mv)))?;
            Some(*board)
        });
        iter::once(self.start).chain(later)
    }

    /// The main line as a `tabia_board::Game`, from which play can continue. If the line has null moves, that game
    /// starts after the last one.
    pub fn history(&self) -> tabia_board::Game {
        let mut history = tabia_board::Game::new(self.start);
        for (mv, after) in self.main_line().zip(self.positions().skip(1)) {
            if mv.is_none_or(|mv| history.play(mv).is_err()) {
                history = tabia_board::Game::new(after);
            }
        }
        history
    }

    /// Adds a tag, or changes its value. Characters that PGN does not allow in a name become `_`.
    ///
    /// `FEN`, `SetUp` and `Result` are always written from the game itself, whatever is set here.
    pub fn set_tag(&mut self, name: &str, value: impl fmt::Display) {
        let mut name: String =
            name.bytes().map(|byte| if is_name_byte(byte) { byte.into() } else { '_' }).collect();
        if name.is_empty() {
            name.push('_');
        }
        let value = self.append(value.to_string().as_bytes());
        match self.tag_index(name.as_bytes()) {
            Some(index) => self.tags[index].value = value,
            None => {
                let name = self.append(name.as_bytes());
                self.tags.push(Tag { name, value });
            }
        }
    }

    /// Sets the result, from a [`GameResult`] or a board's `Outcome`.
    pub fn set_result(&mut self, result: impl Into<GameResult>) {
        self.result = result.into();
    }

    /// Adds a move.
    ///
    /// # Errors
    /// If it is illegal on the [board](Self::board).
    pub fn play(&mut self, mv: Move) -> Result<(), IllegalMoveError> {
        self.board().play(mv)?;
        self.play_legal(mv);
        Ok(())
    }

    /// Adds a comment, on the last move if there is one. The text may contain any characters.
    pub fn comment(&mut self, text: impl fmt::Display) {
        self.comment_bytes(text.to_string().as_bytes());
    }

    /// Adds any element.
    ///
    /// ```
    /// use tabia_board::Board;
    /// use tabia_formats::pgn;
    ///
    /// let mut game = pgn::Game::new(Board::start());
    /// game.play(game.board().parse_san("e4")?)?;
    /// game.push(pgn::Element::StartVariation)?;
    /// game.play(game.board().parse_san("d4")?)?;
    /// game.push(pgn::Element::EndVariation)?;
    /// assert!(game.to_string().contains("1. e4 ( 1. d4 ) *"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If the element is not valid at this point. The game is then unchanged.
    pub fn push(&mut self, element: Element<'_>) -> Result<(), PushError> {
        let token = match element {
            Element::Move(mv) => return Ok(self.play(mv)?),
            Element::NullMove => self.cursor.pass().map(|()| Token::NullMove)?,
            Element::Glyph(glyph) => Token::Glyph(glyph),
            Element::Comment(text) => Token::Comment(self.append(text.as_bytes())),
            Element::StartVariation => self.cursor.start_variation().map(|()| Token::StartVariation)?,
            Element::EndVariation => self.cursor.end_variation().map(|()| Token::EndVariation)?,
        };
        self.tokens.push(token);
        Ok(())
    }

    #[inline]
    pub(super) fn play_legal(&mut self, mv: Move) {
        self.cursor.play(mv);
        self.tokens.push(Token::Move(mv));
    }

    pub(super) fn comment_bytes(&mut self, text: &[u8]) {
        let text = self.append(text);
        self.tokens.push(Token::Comment(text));
    }

    /// Ends the innermost variation if it is deeper than `depth`, and removes it if it has no move.
    pub(super) fn cut_variation_deeper_than(&mut self, depth: usize) {
        let has_moves = self.cursor.line_has_moves();
        if self.cursor.depth() <= depth || self.cursor.end_variation().is_err() {
            return;
        }
        if has_moves {
            self.tokens.push(Token::EndVariation);
        } else {
            while self.tokens.pop().is_some_and(|token| !matches!(token, Token::StartVariation)) {}
        }
    }

    /// Must be called before the first move is added.
    pub(super) fn set_start(&mut self, start: Board) {
        (self.start, self.cursor) = (start, Cursor::new(start));
    }

    pub(super) fn variant(&self) -> Option<Variant> {
        self.tag("Variant").map_or(Some(Variant::Unstated), |name| variant_named(&name))
    }

    #[inline]
    pub(super) fn bytes(&self, range: &Range<usize>) -> &[u8] {
        &self.text[range.clone()]
    }

    pub(super) fn tag_index(&self, name: &[u8]) -> Option<usize> {
        let is_named =
            |tag: &Tag| tag.name.len() == name.len() && self.bytes(&tag.name).eq_ignore_ascii_case(name);
        self.tags.iter().position(is_named)
    }

    pub(super) fn tag_bytes(&self, name: &str) -> Option<&[u8]> {
        self.tag_index(name.as_bytes()).map(|index| self.bytes(&self.tags[index].value))
    }

    #[inline]
    pub(super) fn append(&mut self, text: &[u8]) -> Range<usize> {
        self.text.extend_from_slice(text);
        self.text.len() - text.len()..self.text.len()
    }

    fn string(&self, range: &Range<usize>) -> Cow<'_, str> {
        String::from_utf8_lossy(self.bytes(range))
    }
}

impl Default for Game {
    fn default() -> Self {
        Self::new(Board::start())
    }
}

/// The moves of a game that was played, and its [`outcome`](tabia_board::Game::outcome) as the result. That counts a
/// draw that could be claimed, so call [`set_result`](Game::set_result) if the players are going on.
impl From<&tabia_board::Game> for Game {
    fn from(played: &tabia_board::Game) -> Self {
        let mut game = Self::new(*played.start());
        played.moves().iter().for_each(|&mv| game.play_legal(mv));
        game.set_result(played.outcome().map_or(GameResult::Unknown, GameResult::from));
        game
    }
}

impl PartialEq for Game {
    fn eq(&self, other: &Self) -> bool {
        (self.start, self.result) == (other.start, other.result)
            && self.tags().eq(other.tags())
            && self.elements().eq(other.elements())
    }
}

impl Eq for Game {}

impl fmt::Debug for Game {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "Game({self})")
    }
}
