//! `tabia positions`.

use std::io::{self, BufWriter, Write};
use std::path::PathBuf;

use anyhow::Result;

use crate::cli::input;

/// Print one FEN a line: each EPD record, or each game's main line with its start
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  tabia positions games.pgn | sort -u > positions.epd")]
pub(crate) struct Arguments {
    /// An EPD or PGN file, or - for standard input
    file: PathBuf,
}

pub(crate) fn run(arguments: Arguments) -> Result<()> {
    let mut output = BufWriter::with_capacity(1 << 16, io::stdout().lock());
    let skipped = input::read_records(&arguments.file, None, |record, _| {
        Ok(record.positions().try_for_each(|board| writeln!(output, "{board}"))?)
    });
    output.flush()?;
    skipped?.into_result()
}
