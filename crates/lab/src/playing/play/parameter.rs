//! The parameters that SPSA tunes, in the input formats of OpenBench and fishtest.

use std::collections::HashMap;
use std::fmt;
use std::fs::File;
use std::io::{self, Read};
use std::ops::RangeInclusive;
use std::path::Path;
use std::str::FromStr;

use tabia_formats::LineReader;
use tabia_search::{Tunable, TunableValues};

use crate::JobError;
use crate::job::At;

const FORM: &str = "name, int or float, value, min, max, c_end, r_end";

/// One number for SPSA to tune. Its text form is OpenBench's line `name, int, value, min, max, c_end, r_end`.
/// Fishtest's form, which leaves out the `int`, is also read.
///
/// ```
/// use tabia_lab::spsa::Parameter;
///
/// assert_eq!("margin, int, 70, 20, 220, 10, 0.002".parse(), Ok(Parameter::new("margin", 70, 20..=220)));
/// assert_eq!("margin,70,20,220,10,0.0020".parse(), Ok(Parameter::new("margin", 70, 20..=220)));
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Parameter {
    /// The name of its option.
    pub name: String,
    /// Whether the engine takes only whole numbers.
    pub is_integer: bool,
    /// Where tuning starts.
    pub value: f64,
    /// The lowest value to try.
    pub min: f64,
    /// The highest value to try.
    pub max: f64,
    /// The perturbation in the last iteration: one player is set this far above the value, and the other this far
    /// below. At 0 the parameter is held fixed: both players get its value, and so does the result.
    pub c_end: f64,
    /// The learning rate in the last iteration: a game that is won then moves the value by `r_end * c_end`.
    pub r_end: f64,
}

/// Why a text is not a [`Parameter`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct ParseParameterError(String);

impl Parameter {
    /// An integer parameter with the usual settings: a `c_end` of a twentieth of its range, but at least 0.5, and an
    /// `r_end` of 0.002.
    pub fn new(name: impl Into<String>, value: i32, range: RangeInclusive<i32>) -> Self {
        let [value, min, max] = [value, *range.start(), *range.end()].map(f64::from);
        let c_end = ((max - min) / 20.0).max(0.5);
        Self { name: name.into(), is_integer: true, value, min, max, c_end, r_end: 0.002 }
    }

    /// Reads a file with one parameter on each line. Blank lines, `#` comments and a first line that names the columns
    /// are skipped.
    ///
    /// # Errors
    /// If it cannot be read, is above 1 MiB, has no parameter, or has a line that is wrong.
    pub fn load_all(path: impl AsRef<Path>) -> Result<Vec<Self>, JobError> {
        let (path, mut bytes) = (path.as_ref(), Vec::new());
        File::open(path)
            .and_then(|file| file.take(TunableValues::MAX_BYTES + 1).read_to_end(&mut bytes))
            .at(path)?;
        let parameters = match bytes.len() as u64 > TunableValues::MAX_BYTES {
            true => Err(format!("the file is above the limit of {} MiB", TunableValues::MAX_BYTES >> 20)),
            false => read_lines(&text_of(&bytes).at(path)?),
        };
        parameters.map_err(|cause| io::Error::new(io::ErrorKind::InvalidData, cause)).at(path)
    }

    /// Whether the parameter is held fixed, by a [`c_end`](Self::c_end) of 0.
    pub fn is_held(&self) -> bool {
        self.c_end == 0.0
    }

    pub(crate) fn check(&self) -> Result<(), String> {
        let &Self { ref name, is_integer, value, min, max, c_end, r_end } = self;
        let fault = if name.is_empty()
            || name.len() > 200
            || name.contains(|c: char| c.is_control() || "#,\u{fffd}".contains(c))
        {
            return Err("a name is 1 to 200 bytes of UTF-8 text, with no comma and no #".into());
        } else if ![value, min, max, c_end, r_end].iter().all(|number| number.abs() < 1e15) {
            "its numbers must be below 10^15".into()
        } else if !(min..=max).contains(&value) {
            format!("{value} is outside its range, {min} to {max}")
        } else if is_integer && (min.fract() != 0.0 || max.fract() != 0.0) {
            format!("the range of an int has whole ends, not {min} and {max}")
        } else if c_end < 0.0 || r_end < 0.0 || (r_end == 0.0 && !self.is_held()) {
            "c_end and r_end must be above 0, unless a c_end of 0 holds the value still".into()
        } else {
            return Ok(());
        };
        Err(format!("{name}: {fault}"))
    }
}

fn text_of(bytes: &[u8]) -> io::Result<String> {
    let (mut reader, mut text) = (LineReader::new(bytes, usize::MAX), String::new());
    while let Some(line) = reader.next_line()? {
        text.extend([&line.text, "\n"]);
    }
    Ok(text)
}

fn read_lines(text: &str) -> Result<Vec<Parameter>, String> {
    let lines = tabia_eval::content_lines(text);
    let mut lines = lines.filter(|(line, _)| fields(line).iter().any(|field| !field.is_empty())).peekable();
    lines.next_if(|(line, _)| fields(line).last().is_some_and(|last| last.eq_ignore_ascii_case("r_end")));
    let (mut parameters, mut seen) = (Vec::new(), HashMap::new());
    for (text, line) in lines {
        let parameter: Parameter = text.parse().map_err(|cause| format!("line {line}: {cause}"))?;
        if let Some(first) = seen.insert(parameter.name.to_ascii_lowercase(), line) {
            return Err(format!("line {line}: {} was already given on line {first}", parameter.name));
        }
        parameters.push(parameter);
    }
    if parameters.is_empty() { Err(format!("it has no line of `{FORM}`")) } else { Ok(parameters) }
}

/// A spreadsheet may quote a field, and end a line with empty ones.
fn fields(line: &str) -> Vec<&str> {
    let line = line.trim_end_matches(|c: char| c == ',' || c.is_whitespace());
    line.split(',').map(|field| field.trim().trim_matches('"').trim()).collect()
}

impl From<Tunable> for Parameter {
    fn from(tunable: Tunable) -> Self {
        Self::new(tunable.name, tunable.value, tunable.min..=tunable.max)
    }
}

impl FromStr for Parameter {
    type Err = ParseParameterError;

    fn from_str(line: &str) -> Result<Self, ParseParameterError> {
        let mut fields = fields(line);
        if fields.len() == 6 && fields[1].parse::<f64>().is_ok() {
            // Fishtest gives engines only whole numbers.
            fields.insert(1, "int");
        }
        let [name, kind, value, min, max, c_end, r_end] = fields[..] else {
            let cause =
                format!("expected seven fields with commas between, `{FORM}`, or six without the second");
            return Err(ParseParameterError(cause));
        };
        let wrong = |text: &str, wanted| ParseParameterError(format!("{name}: {text:?} is not {wanted}"));
        let number = |text: &str| text.parse().map_err(|_| wrong(text, "a number"));
        let parameter = Self {
            name: name.split_whitespace().collect::<Vec<_>>().join(" "),
            is_integer: match kind.to_ascii_lowercase().as_str() {
                "int" => true,
                "float" => false,
                _ => return Err(wrong(kind, "int or float")),
            },
            value: number(value)?,
            min: number(min)?,
            max: number(max)?,
            c_end: number(c_end)?,
            r_end: number(r_end)?,
        };
        parameter.check().map(|()| parameter).map_err(ParseParameterError)
    }
}

impl fmt::Display for Parameter {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { name, is_integer, value, min, max, c_end, r_end } = self;
        let kind = if *is_integer { "int" } else { "float" };
        write!(formatter, "{name}, {kind}, {value}, {min}, {max}, {c_end}, {r_end}")
    }
}
