//! Files, standard input and positions, as commands take them.

use std::fmt::Display;
use std::io;
use std::path::Path;

use anyhow::{Result, anyhow, bail};
use tabia_board::Board;
use tabia_formats::{AnyReader, AnyRecord, Input, ReadError, Variant, Warning};

use crate::cli::console::{self, At};

/// Opens a file, or standard input for `-`, and decompresses it if necessary.
pub(crate) fn open(path: &Path) -> Result<Input> {
    if path == "-" { Input::new(io::stdin()) } else { Input::open(path) }.at(name(path))
}

/// The variant that the flag `--chess960` selects.
pub(crate) fn variant(is_chess960: bool) -> Variant {
    if is_chess960 { Variant::Chess960 } else { Variant::Unstated }
}

/// The name of an input, as messages show it.
pub(crate) fn name(path: &Path) -> String {
    if path == "-" { "standard input".to_owned() } else { path.display().to_string() }
}

/// Visits each good record of an EPD file, or game of a PGN file, with the line that it begins on. With no `variant`,
/// each format has its usual one.
pub(crate) fn read_records(
    path: &Path,
    variant: Option<Variant>,
    mut visit: impl FnMut(AnyRecord, u64) -> Result<()>,
) -> Result<Skipped> {
    let reader = AnyReader::from_input(open(path)?).at(name(path))?;
    let mut reader = variant.into_iter().fold(reader, AnyReader::variant);
    let mut skipped = Skipped::default();
    while let Some(record) = reader.next() {
        skipped.report(path, record.as_ref().err(), reader.warnings())?;
        if let Ok(record) = record {
            visit(record, reader.line())?;
        }
    }
    Ok(skipped)
}

/// How many bad records were reported and passed over.
#[derive(Default)]
#[must_use = "a command fails, once its work is done, if it could not read everything"]
pub(crate) struct Skipped(u64);

impl Skipped {
    /// Prints a record's fault and its warnings, and fails if nothing more can be read.
    pub(crate) fn report(
        &mut self,
        path: &Path,
        error: Option<&ReadError>,
        warnings: &[Warning],
    ) -> Result<()> {
        let warn = |message: &dyn Display| console::warn(format_args!("{}: {message}", name(path)));
        warnings.iter().for_each(|warning| warn(warning));
        match error {
            Some(error) if error.is_fatal() => bail!("{}: {error}", name(path)),
            Some(error) => {
                warn(error);
                self.0 += 1;
            }
            None => {}
        }
        Ok(())
    }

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
    /// The file that the argument names, or `None` if it is a FEN.
    pub(crate) fn file(&self) -> Option<&Path> {
        let [word] = self.words.as_slice() else { return None };
        let is_fen = word == "startpos" || (word.matches('/').count() >= 5 && !word.contains('.'));
        Some(Path::new(word)).filter(|path| !is_fen || path.exists())
    }

    /// The single position that the argument gives. For a game, this is its final position.
    pub(crate) fn board(&self) -> Result<Board> {
        self.board_as(None)
    }

    /// Like `board`, under the rules of `variant`. With no `variant`, a FEN keeps every castling right, as in EPD.
    pub(crate) fn board_as(&self, variant: Option<Variant>) -> Result<Board> {
        let Some(path) = self.file() else {
            return match self.words.join(" ").as_str() {
                "" | "startpos" => Ok(Board::start()),
                fen => {
                    let (board, repairs) =
                        variant.unwrap_or(Variant::Chess960).read_fen(fen).at(format_args!("FEN {fen:?}"))?;
                    repairs.for_each(console::warn);
                    Ok(board)
                }
            };
        };
        let mut board = None;
        let skipped = read_records(path, variant, |record, line| match board.replace(*record.end()) {
            Some(_) => bail!("{}: line {line}: this command takes only one position", name(path)),
            None => Ok(()),
        });
        skipped?.into_result()?;
        board.ok_or_else(|| anyhow!("{} holds no position", name(path)))
    }
}
