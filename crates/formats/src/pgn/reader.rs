//! From tokens to games: where each begins and ends, and how to go on after a bad one.

use std::io::BufRead;
use std::iter::FusedIterator;
use std::mem;

use tabia_board::Board;

use super::draft::{Draft, Spans};
use super::game::Tag;
use super::movetext::Movetext;
use super::scanner::Scanner;
use super::tag::{self, RawTag};
use super::{Game, MAX_TAGS};
use crate::error::excerpt;
use crate::lines::Lines;
use crate::{Cause, ReadError, Variant, Warning};

/// An iterator over the games of a PGN file, with every move checked and played.
///
/// A bad game yields one error, as soon as the first problem is found, and the next call skips the rest of that game. A
/// malformed tag with no valid tag beside it is not counted as part of the game that follows, unless it looks like that
/// game's `FEN` or `Variant` tag. An error in a variation drops only the rest of that variation, and gives a
/// [warning](Self::warnings).
///
/// # What it reads
///
/// | Input | Read as |
/// |---|---|
/// | `Nf3`, `Ng1-f3`, `g1f3`, `♘f3`, `0-0`, `exd6 e.p.`, `e8(Q)`, `e8/Q` | Moves. Piece letters are English |
/// | `1.`, `1`, `1)`, `1:`, `1.-` | Move numbers. They need not be in order |
/// | `4... O-O` or `4. - O-O` with White to move, `4. d3 5. O-O` | A move is left out. If the next could be either side's, that is an error |
/// | `Qxf7#1-0`, `e4+-`, `Nf3N`, `e52.Nf3`, `1.e4e5` | What was run together, up to 32 bytes. `d4d5` is two moves only as the legal pair after a number |
/// | `1-0`, `1:0`, `1 - 0`, `+:-`, `½-½`, `0.5-0.5` | Results. One that differs from the `Result` tag prevails, with a warning. `½-0` and `-:-` are unknown |
/// | `0-0` as a game's last word | A double forfeit, whose result is unknown, if the `Result` tag is `0-0` and it is no numbered, legal move. With no result in the tag, also if it is illegal or is White's move without its number: that gives a warning |
/// | `mate`, `ch`, `resigns`; `-----` on a line of its own | Nothing |
/// | A fault in a variation | The variation ends there, with a warning. The main line is kept |
/// | `--`, `---`, `Z0`, `0000`, `@@@@` | A null move. `positions` goes through it, and `moves` stops at it |
/// | `$14`, `!?`, `+-`, `±` | Glyphs |
/// | `{…}`, `; …`, `[%clk 0:01:00]` after a move | Comments. The lines of one are joined by a space |
/// | A `FEN` tag | The start, with or without `SetUp`; X-FEN and Shredder castling too |
/// | `Variant` of `Standard`, `From Position`, `Chess960`, `chess 960`, `fischerandom` and the like | A game. Any other variant is an error |
/// | `[Event "Cup \"]`, `[Event "the "Immortal" game"]` | The value up to the last quote |
/// | `[FEN “…”]`, `[FEN '…']`, `[FEN: "…"]` | Tags |
/// | A tag that cannot be read, or a FEN outside a tag | An error for its game, which is never played from another start |
/// | A second `FEN`, `Result` or `Variant` that differs; `SetUp` with no `FEN`; a `Result` that is none | A warning |
/// | Blank lines or comments among tags or moves, or before the result | One game |
/// | No result | The game ends at the next tag, and its result is that of its `Result` tag |
/// | Tags with no moves | A game that has only its start. It ends at a second `Event`, or at a blank line after which a tag repeats |
/// | Moves with no tags | A game. A line that starts again from `1.` begins the next |
/// | A comment that is never closed | An error. Reading goes on at the first line in it that has a tag, begins with `1.`, or follows a result |
/// | A closed comment that holds a `{` or the start of a game | A comment, with a warning. It is an error if an illegal move or a jump in the numbers shows that it has swallowed moves |
#[derive(Debug)]
pub struct Reader<R> {
    pub(super) scanner: Scanner<R>,
    standard_start: Board,
    variant: Variant,
    draft: Draft,
    /// The spans of the last game, if spans are being recorded.
    pub(super) spans: Option<Spans>,
    last_line: u64,
    warnings: Vec<Warning>,
}

impl<R: BufRead> Reader<R> {
    /// Starts at the beginning of `input`. For a file, use an [`Input`](crate::Input).
    pub fn new(input: R) -> Self {
        Self::from_lines(Lines::new(input))
    }

    pub(crate) fn from_lines(lines: Lines<R>) -> Self {
        let standard_start = Board::start();
        Self {
            scanner: Scanner::new(lines),
            standard_start,
            variant: Variant::Unstated,
            draft: Draft::new(standard_start, Variant::Unstated, false),
            spans: None,
            last_line: 0,
            warnings: Vec::new(),
        }
    }

    /// Sets the variant for the games that have no `Variant` tag. The default is [unstated](Variant::Unstated).
    #[must_use]
    pub fn variant(mut self, variant: Variant) -> Self {
        (self.variant, self.draft.variant) = (variant, variant);
        self
    }

    /// Keeps a copy of the input, and records the span of each token in it. Must be called before the first game is
    /// read.
    pub(super) fn with_spans(mut self) -> Self {
        *self.scanner.lines.copy() = Some(Vec::new());
        (self.spans, self.draft.spans) = (Some(Spans::default()), Some(Spans::default()));
        self
    }

    /// The line on which the last game began.
    pub fn line(&self) -> u64 {
        self.last_line
    }

    /// What was dropped or guessed in the last game.
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }

    /// Reads the rest of the current game, returns its draft, and starts a new one. Returns `None` at the end of the
    /// input.
    fn read_draft(&mut self) -> Result<Option<Draft>, ReadError> {
        if !self.draft.in_movetext {
            if self.scanner.peek()?.is_none() && self.draft.game.tags.is_empty() {
                return Ok(None);
            }
            self.draft.first_line = self.scanner.line_number();
            if let Some(own_tags) = self.read_tags()? {
                let mut draft = self.take_draft();
                draft.hand_over_tags(own_tags, &mut self.draft);
                return Ok(Some(draft));
            }
            self.draft.in_movetext = true;
            self.draft.apply_tags()?;
        }
        let mut movetext = Movetext { scanner: &mut self.scanner, draft: &mut self.draft };
        if movetext.draft.spoiled { movetext.skip() } else { movetext.read() }?;
        Ok(Some(self.take_draft()))
    }

    fn take_draft(&mut self) -> Draft {
        self.draft.game.encoding = self.scanner.lines.encoding();
        mem::replace(&mut self.draft, Draft::new(self.standard_start, self.variant, self.spans.is_some()))
    }

    /// Reads tags up to the movetext. If it reaches the next game's tags instead, it returns how many tags belong to
    /// this game.
    fn read_tags(&mut self) -> Result<Option<usize>, ReadError> {
        while self.find_tag()? {
            let Self { scanner, draft, .. } = self;
            if scanner.after_blank_line() {
                draft.earlier_tags = draft.game.tags.len();
                // A bad line that stands alone is no part of the game that follows.
                draft.spoiled &= draft.earlier_tags > 0 || draft.awaits_movetext;
            }
            let Some(tag) = RawTag::parse(scanner.rest()) else {
                draft.awaits_movetext |= tag::sets_up_game(scanner.rest());
                let cause = Cause::Tag(excerpt(scanner.take_line()));
                return Err(scanner.error(cause));
            };
            if let Some(own_tags) = draft.end_of_tags(tag.name) {
                return Ok(Some(own_tags));
            }
            if draft.game.tags.len() == MAX_TAGS || draft.is_too_long() {
                scanner.take_line();
                return Err(scanner.error(Cause::GameTooLong));
            }
            let name = draft.game.append(tag.name);
            tag.append_value(&mut draft.game.text);
            draft.game.tags.push(Tag { value: name.end..draft.game.text.len(), name });
            draft.tag_lines.push(scanner.line_number());
            scanner.skip(tag.length);
        }
        Ok(None)
    }

    /// Whether a tag, valid or malformed, comes next after any comments.
    #[inline]
    fn find_tag(&mut self) -> Result<bool, ReadError> {
        let Self { scanner, draft, .. } = self;
        loop {
            match scanner.peek()? {
                Some(b'[') => return Ok(true),
                Some(b';') if !draft.is_too_long() => {
                    let comment = scanner.take_line()[1..].trim_ascii();
                    if !draft.game.tags.is_empty() {
                        draft.game.comment_bytes(comment);
                    }
                }
                Some(b'{') if !draft.is_too_long() && !draft.game.tags.is_empty() => {
                    Movetext { scanner, draft }.read_comment().inspect_err(|_| draft.in_movetext = true)?;
                }
                _ => return Ok(scanner.at_damaged_tag()),
            }
        }
    }
}

impl<R: BufRead> Iterator for Reader<R> {
    type Item = Result<Game, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        self.warnings.clear();
        if let Err(error) = self.scanner.skip_heading() {
            if matches!(error.cause(), Cause::Tag(_)) {
                (self.draft.spoiled, self.draft.awaits_movetext) = (true, true);
            }
            return Some(Err(error));
        }
        loop {
            match self.read_draft() {
                Ok(draft) => {
                    let mut draft = draft?;
                    self.spans = draft.spans.take();
                    self.last_line = draft.tag_lines.first().copied().unwrap_or(draft.first_line);
                    if let Some(game) = draft.finish(&mut self.warnings) {
                        return Some(game);
                    }
                }
                Err(error) => {
                    // An unclosed comment has consumed the closing parentheses of any open variations.
                    if matches!(error.cause(), Cause::UnclosedComment) {
                        self.draft.depth = 0;
                    }
                    let already_reported = mem::replace(&mut self.draft.spoiled, true);
                    if !already_reported || error.is_fatal() {
                        return Some(Err(error));
                    }
                }
            }
        }
    }
}

impl<R: BufRead> FusedIterator for Reader<R> {}
