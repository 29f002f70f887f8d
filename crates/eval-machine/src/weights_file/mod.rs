//! Weights as readable text.

mod released;

use std::collections::{HashMap, HashSet};
use std::fmt;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::str::FromStr;

use crate::{Name, Part, Weight};
use released::groups_given_whole;

const HEADER: &str = "tabia-weights";
const VERSION: u32 = 1;
const MAX_VALUE: i32 = 30_000;

/// Tables of weights by name, as a weights file holds them. Printing gives the file's text:
///
/// ```
/// use tabia_eval_machine::{StandardOracle, Weights};
///
/// let weights: Weights = "
///     tabia-weights 1
///     base.material.bishop_pair = (40, 60)  # middlegame, endgame
///     base.material.no_such_term = (1, 1) (2, 2)
/// "
/// .parse()?;
/// let mut oracle = StandardOracle::default();
/// assert_eq!(weights.apply(&mut oracle)?.unknown, ["base.material.no_such_term"]);
/// assert!(Weights::of(&oracle).to_string().contains("base.material.bishop_pair = (40, 60)\n"));
/// # Ok::<(), tabia_eval_machine::WeightsError>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Weights {
    tables: Vec<Table>,
}

#[derive(Clone, Debug)]
struct Table {
    name: String,
    weights: Vec<Weight>,
    line: usize,
}

impl Table {
    /// The name in lower case, since names are case-insensitive.
    fn key(&self) -> String {
        self.name.to_lowercase()
    }
}

/// What [`Weights::apply`] did.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Applied {
    /// The names of the tables that the part does not have. Their weights were ignored.
    pub unknown: Vec<String>,
}

/// Why weights could not be read, or do not fit a part.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum WeightsError {
    /// The file's path, and the underlying error. [`Weights::load`] wraps every error in this variant.
    #[error("{}: {}", .0.display(), .1)]
    File(PathBuf, #[source] Box<Self>),
    /// The file could not be read.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// The file is larger than [`Weights::MAX_BYTES`].
    #[error("the file is above the limit of {} MiB for weights", Weights::MAX_BYTES >> 20)]
    TooLarge,
    /// A line is malformed, or does not fit the part.
    #[error("line {line}: {cause}")]
    #[non_exhaustive]
    Line {
        /// The line's number, counted from 1.
        line: usize,
        /// What is wrong with the line.
        cause: String,
    },
}

impl Weights {
    /// The largest file that [`load`](Self::load) reads.
    pub const MAX_BYTES: u64 = 16 << 20;

    /// The weights that a plug-in or an oracle has now.
    pub fn of(part: &(impl Part + ?Sized)) -> Self {
        let mut tables = Vec::new();
        part.visit(&Name::ROOT, &mut |name, weights| {
            let weights = weights.iter().map(|weight| weight.value().into()).collect();
            tables.push(Table { name: name.to_string(), weights, line: tables.len() + 2 });
        });
        Self { tables }
    }

    /// Keeps only the tables for whose names `is_chosen` returns true.
    #[must_use]
    pub fn filter(mut self, mut is_chosen: impl FnMut(&str) -> bool) -> Self {
        self.tables.retain(|table| is_chosen(&table.name));
        self
    }

    /// Removes the tables that `other` has with the same values.
    #[must_use]
    pub fn without(mut self, other: &Self) -> Self {
        let others: HashMap<_, _> = other.tables.iter().map(|table| (table.key(), &table.weights)).collect();
        self.tables.retain(|table| others.get(&table.key()) != Some(&&table.weights));
        self
    }

    /// Appends the tables of `other`, and removes any earlier table of the same name.
    #[must_use]
    pub fn with(mut self, other: &Self) -> Self {
        let replaced: HashSet<_> = other.tables.iter().map(Table::key).collect();
        self.tables.retain(|table| !replaced.contains(&table.key()));
        self.tables.extend_from_slice(&other.tables);
        self
    }

    /// Reads a weights file.
    ///
    /// # Errors
    /// A [`WeightsError::File`], if the file cannot be read, is too large, or has a malformed line.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, WeightsError> {
        Self::read(path.as_ref())
            .map_err(|cause| WeightsError::File(path.as_ref().to_owned(), Box::new(cause)))
    }

    fn read(path: &Path) -> Result<Self, WeightsError> {
        let mut bytes = Vec::new();
        if File::open(path)?.take(Self::MAX_BYTES + 1).read_to_end(&mut bytes)? as u64 > Self::MAX_BYTES {
            return Err(WeightsError::TooLarge);
        }
        #[cfg(feature = "utf-16")]
        let text = encoding_rs::UTF_8.decode(&bytes).0;
        #[cfg(not(feature = "utf-16"))]
        let text = String::from_utf8_lossy(&bytes);
        text.parse()
    }

    /// Puts these weights into a plug-in or an oracle. Its tables that are not named here stay as they are.
    ///
    /// The exception is a file that has exactly an earlier release's tables for a group of the standard oracle, such as
    /// `base.`. The tables that have been added to that group since are set to zero, so that it scores as it did then.
    ///
    /// # Errors
    /// If a table here has a different size from the part's table of that name. The part is then unchanged.
    pub fn apply(&self, part: &mut (impl Part + ?Sized)) -> Result<Applied, WeightsError> {
        if self.tables.is_empty() {
            return Ok(Applied::default());
        }
        let sizes: HashMap<String, usize> =
            part.tables().into_iter().map(|(name, size)| (name.to_lowercase(), size)).collect();
        let (mut known, mut unknown) = (HashMap::new(), Vec::new());
        for Table { name, weights, line } in &self.tables {
            match sizes.get_key_value(&name.to_lowercase()) {
                Some((key, &size)) if size == weights.len() => drop(known.insert(key, weights)),
                Some((_, size)) => {
                    return Err(wrong(*line, format!("{name} takes {size} weights, not {}", weights.len())));
                }
                None => unknown.push(name.clone()),
            }
        }
        let whole = groups_given_whole(&Vec::from_iter(known.keys().map(|name| name.as_str())));
        part.visit_mut(&Name::ROOT, &mut |name, weights| {
            let name = name.to_string().to_lowercase();
            match known.get(&name) {
                Some(values) => weights.iter_mut().zip(*values).for_each(|(weight, value)| *weight = *value),
                None if whole.iter().any(|group| name.starts_with(group)) => weights.fill(Weight::default()),
                None => {}
            }
        });
        Ok(Applied { unknown })
    }

    /// Like [`apply`](Self::apply), but a name that the part does not have is an error.
    pub(crate) fn apply_all(&self, part: &mut impl Part) -> Result<(), WeightsError> {
        let unknown = self.apply(part)?.unknown;
        match self.tables.iter().find(|table| Some(&table.name) == unknown.first()) {
            Some(Table { name, line, .. }) => Err(wrong(*line, format!("there is no table named {name}"))),
            None => Ok(()),
        }
    }
}

impl FromStr for Weights {
    type Err = WeightsError;

    fn from_str(text: &str) -> Result<Self, WeightsError> {
        let mut lines = tabia_eval::content_lines(text);
        let (header, line) = lines.next().unwrap_or(("", 1));
        read_header(header).map_err(|cause| wrong(line, cause))?;

        let (mut tables, mut seen) = (Vec::new(), HashMap::new());
        for (text, line) in lines {
            let (name, weights) = read_table(text).map_err(|cause| wrong(line, cause))?;
            if let Some(first) = seen.insert(name.to_lowercase(), line) {
                return Err(wrong(line, format!("{name} was already given on line {first}")));
            }
            tables.push(Table { name: name.to_owned(), weights, line });
        }
        Ok(Self { tables })
    }
}

impl fmt::Display for Weights {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(formatter, "{HEADER} {VERSION}")?;
        for table in &self.tables {
            write!(formatter, "{} =", table.name)?;
            for value in table.weights.iter().map(|weight| weight.value()) {
                write!(formatter, " ({}, {})", value.middlegame(), value.endgame())?;
            }
            writeln!(formatter)?;
        }
        Ok(())
    }
}

fn wrong(line: usize, cause: String) -> WeightsError {
    WeightsError::Line { line, cause }
}

fn read_header(line: &str) -> Result<(), String> {
    match line.to_lowercase().strip_prefix(HEADER).map(|version| version.trim().parse::<u32>()) {
        Some(Ok(VERSION)) => Ok(()),
        Some(Ok(version)) => Err(format!("this release reads format version {VERSION}, not {version}")),
        _ => Err(format!(
            "a weights file begins with `{HEADER} {VERSION}`, after any comments that start with #"
        )),
    }
}

fn read_table(line: &str) -> Result<(&str, Vec<Weight>), String> {
    let (name, values) = line.split_once('=').ok_or("expected `name = (middlegame, endgame) ...`")?;
    let name = name.trim();
    if name.is_empty()
        || name.len() > 200
        || name.contains(|c: char| c.is_whitespace() || c.is_control() || c == '\u{fffd}')
    {
        return Err("a name is one word of up to 200 bytes".to_owned());
    }
    let read = |(pair, number)| {
        read_weight(pair).ok_or_else(|| {
            format!(
                "weight {number} of {name} is not a pair like (12, -7), of whole numbers within {MAX_VALUE}"
            )
        })
    };
    Ok((name, values.split_inclusive(')').zip(1..).map(read).collect::<Result<_, _>>()?))
}

fn read_weight(pair: &str) -> Option<Weight> {
    let (middlegame, endgame) = pair.trim().strip_prefix('(')?.strip_suffix(')')?.split_once(',')?;
    let value =
        |text: &str| text.trim().parse().ok().filter(|value| (-MAX_VALUE..=MAX_VALUE).contains(value));
    Some(Weight::new(value(middlegame)?, value(endgame)?))
}
