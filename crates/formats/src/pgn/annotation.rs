//! Adding annotations to a game while keeping those that it already has.

use std::mem;
use std::ops::{Range, RangeInclusive};

use memchr::{memchr, memmem};
use tabia_board::{Board, Move};

use super::game::Tag;
use super::page::Page;
use super::token::Token;
use super::{Game, Passage, PassageReader, Reader};

/// The glyphs that judge a move: `!`, `?`, `!!`, `??`, `!?` and `?!`.
const JUDGEMENTS: RangeInclusive<u8> = 1..=6;
const EVALUATION: &str = "[%eval";

/// The annotations to add to one move. An empty field adds nothing, and nothing is added that the move already has.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Annotation {
    /// A glyph that judges the move, such as 1 for `!`. It is not added if the move already has such a glyph.
    pub judgement: Option<u8>,
    /// The operand of an `[%eval]`, such as `0.31` or `#-2`. It takes the place of any that the move has.
    pub evaluation: String,
    /// A comment, placed before the move's existing comments.
    pub comment: String,
    /// A variation, placed after the move's existing variations. It is cut off at its first illegal move.
    pub variation: Vec<Move>,
    /// The operand of an `[%eval]` for the variation's first move.
    pub variation_evaluation: String,
}

impl Passage {
    /// The passage's text, with `preface` as a comment before the game's moves and with annotations added to the main
    /// line. `annotation_of` receives each move with its ply, counted from 0. Everything else stays as it was written.
    pub fn annotated(
        &self,
        preface: &str,
        mut annotation_of: impl FnMut(usize, Move) -> Annotation,
    ) -> Vec<u8> {
        let Some(game) = self.game() else { return self.bytes.clone() };
        let notes: Vec<_> = Note::all(game, &self.spans).collect();
        let mut moves = notes.chunk_by(|_, note| !note.is_main_move()).peekable();
        let before = moves.next_if(|notes| !notes[0].is_main_move()).unwrap_or_default();
        let mut editor = Editor::new(&self.bytes, game);
        if let Some([first, ..]) = moves.peek().filter(|_| !editor.has_comment(before, preface)) {
            // In a list of games with no tags, only the number at the start of a line shows where one begins.
            editor.copy_to(self.first_number.filter(|_| !game.tags.is_empty()).unwrap_or(first.span.start));
            editor.page.comment(preface.as_bytes());
            editor.page.copy(b" ");
        }
        for (ply, (notes, board)) in moves.zip(game.positions()).enumerate() {
            if let Token::Move(mv) = *notes[0].token {
                editor.annotate(notes, &board, &annotation_of(ply, mv));
            }
        }
        editor.copy_to(self.bytes.len());
        editor.page.text
    }
}

impl Game {
    /// A copy of this game, annotated as by [`Passage::annotated`]. A game that exceeds the reader's limits is returned
    /// unchanged.
    #[must_use]
    pub fn annotated(&self, preface: &str, annotation_of: impl FnMut(usize, Move) -> Annotation) -> Self {
        let written = PassageReader::new(self.to_string().as_bytes()).next();
        let text = written.map(|passage| passage.annotated(preface, annotation_of)).unwrap_or_default();
        let Some(Ok(mut game)) = Reader::new(text.as_slice()).next() else { return self.clone() };
        // Restore the original tags, because writing reordered them and added any required ones that were missing.
        let copy = |tag: &Tag| Tag {
            name: game.append(self.bytes(&tag.name)),
            value: game.append(self.bytes(&tag.value)),
        };
        game.tags = self.tags.iter().map(copy).collect();
        game.encoding = self.encoding;
        game
    }
}

/// A token with its place in the text.
struct Note<'a> {
    token: &'a Token,
    span: Range<usize>,
    /// How many variations are open after it.
    depth: isize,
}

impl<'a> Note<'a> {
    fn all(game: &'a Game, spans: &'a [Range<usize>]) -> impl Iterator<Item = Self> {
        game.tokens.iter().zip(spans).scan(0, |depth, (token, span)| {
            *depth += token.nesting();
            Some(Self { token, span: span.clone(), depth: *depth })
        })
    }

    fn is_main_move(&self) -> bool {
        self.depth == 0 && matches!(self.token, Token::Move(_) | Token::NullMove)
    }
}

/// Copies a text from start to end, and stops where something is to be added.
struct Editor<'a> {
    source: &'a [u8],
    game: &'a Game,
    copied: usize,
    page: Page,
}

impl<'a> Editor<'a> {
    fn new(source: &'a [u8], game: &'a Game) -> Self {
        let line_end: &[u8] = if memmem::find(source, b"\r\n").is_some() { b"\r\n" } else { b"\n" };
        Self { source, game, copied: 0, page: Page::new(line_end) }
    }

    fn copy_to(&mut self, end: usize) {
        self.page.copy(&self.source[self.copied..end.max(self.copied)]);
        self.copied = end.max(self.copied);
    }

    /// `notes` are a move of the main line, played on `board`, and all that follows it up to the next.
    fn annotate(&mut self, notes: &[Note<'_>], board: &Board, annotation: &Annotation) {
        let glyphs = notes[1..].iter().take_while(|note| matches!(note.token, Token::Glyph(_))).count();
        let is_judged =
            own(notes).any(|note| matches!(note.token, Token::Glyph(glyph) if JUDGEMENTS.contains(glyph)));
        let mut evaluation = command(&annotation.evaluation);
        let old_evaluations = if evaluation.is_empty() { Vec::new() } else { self.evaluations(notes) };

        self.copy_to(notes[glyphs].span.end);
        if let Some(glyph) = annotation.judgement.filter(|_| !is_judged) {
            self.page.word(format!("${glyph}").as_bytes());
        }
        let new_evaluation = if old_evaluations.is_empty() { &evaluation } else { "" };
        let remark = if self.has_comment(notes, &annotation.comment) { "" } else { &annotation.comment };
        if !new_evaluation.is_empty() || !remark.is_empty() {
            self.page.comment(format!("{new_evaluation} {remark}").as_bytes());
        } else if self.source.get(self.copied).is_some_and(u8::is_ascii_alphanumeric) {
            self.page.copy(b" ");
        }
        // A comment after a semicolon takes the rest of its line, so the variation goes before it.
        let last = notes
            .iter()
            .rfind(|note| self.source.get(note.span.start) != Some(&b';') || note.span.is_empty());
        let end = last.map_or(0, |note| note.span.end);
        let (earlier, later): (Vec<_>, Vec<_>) = old_evaluations.into_iter().partition(|old| old.start < end);
        earlier.into_iter().for_each(|old| self.replace(old, &mem::take(&mut evaluation)));
        if annotation.variation.first().is_some_and(|&mv| board.is_legal(mv) && !begins_variation(notes, mv))
        {
            self.copy_to(end);
            self.add_variation(board, annotation);
        }
        later.into_iter().for_each(|old| self.replace(old, &mem::take(&mut evaluation)));
    }

    fn replace(&mut self, old: Range<usize>, new: &str) {
        self.copy_to(old.start);
        self.page.copy(new.as_bytes());
        self.copied = old.end.max(self.copied);
    }

    fn add_variation(&mut self, start: &Board, annotation: &Annotation) {
        let (mut board, mut comment, mut follows_move) =
            (*start, command(&annotation.variation_evaluation), false);
        self.page.word(b"(");
        for &mv in &annotation.variation {
            let Ok(next) = board.play(mv) else { break };
            self.page.numbered_move(&board, &board.san(mv), follows_move);
            (board, follows_move) = (next, comment.is_empty());
            if !follows_move {
                self.page.comment(mem::take(&mut comment).as_bytes());
            }
        }
        self.page.word(b")");
    }

    /// Whether one of the move's own comments contains `text`. It is always true if `text` is empty.
    fn has_comment(&self, notes: &[Note<'_>], text: &str) -> bool {
        let holds = |note: &Note<'_>| matches!(note.token, Token::Comment(own) if memmem::find(self.game.bytes(own), text.as_bytes()).is_some());
        text.is_empty() || own(notes).any(holds)
    }

    /// The byte ranges of the `[%eval]` commands in a move's own comments.
    fn evaluations(&self, notes: &[Note<'_>]) -> Vec<Range<usize>> {
        let mut found = Vec::new();
        for note in own(notes).filter(|note| matches!(note.token, Token::Comment(_))) {
            let mut rest = note.span.clone();
            while let Some(comment) = self.source.get(rest.clone())
                && let Some(start) = memmem::find(comment, EVALUATION.as_bytes())
                && let Some(length) = memchr(b']', &comment[start..])
            {
                found.push(rest.start + start..rest.start + start + length + 1);
                rest.start += start + length + 1;
            }
        }
        found
    }
}

/// An `[%eval]` with this operand, or an empty string if the operand is empty. Characters that could end the command or
/// its comment become spaces.
fn command(operand: &str) -> String {
    let operand = operand.replace(|sign: char| sign.is_control() || "[]{}\"".contains(sign), " ");
    if operand.is_empty() { operand } else { format!("{EVALUATION} {operand}]") }
}

/// A move's notes without those in its variations.
fn own<'a, 'b>(notes: &'a [Note<'b>]) -> impl Iterator<Item = &'a Note<'b>> {
    notes.iter().filter(|note| note.depth == 0)
}

/// Whether one of the outermost variations in a move's notes begins with `mv`.
fn begins_variation(notes: &[Note<'_>], mv: Move) -> bool {
    let mut is_first = false;
    notes.iter().any(|note| match *note.token {
        Token::StartVariation => {
            is_first = note.depth == 1;
            false
        }
        Token::Move(own) => mem::take(&mut is_first) && own == mv,
        Token::NullMove => {
            is_first = false;
            false
        }
        _ => false,
    })
}
