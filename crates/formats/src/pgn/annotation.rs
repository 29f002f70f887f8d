//! Adding notes to a game that has its own, and losing none of those.

use std::iter::Peekable;
use std::mem;
use std::ops::RangeInclusive;
use std::vec::IntoIter;

use tabia_board::Move;

use super::cursor::Cursor;
use super::game::Token;
use super::{Element, Game};

/// The glyphs that judge a move: `!`, `?`, `!!`, `??`, `!?` and `?!`.
const JUDGEMENTS: RangeInclusive<u8> = 1..=6;

/// What to add to one move. What the move has already is not added again.
#[derive(Clone, Debug, Default)]
#[doc(hidden)]
pub struct Annotation {
    /// A glyph that judges the move, unless one does.
    pub judgement: Option<u8>,
    /// A comment, before the others: programs take the first `[%eval]` that they find.
    pub comment: String,
    /// A variation, after the others, up to its first illegal move.
    pub variation: Vec<Move>,
    /// A comment on the variation's first move.
    pub variation_comment: String,
}

impl Game {
    /// This game with a comment before its moves, and with annotations on its main line. `annotation_of` is given
    /// each move with its ply, counted from 0.
    #[doc(hidden)] // For the review in `tabia-lab`, which is of the same version.
    #[must_use]
    pub fn annotated(&self, preface: &str, mut annotation_of: impl FnMut(usize, Move) -> Annotation) -> Self {
        let mut game = self.clone();
        game.cursor = Cursor::new(*self.start());
        let mut tokens = mem::take(&mut game.tokens).into_iter().peekable();
        let notes = take_notes(&mut tokens);
        let has_preface = self.has_comment(&notes, preface);
        game.replay(notes);
        if !has_preface {
            game.comment(preface);
        }
        for (ply, mv) in self.main_line().enumerate() {
            game.replay(tokens.next());
            let annotation = mv.map(|mv| annotation_of(ply, mv)).unwrap_or_default();
            game.add_notes(take_notes(&mut tokens), annotation);
        }
        game
    }

    /// Adds the last move's own notes, and the annotation among them.
    fn add_notes(&mut self, mut notes: Vec<Token>, annotation: Annotation) {
        let is_judged =
            own(&notes).any(|token| matches!(token, Token::Glyph(glyph) if JUDGEMENTS.contains(glyph)));
        let glyphs = notes.iter().take_while(|token| matches!(token, Token::Glyph(_))).count();
        let has_comment = self.has_comment(notes.get(glyphs), &annotation.comment);
        let is_new = |mv: &Move| !first_moves_of_variations(&notes).any(|first| first == *mv);
        let variation = annotation.variation.split_first().filter(|(first, _)| is_new(first));

        self.replay(notes.drain(..glyphs));
        self.replay(annotation.judgement.filter(|_| !is_judged).map(Token::Glyph));
        if !has_comment {
            self.comment(&annotation.comment);
        }
        self.replay(notes);
        while self.push(Element::EndVariation).is_ok() {}
        if let Some((&first, rest)) = variation
            && self.push(Element::StartVariation).is_ok()
        {
            if self.play(first).is_ok() {
                self.comment(&annotation.variation_comment);
                let _ = rest.iter().try_for_each(|&mv| self.play(mv));
            }
            self.cut_variation_deeper_than(0);
        }
    }

    /// Every move has the empty comment.
    fn has_comment<'a>(&self, notes: impl IntoIterator<Item = &'a Token>, text: &str) -> bool {
        let is_same =
            |token: &Token| matches!(token, Token::Comment(own) if self.bytes(own) == text.as_bytes());
        text.is_empty() || notes.into_iter().any(is_same)
    }

    /// Adds tokens of the game that this one is a copy of, whose text need not be UTF-8.
    fn replay(&mut self, tokens: impl IntoIterator<Item = Token>) {
        for token in tokens {
            let replayed = self.cursor.follow(&token);
            debug_assert!(replayed.is_ok(), "each token was checked when it was added");
            self.tokens.push(token);
        }
    }
}

/// Takes all that comes before the main line's next move.
fn take_notes(tokens: &mut Peekable<IntoIter<Token>>) -> Vec<Token> {
    let (mut notes, mut depth) = (Vec::new(), 0);
    while let Some(token) =
        tokens.next_if(|token| depth > 0 || !matches!(token, Token::Move(_) | Token::NullMove))
    {
        depth += token.nesting();
        notes.push(token);
    }
    notes
}

/// A move's notes without those in its variations.
fn own(notes: &[Token]) -> impl Iterator<Item = &Token> {
    let mut depth = 0;
    notes.iter().filter(move |token| {
        depth += token.nesting();
        depth == 0
    })
}

/// Of the outermost variations in a move's notes.
fn first_moves_of_variations(notes: &[Token]) -> impl Iterator<Item = Move> {
    let (mut depth, mut is_first) = (0, false);
    notes.iter().filter_map(move |token| {
        depth += token.nesting();
        match *token {
            Token::StartVariation => is_first = depth == 1,
            Token::NullMove => is_first = false,
            Token::Move(mv) => return mem::take(&mut is_first).then_some(mv),
            _ => {}
        }
        None
    })
}
