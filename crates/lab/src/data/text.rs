//! The text forms in which authors keep training data.

use std::io::{self, BufRead};
use std::str::FromStr;

use tabia_board::BoardBuilder;
use tabia_formats::epd::syntax::{Position, Words, is_remark};
use tabia_formats::{LineReader, Variant, Warning};

use super::fields::{Fields, Habits};
use super::line_error::{LineError, MAX_LINE};
use super::{Sample, SideResult, Skipped};

/// What a line must give besides its position.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Needs {
    Nothing,
    ScoreOrResult,
    Result,
}

impl Needs {
    pub(super) fn is_met_by(self, sample: &Sample) -> bool {
        match self {
            Self::Nothing => true,
            Self::ScoreOrResult => sample.result.is_some() || sample.score.is_some(),
            Self::Result => sample.result.is_some(),
        }
    }
}

/// Reads a position and then a result, with or without a score, in the forms that tuners and their data sets
/// use: `FEN [1.0]`, `FEN; 1-0`, `FEN [1.0] 35`, `FEN | 35 | 1.0`, EPD with `c9`, and the like. The result
/// and the score are from White's view, but an EPD's `ce` is from the mover's.
impl FromStr for Sample {
    type Err = LineError;

    fn from_str(line: &str) -> Result<Self, LineError> {
        Parser::default().parse(line.trim(), 1, Needs::Result)
    }
}

/// What is kept from one line to the next.
#[derive(Debug, Default)]
struct Parser {
    habits: Habits,
    skipped: Skipped,
}

impl Parser {
    fn parse(&mut self, line: &str, number: u64, needs: Needs) -> Result<Sample, LineError> {
        let Position { mut board, repairs, fields: fen_fields, rest } =
            Position::read(line, Variant::Chess960)?;
        let (mut words, mut fields, mover) = (Words::new(rest), Fields::default(), board.side_to_move());
        fields.read(&mut words, mover, &mut self.habits)?;
        if fields.halfmove_clock.is_some() || fields.move_number.is_some() {
            let mut builder = BoardBuilder::from(&board);
            builder.halfmove_clock(fields.halfmove_clock.unwrap_or(board.halfmove_clock()));
            board = builder
                .move_number(fields.move_number.unwrap_or(board.move_number()))
                .build()
                .unwrap_or(board);
        }
        let sample =
            Sample::new(board, fields.score, fields.winner.map(|winner| SideResult::of(mover, winner)));
        if !needs.is_met_by(&sample) {
            return Err(LineError::NoResult);
        }
        repairs.for_each(|repair| self.skipped.note_warnings(&[Warning::of_repair(number, repair)]));
        self.skipped.note_warnings(words.warning(number).as_slice());
        if fen_fields == 5 && fields.has_columns() {
            let message =
                "the one number after the position is read as its halfmove clock, and not as a score";
            self.skipped.note_warning("clock", || Warning::new(number, "clock", message));
        }
        if let Some(text) = fields.unused {
            let warning = || {
                Warning::new(
                    number,
                    "field",
                    format_args!("the field {:?} is not used", format!("{text:.40}")),
                )
            };
            self.skipped.note_warning("field", warning);
        }
        Ok(sample)
    }
}

/// An iterator of the samples in a text, one to a line in any form that [`Sample::from_str`] reads. Blank
/// lines and `#` comments are passed over; bad lines, mate scores and fields that were not used are
/// [counted](Self::skipped).
///
/// - A line may have 16 KiB. A mate score is `#3`, `M3`, or a number beyond 10,000.
/// - With no `c9`, an EPD comment that is only a result serves, such as `c1 1-0` or `c2 "1.000"`.
/// - A lone `0` or `1` is a result, unless the last lone number before it was plainly a score.
/// - `0.5 | 1` is refused, unless an earlier line has shown that the result comes first.
#[derive(Debug)]
pub struct TextReader<R> {
    lines: LineReader<R>,
    parser: Parser,
}

impl<R: BufRead> TextReader<R> {
    /// A reader at the first line of `input`.
    pub fn new(input: R) -> Self {
        Self { lines: LineReader::new(input, MAX_LINE), parser: Parser::default() }
    }

    /// What the reader has skipped so far.
    pub fn skipped(&self) -> &Skipped {
        &self.parser.skipped
    }

    pub(super) fn next_with(&mut self, needs: Needs) -> io::Result<Option<Sample>> {
        while let Some(line) = self.lines.next_line()? {
            let text = line.text.trim();
            if is_remark(text.as_bytes()) {
                continue;
            }
            match if line.is_cut {
                Err(LineError::TooLong)
            } else {
                self.parser.parse(text, line.number, needs)
            } {
                Ok(sample) => return Ok(Some(sample)),
                Err(LineError::MateScore) => self.parser.skipped.mate_scores += 1,
                Err(error) => self.parser.skipped.note_bad(format_args!("line {}: {error}", line.number)),
            }
        }
        Ok(None)
    }
}

impl<R: BufRead> Iterator for TextReader<R> {
    type Item = io::Result<Sample>;

    fn next(&mut self) -> Option<Self::Item> {
        self.next_with(Needs::Result).transpose()
    }
}
