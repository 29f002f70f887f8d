//! A position with its operations, and what the well-known ones mean.

use std::borrow::Cow;
use std::fmt;
use std::str::FromStr;

use tabia_board::{Board, BoardBuilder, FenError, Move};

use super::syntax::{Position, Words, is_mate_score};
use super::{MAX_OPERATIONS, Operation, OperationError};
use crate::error::excerpt;
use crate::{Cause, ReadError, Variant, Warning};

/// In the standard, `ce` for a side that mates is this value minus the plies to mate. For the mated side it is negated.
const MATE: i32 = 32_767;
const MAX_CENTIPAWNS: i32 = 32_000;

/// One line of an EPD file. It parses from a line, and prints as one.
///
/// The operations that have typed accessors are checked when they are read or set.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Record {
    board: Board,
    operations: Vec<Operation>,
    best_moves: Vec<Move>,
    avoid_moves: Vec<Move>,
    mate_moves: Option<i32>,
}

impl Record {
    /// A position with no operations.
    pub fn new(board: Board) -> Self {
        Self {
            board,
            operations: Vec::new(),
            best_moves: Vec::new(),
            avoid_moves: Vec::new(),
            mate_moves: None,
        }
    }

    /// The position. Its counters come from a fifth and sixth field, or from `hmvc` and `fmvn`.
    pub fn board(&self) -> &Board {
        &self.board
    }

    /// The moves of `bm` ("best move"), any of which solves the position.
    pub fn best_moves(&self) -> &[Move] {
        &self.best_moves
    }

    /// The moves of `am` ("avoid move"), any of which fails the test.
    pub fn avoid_moves(&self) -> &[Move] {
        &self.avoid_moves
    }

    /// The moves to mate, from `dm 3`, `bm #3`, `ce +M3` or `ce 32762`: negative if the side to move is mated.
    pub fn mate_moves(&self) -> Option<i32> {
        self.mate_moves
    }

    /// The text of `id`.
    pub fn id(&self) -> Option<Cow<'_, str>> {
        self.operation("id").map(Operation::text)
    }

    /// The first operation with this opcode, in any letter case.
    pub fn operation(&self, opcode: &str) -> Option<&Operation> {
        self.operations.iter().find(|operation| operation.is(opcode))
    }

    /// Every operation, in order.
    pub fn operations(&self) -> &[Operation] {
        &self.operations
    }

    /// Adds an operation at the end, in place of any with that opcode. Give moves in SAN.
    ///
    /// Each operand stays one operand, whatever it holds; control characters become spaces.
    ///
    /// # Errors
    /// If the opcode is not a name, or the operands do not suit it. The record is then unchanged.
    pub fn set(
        &mut self,
        opcode: &str,
        operands: impl IntoIterator<Item: fmt::Display>,
    ) -> Result<(), OperationError> {
        let operation = Operation::new(opcode, operands.into_iter().map(|operand| operand.to_string()))?;
        let others = self.operations.iter().filter(|other| !other.is(opcode)).cloned();
        *self = Self::with_operations(self.board, others.chain([operation]))?;
        Ok(())
    }

    pub(super) fn parse(
        line: &str,
        number: u64,
        variant: Variant,
        warnings: &mut Vec<Warning>,
    ) -> Result<Self, ReadError> {
        let fault = |cause| ReadError::new(number, cause);
        let Position { board, repairs, fields, rest } =
            Position::read(line, variant).map_err(Cause::Fen).map_err(fault)?;
        // A test position means nothing without its side to move, so that field is not guessed.
        if fields < 2 {
            return Err(fault(Cause::Fen(FenError::MissingField("side to move"))));
        }
        let mut words = Words::new(rest);
        let record = Self::with_operations(board, Operation::parse_all(&mut words));
        let record = record.map_err(Cause::Operation).map_err(fault)?;
        warnings.extend(repairs.map(|repair| Warning::of_repair(number, repair)));
        warnings.extend(words.warning(number));
        Ok(record)
    }

    fn with_operations(
        board: Board,
        operations: impl Iterator<Item = Operation>,
    ) -> Result<Self, OperationError> {
        let mut record = Self::new(board);
        for operation in operations {
            if record.operations.len() == MAX_OPERATIONS {
                return Err(OperationError::TooMany);
            }
            record.interpret(&operation)?;
            record.operations.push(operation);
        }
        Ok(record)
    }

    fn interpret(&mut self, operation: &Operation) -> Result<(), OperationError> {
        let Some(opcode) =
            ["bm", "am", "dm", "ce", "hmvc", "fmvn"].into_iter().find(|name| operation.is(name))
        else {
            return Ok(());
        };
        let words = operation.operands().flat_map(|operand| operand.split([',', ' ']));
        // Suites that were put together by hand have slips such as `bm bm Bf4`.
        for word in words.filter(|&word| !word.is_empty() && word != opcode) {
            let read_move =
                || self.board.parse_san(word).map_err(|error| OperationError::Move { opcode, error });
            let builder = || BoardBuilder::from(&self.board);
            match opcode {
                "bm" | "ce" | "dm" if is_mate_score(word) => {
                    self.mate_moves = Some(number(opcode, &word.replacen(['#', 'M', 'm'], "", 1))?);
                }
                "bm" => self.best_moves.push(read_move()?),
                "am" => self.avoid_moves.push(read_move()?),
                "ce" => self.mate_moves = self.mate_moves.or_else(|| mate_moves_of(word.parse().ok()?)),
                "dm" => self.mate_moves = Some(number(opcode, word)?),
                "hmvc" => {
                    self.board = builder().halfmove_clock(number(opcode, word)?).build().unwrap_or(self.board)
                }
                "fmvn" => {
                    self.board = builder().move_number(number(opcode, word)?).build().unwrap_or(self.board)
                }
                _ => {}
            }
        }
        Ok(())
    }
}

impl From<Board> for Record {
    fn from(board: Board) -> Self {
        Self::new(board)
    }
}

impl FromStr for Record {
    type Err = ReadError;

    fn from_str(line: &str) -> Result<Self, ReadError> {
        Self::parse(line, 1, Variant::Chess960, &mut Vec::new())
    }
}

/// The standard's four fields, then the operations. Counters other than `0 1` are written as `hmvc` and `fmvn`.
impl fmt::Display for Record {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let fen = self.board.to_string();
        formatter.write_str(fen.rsplitn(3, ' ').last().unwrap_or(&fen))?;
        for operation in &self.operations {
            write!(formatter, " {operation};")?;
        }
        let counters =
            [("hmvc", self.board.halfmove_clock().into(), 0), ("fmvn", self.board.move_number(), 1)];
        let has_number = |operation: &Operation| operation.text().contains(char::is_numeric);
        for (opcode, value, usual) in counters {
            if value != usual && !self.operation(opcode).is_some_and(has_number) {
                write!(formatter, " {opcode} {value};")?;
            }
        }
        Ok(())
    }
}

/// The moves to mate, if the operand of `ce` stands for a mate.
fn mate_moves_of(evaluation: i32) -> Option<i32> {
    let is_mate =
        (MAX_CENTIPAWNS + 1..MATE).contains(&evaluation) || (-MATE..-MAX_CENTIPAWNS).contains(&evaluation);
    is_mate.then(|| (MATE - evaluation.abs() + 1) / 2 * evaluation.signum())
}

fn number<T: FromStr>(opcode: &'static str, word: &str) -> Result<T, OperationError> {
    word.parse().map_err(|_| OperationError::Number { opcode, operand: excerpt(word.as_bytes()) })
}
