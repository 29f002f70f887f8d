//! Files, standard input and positions, as commands take them.

use std::fmt::Display;
use std::fs::File;
use std::io::{self, BufRead, BufReader};
use std::path::Path;

use anyhow::{Result, anyhow, bail};
use indicatif::ProgressBar;
use tabia_board::Board;
use tabia_formats::{AnyReader, AnyRecord, ReadError};

use crate::cli::console::{self, At};

/// Opens a file, or standard input for `-`.
pub(crate) fn open(path: &Path) -> Result<Box<dyn BufRead>> {
    if path == "-" {
        return Ok(Box::new(io::stdin().lock()));
    }
    let file = File::open(path).at(name(path))?;
    Ok(Box::new(BufReader::with_capacity(1 << 16, file)))
}

/// What messages call an input.
pub(crate) fn name(path: &Path) -> String {
    if path == "-" { "standard input".to_owned() } else { path.display().to_string() }
}

/// Visits each record of an EPD file, or each game of a PGN file, with the line that it begins on.
pub(crate) fn read_records(
    path: &Path,
    mut visit: impl FnMut(AnyRecord, u64) -> Result<()>,
) -> Result<Skipped> {
    let mut records = Records::open(path, &ProgressBar::hidden())?;
    records.try_for_each(|(record, line)| visit(record, line))?;
    records.finish()
}

/// A file's good records, each with its line. Bad ones get a warning, and a failed read ends them.
pub(crate) struct Records {
    name: String,
    read: Box<dyn FnMut() -> Option<Reading>>,
    bar: ProgressBar,
    skipped: u64,
    failure: Option<ReadError>,
}

/// A record, with its line and its warnings.
type Reading = Result<(AnyRecord, u64, Vec<String>), ReadError>;

impl Records {
    /// Its warnings keep clear of `bar`.
    pub(crate) fn open(path: &Path, bar: &ProgressBar) -> Result<Self> {
        fn boxed(mut reader: AnyReader<impl BufRead + 'static>) -> Box<dyn FnMut() -> Option<Reading>> {
            Box::new(move || {
                let record = reader.next()?;
                let warnings = reader.warnings().iter().map(ToString::to_string).collect();
                Some(record.map(|record| (record, reader.line(), warnings)))
            })
        }
        let read = if path == "-" {
            AnyReader::new(open(path)?).map(boxed)
        } else {
            AnyReader::open(path).map(boxed)
        };
        Ok(Self { name: name(path), read: read.at(name(path))?, bar: bar.clone(), skipped: 0, failure: None })
    }

    pub(crate) fn finish(self) -> Result<Skipped> {
        self.failure.map_or(Ok(Skipped(self.skipped)), Err).at(self.name)
    }

    fn warn(&self, warning: impl Display) {
        self.bar.suspend(|| console::warn(format_args!("{}: {warning}", self.name)));
    }
}

impl Iterator for Records {
    type Item = (AnyRecord, u64);

    fn next(&mut self) -> Option<Self::Item> {
        while self.failure.is_none() {
            match (self.read)()? {
                Ok((record, line, warnings)) => {
                    warnings.iter().for_each(|warning| self.warn(warning));
                    return Some((record, line));
                }
                Err(error) if error.is_fatal() => self.failure = Some(error),
                Err(error) => {
                    self.warn(error);
                    self.skipped += 1;
                }
            }
        }
        None
    }
}

/// How many bad records were reported and passed over.
#[must_use = "a command fails, once its work is done, if it could not read everything"]
pub(crate) struct Skipped(u64);

impl Skipped {
    pub(crate) fn into_result(self) -> Result<()> {
        match self.0 {
            0 => Ok(()),
            1 => bail!("1 record could not be read"),
            count => bail!("{count} records could not be read"),
        }
    }
}

/// A position on the command line.
#[derive(Debug, clap::Args)]
pub(crate) struct Source {
    /// A FEN, quoted or not; an EPD or PGN file; or - for standard input [default: the start position]
    #[arg(value_name = "FEN or FILE")]
    words: Vec<String>,
}

impl Source {
    /// The file that it names, unless it is a FEN.
    pub(crate) fn file(&self) -> Option<&Path> {
        let [word] = self.words.as_slice() else { return None };
        let is_fen = word == "startpos" || (word.matches('/').count() >= 5 && !word.contains('.'));
        Some(Path::new(word)).filter(|path| !is_fen || path.exists())
    }

    /// The one position. That of a game is its last.
    pub(crate) fn board(&self) -> Result<Board> {
        let Some(path) = self.file() else {
            return match self.words.join(" ").as_str() {
                "" | "startpos" => Ok(Board::start()),
                fen => {
                    let (board, repairs) =
                        Board::from_fen_with_repairs(fen).at(format_args!("FEN {fen:?}"))?;
                    repairs.for_each(console::warn);
                    Ok(board)
                }
            };
        };
        let mut board = None;
        let skipped = read_records(path, |record, line| match board.replace(*record.end()) {
            Some(_) => bail!("{}: line {line}: this command takes only one position", name(path)),
            None => Ok(()),
        });
        skipped?.into_result()?;
        board.ok_or_else(|| anyhow!("{} holds no position", name(path)))
    }
}
