//! One operation: an opcode and its operands, as text.

use std::borrow::Cow;
use std::fmt::{self, Write};
use std::iter;

use super::OperationError;
use super::syntax::{QUOTES, Words, is_separator};

/// An opcode with its operands, such as `bm Ra7 Ra8+`. It prints without the semicolon.
///
/// Prose between semicolons is an operation too, whose opcode is its first word.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Operation {
    opcode: String,
    operands: Vec<String>,
}

impl Operation {
    pub(super) fn new(opcode: &str, operands: impl Iterator<Item = String>) -> Result<Self, OperationError> {
        let is_name = opcode.starts_with(|first: char| first.is_ascii_alphabetic())
            && opcode.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_');
        if !is_name {
            return Err(OperationError::Opcode(opcode.to_owned()));
        }
        let operands = operands.map(|operand| operand.replace(char::is_control, " ")).collect();
        Ok(Self { opcode: opcode.to_owned(), operands })
    }

    /// The operations in the part of a line that follows the position.
    pub(super) fn parse_all(words: &mut Words<'_>) -> impl Iterator<Item = Self> {
        iter::from_fn(move || {
            words.rest = words.rest.trim_start_matches(is_separator);
            // Skip a dash that stands for an unknown move counter.
            while let Some(rest) = words.rest.strip_prefix("- ") {
                words.rest = rest.trim_start_matches(is_separator);
            }
            let mut operation = iter::from_fn(|| words.take(|_| false).map(Cow::into_owned));
            Some(Self { opcode: operation.next()?, operands: operation.collect() })
        })
    }

    /// The name of the operation, as it was written.
    pub fn opcode(&self) -> &str {
        &self.opcode
    }

    /// The operands. A quoted string is one operand, and comes without its quotes.
    pub fn operands(&self) -> impl ExactSizeIterator<Item = &str> {
        self.operands.iter().map(String::as_str)
    }

    /// The operands as one text, with a space between each two.
    pub fn text(&self) -> Cow<'_, str> {
        match &self.operands[..] {
            [only] => Cow::Borrowed(only),
            operands => Cow::Owned(operands.join(" ")),
        }
    }

    pub(super) fn is(&self, opcode: &str) -> bool {
        self.opcode.eq_ignore_ascii_case(opcode)
    }

    /// Whether the standard always quotes the operand, as it does for `id`, `c0` to `c9` and a few others.
    fn takes_string(&self) -> bool {
        matches!(self.opcode.as_bytes(), b"id" | b"eco" | b"nic" | [b'c' | b'v', b'0'..=b'9'])
    }
}

impl fmt::Display for Operation {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        // Without quotes, digits or a dash would be read as one of the position's move counters.
        let looks_like_counter =
            self.opcode.starts_with(|first: char| first.is_ascii_digit()) || self.opcode == "-";
        write_operand(&self.opcode, looks_like_counter, formatter)?;
        self.operands.iter().try_for_each(|operand| {
            formatter.write_char(' ')?;
            write_operand(operand, self.takes_string(), formatter)
        })
    }
}

fn write_operand(text: &str, always_quote: bool, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
    if always_quote || text.is_empty() || text.contains(is_separator) || text.contains(QUOTES) {
        write!(formatter, "\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\""))
    } else {
        formatter.write_str(text)
    }
}
