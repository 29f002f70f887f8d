//! Values for tunables, as readable text.

use std::collections::HashMap;
use std::fmt;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::str::FromStr;

const HEADER: &str = "tabia-tunables";
const VERSION: u32 = 1;
const MAX_NAME_BYTES: usize = 200;

/// Named values for tunables, in the format that `tabia tune-search` writes. Printing gives the file's text.
///
/// ```
/// use tabia_engine::TunableValues;
///
/// let values: TunableValues = "
///     tabia-tunables 1
///     razoring_margin = 300  # centipawns
/// "
/// .parse()?;
/// assert_eq!(values.get("razoring_margin"), Some(300.0));
/// assert_eq!(values.to_string(), "tabia-tunables 1\nrazoring_margin = 300\n");
/// # Ok::<(), tabia_engine::TunableValuesError>(())
/// ```
///
/// The names may be the options of any engine, so a name may contain spaces and a value may be fractional. OpenBench's
/// results, which are lines of `name, value` with no header, can be read too.
#[derive(Clone, Debug, Default)]
pub struct TunableValues {
    entries: Vec<Entry>,
}

#[derive(Clone, Debug)]
struct Entry {
    name: String,
    value: f64,
    line: usize,
}

/// Why values could not be read, or do not fit an engine.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum TunableValuesError {
    /// The path of the file, and the error that it caused. [`TunableValues::load`] wraps every error in this variant.
    #[error("{}: {}", .0.display(), .1)]
    File(PathBuf, #[source] Box<Self>),
    /// The file could not be read.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// The file is above [`TunableValues::MAX_BYTES`].
    #[error("the file is above the limit of {} MiB for tunables", TunableValues::MAX_BYTES >> 20)]
    TooLarge,
    /// A line is wrong.
    #[error("line {line}: {cause}")]
    #[non_exhaustive]
    Line {
        /// Its number, from 1.
        line: usize,
        /// What is wrong with it.
        cause: String,
    },
}

impl TunableValues {
    /// The largest file that [`load`](Self::load) reads.
    pub const MAX_BYTES: u64 = 1 << 20;

    /// Reads a file of values.
    ///
    /// # Errors
    /// A [`TunableValuesError::File`], if it cannot be read, is too large, or has a line that is wrong.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, TunableValuesError> {
        Self::read(path.as_ref())
            .map_err(|cause| TunableValuesError::File(path.as_ref().to_owned(), Box::new(cause)))
    }

    fn read(path: &Path) -> Result<Self, TunableValuesError> {
        let mut bytes = Vec::new();
        if File::open(path)?.take(Self::MAX_BYTES + 1).read_to_end(&mut bytes)? as u64 > Self::MAX_BYTES {
            return Err(TunableValuesError::TooLarge);
        }
        #[cfg(feature = "utf-16")]
        let text = encoding_rs::UTF_8.decode(&bytes).0;
        #[cfg(not(feature = "utf-16"))]
        let text = String::from_utf8_lossy(&bytes);
        text.parse()
    }

    /// Each name with its value, in the file's order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&str, f64)> {
        self.entries.iter().map(|entry| (entry.name.as_str(), entry.value))
    }

    /// The value for a name, in any letter case.
    pub fn get(&self, name: &str) -> Option<f64> {
        self.iter().find(|(other, _)| other.eq_ignore_ascii_case(name)).map(|(_, value)| value)
    }

    /// Hands each name and value to `set`, as a whole number.
    ///
    /// ```
    /// use tabia_search::{Searcher, TunableValues};
    ///
    /// let (values, mut searcher) = ("razoring_margin, 300".parse::<TunableValues>()?, Searcher::default());
    /// values.apply(|name, value| searcher.set_tunable(name, value))?;
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// At the first line whose value is not an integer, or that `set` rejects. The values before it have already been
    /// set.
    pub fn apply<E: fmt::Display>(
        &self,
        mut set: impl FnMut(&str, i32) -> Result<(), E>,
    ) -> Result<(), TunableValuesError> {
        self.entries.iter().try_for_each(|&Entry { ref name, value, line }| {
            if f64::from(value as i32) != value {
                return Err(wrong(line, format!("{name} takes a whole number in its range, not {value}")));
            }
            set(name, value as i32).map_err(|cause| wrong(line, cause.to_string()))
        })
    }
}

impl<N: Into<String>, V: Into<f64>> FromIterator<(N, V)> for TunableValues {
    fn from_iter<I: IntoIterator<Item = (N, V)>>(values: I) -> Self {
        let entry =
            |((name, value), line): ((N, V), _)| Entry { name: name.into(), value: value.into(), line };
        Self { entries: values.into_iter().zip(2..).map(entry).collect() }
    }
}

impl FromStr for TunableValues {
    type Err = TunableValuesError;

    fn from_str(text: &str) -> Result<Self, TunableValuesError> {
        let mut lines = tabia_eval::content_lines(text).peekable();
        let (first, line) = lines.peek().copied().unwrap_or(("", 1));
        let is_from_openbench = first.contains(',') && !first.contains('=');
        if !is_from_openbench {
            read_header(first).map_err(|cause| wrong(line, cause))?;
            lines.next();
        }
        let (mut entries, mut seen) = (Vec::new(), HashMap::new());
        for (text, line) in lines {
            let (name, value) = read_entry(text).map_err(|cause| wrong(line, cause))?;
            if let Some(first) = seen.insert(name.to_ascii_lowercase(), line) {
                return Err(wrong(line, format!("{name} was already given on line {first}")));
            }
            entries.push(Entry { name, value, line });
        }
        Ok(Self { entries })
    }
}

impl fmt::Display for TunableValues {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(formatter, "{HEADER} {VERSION}")?;
        self.iter().try_for_each(|(name, value)| writeln!(formatter, "{name} = {value}"))
    }
}

fn wrong(line: usize, cause: String) -> TunableValuesError {
    TunableValuesError::Line { line, cause }
}

fn read_header(line: &str) -> Result<(), String> {
    match line.to_lowercase().strip_prefix(HEADER).map(|version| version.trim().parse::<u32>()) {
        Some(Ok(VERSION)) => Ok(()),
        Some(Ok(version)) => Err(format!("this release reads format version {VERSION}, not {version}")),
        _ => Err(format!(
            "a file of values begins with `{HEADER} {VERSION}`, after any comments that start with #"
        )),
    }
}

fn read_entry(line: &str) -> Result<(String, f64), String> {
    let (name, value) = line.rsplit_once('=').or(line.split_once(',')).ok_or("expected `name = value`")?;
    let name = name.split_whitespace().collect::<Vec<_>>().join(" ");
    if name.is_empty()
        || name.len() > MAX_NAME_BYTES
        || name.contains(|c: char| c.is_control() || c == '\u{fffd}')
    {
        return Err(format!("a name is 1 to {MAX_NAME_BYTES} bytes of UTF-8 text"));
    }
    match value.trim().parse::<f64>() {
        Ok(value) if value.is_finite() => Ok((name, value)),
        _ => Err(format!("the value of {name} is not one number, such as 70 or -0.25")),
    }
}
