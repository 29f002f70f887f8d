//! What follows the position in a line of training data: which field is the score, and which the result.

use std::borrow::Cow;

use tabia_board::Color;
use tabia_formats::epd::syntax::{Words, is_mate_score};

use super::LineError;
use super::sample::centipawns;

/// The EPD opcodes that say nothing about a position's value. They are skipped without a warning, as are the comments
/// `c0` to `c8`.
const IDLE_OPCODES: [&str; 14] =
    ["acd", "acn", "acs", "am", "bm", "eco", "id", "nic", "noop", "pm", "pv", "rc", "sm", "sv"];

/// A field that has no opcode.
struct Column<'a> {
    text: Cow<'a, str>,
    /// The separators before it.
    gap: &'a str,
}

impl Column<'_> {
    fn is_bracketed(&self) -> bool {
        self.gap.trim_end().ends_with('[')
    }
}

/// The conventions seen in earlier lines of the file, which decide how an ambiguous line is read.
#[derive(Debug, Default)]
pub(super) struct Habits {
    /// A lone `0` or `1` is a score.
    has_scores_alone: bool,
    /// In `1.0, 0` the first is the result.
    has_result_first: bool,
}

/// The fields of one line.
#[derive(Default)]
pub(super) struct Fields<'a> {
    /// From the mover's view.
    pub(super) score: Option<i16>,
    pub(super) winner: Option<Option<Color>>,
    pub(super) halfmove_clock: Option<u16>,
    pub(super) move_number: Option<u32>,
    /// The first field that is present and not used.
    pub(super) unused: Option<Cow<'a, str>>,
    columns: [Option<Column<'a>>; 2],
    /// A result found in a comment other than `c9`, where some programs put it.
    commented_winner: Option<Option<Color>>,
}

impl<'a> Fields<'a> {
    #[inline]
    pub(super) fn read(
        &mut self,
        words: &mut Words<'a>,
        mover: Color,
        habits: &mut Habits,
    ) -> Result<(), LineError> {
        // If commas do not separate the fields, they are decimal commas.
        let has_commas = words.rest.trim_start().starts_with(',');
        let parts = |sign| matches!(sign, '|' | '[' | ']' | ':') || (sign == ',' && has_commas);
        loop {
            let rest = words
                .rest
                .trim_start_matches(|sign: char| sign == ';' || sign.is_whitespace() || parts(sign));
            let gap = &words.rest[..words.rest.len() - rest.len()];
            words.rest = rest;
            let is_remark = rest.starts_with("# ") || rest.starts_with("//");
            let Some(text) = words.take(parts).filter(|_| !is_remark) else { break };
            if is_opcode(&text) && !gap.contains(['|', '[']) {
                self.read_operation(text, words, parts)?;
            } else if !matches!(&*text, "" | "-" | ",") {
                self.add_column(Column { text, gap });
            }
        }
        self.read_columns(mover, habits)?;
        self.winner = self.winner.or(self.commented_winner);
        Ok(())
    }

    fn add_column(&mut self, column: Column<'a>) {
        match self.columns.iter_mut().find(|slot| slot.is_none()) {
            Some(slot) => *slot = Some(column),
            None => self.pass_over(column.text),
        }
    }

    pub(super) fn has_columns(&self) -> bool {
        self.columns[0].is_some()
    }

    fn pass_over(&mut self, text: Cow<'a, str>) {
        self.unused.get_or_insert(text);
    }

    fn read_operation(
        &mut self,
        opcode: Cow<'a, str>,
        words: &mut Words<'a>,
        parts: impl Fn(char) -> bool + Copy,
    ) -> Result<(), LineError> {
        let is = |name: &str| opcode.eq_ignore_ascii_case(name);
        if is("ce") || is("c9") || is("result") {
            words.rest = words.rest.trim_start_matches([' ', '[', ':']);
            let Some(operand) = words.take(parts) else { return Ok(()) };
            return if is("ce") { self.set_score(operand, 1) } else { self.set_result(operand) };
        }
        let operand = words.take(parts).unwrap_or_default();
        let is_alone = std::iter::from_fn(|| words.take(parts)).count() == 0;
        if is("hmvc") {
            self.halfmove_clock = operand.parse().ok();
        } else if is("fmvn") {
            self.move_number = operand.parse().ok();
        } else if let [b'c' | b'C', b'0'..=b'8'] = opcode.as_bytes() {
            let winner = parse_winner(&operand).filter(|_| is_alone && !is_whole_number(&operand));
            // `c0` usually holds a title, so a bare number there is not a result. Only forms such as `1-0` count.
            self.commented_winner =
                winner.filter(|_| !is("c0") || operand.contains('-')).or(self.commented_winner);
        } else if !IDLE_OPCODES.into_iter().any(is) {
            self.pass_over(opcode);
        }
        Ok(())
    }

    /// Reads the fields that have no opcode. A score among them is from White's view.
    fn read_columns(&mut self, mover: Color, habits: &mut Habits) -> Result<(), LineError> {
        let sign = mover.sign() as i16;
        match &self.columns {
            [Some(only), None]
                if is_score_alone(only, habits) || (self.winner.is_some() && is_whole_number(&only.text)) =>
            {
                self.set_score(only.text.clone(), sign)
            }
            [Some(only), None] => self.set_result(only.text.clone()),
            [Some(first), Some(second)] => {
                let is_result_first = is_result_first(first, second, habits);
                let [first, second] = [first, second].map(|column| column.text.clone());
                if !is_result_first {
                    self.set_score(first, sign)?;
                    return self.set_result(second);
                }
                self.set_result(first)?;
                match self.set_score(second.clone(), sign) {
                    Err(LineError::Score(_)) => self.pass_over(second),
                    other => other?,
                }
                Ok(())
            }
            [None, _] => Ok(()),
        }
    }

    fn set_score(&mut self, text: Cow<'a, str>, sign: i16) -> Result<(), LineError> {
        let score = match text.trim().parse() {
            Ok(score) => centipawns(score).ok_or(LineError::MateScore)? * sign,
            Err(_) if is_mate(&text) => return Err(LineError::MateScore),
            Err(_) => return Err(LineError::Score(text.into_owned())),
        };
        if *self.score.get_or_insert(score) != score {
            self.pass_over(text);
        }
        Ok(())
    }

    fn set_result(&mut self, text: Cow<'a, str>) -> Result<(), LineError> {
        match parse_winner(&text) {
            Some(winner) if *self.winner.get_or_insert(winner) != winner => self.pass_over(text),
            None if text != "*" => return Err(LineError::Result(text.into_owned())),
            _ => {}
        }
        Ok(())
    }
}

fn is_score_alone(column: &Column<'_>, habits: &mut Habits) -> bool {
    if column.is_bracketed() {
        return false;
    }
    // Some files encode results from -1 to 1, or from 0 to 2. To reject those lines and not misread them, take these
    // numbers for scores only if earlier lines had a lone score.
    if !matches!(&*column.text, "-1" | "0" | "1" | "2") {
        let is_score = is_whole_number(&column.text) || is_mate(&column.text);
        if is_score || parse_winner(&column.text).is_some() {
            habits.has_scores_alone = is_score;
        }
        return is_score;
    }
    habits.has_scores_alone
}

fn is_result_first(first: &Column<'_>, second: &Column<'_>, habits: &mut Habits) -> bool {
    if first.is_bracketed() != second.is_bracketed() {
        return first.is_bracketed();
    }
    if first.gap.contains(':') {
        return true;
    }
    if is_whole_number(&first.text) || parse_winner(&first.text).is_none() {
        return false;
    }
    // `0.5 | 1` could be half a pawn and a win.
    habits.has_result_first |= parse_winner(&second.text).is_none() && is_whole_number(&second.text);
    let is_spaced = second.gap.trim().is_empty() && is_whole_number(&second.text);
    habits.has_result_first || is_spaced || first.text.contains('-') || parse_winner(&second.text).is_none()
}

fn is_opcode(word: &str) -> bool {
    word.starts_with(|first: char| first.is_ascii_alphabetic())
        && !is_mate(word)
        && (word.len() < 4 || parse_winner(word).is_none())
}

fn is_mate(word: &str) -> bool {
    is_mate_score(word) && word.ends_with(|last: char| last.is_ascii_digit())
}

fn is_whole_number(word: &str) -> bool {
    word.parse::<i64>().is_ok()
}

fn parse_winner(text: &str) -> Option<Option<Color>> {
    let (white, black, draw) = (Some(Some(Color::White)), Some(Some(Color::Black)), Some(None));
    match text.trim_matches([' ', '[', ']', '\'', ',']) {
        "1.0" | "1-0" | "1" | "1,0" => white,
        "0.0" | "0-1" | "0" | "0,0" => black,
        "0.5" | "1/2-1/2" | "1/2" | "0,5" | "½" | "½-½" | "0.5-0.5" => draw,
        word if word.eq_ignore_ascii_case("white") => white,
        word if word.eq_ignore_ascii_case("black") => black,
        word if word.eq_ignore_ascii_case("draw") => draw,
        number => match number.parse::<f32>() {
            Ok(1.0) => white,
            Ok(0.0) => black,
            Ok(0.5) => draw,
            _ => None,
        },
    }
}
