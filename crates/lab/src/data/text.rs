//! The text forms in which authors keep training data.

use std::fmt;
use std::io::{self, BufRead};
use std::str::FromStr;

use tabia_board::{Board, Color, FenError};

use super::sample::centipawns;
use super::{Sample, SideResult};
use crate::lines::{Lines, MAX_LINE};

/// Why a line of text is not a sample.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum LineError {
    /// The position cannot be read.
    #[error(transparent)]
    Fen(#[from] FenError),
    /// The line gives no result.
    #[error("no result: expected FEN [1.0], FEN | score | result, or EPD with c9 \"1-0\"")]
    NoResult,
    /// This text stands where a result should.
    #[error("{0:?} is not a result: expected 1.0, 0.5, 0.0, 1-0, 1/2-1/2 or 0-1")]
    Result(String),
    /// This text stands where a score should.
    #[error("{0:?} is not a score in whole centipawns")]
    Score(String),
    /// The score is a mate, or beyond [`Sample::MAX_SCORE`].
    #[error("the score is a mate score")]
    MateScore,
    /// The line is too long to be a position.
    #[error("the line is longer than the limit of {MAX_LINE} bytes")]
    TooLong,
}

impl Sample {
    /// Reads as much as a line says of its position, which may be nothing.
    pub(super) fn from_line(line: &str) -> Result<Self, LineError> {
        let (fen, rest) = split_fen(line);
        let board = Board::from_fen_lenient(fen)?;
        let mover = board.side_to_move();
        let (score, result) = if let Some(fields) = rest.strip_prefix('|') {
            let (score, result) = fields.split_once('|').ok_or(LineError::NoResult)?;
            (Some(parse_score(score)? * mover.sign() as i16), Some(result))
        } else if let Some(bracketed) = rest.strip_prefix('[') {
            (None, Some(bracketed.split_once(']').ok_or(LineError::NoResult)?.0))
        } else {
            (operand(rest, "ce").map(parse_score).transpose()?, operand(rest, "c9"))
        };
        let result = result.map(parse_winner).transpose()?.map(|winner| SideResult::of(mover, winner));
        Ok(Self { board, score, result })
    }
}

/// Reads `FEN [1.0]`, `FEN | score | result`, or EPD with `c9`. The result and that score are from White's
/// view; an EPD's `ce` is from the mover's.
impl FromStr for Sample {
    type Err = LineError;

    fn from_str(line: &str) -> Result<Self, LineError> {
        Some(Self::from_line(line)?).filter(|sample| sample.result.is_some()).ok_or(LineError::NoResult)
    }
}

/// Splits a line after its four fields of position and any counters.
fn split_fen(line: &str) -> (&str, &str) {
    let head = line.split(['|', '[', ';']).next().unwrap_or(line);
    let mut rest = head.trim_start();
    for field in 0..6 {
        let (word, after) = rest.split_once(char::is_whitespace).unwrap_or((rest, ""));
        if field >= 4 && !word.bytes().all(|byte| byte.is_ascii_digit()) {
            break;
        }
        rest = after.trim_start();
    }
    line.split_at(head.len() - rest.len())
}

fn operand<'a>(operations: &'a str, opcode: &str) -> Option<&'a str> {
    let operations = operations.split(';').filter_map(|text| text.trim().split_once(char::is_whitespace));
    operations.into_iter().find(|(name, _)| name.eq_ignore_ascii_case(opcode)).map(|(_, operand)| operand)
}

fn parse_score(text: &str) -> Result<i16, LineError> {
    let text = text.trim();
    match text.parse() {
        Ok(score) => centipawns(score).ok_or(LineError::MateScore),
        Err(_) if text.trim_start_matches(['+', '-']).starts_with(['#', 'M', 'm']) => {
            Err(LineError::MateScore)
        }
        Err(_) => Err(LineError::Score(text.to_owned())),
    }
}

fn parse_winner(text: &str) -> Result<Option<Color>, LineError> {
    let text = text.trim_matches(|letter: char| letter.is_whitespace() || "\"[];|".contains(letter));
    match (text, text.parse::<f32>()) {
        ("1-0", _) | (_, Ok(1.0)) => Ok(Some(Color::White)),
        ("0-1", _) | (_, Ok(0.0)) => Ok(Some(Color::Black)),
        ("1/2-1/2" | "1/2" | "½-½", _) | (_, Ok(0.5)) => Ok(None),
        _ => Err(LineError::Result(text.to_owned())),
    }
}

/// What an import left out. Printing it gives a line for the user.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Skipped {
    /// The lines, games or records that could not be read.
    pub bad: u64,
    /// The place and the cause of the first of them.
    pub first_bad: Option<String>,
    /// The positions with a mate score.
    pub mate_scores: u64,
}

impl Skipped {
    pub(crate) fn note_bad(&mut self, fault: impl fmt::Display) {
        self.bad += 1;
        self.first_bad.get_or_insert_with(|| fault.to_string());
    }

    pub(crate) fn note_line(&mut self, number: u64, error: &LineError) {
        match error {
            LineError::MateScore => self.mate_scores += 1,
            _ => self.note_bad(format_args!("line {number}: {error}")),
        }
    }
}

impl fmt::Display for Skipped {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.bad == 0 && self.mate_scores > 0 {
            return write!(formatter, "skipped {} mate scores", self.mate_scores);
        }
        write!(formatter, "skipped {} unusable entries", self.bad)?;
        if let Some(first) = &self.first_bad {
            write!(formatter, " (the first: {first})")?;
        }
        if self.mate_scores > 0 {
            write!(formatter, " and {} mate scores", self.mate_scores)?;
        }
        Ok(())
    }
}

/// An iterator of the samples in a text, one to a line in any form that [`Sample::from_str`] reads. Blank
/// lines and `#` comments are passed over; bad lines and mate scores are [counted](Self::skipped).
#[derive(Debug)]
pub struct TextReader<R> {
    lines: Lines<R>,
    skipped: Skipped,
}

impl<R: BufRead> TextReader<R> {
    /// A reader at the first line of `input`.
    pub fn new(input: R) -> Self {
        Self { lines: Lines::new(input), skipped: Skipped::default() }
    }

    /// What has been left out so far.
    pub fn skipped(&self) -> &Skipped {
        &self.skipped
    }

    /// The next line that `parse` accepts.
    pub(crate) fn next_with<T>(
        &mut self,
        parse: impl Fn(&str) -> Result<T, LineError>,
    ) -> io::Result<Option<T>> {
        while let Some(line) = self.lines.next()? {
            let text = line.text.trim_start_matches('\u{feff}').trim();
            if text.is_empty() || text.starts_with('#') {
                continue;
            }
            match if line.is_cut { Err(LineError::TooLong) } else { parse(text) } {
                Ok(parsed) => return Ok(Some(parsed)),
                Err(error) => self.skipped.note_line(line.number, &error),
            }
        }
        Ok(None)
    }
}

impl<R: BufRead> Iterator for TextReader<R> {
    type Item = io::Result<Sample>;

    fn next(&mut self) -> Option<Self::Item> {
        self.next_with(str::parse).transpose()
    }
}
